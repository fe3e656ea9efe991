"""What a folder's store holds: the plan, every finished fold, and which files are ours."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import astuple, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from wekabench.errors import UsageError
from wekabench.study.database import FILE as FILE
from wekabench.study.database import FORMAT, SEALED, Damaged, opened
from wekabench.study.records import FoldResult, Keep, Manifest, Status, manifest_of
from wekabench.study.sealing import is_sound, pack, seal, unpack

#: What every run writes beside the store.
OUTPUTS = ("scores.csv", "changes.csv", "report.html")
#: Folds are committed together this often, so that short ones do not wait for the disk.
COMMIT_SECONDS = 0.25

#: A repeat and a fold, both counted from 0.
Place = tuple[int, int]


@dataclass(frozen=True)
class Failure:
    status: Status
    reason: str
    #: The limit that the fold ran into: seconds, or a description of the memory.
    time_limit: float | None = None
    heap: str | None = None


@contextmanager
def open_store(folder: Path, *, create: bool = False) -> Iterator["Store"]:
    """Open a folder's store. What was added is committed when the block ends, however it ends.

    ``create`` is for a run: it makes the store, or brings one of an earlier format up to date.
    """
    changed = (folder / FILE).stat().st_mtime if (folder / FILE).is_file() else 0
    with opened(folder, create) as (connection, found):
        store = Store(folder, connection, FORMAT if create else found)
        if create and found == 1:
            # Format 1 noted each export just after writing it, so one that is newer than the store has been edited.
            for name in store.claimed().difference(OUTPUTS):
                if _lies_in(folder, name) and (folder / name).stat().st_mtime <= changed + 2:
                    store.note_content(name)
        yield store


def remembered(folder: Path, name: str, compute: Callable[[], str]) -> str:
    """``compute()``, kept in the store until the store next changes. A store that cannot be written just computes."""
    with open_store(folder) as store:
        return store.remembered(f"{name} {version('wekabench')}", compute)


class Store:
    def __init__(self, folder: Path, connection: sqlite3.Connection, format: int) -> None:
        self.folder, self.format = folder, format
        self._connection = connection
        self._run = connection.execute
        self._committed = time.monotonic()

    def manifest(self) -> Manifest | None:
        row = self._run("SELECT * FROM manifest").fetchone()
        return None if row is None else manifest_of(json.loads(self._checked(row)[0]))

    def set_manifest(self, manifest: Manifest, *, same_scores: bool = False) -> None:
        """With ``same_scores``, exports stay current."""
        self._run("DELETE FROM manifest")
        self._put("manifest", json.dumps(manifest, default=vars))
        self._outdate(exports=not same_scores)
        self._connection.commit()

    def keys(self) -> set[str]:
        return {key for (key,) in self._run("SELECT key FROM folds UNION SELECT key FROM failures")}

    def facts(self) -> Iterator[tuple[str, Place, str]]:
        """Every fold's key, place and facts as JSON."""
        for key, repeat, fold, text in self._run("SELECT key, repeat, fold, facts FROM folds"):
            yield key, (repeat, fold), text

    def check_structure(self) -> None:
        """Raise if pages or indexes are broken, which can hide rows that no checksum would miss."""
        if self._run("PRAGMA main.integrity_check(1)").fetchone() != ("ok",):
            raise Damaged(self.folder / FILE)

    def check_all(self) -> None:
        self.check_structure()
        for table in SEALED:
            for row in self._run(f"SELECT * FROM {table}"):
                self._checked(row)

    def finished(self, key: str, keep: Keep) -> set[Place]:
        """The folds of a cell that are stored with all that ``keep`` asks for."""
        query = """SELECT repeat, fold FROM folds
            WHERE key = ? AND (NOT ? OR typeof(training) = 'blob') AND (NOT ? OR typeof(votes) = 'blob')"""
        return set(self._run(query, (key, keep.training, keep.members)))

    def failure(self, key: str, repeats: int) -> Failure | None:
        query = "SELECT * FROM failures WHERE key = ? AND repeat < ? ORDER BY repeat, fold"
        row = self._run(query, (key, repeats)).fetchone()
        return None if row is None else Failure(*self._checked(row, key)[2:])

    def results(self, key: str, repeats: int) -> dict[Place, FoldResult]:
        rows = self._run("SELECT * FROM folds WHERE key = ? AND repeat < ? ORDER BY repeat, fold", (key, repeats))
        return {(repeat, fold): unpack(*packed) for repeat, fold, *packed in (self._checked(row, key) for row in rows)}

    def result(self, key: str, place: Place) -> FoldResult:
        return unpack(*self._packed(key, place))

    def add_result(self, key: str, place: Place, result: FoldResult) -> None:
        self._put("folds", key, *place, *pack(result))
        self._outdate()

    def refile(self, old_key: str, key: str, places: Iterable[Place]) -> None:
        """Move folds to another key."""
        for place in places:
            self._put("folds", key, *place, *self._packed(old_key, place))
            self._run("DELETE FROM folds WHERE key = ? AND repeat = ? AND fold = ?", (old_key, *place))

    def forget_folds(self, key: str) -> None:
        self._run("DELETE FROM folds WHERE key = ?", (key,))

    def add_failure(self, key: str, place: Place, failure: Failure) -> None:
        self._put("failures", key, *place, *astuple(failure))
        self._outdate()

    def forget_failures(self, key: str) -> None:
        self._run("DELETE FROM failures WHERE key = ?", (key,))
        self._outdate()

    def commit_if_due(self) -> None:
        if time.monotonic() - self._committed >= COMMIT_SECONDS:
            self._connection.commit()
            self._committed = time.monotonic()

    def remembered(self, name: str, compute: Callable[[], str]) -> str:
        row = self._run("SELECT * FROM texts WHERE name = ?", (name,)).fetchone()
        if row and is_sound(row):
            return str(row[2])
        before = self._run("PRAGMA data_version").fetchone()
        text = compute()
        self._run("PRAGMA busy_timeout = 0")
        with suppress(sqlite3.OperationalError), self._connection:  # Read-only, busy, or of an earlier format.
            self._run("BEGIN IMMEDIATE")
            if self._run("PRAGMA data_version").fetchone() == before:
                self._put("texts", name, text)
        return text

    def claimed(self) -> set[str]:
        return {name for (name,) in self._run("SELECT name FROM outputs")}

    def claim(self, names: Iterable[str]) -> None:
        """Record files in the folder as ours to write. One that is already there and is not ours is refused."""
        ours = self.claimed()
        new = [name for name in names if name not in ours]
        for name in new:
            if (self.folder / name).exists():
                raise UsageError(f"{self.folder / name} was not written by this study; move it or use another folder.")
        self._connection.executemany("INSERT INTO outputs VALUES (?, 0)", [(name,) for name in new])
        self._connection.commit()

    def is_current(self, name: str) -> bool:
        """Whether one of our files is there and was written after the last change to the store."""
        row = self._run("SELECT current FROM outputs WHERE name = ?", (name,)).fetchone()
        return bool(row and row[0]) and (self.folder / name).exists()

    def mark_current(self, name: str) -> None:
        self._run("UPDATE outputs SET current = 1 WHERE name = ?", (name,))
        if self.format == FORMAT and name not in OUTPUTS:
            self.note_content(name)

    def note_content(self, name: str) -> None:
        self._put("contents", name, _sha256(self.folder / name))

    def remove_stale(self) -> list[str]:
        """Delete the exports that show earlier results, and give their names. One that was edited is the user's."""
        removed = []
        query = "SELECT name, sha256 FROM contents JOIN outputs USING (name) WHERE NOT current ORDER BY name"
        for name, sha256 in self._run(query).fetchall():
            path = self.folder / name
            if _lies_in(self.folder, name) and _sha256(path) == sha256:
                path.unlink()
                removed.append(name)
            if name in removed or not path.exists():
                self._run("DELETE FROM outputs WHERE name = ?", (name,))
            self._run("DELETE FROM contents WHERE name = ?", (name,))
        return removed

    def _packed(self, key: str, place: Place) -> tuple[Any, ...]:
        row = self._run("SELECT * FROM folds WHERE key = ? AND repeat = ? AND fold = ?", (key, *place)).fetchone()
        return self._checked(row, key)[2:]

    def _checked(self, row: tuple[Any, ...], *asked: str) -> tuple[Any, ...]:
        """A row's values after its checksum and the key that was asked for, which a damaged index may not heed."""
        if not is_sound((row[0], *asked, *row[1 + len(asked) :])):
            raise Damaged(self.folder / FILE)
        return row[1 + len(asked) :]

    def _put(self, table: str, *values: Any) -> None:
        self._run(f"INSERT OR REPLACE INTO {table} VALUES (?{', ?' * len(values)})", (seal(*values), *values))

    def _outdate(self, *, exports: bool = True) -> None:
        self._run("UPDATE outputs SET current = 0 WHERE current AND (? OR name IN (?, ?, ?))", (exports, *OUTPUTS))
        self._run("DELETE FROM texts")


def _lies_in(folder: Path, name: str) -> bool:
    """A store may come from anyone, so a name in it is no licence to follow ``..`` or a link."""
    path = folder.resolve() / name
    return path.is_file() and path.resolve() == path and path.is_relative_to(folder.resolve())


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
