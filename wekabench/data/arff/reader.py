"""An ARFF file as a frame."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from wekabench.data import limits
from wekabench.data.arff.dates import parse_dates, pitfall
from wekabench.data.arff.header import DATA, NOTE, Declaration, read_header
from wekabench.data.arff.plain import may_be_plain, read_plain
from wekabench.data.arff.rows import GROUPS, LABELS, NUMBERS, TEXT, Block, Cells, RowReader
from wekabench.data.arff.tokens import UNCLOSED, Ints
from wekabench.data.attrs import restore
from wekabench.data.faults import Fault, caution, shown
from wekabench.data.frames import DECLARED, RELATION, SPARSE, STRINGS, WEIGHT, frame_of, is_sparse, nominal_dtype
from wekabench.data.pieces import Piece, Pieces
from wekabench.data.relations import split_rows
from wekabench.data.source import line_at, spans_of_lines, without_lines
from wekabench.data.sparse import MANY_COLUMNS, sparse_labels, sparse_numbers
from wekabench.data.threads import in_order

# Small enough for the tokenizer's arrays to stay in the processor's cache.
_BLOCK_BYTES = 1 << 19
#: The doubles of so many rows take less memory than an empty sparse column does.
_FEW_ROWS = 100
_SPARSE_ROW = re.compile(rb"[\x00-\t\v- ,]*\{")
_LATER_SPARSE_ROW = re.compile(b"\n" + _SPARSE_ROW.pattern)
#: One token in braces. It may also lie in a comment or in quoted text.
_WEIGHT = r"\{[\x00- ,]*([^\x00- ,{}]+|'[^'\n]*'|\"[^\"\n]*\")[\x00- ,]*\}"
_NOTE = re.compile(rb"\n%b(.*)" % NOTE.encode())

# The files of a batch mostly share their header.
_reader_for = lru_cache(maxsize=4)(RowReader)


def read_arff(text: bytes, ignore_lines: Collection[int] | None = None) -> pd.DataFrame:
    text = _without_ignored(text, ignore_lines)
    header = _Header(text)
    sparse = _has_sparse_rows(text, header.start)
    frame, _, unclosed = _read_rows(text, header.start, header.attributes, sparse, whole=True)
    _tell_unclosed(unclosed)
    if sparse:  # The frame holds little of arrow's memory, which would keep the tokens' share from Java and NumPy.
        pa.default_memory_pool().release_unused()
    return header.describe(frame, sparse=sparse)


def arff_blocks(pieces: Pieces, ignore_lines: Collection[int] | None) -> Iterator[tuple[pd.DataFrame, float]] | None:
    """Each frame with the share of the file that is then read. None if the file has to be read whole."""
    top = b""
    for piece in pieces:
        if DATA.search(top := top + piece.text):
            break
    header = _Header(top := _without_ignored(top, ignore_lines))
    # A block in which a relational column is all missing would not show what the column holds.
    if any(attribute.kind == "relational" for attribute in header.attributes):
        return None
    top_lines, top = top.count(b"\n"), top[header.start :]

    def row_pieces() -> Iterator[Piece]:
        for piece in pieces:
            if piece.above >= top_lines:
                yield piece.without(ignore_lines)
            elif piece.above + piece.text.count(b"\n") == top_lines:
                yield Piece(top, top_lines - top.count(b"\n"), piece.reached)

    # Whether there are sparse rows and weights decides the columns of every block, so look for them first.
    sparse = weighted = False
    for piece in row_pieces():
        sparse = sparse or _has_sparse_rows(piece.text, 0)
        with _below(piece.above):
            weighted = weighted or _has_weights(piece.text, header.attributes)

    def frames() -> Iterator[tuple[pd.DataFrame, float]]:
        unclosed: list[int] = []
        for piece in row_pieces():
            with _below(piece.above):
                frame, _, lines = _read_rows(piece.text, 0, header.attributes, sparse, weighted=weighted)
            unclosed += [line + piece.above for line in lines]
            yield header.describe(frame, sparse=sparse), piece.reached
        _tell_unclosed(unclosed)

    return frames()


class _Header:
    def __init__(self, text: bytes) -> None:
        self._relation, self.attributes, self.start = read_header(text)
        self._note = found[1] if (found := _NOTE.search(text, 0, self.start)) else None
        for attribute in self.attributes:
            if attribute.kind == "date" and (trap := pitfall(attribute.pattern)):
                caution(f"the date pattern of {shown(attribute.name)} {trap}")

    def describe(self, frame: pd.DataFrame, *, sparse: bool) -> pd.DataFrame:
        unseen = sparse and not is_sparse(frame)
        frame.attrs = {DECLARED: True, RELATION: self._relation, **({SPARSE: True} if unseen else {})}
        restore(frame, self._note)
        return frame


def _without_ignored(text: bytes, ignored: Collection[int] | None) -> bytes:
    """Declarations stay, so that options meant for a folder's tables do not break its ARFF files."""
    if not ignored:
        return text
    top = text[: found.end()].split(b"\n") if (found := DATA.search(text)) else []
    declaring = {number for number, line in enumerate(top, 1) if line.lstrip().startswith(b"@")}
    return without_lines(text, set(ignored) - declaring)


