"""A grid as a frame."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wekabench.data.columns import TEXT
from wekabench.data.faults import Fault, option, shown
from wekabench.data.frames import WEIGHT, frame_of
from wekabench.data.options import Options
from wekabench.data.tables.grid import LITERAL, PADDING, Grid, Row, is_blank
from wekabench.data.tables.layout import find_table, ignore_advice
from wekabench.data.tables.numbers import matches
from wekabench.data.tables.values import type_columns

ROWS_JUDGED = 200
TOTALS = re.compile(r"(grand |sub)?totals?:?|sum:?|summe|gesamt", re.IGNORECASE)


@dataclass(frozen=True)
class Body:
    """The rows of a grid from the one at ``start`` on."""

    grid: Grid
    start: int

    def line_of(self, row: int) -> int:
        return next(islice(self.grid.rows(), self.start + row, None)).line

    def columns(self, least: int, most: int) -> list[pa.Array]:
        """The cells by column. Every row must have from ``least`` to ``most``, apart from empty ones at its end."""
        first = next(islice(self.grid.rows(), self.start, None), None)
        if first is None:
            return [pa.array([], TEXT)] * most
        columns = self.grid.columns(first)
        if columns is not None and least <= len(columns) and all(map(_is_empty, columns[most:])):
            return columns[:most] + [pa.repeat(pa.scalar("", TEXT), len(columns[0]))] * (most - len(columns))
        rows = (_fitted(row, least, most) for row in islice(self.grid.rows(), self.start, None))
        batches = iter(lambda: [pa.array(cells, TEXT) for cells in zip(*islice(rows, 5000), strict=True)], [])
        return [pa.concat_arrays(parts) for parts in zip(*batches, strict=True)]


def _fitted(row: Row, least: int, most: int) -> list[str]:
    if len(row.cells) < least or not is_blank(row.cells[most:]):
        found = len(row.cells) if len(row.cells) < least else _extent(row.cells)
        hint = "mend it (text that holds the delimiter needs quotes)" if found > least else "mend it"
        cause = f"the row has {found} field{'s' * (found > 1)} where the table has {least}"
        raise Fault(f"{cause}; {hint}, or leave the line out with {ignore_advice(row.line)}", row.line)
    return row.cells[:most] + [""] * (most - len(row.cells))


def _extent(cells: list[str]) -> int:
    """The number of cells up to the last that holds anything."""
    return next((count for count in range(len(cells), 0, -1) if cells[count - 1].strip(PADDING)), 0)


def _is_empty(column: pa.Array) -> bool:
    return all(not pc.any(pc.not_equal(pc.utf8_trim(part, PADDING), "")).as_py() for part in (column[:1], column))


@dataclass(frozen=True)
class Shape:
    """Which cells of a grid make up its table."""

    header: Row | None
    #: The index of the first row of data.
    start: int
    #: The fewest and the most cells in a row.
    least: int
    most: int
    #: The place of each column that is kept, and of each that is left out for being empty.
    places: dict[str, int]
    empty: list[int]

    def columns(self, body: Body) -> dict[str, pa.Array] | None:
        """The columns of more rows. None if these have values where the first had none."""
        columns = _cells(body, self.header, self.least, self.most)
        if not all(_is_empty(columns[place]) for place in self.empty):
            return None
        return {name: columns[place] for name, place in self.places.items()}


def read_table(grid: Grid, options: Options) -> pd.DataFrame:
    shape, columns = find_shape(grid, options)
    body = Body(grid, shape.start)
    if options.ignore_lines != []:
        check_totals(columns, body.line_of)
    return table_of(type_columns(columns, options, grid.delimiter, body.line_of), body)


def table_of(columns: dict[str, Any], body: Body, *, weighted: bool = False) -> pd.DataFrame:
    """The weights come last, and only if some are not 1 or ``weighted`` is set."""
    if WEIGHT in columns:
        weights = pd.to_numeric(pd.Series(columns.pop(WEIGHT)).astype(object), errors="coerce").to_numpy(float)
        if (wrong := ~(np.isfinite(weights) & (weights >= 0))).any():
            raise Fault(f"{WEIGHT} must be a number from 0 up", body.line_of(int(wrong.argmax())))
        if weighted or (weights != 1).any():
            columns[WEIGHT] = weights
    doubles = {name: each for name, each in columns.items() if isinstance(each, np.ndarray) and each.dtype == float}
    places, length = {name: place for place, name in enumerate(columns)}, max(map(len, columns.values()), default=0)
    parts = [([places[name] for name in doubles], np.stack(list(doubles.values())))] if doubles else []
    parts += [([places[name]], column) for name, column in columns.items() if name not in doubles]
    return frame_of(parts, list(columns), length)


def find_shape(grid: Grid, options: Options) -> tuple[Shape, dict[str, pa.Array]]:
    """The table's shape, and its columns as text."""
    head = list(islice(grid.rows(), ROWS_JUDGED))
    if not head:
        raise Fault("the file holds no table")
    marked = grid.marks_header and options.header is None
    header, start = find_table(head, replace(options, header=True) if marked else options)
    body = Body(grid, start)
    shape, columns = _unnamed(body, head[start:]) if header is None else _named(body, header, head[start:])
    return shape, {name: columns[place] for name, place in shape.places.items()}


