"""A frame as CSV, TSV or an Excel workbook."""

import io
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wekabench.data.columns import (
    TEXT,
    column_names,
    dates_of,
    finest_unit,
    iso_text,
    labels_of,
    numbers_of,
    pick,
    stored_of,
    strings_of,
)
from wekabench.data.faults import Fault, shown
from wekabench.data.frames import kind_of, without_attrs
from wekabench.data.lines import Spread, as_bytes, as_text, join, join_columns
from wekabench.data.tables.grid import MISSING_PROPERTY, needs_marking
from wekabench.data.tables.layout import is_word
from wekabench.data.threads import check_stop

SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 1_048_576, 16_384, 32_767


def _values(column: "pd.Series[Any]") -> pa.Array:
    """Numbers, or else text. Dates are ISO 8601."""
    kind = kind_of(column)
    if kind == "relational":
        raise Fault(f"{shown(column.name)} is relational, which only ARFF and Parquet can hold")
    if kind == "numeric":
        return numbers_of(column)
    if kind == "nominal":
        labels, codes = labels_of(column)
        return pick(pa.array(labels, TEXT), codes)
    if kind == "date":
        dates, zoned = dates_of(column)
        unit = finest_unit(dates)
        return iso_text(dates, "s" if zoned and unit == "D" else unit, zoned=zoned)
    return strings_of(column)


def _quote(text: pa.Array) -> pa.Array:
    # Beyond what CSV needs: the other delimiters, and whatever would be trimmed or be taken for missing.
    needed = pc.match_substring_regex(text, r"""[",;|\t\r\n]|^[ ']| $|^(NA|\?|)$""")
    return pc.if_else(needed, _quoted(text), text) if needed.true_count else text


def _quoted(text: pa.Array) -> pa.Array:
    return join('"', pc.replace_substring(text, '"', '""'), '"')


def delimited_chunks(frames: Iterable[pd.DataFrame], delimiter: str) -> Iterator[Any]:
    """The file's bytes, piece by piece."""
    for number, frame in enumerate(frames):
        names = column_names(frame)
        columns = [_fields(column) for _, column in without_attrs(frame).items()]
        if not number:
            yield (delimiter.join(_header(names, columns)) + "\n").encode()
        for lines in join_columns(columns, delimiter, ""):
            # A row with nothing in it would be skipped as blank.
            empty = pc.equal(pc.binary_length(lines), len(names) - 1)
            yield as_bytes(pc.if_else(empty, join("?", lines), lines) if empty.true_count else lines)


def _fields(column: "pd.Series[Any]") -> pa.Array | Spread:
    if stored_of(column) is not None:
        return Spread(column, _quote)
    if kind_of(column) == "nominal":
        labels, codes = labels_of(column)
        return pick(_quote(pa.array(labels, TEXT)), codes)
    return _quote(values) if (values := _values(column)).type == TEXT else values


def _header(names: list[str], columns: list[pa.Array | Spread]) -> list[str]:
    """Names that could pass for a row of data are all quoted, which tells the reader that they are not."""
    text = pa.array(names, TEXT)
    fields: list[str] = _quote(text).to_pylist()
    tops = ((field, column.slice(0, 200)) for field, column in zip(fields, columns, strict=True))
    if all(map(is_word, names)) and not any(
        top.type == TEXT and field in top.to_pylist() for field, top in islice(tops, 300)
    ):
        return fields
    return list(_quoted(text).to_pylist())


def workbook_bytes(frame: pd.DataFrame, sheet_name: str) -> bytes:
    import xlsxwriter

    if len(frame) >= SHEET_ROWS or frame.shape[1] > _SHEET_COLUMNS:
        room = f"{SHEET_ROWS - 1:,} rows and {_SHEET_COLUMNS:,} columns"
        raise Fault(f"a sheet holds {room}, and the frame has {len(frame):,} and {frame.shape[1]:,}")
    names, columns = column_names(frame), [_cells(column) for _, column in frame.items()]
    content = io.BytesIO()
    # As a context, the workbook would still be packed after Ctrl-C, and leave its rows in a temporary file meanwhile.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        book = xlsxwriter.Workbook(content, {"constant_memory": True, "use_zip64": True, "tmpdir": folder})
        try:
            sheet = book.add_worksheet(sheet_name)
        except xlsxwriter.exceptions.InvalidWorksheetName as error:
            raise Fault(str(error).rstrip(".")) from error
        # With the time of writing in it, the same frame would never give the same bytes.
        book.set_properties({"created": datetime(2000, 1, 1)})
        texts, marker = {cell for cells in columns for cell in cells if isinstance(cell, str) and cell}, "?"
        if any(map(needs_marking, texts)):
            while marker in texts:
                marker += "?"
            book.set_custom_property(MISSING_PROPERTY, marker, "text")
        bold, date_format = book.add_format({"bold": True}), book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        sheet.freeze_panes(1, 0)
        for place, name in enumerate(names):
            sheet.set_column(
                place, place, 20 if kind_of(frame.iloc[:1, place]) == "date" else min(max(len(name) + 3, 10), 40)
            )
            write_text_cell(sheet, 0, place, name, bold)
        for row, cells in enumerate(zip(*columns, strict=True), 1):
            check_stop()
            # A row with nothing in it would be skipped as blank.
            if all(cell in (None, "") for cell in cells):
                sheet.write_string(row, 0, marker)
            for place, cell in enumerate(cells):
                if isinstance(cell, str):
                    write_text_cell(sheet, row, place, cell)
                elif isinstance(cell, int | float):
                    sheet.write_number(row, place, cell)
                elif cell is not None:
                    sheet.write_datetime(row, place, cell, date_format)
        book.close()
    return content.getvalue()


def write_text_cell(sheet: Any, row: int, place: int, text: str, style: Any = None) -> None:
    """Always as text, so that =1+1 is no formula."""
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would pass this on as markup of its own.
        sheet.write_rich_string(row, place, text[:1], text[1:2], text[2:])
    elif text:
        sheet.write_string(row, place, text, style)


def _cells(column: "pd.Series[Any]") -> list[Any]:
    """What Excel has no number or date for is written as text: infinity, a huge integer, a year before 1901."""
    values = _values(column)
    if kind_of(column) == "date" and not ((dates := dates_of(column)[0]) < np.datetime64("1901")).any():
        return list(dates.astype("datetime64[us]").tolist())
    if values.type == TEXT:
        if (pc.max(pc.utf8_length(values)).as_py() or 0) > _CELL_CHARACTERS:
            raise Fault(f"{shown(column.name)} has text longer than the {_CELL_CHARACTERS:,} characters of a cell")
        return list(values.to_pylist())
    cells: list[Any] = values.to_pylist()
    largest = 2**53 if pa.types.is_integer(values.type) else 9.99999999999999e307
    for row in np.flatnonzero(np.abs(np.asarray(values, np.float64)) > largest):
        cells[row] = as_text(values[row : row + 1])[0].as_py()
    return cells
