"""The quick way through a long, regular table: arrow parses its numbers as it reads them.

It decides nothing by itself. Wherever it might give another answer than ``read_table``, it gives none.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from wekabench.data import limits
from wekabench.data.columns import TEXT, whole
from wekabench.data.faults import Fault, caution, collecting
from wekabench.data.frames import WEIGHT, frame_of
from wekabench.data.options import Options
from wekabench.data.tables.delimited import Delimited
from wekabench.data.tables.grid import PADDING
from wekabench.data.tables.layout import is_word
from wekabench.data.tables.numbers import matches
from wekabench.data.tables.reader import ROWS_JUDGED, TOTALS, Body, Shape, find_shape, numbers_rows
from wekabench.data.tables.values import plain_numbers, type_columns
from wekabench.data.threads import in_order

_SPAN_BYTES = 1 << 21
# Arrow takes longer to set up more columns, for each span, than it saves.
_MOST_COLUMNS = 1000


class _Doubt(Exception):
    pass


def read_plain(path: Path, options: Options, usual: str) -> pd.DataFrame | None:
    unusual = options.encoding, options.decimal, options.missing, options.date_format, options.ignore_lines
    if any(each is not None for each in unusual) or not path.is_file() or path.stat().st_size < _SPAN_BYTES:
        return None
    try:
        with path.open("rb") as file, collecting() as notes:
            frame = _Reader(file, options, usual).frame(path.stat().st_size)
    except (_Doubt, Fault, UnicodeDecodeError, pa.ArrowInvalid):
        return None
    for note in notes:
        caution(note.removeprefix(f"{path}: ").removesuffix("."))
    return frame


def _require(holds: object) -> None:
    if not holds:
        raise _Doubt


class _Reader:
    def __init__(self, file: IO[bytes], options: Options, usual: str) -> None:
        lines = list(islice(iter(lambda: file.readline(1 << 14), b""), ROWS_JUDGED + 1))
        head = b"".join(lines).removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")
        _require(head.count(b"\n") > ROWS_JUDGED and b"\r" not in head and "\0" not in head.decode())
        self._grid = grid = Delimited(head, options, usual=usual)
        _require(grid.quote == '"' and grid.delimiter not in (" ", ";") and len(list(grid.rows())) >= ROWS_JUDGED)
        self._shape: Shape
        self._shape, columns = find_shape(grid, options)
        _require(1 < self._shape.least == self._shape.most <= _MOST_COLUMNS)
        _require(not self._shape.empty and WEIGHT not in columns)
        above = Body(grid, self._shape.start).line_of(0) - 1
        _require(above or not lines[0].startswith(BOM_UTF8))
        file.seek(sum(map(len, lines[:above])))
        self._file, self._options, self._row_bytes = file, options, len(head) / len(lines)
        numeric = [
            name
            for name, text in columns.items()
            if name not in (options.types or {}) and isinstance(plain_numbers(name, text, options), np.ndarray)
        ]
        # Whole numbers may yet turn out to be codes, which only their text shows.
        whole_so_far = {name for name in numeric if not pc.match_substring(columns[name], ".").true_count}
        self._whole = set() if self._has_leading_zeros(head) else whole_so_far
        self._numeric = [name for name in numeric if name in self._whole or name not in whole_so_far]

    def frame(self, size: int) -> pd.DataFrame:
        shape = self._shape
        numbers, rows = np.empty((len(self._numeric), int(1.2 * size / self._row_bytes))), 0
        parts: list[pa.Table] = []
        for block, texts in in_order(self._parse, self._spans()):
            if rows + len(texts) > numbers.shape[1]:
                numbers = np.hstack([numbers[:, :rows], np.empty((len(numbers), rows + len(texts)))])
            for place, column in enumerate(block):
                numbers[place, rows : rows + len(texts)] = column
            rows += len(texts)
            parts.append(texts)
        numbers, table = numbers[:, :rows], pa.concat_tables(parts)
        # Only row numbers are left out of a table that has no empty column.
        _require(len(shape.places) == shape.most or numbers_rows(whole(table["0"])))
        numeric = {name: place for place, name in enumerate(self._numeric)}
        text = {name: whole(table[str(place)]) for name, place in shape.places.items() if name not in numeric}
        typed = type_columns(text, self._options, self._grid.delimiter, lambda row: None) if text else {}
        self._check_rows(numbers, text, typed)
        places = {name: place for place, name in enumerate(shape.places)}
        doubles = [([places[name] for name in numeric], numbers)] * bool(numeric)
        return frame_of(doubles + [([places[name]], column) for name, column in typed.items()], list(places), rows)

    def _spans(self) -> Iterator[bytearray]:
        span = bytearray()
        while size := self._file.readinto(room := bytearray(_SPAN_BYTES)):  # type: ignore[attr-defined]
            del room[size:]
            room += self._file.readline(limits.LINE_BYTES // 2)
            if not room.endswith(b"\n"):
                _require(not self._file.read(1))
                room += b"\n"
            yield (span := room)
        _require(not TOTALS.search(span[-(1 << 16) :].rstrip().rpartition(b"\n")[2].decode(errors="ignore")))

    def _parse(self, span: bytearray) -> tuple[list[Any], pa.Table]:
        if not span.isascii():
            _require(not span.decode().startswith("\ufeff"))
        quoted = b'"' in span
        _require(not quoted or self._grid.quotes_plainly(span))
        _require(not self._whole or not self._has_leading_zeros(span))
        numeric = [str(self._shape.places[name]) for name in self._numeric]
        types = dict.fromkeys(map(str, range(self._shape.most)), TEXT) | dict.fromkeys(numeric, pa.float64())
        table = pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(span)),
            pyarrow.csv.ReadOptions(column_names=list(types), use_threads=False, block_size=len(span)),
            pyarrow.csv.ParseOptions(delimiter=self._grid.delimiter, quote_char=quoted and '"'),
            pyarrow.csv.ConvertOptions(column_types=types, check_utf8=False, null_values=["", "?", "NA"]),
        )
        numbers = [table[name].to_numpy() for name in numeric]
        named = zip(self._numeric, numbers, strict=True)
        _require(not any((np.abs(column) >= 2**53).any() for name, column in named if name in self._whole))
        return numbers, table.drop_columns(numeric)

    def _has_leading_zeros(self, text: bytes | bytearray) -> bool:
        data = np.frombuffer(text, np.uint8)
        before = data[:-2]
        starts = (before == ord(self._grid.delimiter or ",")) | (before <= ord('"'))
        return bool(re.match(rb"0\d", text) or (starts & (data[1:-1] == ord("0")) & (data[2:] - ord("0") < 10)).any())

    def _check_rows(self, numbers: Any, text: dict[str, pa.Array], typed: dict[str, Any]) -> None:
        """No row is blank or repeats the header, and no column's commas could bear on another's points."""
        rows = np.flatnonzero(np.isnan(numbers[0])) if len(numbers) else np.arange(numbers.shape[1])
        rows = rows[np.isnan(numbers[:, rows]).all(axis=0)]
        for column in typed.values():
            rows = rows[np.asarray(pd.isna(column[rows]))]
        _require(not len(rows))
        if self._shape.header and not any(map(is_word, self._numeric)):
            labels = {name: column for name, column in typed.items() if isinstance(column, pd.Categorical)}
            _require(any(is_word(name) and name.strip(PADDING) not in each.categories for name, each in labels.items()))
        for name, column in typed.items():
            # Numbers with commas end as numbers, or as text if they are lists.
            values = pa.array(column.categories.tolist(), TEXT) if isinstance(column, pd.Categorical) else text[name]
            _require(not matches(values, r"^[^\pL]*\d,\d[^\pL]*([eE][+-]?\d+)?$", any_=True))
