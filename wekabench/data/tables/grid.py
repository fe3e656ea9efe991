"""What a text file and a sheet have in common: rows of cells, not yet typed."""

from collections.abc import Iterator
from itertools import repeat
from typing import NamedTuple, Protocol

import pyarrow as pa

#: What is trimmed from both ends of a cell.
PADDING = " \t\n\0\xa0\u202f\u3000\ufeff"
#: Wraps a cell that its file quotes on purpose, such as "NA" or " plain", to keep it from being trimmed or taken for
#: missing. Unicode keeps this character free for such internal use.
LITERAL = "\ufdd0"
#: A sheet has no quotes. A workbook with this property has text that is all meant, but for the property's value.
MISSING_PROPERTY = "Missing value"


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return len(self.cells) - list(map(str.strip, self.cells, repeat(PADDING))).count("")


class Grid(Protocol):
    #: None for a sheet.
    delimiter: str | None
    #: Whether a field too many in every row may be R's row numbers. Otherwise it is more likely a decimal comma.
    may_number_rows: bool
    #: Whether the file itself sets its first row apart as text, which settles that it is the header.
    marks_header: bool

    def rows(self) -> Iterator[Row]:
        """The rows that hold anything."""

    def columns(self, first: Row) -> list[pa.Array] | None:
        """The same rows from ``first`` on, if they can be had in bulk and are all of one length."""


def needs_marking(text: str) -> bool:
    """Whether text would be trimmed or taken for missing, unless its file marks it as meant."""
    return text in ("", "NA", "?") or "" != text.strip(" \t") != text


def is_blank(cells: list[str]) -> bool:
    return not any(cell.strip(PADDING) for cell in cells)
