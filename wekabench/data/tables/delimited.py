"""Delimited text as a grid."""

import copy
import csv
import io
import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from wekabench.data import limits
from wekabench.data.faults import Fault
from wekabench.data.options import Options
from wekabench.data.pieces import Piece
from wekabench.data.source import line_at, without_lines
from wekabench.data.tables.grid import LITERAL, PADDING, Row, is_blank, needs_marking
from wekabench.data.tables.numbers import matches

_SAMPLE_BYTES, _SAMPLE_LINES = 1 << 11, 40


class QuoteFault(Fault):
    """A quoted field does not end as it should."""


class Delimited:
    """A space as the delimiter stands for any run of spaces and tabs."""

    def __init__(self, text: bytes, options: Options, *, usual: str) -> None:
        self._ignored = options.ignore_lines
        sample = _sample(text := without_lines(text, self._ignored))
        delimiter, self.quote = _dialect(sample, options.delimiter, usual)
        self.delimiter: str | None = delimiter
        self._delimiter = delimiter
        self.may_number_rows = delimiter != "," or text.startswith(b'"')
        #: What ends a field, for use between a pattern's square brackets.
        self._ends = ends = f"\\x{ord(delimiter):02x}\\n"
        # Weka saves CSV with ARFF's quoting: single quotes, and backslashes inside them.
        self._escape = "\\" if self.quote == "'" else None
        top, _, below = sample.partition("\n")
        needless = re.compile(rf'(?<![^ {ends}])"(?!NA")[\w.+-]+( [\w.+-]+)*"(?![^{ends}])')
        self.marks_header = bool(
            re.fullmatch(rf'(?:"(?:[^"]|"")*"[{ends}])+(?:"[^\n]*\n|\n)?', top + "\n")
            and needless.search(top)
            and below
            and not needless.search(below)
            and re.search(rf'(?<![^{ends}])(?!NA[{ends}])[^"?{ends}]', below)
        )
        self._quotes_sparingly = not needless.search(below if self.marks_header else sample)
        self._load(text, 0)

    def continued(self, piece: Piece) -> "Delimited":
        """The grid of a later piece of the same file."""
        grid = copy.copy(self)
        grid._load(piece.without(self._ignored).text, piece.above)
        return grid

    def _load(self, text: bytes, above: int) -> None:
        if self._delimiter == " ":
            text = text.replace(b"\t", b" ")
        self._text, self._above, self._bulk = text, above, True
        if self.quote and self.quote.encode() in text:
            if not self.quotes_plainly(text):
                self._check_quotes()
                self._mark_literals()
        elif self._delimiter == " ":
            self._text = re.sub(rb"  +", b" ", text).replace(b" \n", b"\n").replace(b"\n ", b"\n").lstrip(b" ")

    def rows(self) -> Iterator[Row]:
        csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
        reader = csv.reader(
            io.TextIOWrapper(io.BytesIO(self._text), encoding="utf-8", newline="\n"),
            delimiter=self._delimiter,
            quotechar=self.quote or None,
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            escapechar=self._escape,
            skipinitialspace=True,
        )
        line = self._above + 1
        try:
            for cells in reader:
                if not is_blank(cells):
                    yield Row(line, cells)
                line = self._above + reader.line_num + 1
        except csv.Error as error:
            raise Fault(str(error), line) from error

    def columns(self, first: Row) -> list[pa.Array] | None:
        # Arrow sets kilobytes aside for each column, which a few very long rows do not repay.
        if not self._bulk or (len(first.cells) > 1000 and len(self._text) < 100 * len(first.cells)):
            return None
        start = 0
        for _ in range(first.line - self._above - 1):
            start = self._text.index(b"\n", start) + 1
        types = dict.fromkeys(map(str, range(len(first.cells))), pa.large_string())
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(pa.py_buffer(self._text)[start:]),
                pyarrow.csv.ReadOptions(column_names=list(types), block_size=max(1 << 22, len(types) << 12)),
                pyarrow.csv.ParseOptions(
                    delimiter=self._delimiter,
                    quote_char=self.quote or False,
                    escape_char=self._escape or False,
                    newlines_in_values=True,
                ),
                pyarrow.csv.ConvertOptions(column_types=types, check_utf8=False),
            )
        except pa.ArrowInvalid:
            return None
        columns = [column.combine_chunks() for column in table.columns]
        blank = np.arange(table.num_rows)
        for column in columns:
            blank = blank[np.asarray(pc.equal(pc.utf8_trim(column.take(blank), PADDING), ""))]
            if not len(blank):
                return columns
        kept = np.delete(np.arange(table.num_rows), blank)
        return [column.take(kept) for column in columns]

    def quotes_plainly(self, text: bytes | bytearray) -> bool:
        """The usual case, settled in one pass: whole fields in double quotes, none of which marks a literal."""
        edge, ends = r"""(?:[^" \t\r]|"")""", self._ends
        inner = r"""(?:[^"\r]|"")"""
        quoted = f'"{edge}{inner}+{edge}"' if self._quotes_sparingly else f'"{inner}*"'
        pattern = rf"""^(?:(?:{quoted}|[^"\r{ends}]*)(?:[{ends}]|\r\n))*$"""
        return self.quote == '"' and self._delimiter != " " and matches(_as_array(text), pattern)

    def _holds(self, pattern: str) -> bool:
        return matches(_as_array(self._text), pattern)

    def _quoted(self) -> str:
        return r"'(?:[^'\\]|\\.|'')*'" if self._escape else '"(?:[^"]|"")*"'

    def _check_quotes(self) -> None:
        """Both CSV readers let a stray quote swallow the rows after it, so look for one first."""
        ends = self._ends
        bare = f"(?:[^{self.quote} {ends}][^{ends}]*)?"
        padding = "" if self._delimiter == " " else " *"
        field = f"{padding}(?:{self._quoted()}{padding}|{bare})[{ends}]"
        if self._holds(f"^(?:{field})*$"):
            # Arrow knows neither runs of spaces, nor a space before a quote.
            self._bulk = self._delimiter != " " and not self._holds(f"(?:^|[{ends}]) +{self.quote}")
        elif self.quote == "'":
            self.quote, self._escape = '"', None
            self._check_quotes()
        elif self._delimiter == "\t":
            # Many programs write tab-separated text with no quoting at all.
            self.quote = ""
        else:
            cause = 'a field opens with a quote that does not close at its end; inside quotes, a quote is written ""'
            sound = pc.extract_regex(_as_array(self._text), f"^(?P<sound>(?:{field})*)").field(0)
            raise QuoteFault(cause, self._above + line_at(self._text, pc.binary_length(sound)[0].as_py()))

    def _mark_literals(self) -> None:
        """In a file that quotes only where it must, quotes around NA, ?, padding or nothing mean that they are text."""
        if self.quote != '"' or not self._quotes_sparingly:
            return
        ends = self._ends
        if self._holds(rf"""(?:^|[{ends}])"(?:NA"|\?"|[ \t]|"[{ends}])|[ \t]"[{ends}]"""):

            def mark(field: re.Match[str]) -> str:
                inside = field[0][1:-1]
                return f'"{LITERAL}{inside}{LITERAL}"' if needs_marking(inside) else field[0]

            self._text = re.sub(rf'(?<![^ {ends}])"(?:[^"]+|"")*+"', mark, self._text.decode()).encode()


