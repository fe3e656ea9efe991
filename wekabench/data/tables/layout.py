"""Where the table starts among the first rows of a grid, and whether it has a header."""

import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise, takewhile, zip_longest

from wekabench.data.faults import Fault, caution, option, shown
from wekabench.data.options import Options
from wekabench.data.tables.grid import PADDING, Row
from wekabench.data.tables.numbers import NO_NUMBER

# Loose on purpose: it only has to tell a measurement or a date from a name.
_VALUE = re.compile(r"[(+\-−]?[$€£]?[.,]?\d[\d.,:/ \xa0\u202f'TZ+-]*([eE][+-]?\d+)?[%)]?|[+-]?(?i:inf|infinity)")
_COLUMNS_JUDGED = 300


def ignore_advice(line: int, last: int | None = None) -> str:
    if last in (None, line):
        return option("ignore_lines", [line], str(line))
    return option("ignore_lines", range(line, (last or 0) + 1), f"{line}-{last}")


def find_table(rows: list[Row], options: Options) -> tuple[Row | None, int]:
    """The header, if there is one, and the index of the first row of data."""
    start = _below_titles(rows)
    if options.header is False:
        start = 0
    header = _has_header(rows[start:]) if options.header is None else options.header
    if not header:
        if start and (rows[start - 1].line + 1 == rows[start].line and len(rows[0].cells) == len(rows[start].cells)):
            # With no header below it, a nearly empty first row may as well be data.
            advice = f"{ignore_advice(rows[0].line, rows[start - 1].line)}, or keep it with {_header_advice(False)}"
            raise Fault(f"this may be a title or a row of data; leave it out with {advice}", rows[0].line)
    elif options.ignore_lines != [] and _is_second_header(rows[start + 1 :]):
        second = rows[start + 1].line
        cause = "this row has words above columns of numbers, as a row of units or a second header does"
        raise Fault(f"{cause}; leave out the line that is not the header, as in {ignore_advice(second)}", second)
    if start:
        caution(f"the table starts on line {rows[start].line}, so {shown(' '.join(rows[0].cells).strip())} is left out")
    return (rows[start], start + 1) if header else (None, start)


def _header_advice(header: bool) -> str:
    return option("header", header, "yes" if header else "no")


