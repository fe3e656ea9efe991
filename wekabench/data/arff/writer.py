"""A frame as an ARFF file."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wekabench.data.arff.dates import DEFAULT_PATTERN
from wekabench.data.arff.header import NOTE, Declaration
from wekabench.data.arff.tokens import quote
from wekabench.data.attrs import note_of
from wekabench.data.columns import (
    TEXT,
    column_names,
    dates_of,
    finest_unit,
    iso_text,
    labels_of,
    numbers_of,
    pick,
    stored_numbers,
    stored_of,
    strings_of,
)
from wekabench.data.faults import Fault, caution, shown
from wekabench.data.frames import WEIGHT, arrays_of, is_sparse, kind_of
from wekabench.data.lines import Spread, as_bytes, as_text, in_batches, join, join_columns, join_groups
from wekabench.data.relations import stack_cells


@dataclass(frozen=True)
class _Column:
    attribute: Declaration
    #: Numbers, or text that is ready to write. For sparse rows, a sparse column's stored numbers or label codes.
    values: Any
    #: In a sparse file, the rows that ``values`` belong to.
    rows: Any = None


def arff_chunks(
    frame: pd.DataFrame, relation: str, *, sparse: bool | None, more: Iterator[pd.DataFrame] | None = None
) -> Iterator[Any]:
    """The file's bytes, piece by piece. ``more`` has further rows under the same header."""
    sparse = is_sparse(frame) if sparse is None else sparse
    attributes, batches = _encode(frame, sparse=sparse, depth=0, fine=more is not None)
    words = quote(pa.array([relation, *_words(attributes)], TEXT)).to_pylist()
    declarations = "\n".join(_declarations(attributes, iter(words[1:]), ""))
    comment = f"{NOTE}{note}\n" if (note := note_of(frame)) else ""
    yield f"@relation {words[0]}\n{comment}\n{declarations}\n\n@data\n".encode()
    yield from map(as_bytes, batches)
    for frame in more or ():
        own, batches = _encode(frame, sparse=sparse, depth=0, fine=True)
        for declared, attribute in zip(attributes, own, strict=True):
            if declared != attribute and frame.iloc[:, column_names(frame).index(attribute.name)].notna().any():
                raise Fault(f"{shown(declared.name)} has another type or other labels than in the rows before")
        yield from map(as_bytes, batches)


def _words(attributes: tuple[Declaration, ...]) -> Iterator[str]:
    """All the header's text in the order of its use, so that one call can quote it."""
    for attribute in attributes:
        yield from (attribute.name, *attribute.labels, *_words(attribute.inner))


def _declarations(attributes: tuple[Declaration, ...], words: Iterator[str], indent: str) -> Iterator[str]:
    for attribute in attributes:
        name, labels = next(words), ",".join(islice(words, len(attribute.labels)))
        declared = {"nominal": f"{{{labels}}}", "date": f'date "{attribute.pattern}"'}.get(attribute.kind)
        yield f"{indent}@attribute {name} {declared or attribute.kind}"
        if attribute.inner:
            yield from _declarations(attribute.inner, words, indent + "  ")
            yield f"{indent}@end {name}"


def _encode(
    frame: pd.DataFrame, *, sparse: bool, depth: int, fine: bool
) -> tuple[tuple[Declaration, ...], Iterator[pa.Array]]:
    """The attributes, and the rows as batches of lines. With ``fine``, dates have milliseconds, needed or not."""
    named = dict(zip(column_names(frame), arrays_of(frame), strict=True))
    weights = named.pop(WEIGHT, None)
    if not named:
        raise Fault("the frame has weights but no attributes")
    columns = [_column(name, column, sparse=sparse, depth=depth, fine=fine) for name, column in named.items()]
    batches = _sparse_lines(columns, len(frame)) if sparse else join_columns([c.values for c in columns], ",", "?")
    if weights is not None:
        batches = _weighted(batches, pd.Series(weights))
    return tuple(column.attribute for column in columns), batches


