"""Before a run: finding damage in a store, and moving what is sound to a new one."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from wekabench.data.atomic import replacing
from wekabench.study.database import FILE, FORMAT, SEALED, Damaged, connect, create_tables
from wekabench.study.locking import say
from wekabench.study.migrations import show_as_current
from wekabench.study.sealing import is_sound
from wekabench.study.store import OUTPUTS, open_store


def repair(folder: Path) -> None:
    """Leave the store without its damaged rows, which the run then lacks like any other."""
    path = folder / FILE
    if not path.is_file() or not path.stat().st_size:
        return
    with suppress(Damaged), open_store(folder) as store:
        store.check_all()
        return
    with replacing(path) as scratch, closing(connect(path)) as old, closing(connect(scratch)) as new:
        create_tables(new)
        old.execute("PRAGMA writable_schema = ON")  # Or SQLite reads nothing of a file that was cut short.
        with suppress(sqlite3.DatabaseError, UnicodeError):
            if (found := old.execute("PRAGMA user_version").fetchone()[0]) < FORMAT:
                show_as_current(old, found)
        for table in SEALED:
            for row in filter(is_sound, _readable(old, table)):
                new.execute(f"INSERT OR REPLACE INTO {table} VALUES (?{', ?' * (len(row) - 1)})", row)
        names = {*OUTPUTS, *(name for name, *_ in _rows(old, "SELECT * FROM outputs") if isinstance(name, str))}
        new.executemany("INSERT INTO outputs VALUES (?, 0)", [(name,) for name in names])
        new.commit()
        (kept,) = new.execute("SELECT count(*) FROM folds").fetchone()
    say(f"{path} was damaged. Its {kept:,} sound folds are kept, and the others are fitted again.")


def _readable(connection: sqlite3.Connection, table: str) -> Iterator[tuple[Any, ...]]:
    """In order up to the first broken page, and then one by one through the index, to get past that page."""
    seen = set()
    for row in _rows(connection, f"SELECT * FROM {table}"):
        seen.add(row[1:4])
        yield row
    for place in _rows(connection, "SELECT key, repeat, fold FROM folds") if table == "folds" else ():
        if place not in seen:
            yield from _rows(connection, "SELECT * FROM folds WHERE key = ? AND repeat = ? AND fold = ?", place)


def _rows(connection: sqlite3.Connection, query: str, values: tuple[Any, ...] = ()) -> Iterator[tuple[Any, ...]]:
    try:
        yield from connection.execute(query, values)
    except (sqlite3.DatabaseError, UnicodeError) as error:
        if not Damaged.explains(error):
            raise