def _cells(body: Body, header: Row | None, least: int, most: int) -> list[pa.Array]:
    columns = body.columns(least, most)
    if header and least > 1:
        _check_header_is_alone(header, columns, body.line_of)
    return columns


def _unnamed(body: Body, head: list[Row]) -> tuple[Shape, list[pa.Array]]:
    usual = Counter(len(row.cells) for row in head).most_common(1)[0][0]
    least = max(_extent(row.cells) for row in head if len(row.cells) == usual)
    columns, kept, empty = _cells(body, None, least, usual), list(range(usual)), []
    for edge in (0, -1):
        while _is_empty(columns[kept[edge]]):
            empty.append(kept.pop(edge))
    places = {f"att{number}": place for number, place in enumerate(kept, 1)}
    return Shape(None, body.start, least, usual, places, empty), columns


def _named(body: Body, header: Row, head: list[Row]) -> tuple[Shape, list[pa.Array]]:
    names = [_name(cell) for cell in header.cells]
    width = _extent(names)
    # R's write.table has no name at all above its row numbers.
    counted = len(head) > 1 and all(row.cells[0] == str(number) for number, row in enumerate(head, 1))
    longer = all(len(row.cells) > len(names) for row in head)
    if counted and body.grid.may_number_rows and longer and any(_extent(row.cells) > width for row in head):
        names, width = ["", *names], width + 1
    columns = _cells(body, header, width, len(names))
    shape = Shape(header, body.start, width, len(names), {}, [])
    for place, (name, column) in enumerate(zip(names, columns, strict=True)):
        if not name and _is_empty(column):
            shape.empty.append(place)
        elif not shape.places and name in ("", "Unnamed: 0") and width > 1 and numbers_rows(column):
            continue
        elif shape.places.setdefault(name := name or f"att{place + 1}", place) != place:
            raise Fault(f"two columns are named {shown(name)}", header.line)
    return shape, columns


def _name(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.strip(PADDING).strip(LITERAL).replace("\xa0", " "))


def numbers_rows(column: pa.Array) -> bool:
    return matches(column, r"^ *\d+ *$") and len(column.unique()) == len(column)


def _check_header_is_alone(header: Row, columns: list[pa.Array], line_of: Callable[[int], int]) -> None:
    """Files that were joined end to end repeat the header, which would turn every column into text."""
    rows = np.arange(len(columns[0]))
    for cell, column in zip(header.cells, columns, strict=False):
        rows = rows[np.asarray(pc.equal(pc.utf8_trim(column.take(rows), PADDING), cell.strip(PADDING)))]
        if not len(rows):
            return
    line = line_of(int(rows[0]))
    advice = f"{ignore_advice(line)}, or pass {option('header', False, 'no')} if the first row is data"
    raise Fault(f"the header is repeated; leave the line out with {advice}", line)


def check_totals(columns: dict[str, pa.Array], line_of: Callable[[int], int]) -> None:
    last = [(column, column[-1].as_py()) for column in islice(columns.values(), 50) if len(column) > 2]
    column, cell = next(((column, cell) for column, cell in last if cell.strip(PADDING)), (None, ""))
    if column is not None and TOTALS.fullmatch(cell.strip(PADDING)) and pc.equal(column, cell).true_count == 1:
        line = line_of(len(column) - 1)
        advice = f"{ignore_advice(line)}, or keep it with {option('ignore_lines', [], 'none')}"
        raise Fault(f"the row {shown(cell)} looks like totals, not data; leave it out with {advice}", line)