def _column(name: str, column: Any, *, sparse: bool, depth: int, fine: bool) -> _Column:
    if stored := stored_of(column):
        values, rows, own = stored
        attribute = Declaration(name, "numeric") if own is None else Declaration(name, "nominal", labels=own)
        return _Column(attribute, values, rows) if sparse else _Column(attribute, Spread(column, quote))
    if isinstance(column, np.ndarray):
        if not sparse:
            return _Column(Declaration(name, "numeric"), pa.array(column, from_pandas=True))
        return _Column(Declaration(name, "numeric"), column[rows := np.flatnonzero(column)], rows)
    kind = kind_of(column)
    attribute = Declaration(name, kind)
    if kind == "nominal":
        labels, codes = labels_of(column)
        attribute = Declaration(name, kind, labels=tuple(labels))
        if sparse:
            return _Column(attribute, codes[rows := np.flatnonzero(codes)], rows)
        text = pick(_quoted(attribute.labels), codes)
    elif kind == "numeric":
        text = numbers_of(column)
        if sparse:
            return _Column(attribute, text.take(rows := np.flatnonzero(np.asarray(text))), rows)
    elif kind == "string":
        text = quote(strings_of(column))
    elif kind == "date":
        attribute, text = _dates(name, column, fine=fine)
    else:
        attribute, text = _relations(name, column, depth, fine=fine)
    # Weka reads an omitted string or relation as another row's, so only numbers and labels are ever left out.
    return _Column(attribute, text, np.arange(len(text)) if sparse else None)


@lru_cache(maxsize=64)
def _quoted(labels: tuple[str, ...]) -> pa.Array:
    return quote(pa.array(labels, TEXT))


def _dates(name: str, column: "pd.Series[Any]", *, fine: bool) -> tuple[Declaration, pa.Array]:
    dates, zoned = dates_of(column)
    unit = finest_unit(dates)
    if unit in ("us", "ns"):
        caution(f"the dates in {shown(name)} are cut to milliseconds, which is all that ARFF holds")
    fraction = fine or unit not in ("D", "s")
    pattern = DEFAULT_PATTERN + ".SSS" * fraction + "XXX" * zoned
    return Declaration(name, "date", pattern=pattern), iso_text(dates, "ms" if fraction else "s", zoned=zoned)


def _relations(name: str, column: "pd.Series[Any]", depth: int, *, fine: bool) -> tuple[Declaration, pa.Array]:
    stacked, edges = stack_cells(column, depth)
    inner, batches = _encode(stacked, sparse=False, depth=depth + 1, fine=fine)
    text = join_groups(pa.chunked_array(batches, TEXT).combine_chunks(), edges, "\n")
    return Declaration(name, "relational", inner=inner), pc.if_else(column.notna().to_numpy(), quote(text), None)


def _sparse_lines(columns: list[_Column], length: int) -> Iterator[pa.Array]:
    # Thousands of short columns are turned into text together, one call for the numbers and one for the labels.
    groups: dict[Any, list[int]] = {}
    for index, column in enumerate(columns):
        pooled = isinstance(column.values, np.ndarray)
        groups.setdefault((column.attribute.kind, column.values.dtype.kind) if pooled else index, []).append(index)
    values = pa.concat_arrays([_text([columns[index] for index in group]) for group in groups.values()])
    places = [index for group in groups.values() for index in group]
    rows = np.concatenate([columns[index].rows for index in places])
    indices = np.array(places, np.int32).repeat([len(columns[index].rows) for index in places])
    order = np.argsort(rows.astype(np.int64) * len(columns) + indices, kind="stable")
    edges = np.append(0, np.cumsum(np.bincount(rows, minlength=length)))

    def batch(start: int, size: int) -> pa.Array:
        own = edges[start : start + size + 1]
        cells = order[own[0] : own[-1]]
        pairs = join(pa.array(indices[cells]).cast(TEXT), values.take(cells), between=" ", missing="?")
        return join("{", join_groups(pairs, own - own[0], ","), "}")

    return in_batches(batch, length, 2000)


def _text(alike: list[_Column]) -> pa.Array:
    if not isinstance(alike[0].values, np.ndarray):
        return as_text(alike[0].values)
    values = np.concatenate([column.values for column in alike])
    if alike[0].attribute.kind == "numeric":
        return as_text(stored_numbers(values))
    labels = quote(pa.array([label for column in alike for label in column.attribute.labels], TEXT))
    firsts = np.cumsum([0, *(len(column.attribute.labels) for column in alike[:-1])])
    return pick(labels, np.where(values < 0, -1, values + firsts.repeat([len(column.values) for column in alike])))


def _weighted(batches: Iterator[pa.Array], column: "pd.Series[Any]") -> Iterator[pa.Array]:
    weights = np.asarray(numbers_of(column), np.float64) if kind_of(column) == "numeric" else None
    if weights is None or not (np.isfinite(weights) & (weights >= 0)).all():
        raise Fault(f"the column {WEIGHT} must hold a number from 0 up in every row")
    start = 0
    for lines in batches:
        own = weights[start : start + len(lines)]
        start += len(lines)
        yield join(lines, join(",{", as_text(pa.array(own, mask=own == 1)), "}"), missing="")
