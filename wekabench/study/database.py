"""The SQLite file in an output folder: its tables, its format, and what can be wrong with it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from wekabench.errors import DataError, WekabenchError
from wekabench.study.migrations import show_as_current

FILE = "wekabench.sqlite"
FORMAT = 2
_APPLICATION = int.from_bytes(b"wkbn")

_PLACED = "seal INTEGER NOT NULL, key TEXT NOT NULL, repeat INTEGER NOT NULL, fold INTEGER NOT NULL"
_TABLES = {
    "manifest": "seal INTEGER NOT NULL, json TEXT NOT NULL",
    "folds": f"{_PLACED}, facts TEXT, test BLOB, training BLOB, votes BLOB, PRIMARY KEY (key, repeat, fold)",
    "failures": f"{_PLACED}, status TEXT, reason TEXT, time_limit, heap, PRIMARY KEY (key, repeat, fold)",
    "texts": "seal INTEGER NOT NULL, name TEXT PRIMARY KEY, text TEXT NOT NULL",
    "contents": "seal INTEGER NOT NULL, name TEXT PRIMARY KEY, sha256 TEXT NOT NULL",
    "outputs": "name TEXT PRIMARY KEY, current INTEGER NOT NULL",
}
#: The tables whose rows start with a checksum of their other values, and cannot simply be computed again.
SEALED = ("manifest", "folds", "failures", "contents")


class Damaged(DataError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is damaged; run the study again, which keeps the sound folds and refits the others.")

    def __reduce__(self) -> tuple[Any, ...]:
        return DataError, self.args

    @staticmethod
    def explains(error: Exception) -> bool:
        """Our queries are fixed, so one that SQLite finds wrong has met a damaged list of tables."""
        name = getattr(error, "sqlite_errorname", "")
        return isinstance(error, UnicodeError) or name.startswith(("SQLITE_CORRUPT", "SQLITE_ERROR"))


def connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=60)
    connection.text_factory = lambda text: text.decode(errors="replace")  # The checksum finds the damage.
    return connection


@contextmanager
def opened(folder: Path, create: bool) -> Iterator[tuple[sqlite3.Connection, int]]:
    """A connection that shows today's tables, and the format in which the file was found."""
    path = folder / FILE
    if not create and not path.is_file():
        raise DataError(f"{folder} holds no results ({FILE} is not there).")
    try:
        with closing(connect(path)) as connection:
            try:
                found = _prepare(connection, path, create)
            except UnicodeError as error:  # SQLite's complaint quotes the damaged bytes.
                raise Damaged(path) from error
            try:
                yield connection, found
            finally:
                connection.commit()
    except sqlite3.DatabaseError as error:
        name = getattr(error, "sqlite_errorname", "")
        if Damaged.explains(error):
            raise Damaged(path) from error
        if name.startswith("SQLITE_IOERR") and "LOCK" in name:
            raise WekabenchError(
                f"The file system of {folder} has no locks, which the store needs; "
                "move the folder to one that has them, or ask for Lustre's flock or localflock option."
            ) from error
        if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            raise WekabenchError(
                f"Cannot write to {folder}: the disk is full or failing. Finished folds are kept; run again to go on."
            ) from error
        raise DataError(f"Cannot use {path}: {error}.") from error


def create_tables(connection: sqlite3.Connection) -> None:
    _stamp(connection, [f"CREATE TABLE {name} ({columns})" for name, columns in _TABLES.items()])


def _stamp(connection: sqlite3.Connection, script: list[str]) -> None:
    """Run a script that leaves the file in today's format, whole or not at all."""
    stamp = f"PRAGMA application_id = {_APPLICATION}; PRAGMA user_version = {FORMAT}"
    connection.executescript(";".join(["BEGIN", *script, stamp, "COMMIT"]))


def _prepare(connection: sqlite3.Connection, path: Path, create: bool) -> int:
    asked = ("application_id", "user_version", "page_count", "page_size")
    application, found, pages, page_size = (connection.execute(f"PRAGMA {name}").fetchone()[0] for name in asked)
    if not pages and create:
        create_tables(connection)
        return FORMAT
    if application != _APPLICATION or found < 1:
        raise DataError(f"{path} is not a wekabench store.")
    if found > FORMAT:
        raise DataError(f"{path} has format {found}, from a newer wekabench; this one reads up to format {FORMAT}.")
    if found == FORMAT:
        return FORMAT
    if path.stat().st_size < pages * page_size:
        raise Damaged(path)
    names = show_as_current(connection, found)
    if not create:
        return int(found)
    script = [f"CREATE TABLE new_{name} ({_TABLES[name]})" for name in names]
    script += [f"INSERT INTO new_{name} SELECT * FROM temp.{name}" for name in names]
    script += [f"DROP VIEW temp.{name}; DROP TABLE IF EXISTS main.{name}" for name in names]
    script += [f"ALTER TABLE new_{name} RENAME TO {name}" for name in names]
    _stamp(connection, script)
    connection.execute("VACUUM")
    return int(found)
