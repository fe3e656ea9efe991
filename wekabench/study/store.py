"""The SQLite file in an output folder: the plan, and every finished fold."""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from wekabench.data.table import Floats
from wekabench.errors import DataError, UsageError, WekabenchError
from wekabench.measures.predictions import Predictions
from wekabench.study.migrations import named_factors
from wekabench.study.records import FoldResult, Keep, Manifest, Status, manifest_of

FILE = "wekabench.sqlite"
#: What every run writes beside the store.
OUTPUTS = ("scores.csv", "changes.csv", "report.html")
FORMAT = 1
_APPLICATION = int.from_bytes(b"wkbn")
#: Folds are committed together this often, so that short ones do not wait for the disk.
COMMIT_SECONDS = 0.25

_SCHEMA = f"""
BEGIN;
CREATE TABLE manifest (id INTEGER PRIMARY KEY CHECK (id = 1), json TEXT NOT NULL);
CREATE TABLE folds (
    key TEXT NOT NULL, repeat INTEGER NOT NULL, fold INTEGER NOT NULL,
    members INTEGER, fit_seconds REAL NOT NULL, predict_seconds REAL NOT NULL, width INTEGER NOT NULL,
    test BLOB NOT NULL, training BLOB, member_predictions BLOB,
    PRIMARY KEY (key, repeat, fold)
);
CREATE TABLE failures (
    key TEXT NOT NULL, repeat INTEGER NOT NULL, fold INTEGER NOT NULL,
    status TEXT NOT NULL, reason TEXT NOT NULL, time_limit REAL,
    PRIMARY KEY (key, repeat, fold)
);
CREATE TABLE outputs (name TEXT PRIMARY KEY, current INTEGER NOT NULL);
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
COMMIT;
"""

#: A repeat and a fold, both counted from 0.
Place = tuple[int, int]


@dataclass(frozen=True)
class Failure:
    status: Status
    reason: str
    time_limit: float | None = None


@contextmanager
def open_store(folder: Path, *, create: bool = False) -> Iterator["Store"]:
    """Open a folder's store. What was added is committed when the block ends, however it ends."""
    path = folder / FILE
    if not create and not path.is_file():
        raise DataError(f"{folder} holds no results ({FILE} is not there).")
    try:
        with closing(sqlite3.connect(path, timeout=60)) as connection:
            _check_format(connection, path, create)
            try:
                yield Store(folder, connection)
            finally:
                connection.commit()
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            raise WekabenchError(
                f"Cannot write to {folder}: the disk is full or failing. Finished folds are kept; run again to go on."
            ) from error
        raise DataError(f"Cannot use {path}: {error}.") from error


def _check_format(connection: sqlite3.Connection, path: Path, create: bool) -> None:
    application, version, pages = (
        connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version", "page_count")
    )
    if not pages and create:
        connection.executescript(_SCHEMA)
    elif application != _APPLICATION:
        raise DataError(f"{path} is not a wekabench store.")
    elif version > FORMAT:
        raise DataError(f"{path} has format {version}, from a newer wekabench; this one reads up to format {FORMAT}.")


class Store:
    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self.folder = folder
        self._connection = connection
        self._run = connection.execute
        self._committed = time.monotonic()

    def manifest(self) -> Manifest | None:
        row = self._run("SELECT json FROM manifest").fetchone()
        if row is None:
            return None
        fields = json.loads(row[0])
        return manifest_of(fields if "keep" in fields else named_factors(fields))

    def set_manifest(self, manifest: Manifest) -> None:
        self._change("INSERT OR REPLACE INTO manifest VALUES (1, ?)", json.dumps(asdict(manifest)))
        self._connection.commit()

    def finished(self, key: str, keep: Keep) -> set[Place]:
        """The folds of a cell that are stored with all that ``keep`` asks for."""
        query = """SELECT repeat, fold FROM folds
            WHERE key = ? AND (NOT ? OR typeof(training) = 'blob') AND (NOT ? OR typeof(member_predictions) = 'blob')"""
        return set(self._run(query, (key, keep.training, keep.members)))

    def failure(self, key: str, repeats: int) -> Failure | None:
        query = "SELECT status, reason, time_limit FROM failures WHERE key = ? AND repeat < ? ORDER BY repeat, fold"
        row = self._run(query, (key, repeats)).fetchone()
        return None if row is None else Failure(*row)

    def results(self, key: str, repeats: int) -> dict[Place, FoldResult]:
        found = {}
        for row in self._run("SELECT * FROM folds WHERE key = ? AND repeat < ? ORDER BY repeat, fold", (key, repeats)):
            _, repeat, fold, members, fit_seconds, predict_seconds, width, test, training, votes = row
            tested = _unpack(test, width)
            found[repeat, fold] = FoldResult(
                tested,
                members,
                fit_seconds,
                predict_seconds,
                None if training is None else _unpack(training, width),
                None if votes is None else np.frombuffer(votes, "<f8").reshape(-1, len(tested.rows)),
            )
        return found

    def add_result(self, key: str, place: Place, result: FoldResult) -> None:
        votes = result.member_predictions
        self._change(
            "INSERT OR REPLACE INTO folds VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(key, *place, result.members, result.fit_seconds, result.predict_seconds, len(result.test.prior)),
            _pack(result.test),
            None if result.training is None else _pack(result.training),
            None if votes is None else votes.astype("<f8").tobytes(),
        )

    def add_failure(self, key: str, place: Place, failure: Failure) -> None:
        values = (key, *place, failure.status, failure.reason, failure.time_limit)
        self._change("INSERT OR REPLACE INTO failures VALUES (?, ?, ?, ?, ?, ?)", *values)

    def forget_failures(self, key: str) -> None:
        self._change("DELETE FROM failures WHERE key = ?", key)

    def commit_if_due(self) -> None:
        if time.monotonic() - self._committed >= COMMIT_SECONDS:
            self._connection.commit()
            self._committed = time.monotonic()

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

    def _change(self, statement: str, *values: Any) -> None:
        self._run("UPDATE outputs SET current = 0 WHERE current")
        self._run(statement, values)


def _pack(found: Predictions) -> bytes:
    """Little-endian float64: the prior, then for each row its position, actual value, weight and predictions."""
    matrix = np.column_stack([found.rows, found.actual, found.weights, found.predicted])
    return np.concatenate([found.prior, matrix.ravel()]).astype("<f8").tobytes()


def _unpack(blob: bytes, width: int) -> Predictions:
    numbers: Floats = np.frombuffer(blob, "<f8")
    matrix = numbers[width:].reshape(-1, 3 + width)
    return Predictions(matrix[:, 0].astype(np.intp), matrix[:, 1], matrix[:, 2], matrix[:, 3:], numbers[:width])