def _below_titles(rows: list[Row]) -> int:
    """The index of the first row that is not a title, a note or a row of group names."""
    filled = [row.filled for row in rows]
    usual = max(Counter(filled[len(filled) // 2 :]).items(), key=lambda item: item[::-1])[0]
    for index in range(min(len(rows) - 1, 30)):
        # R leaves the name above its row numbers empty, or out.
        full = filled[index] + (not rows[index].cells[0].strip() and not _names_numbers(rows[index + 1 :])) >= usual
        apart = index > 0 and rows[index].line > rows[index - 1].line + 1
        if index and full and (apart or max(filled[:index]) < usual) and _names_numbers(rows[index:]):
            return index
        if index and full and apart and max(filled[:index]) < usual and _has_header(rows[index:]):
            return index
        if full and (index > 8 or _names_numbers(rows[index:])):
            break
    if max(len(row.cells) for row in rows[len(rows) // 2 :]) < 2:
        return 0
    titles = takewhile(lambda row: row.filled == 1 < usual and is_word(row.cells[0].strip(PADDING)), rows[:-1])
    return len(list(titles))


@lru_cache(maxsize=4096)
def is_word(cell: str) -> bool:
    return cell.lower() not in NO_NUMBER and not _VALUE.fullmatch(cell)


def _columns(rows: list[Row]) -> list[tuple[str, list[str], bool]]:
    """For each column: its first cell, the filled cells below, and whether those are numbers or dates."""
    width = len(rows[0].cells)
    step = -(-width // _COLUMNS_JUDGED)
    table = [row.cells[:width:step] for row in rows[: max(10, 3000 * step // width)]]
    columns = []
    for top, *cells in zip_longest(*table, fillvalue=""):
        below = [cell for each in cells if (cell := each.strip(PADDING)).lower() not in NO_NUMBER]
        columns.append((top.strip(PADDING), below, 2 * sum(map(is_word, below)) < len(below)))
    return columns


def _names_numbers(rows: list[Row]) -> bool:
    """Whether the first row has a word above most of the columns of numbers."""
    tops = [is_word(top) for top, _, numeric in _columns(rows) if numeric and top]
    return 2 * sum(tops) > len(tops)


def _is_second_header(rows: list[Row]) -> bool:
    if len(rows) < 3:
        return False
    if {cell.strip(PADDING) for cell in rows[0].cells} <= {"", "-", "[-]"}:
        return True
    columns = _columns(rows)
    judged = [(top, below) for top, below, numeric in columns if numeric and top.lower() not in NO_NUMBER]
    words = [top for top, below in judged if is_word(top) and not any(map(is_word, below))]
    # One word with a digit in it, such as 104B, is more likely a value than a unit.
    if any(top in below for top, below, _ in columns) or (len(words) == 1 and re.match(r"\d", words[0])):
        return False
    return 2 * len(words) > len(judged)


def _has_header(rows: list[Row]) -> bool:
    first = rows[0]
    if len(rows) == 1:
        return all(is_word(cell) for each in first.cells if (cell := each.strip(PADDING)))
    columns = _columns([first, *(row for row in rows[1:] if row.cells != first.cells or len(first.cells) == 1)])
    if _is_numbered_by_pandas(first.cells, columns):
        return True
    numeric = [(top, below) for top, below, is_numeric in columns if is_numeric and top]
    repeats = [top in below or top == "?" for top, below, is_numeric in columns if not is_numeric and top]
    words = [top for top, _ in numeric if is_word(top)]
    if 2 * len(words) > len(numeric):
        return True
    if not numeric and not any(repeats):
        return any(is_word(top) for top, _, _ in columns)
    if words and not any(repeats):
        if all(re.match(r"[^\W\d]", word) for word in words) and (
            columns[0][0] in words or _counts(numeric) or len(words) > 1
        ):
            return True
    elif 2 * sum(repeats) >= len(repeats) > 0 or (numeric and (any(repeats) or not _counts(numeric))):
        return False
    advice = f"say which with {_header_advice(True)} or {_header_advice(False)}"
    raise Fault(f"the row {shown(', '.join(first.cells))} may be a header or data; {advice}", first.line)


def _is_numbered_by_pandas(names: list[str], columns: list[tuple[str, list[str], bool]]) -> bool:
    """pandas names unnamed columns 0, 1, 2... They stand out above labels, above 1.0, or beside its index."""
    indexed = len(names) > 1 and names[0] == "" and columns[0][1][:1] == ["0"]
    if names[indexed:] != list(map(str, range(len(names) - indexed))):
        return False
    pointed = [len(below) > 1 and all("." in cell for cell in below) for _, below, _ in columns]
    return indexed or all(pointed) or (len(names) > 1 and (any(pointed) or not all(column[2] for column in columns)))


def _counts(columns: list[tuple[str, list[str]]]) -> bool:
    """Whether numbers on top look like names: 0, 1, 2..., or years or wavelengths that rise above unlike values."""
    try:
        numbers = [(float(top), [float(cell) for cell in below]) for top, below in columns if top and not is_word(top)]
    except ValueError:
        return False
    tops = [top for top, _ in numbers]
    if len(tops) < 2 or any(left >= right for left, right in pairwise(tops)):
        return False
    if tops == list(range(max(len(tops), 3))):
        return True
    return all(len(below) > 1 and _is_unlike(top, below) for top, below in numbers)


def _is_unlike(top: float, below: list[float]) -> bool:
    low, high = min(below), max(below)
    whole_above_fractions = top.is_integer() and len(below) > 4 and not any(value.is_integer() for value in below)
    return whole_above_fractions or not low - 3 * (high - low) - 3 <= top <= high + 3 * (high - low) + 3
