"""The SQLite file in an output folder: the plan, and every finished fold. Each row starts with its checksum."""

import json
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, astuple, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from wekabench.errors import DataError, UsageError, WekabenchError
from wekabench.study.migrations import show_as_current
from wekabench.study.records import FoldResult, Keep, Manifest, Status, manifest_of
from wekabench.study.sealing import is_sound, pack, seal, unpack

FILE = "wekabench.sqlite"
#: What every run writes beside the store.
OUTPUTS = ("scores.csv", "changes.csv", "report.html")
FORMAT = 2
_APPLICATION = int.from_bytes(b"wkbn")
#: Folds are committed together this often, so that short ones do not wait for the disk.
COMMIT_SECONDS = 0.25

_PLACED = "seal INTEGER NOT NULL, key TEXT NOT NULL, repeat INTEGER NOT NULL, fold INTEGER NOT NULL"
_TABLES = {
    "manifest": "seal INTEGER NOT NULL, json TEXT NOT NULL",
    "folds": f"{_PLACED}, facts TEXT, test BLOB, training BLOB, votes BLOB, PRIMARY KEY (key, repeat, fold)",
    "failures": f"{_PLACED}, status TEXT, reason TEXT, time_limit, heap, PRIMARY KEY (key, repeat, fold)",
    "texts": "seal INTEGER NOT NULL, name TEXT PRIMARY KEY, text TEXT NOT NULL",
    "outputs": "name TEXT PRIMARY KEY, current INTEGER NOT NULL",
}

#: A repeat and a fold, both counted from 0.
Place = tuple[int, int]


class Damaged(DataError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is damaged; run the study again, which keeps the sound folds and refits the others.")


@dataclass(frozen=True)
class Failure:
    status: Status
    reason: str
    #: The limit that the fold ran into, in seconds or in bytes of Java's heap.
    time_limit: float | None = None
    heap: int | None = None


@contextmanager
def open_store(folder: Path, *, create: bool = False) -> Iterator["Store"]:
    """Open a folder's store. What was added is committed when the block ends, however it ends.

    ``create`` is for a run: it makes the store, or brings one of an earlier format up to date.
    """
    path = folder / FILE
    if not create and not path.is_file():
        raise DataError(f"{folder} holds no results ({FILE} is not there).")
    try:
        with closing(sqlite3.connect(path, timeout=60)) as connection:
            connection.text_factory = lambda text: text.decode(errors="replace")  # The checksum finds the damage.
            found = _prepare(connection, path, create)
            try:
                yield Store(folder, connection, found)
            finally:
                connection.commit()
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            raise WekabenchError(
                f"Cannot write to {folder}: the disk is full or failing. Finished folds are kept; run again to go on."
            ) from error
        raise DataError(f"Cannot use {path}: {error}.") from error


def _prepare(connection: sqlite3.Connection, path: Path, create: bool) -> int:
    """Check the file, and give the format that it is left in."""
    application, found, pages = (
        connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version", "page_count")
    )
    if not pages and create:
        script = [f"CREATE TABLE {name} ({columns})" for name, columns in _TABLES.items()]
    elif application != _APPLICATION or found < 1:
        raise DataError(f"{path} is not a wekabench store.")
    elif found > FORMAT:
        raise DataError(f"{path} has format {found}, from a newer wekabench; this one reads up to format {FORMAT}.")
    elif found == FORMAT:
        return FORMAT
    else:
        names = show_as_current(connection, found)
        if not create:
            return int(found)
        script = [f"CREATE TABLE new_{name} ({_TABLES[name]})" for name in names]
        script += [f"INSERT INTO new_{name} SELECT * FROM temp.{name}" for name in names]
        script += [f"DROP VIEW temp.{name}; DROP TABLE IF EXISTS main.{name}" for name in names]
        script += [f"ALTER TABLE new_{name} RENAME TO {name}" for name in names]
    stamp = f"PRAGMA application_id = {_APPLICATION}; PRAGMA user_version = {FORMAT}"
    connection.executescript(";".join(["BEGIN", *script, stamp, "COMMIT"]))
    return FORMAT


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

    def set_manifest(self, manifest: Manifest) -> None:
        self._run("DELETE FROM manifest")
        self._put("manifest", json.dumps(asdict(manifest)))
        self._connection.commit()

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

    def add_result(self, key: str, place: Place, result: FoldResult) -> None:
        self._put("folds", key, *place, *pack(result))

    def add_failure(self, key: str, place: Place, failure: Failure) -> None:
        self._put("failures", key, *place, *astuple(failure))

    def forget_failures(self, key: str) -> None:
        self._change("DELETE FROM failures WHERE key = ?", key)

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
                self._run("INSERT OR REPLACE INTO texts VALUES (?, ?, ?)", (seal(name, text), name, text))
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

    def _checked(self, row: tuple[Any, ...], *asked: str) -> tuple[Any, ...]:
        """A row's values after its checksum and the key that was asked for, which a damaged index may not heed."""
        if not is_sound((row[0], *asked, *row[1 + len(asked) :])):
            raise Damaged(self.folder / FILE)
        return row[1 + len(asked) :]

    def _put(self, table: str, *values: Any) -> None:
        self._change(f"INSERT OR REPLACE INTO {table} VALUES (?{', ?' * len(values)})", seal(*values), *values)

    def _change(self, statement: str, *values: Any) -> None:
        self._run("UPDATE outputs SET current = 0 WHERE current")
        self._run("DELETE FROM texts")
        self._run(statement, values)