@contextmanager
def _below(above: int) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        raise Fault(fault.cause, fault.line and fault.line + above) from None


def _tell_unclosed(lines: list[int]) -> None:
    if lines:
        more = f" and {len(lines) - 1:,} more" * (len(lines) > 1)
        caution(f"on line {lines[0]}{more} the last value has no closing quote, so it runs to the end of the line")


def _has_sparse_rows(text: bytes, start: int) -> bool:
    return text.find(b"{", start) >= 0 and bool(_SPARSE_ROW.match(text, start) or _LATER_SPARSE_ROW.search(text, start))


def _has_weights(text: bytes, attributes: tuple[Declaration, ...]) -> bool:
    if b"{" not in text or not pc.match_substring_regex(pa.array([text], pa.large_binary()), _WEIGHT)[0].as_py():
        return False
    reader = _reader_for(attributes, sparse=True)
    for first, stop in spans_of_lines(text, 0, len(text), _BLOCK_BYTES):
        if (_tokenized(reader, text, first, stop).weights != 1).any():
            return True
    return False


def _tokenized(reader: RowReader, text: bytes, first: int, stop: int) -> Block:
    try:
        return reader.read(text[first:stop])
    except Fault as fault:
        raise Fault(fault.cause, line_at(text, first) - 1 + (fault.line or 1)) from None


