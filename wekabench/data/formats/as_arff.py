"""XRFF and Weka's JSON spell the same data as ARFF. They pass through it both ways, so that its rules exist once."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from wekabench.data import attrs
from wekabench.data.arff.header import Declaration, read_header
from wekabench.data.arff.reader import read_arff
from wekabench.data.arff.tokens import CLOSE, OPEN, Ints, quote, tokenize
from wekabench.data.arff.writer import arff_chunks
from wekabench.data.columns import TEXT
from wekabench.data.faults import Fault, shown
from wekabench.data.frames import TARGET, WEIGHT
from wekabench.data.lines import as_bytes, join, join_groups
from wekabench.data.options import Writing
from wekabench.data.source import spans_of_lines

_BATCH_BYTES = 1 << 19
_KINDS = ("numeric", "nominal", "string", "date", "relational")


@dataclass(frozen=True)
class Declared:
    """An attribute as a file gives it, not yet checked."""

    name: str
    kind: str
    is_class: bool
    weight: str
    labels: list[str]
    pattern: str | None
    inner: list["Declared"] = field(default_factory=list)


@dataclass(frozen=True)
class Rows:
    """Some rows, with their cells end to end."""

    #: Null where missing.
    cells: pa.Array
    #: Each cell's column, counted from 0. Null in a dense row.
    indices: pa.Array
    #: Where each row's cells start, and where the last one's stop.
    edges: Ints
    sparse: NDArray[np.bool_]
    #: Text, and null for a weight of 1.
    weights: pa.Array


class RowFault(Fault):
    """Its ``line`` counts rows from 0."""


@contextmanager
def without_collector() -> Iterator[None]:
    """A parser makes an object a cell and no cycles, and searching those for garbage would double its time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


def arff_lines(rows: Rows, width: int, above: int = 0) -> pa.Array:
    """Rows whose cells are ARFF's tokens, as its lines. ``above`` rows came before them."""
    counts = np.diff(rows.edges)
    if (wrong := ~rows.sparse & (counts != width)).any():
        row = int(wrong.argmax())
        raise RowFault(f"the row has {counts[row]} values for {width} attributes", above + row)
    cells = rows.cells.fill_null("?")
    if rows.sparse.any():
        cells = pc.coalesce(join(rows.indices.cast(TEXT), cells, between=" "), cells)
    lines = join_groups(cells, rows.edges, ",")
    if rows.sparse.any():
        lines = pc.if_else(rows.sparse, join("{", lines, "}"), lines)
    return join(lines, join(",{", quote(rows.weights), "}"), missing="")


def frame_from(
    relation: str,
    attributes: list[Declared],
    batches: Iterable[Rows],
    note: str | None,
    line_of: Callable[[str, int], int | None],
) -> pd.DataFrame:
    """``line_of`` finds the file's line for an ``attribute`` or a ``row``, given its number from 0."""
    header = [f"@relation {_token(relation)}", *_declarations(attributes, line_of), "@data\n"]
    pieces: list[Any] = ["\n".join(header).encode()]
    above = 0
    try:
        for rows in batches:
            pieces.append(as_bytes(arff_lines(rows, len(attributes), above)))
            above += len(rows.sparse)
    except RowFault as fault:
        raise Fault(fault.cause, line_of("row", fault.line or 0)) from None
    try:
        frame = read_arff(b"".join(pieces))
    except Fault as fault:
        if (line := fault.line or 1) > len(header):
            raise Fault(fault.cause, line_of("row", line - len(header) - 1)) from None
        number = sum(each.startswith("@attribute") for each in header[:line]) - 1
        raise Fault(fault.cause.partition("; labels")[0], line_of("attribute", max(number, 0))) from None
    attrs.restore(frame, note)
    if classes := [attribute.name for attribute in attributes if attribute.is_class]:
        frame.attrs[TARGET] = classes[-1]
        if classes[-1] == attributes[-1].name:
            del frame.attrs[TARGET]
    return frame


def _declarations(attributes: list[Declared], line_of: Callable[[str, int], int | None]) -> list[str]:
    lines: list[str] = []

    def declare(attribute: Declared) -> None:
        if attribute.kind not in _KINDS:
            cause = f"{shown(attribute.name)} has the type {shown(attribute.kind)}, not one of {', '.join(_KINDS)}"
            raise Fault(cause, line_of("attribute", sum(line.startswith("@attribute") for line in lines)))
        kind = f"{{{','.join(map(_token, attribute.labels))}}}" if attribute.kind == "nominal" else attribute.kind
        pattern = _token(attribute.pattern) if attribute.kind == "date" and attribute.pattern else ""
        lines.append(f"@attribute {_token(attribute.name)} {kind} {pattern} {{{_token(attribute.weight)}}}")
        if attribute.kind == "relational":
            for inner in attribute.inner:
                declare(inner)
            lines.append(f"@end {_token(attribute.name)}")

    for each in attributes:
        declare(each)
    return lines


def _token(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n").replace("\r", "\\r")
    return f"'{escaped}'"


def spelled_out(frame: pd.DataFrame, writing: Writing) -> tuple[tuple[Declaration, ...], str, Iterator[Rows]]:
    """A frame's attributes, the name of its class, and its rows with their cells as bare text."""
    text = b"".join(arff_chunks(frame, writing.relation, sparse=writing.sparse))
    _, attributes, start = read_header(text)
    names = [attribute.name for attribute in attributes]
    target = frame.attrs.get(TARGET, WEIGHT)
    batches = (rows_of(text[first:stop]) for first, stop in spans_of_lines(text, start, len(text), _BATCH_BYTES))
    return attributes, target if target in names else names[-1], (rows for rows in batches if len(rows.sparse))


def rows_of(text: bytes) -> Rows:
    """The rows in lines of ARFF that we wrote, and that therefore need no checks."""
    tokens = tokenize(text)
    firsts, stops = tokens.firsts, tokens.stops
    sparse = tokens.marks[firsts] == OPEN
    weighted = (stops - firsts > 3) & (tokens.marks[stops - 1] == CLOSE)
    weighted[weighted] = tokens.marks[stops[weighted] - 3] == OPEN
    counts = (stops - 3 * weighted - firsts - 2 * sparse) // (1 + sparse)
    edges = np.append(0, np.cumsum(counts))
    places, indexed = np.arange(edges[-1]) - edges[:-1].repeat(counts), sparse.repeat(counts)
    at = firsts.repeat(counts) + np.where(indexed, 2 * places + 2, places)

    def where(wanted: NDArray[np.bool_], at: Ints) -> pa.Array:
        return pc.if_else(wanted, tokens.text(at * wanted), None).cast(TEXT)

    indices = where(indexed, at - 1).cast(pa.int64())
    return Rows(tokens.text(at).cast(TEXT), indices, edges, sparse, where(weighted, stops - 2))