def _as_array(text: bytes | bytearray) -> pa.Array:
    """One value, which shares the text's memory."""
    return pa.Array.from_buffers(
        pa.large_binary(), 1, [None, pa.py_buffer(np.array([0, len(text)], np.int64)), pa.py_buffer(text)]
    )


def _sample(text: bytes) -> str:
    """The first few lines that hold anything, each cut to a length that keeps the detector quick."""
    lines = (line for line in io.BytesIO(text) if line.strip())
    taken: list[bytes] = []
    while len(taken) < _SAMPLE_LINES and (len(taken) < 8 or sum(map(len, taken)) < _SAMPLE_BYTES):
        if (line := next(lines, None)) is None:
            break
        taken.append(line[:_SAMPLE_BYTES].rstrip(b"\n") + b"\n")
    return b"".join(taken).decode(errors="ignore").replace("\0", "")


def _dialect(sample: str, delimiter: str | None, usual: str) -> tuple[str, str]:
    """The delimiter and the quote."""
    import clevercsv

    lines = sample.splitlines()
    offered = [delimiter] if delimiter else list(",;\t|")
    # One column of phrases also splits at its spaces, but unevenly or into two words.
    widths = [len(line.split()) for line in lines if '"' not in line][-10:]
    even = len(widths) < 2 or (
        widths.count(widths[-1]) > 0.7 * len(widths) and (widths[-1] > 2 or re.search(r"\d|  ", sample))
    )
    if not delimiter and re.fullmatch(r"[^,\d\n][^,\n]*\n(-?\d+(,\d+)?\n)+", sample):
        # One name above numbers such as 1,5 is one column with decimal commas.
        return ";", '"'
    found = clevercsv.Detector().detect(sample, delimiters=offered + [" "] * bool(even and not delimiter))
    delimiter = delimiter or (found and found.delimiter) or usual
    single = found and found.quotechar == "'" and _quotes_singly("\n".join(lines[1:]), re.escape(delimiter))
    return delimiter, "'" if single else '"'


def _quotes_singly(rows: str, delimiter: str) -> bool:
    """Whether apostrophes around fields are quotes: needed for a delimiter, on all text, or as Weka puts them."""
    field = rf"(?m)(?:^|(?<={delimiter})) *'((?:[^'\\\n]|\\.|'')*)'(?={delimiter}|$)"
    quoted, rest = re.findall(field, rows), re.sub(field, "", rows)
    if any(re.search(delimiter, text) for text in quoted) or not re.search(r"'|[^\W\dEe]", rest):
        return True
    return not re.search(r"'|\w \w", rest) and not any(text.isalnum() for text in quoted)
