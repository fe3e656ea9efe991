"""A sheet of an Excel workbook as a grid."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date
from itertools import pairwise

import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook

from wekabench.data import limits
from wekabench.data.faults import Fault, option, shown
from wekabench.data.options import Options
from wekabench.data.source import check_unpacked
from wekabench.data.tables.grid import LITERAL, MISSING_PROPERTY, Row, is_blank, needs_marking
from wekabench.data.tables.layout import is_word
from wekabench.data.threads import check_stop
from wekabench.errors import suggest

_TOO_FAR = f"past the limit of {limits.SHEET_CELLS:,} cells; delete what lies that far out"


class Sheet:
    """Cells become text, so that a sheet and the CSV saved from it are typed by the same rules."""

    delimiter: str | None = None
    may_number_rows = False

    def __init__(self, content: bytes, options: Options) -> None:
        try:
            _check_size(content)
            marker = _missing_marker(content)
            book = CalamineWorkbook.from_filelike(io.BytesIO(content))
            chosen = book.sheet_names if options.sheet is None else [_sheet_name(book.sheet_names, options.sheet)]
            found = {name: _rows(book, name, set(options.ignore_lines or ()), marker) for name in chosen}
        except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
            # A sheet need not state its size, or state it truly.
            if "Cell limit" in str(error):
                raise Fault(f"a sheet reaches {_TOO_FAR}") from error
            raise Fault(f"this is not a whole Excel workbook, or it has a password ({error})") from error
        sheets = {name: rows for name, (rows, _) in found.items()}
        # Notes, charts and empty sheets are no rivals to a table.
        tables = [name for name, rows in sheets.items() if sum(row.filled > 1 for row in rows[:100]) > 1]
        tables = tables or [name for name, rows in sheets.items() if rows]
        if len(tables) > 1:
            names = ", ".join(map(shown, tables))
            raise Fault(f"the sheets {names} all hold tables; choose one, as in {option('sheet', tables[0])}")
        self._rows, self.marks_header = found[tables[0]] if tables else ([], False)

    def rows(self) -> Iterator[Row]:
        return iter(self._rows)

    def columns(self, first: Row) -> list[pa.Array] | None:
        return None


def _check_size(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_unpacked(sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            with archive.open(member) as file:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', file.read(4096))
            # The reader fills in every cell up to the farthest one, and ends the process if memory runs out.
            width = sum((letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1])) if corner else 0
            if corner and width * int(corner[2]) > limits.SHEET_CELLS:
                raise Fault(f"a sheet reaches to cell {(corner[1] + corner[2]).decode()}, {_TOO_FAR}")


def _missing_marker(content: bytes) -> str | None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        properties = archive.read(name) if (name := "docProps/custom.xml") in archive.namelist() else b""
    found = re.search(rb'name="%b"[^>]*>\s*<vt:lpwstr>([?]+)<' % MISSING_PROPERTY.encode(), properties)
    return found[1].decode() if found else None


def _sheet_name(names: list[str], sheet: str | int) -> str:
    if str(sheet) in names and isinstance(sheet, str):
        return sheet
    if isinstance(sheet, int) and 0 <= sheet < len(names):
        return names[sheet]
    raise Fault(f"there is no sheet {sheet!r}; {suggest(str(sheet), names).rstrip('.')}")


def _rows(book: CalamineWorkbook, name: str, ignored: set[int], marker: str | None) -> tuple[list[Row], bool]:
    """The rows, and whether the first is all text, some of it spelled like the numbers below it."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    top, left = sheet.start or (0, 0)
    values, rows = sheet.to_python(), []
    for line, cells in enumerate(values, top + 1):
        check_stop()
        texts = list(map(_text, cells))
        rows.append(Row(line, [_literal(text, marker) for text in texts] if marker else texts))
    marked = (
        len(values) > 1
        and top + 1 not in ignored
        and all(isinstance(cell, str) and cell for cell in values[0])
        and any(isinstance(below, float) and not is_word(str(cell)) for cell, below in zip(*values[:2], strict=True))
    )
    # A cell merged down its column shows one value for all those rows, but stores it only in the first.
    for (first, column), (last, last_column) in sheet.merged_cell_ranges or ():
        if column == last_column and first >= top and column >= left:
            for above, row in pairwise(rows[first - top : last - top + 1]):
                row.cells[column - left : column - left + 1] = above.cells[column - left : column - left + 1]
    return [row for row in rows if row.line not in ignored and not is_blank(row.cells)], marked


def _literal(text: str, marker: str) -> str:
    return "?" if text == marker else f"{LITERAL}{text}{LITERAL}" if text and needs_marking(text) else text


def _text(cell: object) -> str:
    if isinstance(cell, float):
        if cell.is_integer() and abs(cell) < 2**53:
            return str(int(cell))
        # A fourth decimal keeps 1.234 from being taken for a thousand and more.
        text = repr(cell)
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    return cell.isoformat() if isinstance(cell, date) else str(cell)