def _read_rows(
    text: bytes,
    start: int,
    attributes: tuple[Declaration, ...],
    sparse: bool,
    *,
    weighted: bool = False,
    whole: bool = False,
) -> tuple[pd.DataFrame, Ints, list[int]]:
    """The rows from ``start`` on, the line of each, and the lines whose last value has no closing quote.

    The blocks of a file must hold their columns alike, while the ``whole`` may take the form that costs least.
    """
    reader = _reader_for(attributes, sparse=sparse)

    def read_span(span: tuple[int, int]) -> list[Block]:
        plain = read_plain(text, *span, reader) if quick else None
        return (
            [plain]
            if plain
            else [_tokenized(reader, text, *part) for part in spans_of_lines(text, *span, _BLOCK_BYTES)]
        )

    quick = may_be_plain(reader) and len(text) - start > _BLOCK_BYTES
    # Comments and blank lines gather below @data, where they would keep a whole span from arrow.
    top = next(spans_of_lines(text, start, len(text), _BLOCK_BYTES // 128 if quick else _BLOCK_BYTES))
    spans = [top, *spans_of_lines(text, top[1], len(text), _BLOCK_BYTES * (4 if quick else 1))]
    stream = (block for some in in_order(read_span, spans) for block in some)
    parts: list[tuple[list[int], Any]] = []
    if sparse:
        blocks = list(stream)
    else:
        data = np.frombuffer(text, np.uint8)
        line_ends = sum(in_order(lambda span: np.count_nonzero(data[span[0] : span[1]] == ord("\n")), spans))
        # Blank lines alone must not claim memory: a value takes at least a byte.
        blocks, numbers = _take_numbers(stream, reader, min(int(line_ends), len(text) // len(attributes)))
        parts += [(np.flatnonzero(reader.groups == NUMBERS).tolist(), numbers)] * bool(len(numbers))
    above = np.cumsum([line_at(text, start) - 1] + [block.length for block in blocks])
    lines = np.concatenate([block.lines + count for block, count in zip(blocks, above, strict=False)])
    parts += _sparse_columns(reader, blocks, lines, whole) if sparse else _dense_columns(reader, blocks, lines)
    names = [attribute.name for attribute in attributes]
    if ((weights := np.concatenate([block.weights for block in blocks])) != 1).any() or weighted:
        parts.append(([len(names)], weights))
        names.append(WEIGHT)
    unclosed = [line + int(count) for block, count in zip(blocks, above, strict=False) for line in block.unclosed]
    return frame_of(parts, names, len(lines)), lines, unclosed


def _take_numbers(
    blocks: Iterator[Block], reader: RowReader, most_rows: int
) -> tuple[list[Block], NDArray[np.float64]]:
    """Move the numbers of dense rows into one array as the blocks come, so that their memory serves the next ones."""
    numbers, rest, end = np.empty((np.count_nonzero(reader.groups == NUMBERS), most_rows)), [], 0
    for block in blocks:
        start, end = end, end + len(block.lines)
        numbers[:, start:end] = block.cells[NUMBERS].values.reshape(len(numbers), end - start)
        block.cells[NUMBERS] = Cells(None)
        rest.append(block)
    return rest, numbers[:, :end]


def _dense_columns(reader: RowReader, blocks: list[Block], lines: Ints) -> Iterator[tuple[list[int], Any]]:
    for group in (LABELS, TEXT):
        parts = [(block.cells[group].values, len(block.lines)) for block in blocks]
        for place, index in enumerate(np.flatnonzero(reader.groups == group).tolist()):
            pieces = [values[place * rows : (place + 1) * rows] for values, rows in parts]
            values = pa.chunked_array(pieces) if group == TEXT else np.concatenate(pieces)
            yield [index], _column(reader.attributes[index], values, lines)


def _sparse_columns(
    reader: RowReader, blocks: list[Block], lines: Ints, whole: bool
) -> Iterator[tuple[list[int], Any]]:
    length, width = len(lines), len(reader.attributes)
    spread = sum(each.kind != "numeric" and not each.labels for each in reader.attributes)
    if length * spread > limits.IMPLIED_CELLS:
        raise Fault(f"the sparse rows stand for more than the limit of {limits.IMPLIED_CELLS:,} texts and dates")
    for group in GROUPS:
        values, rows, edges = _by_column(blocks, group, width)
        places = np.flatnonzero(reader.groups == group).tolist()
        if group == NUMBERS and whole and len(places) > MANY_COLUMNS and length <= _FEW_ROWS:
            numbers = np.zeros((len(places), length))
            numbers[np.arange(len(places)).repeat(np.diff(edges)[places]), rows] = values
            yield places, numbers
            continue
        for index in places:
            own, attribute = slice(edges[index], edges[index + 1]), reader.attributes[index]
            if group == NUMBERS:
                yield [index], sparse_numbers(values[own], rows[own], length)
            elif group == LABELS:
                among = 1 if index == width - 1 else len(places)
                yield [index], sparse_labels(values[own], rows[own], length, attribute.labels, among=among)
            else:
                yield [index], _spread(attribute, values[own], rows[own], lines)


def _by_column(blocks: list[Block], group: int, width: int) -> tuple[Any, Ints, list[int]]:
    """Merge the blocks' cells of one group: their values, their rows, and the edges between the columns."""
    parts = [block.cells[group] for block in blocks]
    edges = np.zeros(width + 1, np.int64)
    for part in parts:
        edges[part.columns + 1] += part.counts
    edges = edges.cumsum()
    # Text cannot be put in place, so note where each comes from and fetch it afterwards.
    values = np.empty(edges[-1], np.int64 if group == TEXT else parts[0].values.dtype)
    rows, free, above, before = np.empty(edges[-1], np.int32), edges.copy(), 0, 0
    for block, part in zip(blocks, parts, strict=True):
        own = np.arange(len(part.rows))
        places = own + (free[part.columns] - (part.counts.cumsum() - part.counts)).repeat(part.counts)
        values[places], rows[places] = own + before if group == TEXT else part.values, part.rows + above
        free[part.columns] += part.counts
        above, before = above + len(block.lines), before + len(own)
    merged = pa.chunked_array([part.values for part in parts]).take(values) if group == TEXT else values
    return merged, rows, edges.tolist()


def _spread(attribute: Declaration, values: Any, rows: Ints, lines: Ints) -> Any:
    """A whole column from the texts that sparse rows give. The others are 1970 or empty."""
    if attribute.kind == "date":
        dates = np.zeros(len(lines), "datetime64[us]")
        dates[rows] = _column(attribute, values, lines[rows])
        return dates
    places = np.full(len(lines), len(rows))
    places[rows] = np.arange(len(rows))
    return _column(attribute, pa.chunked_array([*values.chunks, [""]]).take(places), lines)


def _column(attribute: Declaration, values: Any, lines: Ints) -> Any:
    if attribute.kind == "nominal":
        return pd.Categorical.from_codes(values, dtype=nominal_dtype(attribute.labels), validate=False)
    if attribute.kind == "string":
        return STRINGS.__from_arrow__(values.cast(pa.large_string()))
    if attribute.kind == "relational":
        return _relations(attribute, values.to_pylist(), lines)
    text = values.combine_chunks()
    dates = parse_dates(text, attribute.pattern)
    if (wrong := np.isnat(dates) & np.asarray(text.is_valid())).any():
        row = wrong.argmax()
        cause = f"{shown(text[row])} is not a date in the pattern {attribute.pattern} of {shown(attribute.name)}"
        trap = pitfall(attribute.pattern)
        raise Fault(f"{cause}, which {trap}" if trap else cause, int(lines[row]))
    return dates


def _relations(attribute: Declaration, cells: list[str | None], lines: Ints) -> NDArray[np.object_]:
    """A frame for each cell. All the cells are parsed as one text, then cut apart."""
    texts = [(cell or "").replace("\r", "\n") + "\n" for cell in cells]
    last_lines = np.cumsum([0] + [text.count("\n") for text in texts])
    text = "".join(texts).encode() or b"\n"
    try:
        whole, inner_lines, unclosed = _read_rows(text, 0, attribute.inner, _has_sparse_rows(text, 0))
        if unclosed:
            raise Fault(UNCLOSED, unclosed[0])
    except Fault as fault:
        row = np.searchsorted(last_lines, fault.line or 1) - 1
        raise Fault(f"inside {shown(attribute.name)}, {fault.cause}", int(lines[row])) from None
    known = np.array([cell is not None for cell in cells], bool)
    return split_rows(whole, np.searchsorted(inner_lines, last_lines, side="right"), known)
