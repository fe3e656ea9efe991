"""Frames as a Parquet file."""

import io
import json
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from wekabench.data import limits
from wekabench.data.columns import column_names, labels_of, numbers_of, stored_of, strings_of, whole
from wekabench.data.faults import Fault, shown
from wekabench.data.frames import DECLARED, LABELS, OPEN_ENDED, RELATION, SPARSE, TARGET, arrays_of, kind_of
from wekabench.data.parquet import NOTE, PLACES, VALUES
from wekabench.data.relations import stack_cells
from wekabench.data.sparse import SparseLabels

#: Up to this many cells, sparse columns are written out as ordinary ones, which every program understands.
_PLAIN_CELLS = 10_000_000
_KEPT_ATTRS = DECLARED, RELATION, TARGET, LABELS, SPARSE, OPEN_ENDED

Notes = dict[str, dict[str, Any]]


class _Sink(io.RawIOBase):
    def __init__(self) -> None:
        self.chunks: list[Any] = []

    def writable(self) -> bool:
        return True

    def write(self, chunk: Any) -> int:
        self.chunks.append(chunk)
        return len(chunk)

    def drain(self) -> list[Any]:
        chunks, self.chunks = self.chunks, []
        return chunks


def parquet_chunks(frame: pd.DataFrame, more: Iterator[pd.DataFrame] | None = None) -> Iterator[Any]:
    """The file's bytes, piece by piece. ``more`` has further rows under the same header."""
    columns = _named(frame)
    packed = {name for name, column in columns.items() if _can_be_packed(column)}
    if (more is None and len(packed) * len(frame) <= _PLAIN_CELLS) or PLACES in columns or VALUES in columns:
        packed = set()
    first, notes = _to_table(columns, 0, packed)
    attrs = {key: frame.attrs[key] for key in _KEPT_ATTRS if key in frame.attrs}
    schema = first.schema.with_metadata({NOTE: json.dumps({"attrs": attrs, "columns": notes}, default=str)})
    tables = chain(iter([first]), (_like(schema, notes, *_to_table(_named(each), 0, packed)) for each in more or ()))
    del frame, columns, first
    with pq.ParquetWriter(sink := _Sink(), schema, write_page_checksum=True) as writer:
        for group in _row_groups(tables):
            writer.write_table(pa.concat_tables(group))
            group.clear()
            yield from sink.drain()
    yield from sink.drain()


def _row_groups(tables: Iterator[pa.Table]) -> Iterator[list[pa.Table]]:
    """Several blocks make a group, since the footer has an entry for each column of each group."""
    group: list[pa.Table] = []
    for table in tables:
        group.append(table)
        if sum(each.get_total_buffer_size() for each in group) > 3 * limits.BLOCK_BYTES:
            yield group
            group = []
    if group:
        yield group


def _like(schema: pa.Schema, notes: Notes, table: pa.Table, own: Notes) -> pa.Table:
    """A later block under the first one's schema."""
    for name, note in notes.items():
        if note.get("labels") != own[name].get("labels") and (note.get("packed") or len(table[name].drop_null())):
            raise Fault(f"{shown(name)} has other labels than in the rows before")
    try:
        return table if table.schema.equals(schema) else table.cast(schema)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError) as error:
        raise Fault(f"a column has another type than in the rows before ({error})") from error


def _named(frame: pd.DataFrame) -> dict[str, Any]:
    return dict(zip(column_names(frame), arrays_of(frame), strict=True))


def _can_be_packed(column: Any) -> bool:
    stored = stored_of(column)
    return stored is not None and (stored[0].dtype.kind == "f" or not (np.abs(stored[0]) > 2**53).any())


def _to_table(columns: dict[str, Any], depth: int, packed: set[str]) -> tuple[pa.Table, Notes]:
    arrays, notes, cells = {}, {}, []
    for name, column in columns.items():
        if name in packed:
            values, rows, notes[name] = _to_cells(column)
            cells.append((values, rows))
        else:
            arrays[name], notes[name] = _to_array(column, depth)
    if cells:
        rows = np.concatenate([rows for _, rows in cells])
        order = np.argsort(rows, kind="stable")
        edges = np.append(0, np.bincount(rows, minlength=len(column)).cumsum())
        places = np.arange(len(cells), dtype=np.int32).repeat([len(rows) for _, rows in cells])
        values = np.concatenate([values for values, _ in cells], dtype=np.float64)
        lists = (pa.LargeListArray.from_arrays(edges, each[order]) for each in (places, values))
        arrays = dict(zip((PLACES, VALUES), lists, strict=True)) | arrays
    return pa.table(arrays), notes


def _to_cells(column: Any) -> tuple[Any, Any, dict[str, Any]]:
    if stored := stored_of(column):
        values, rows, labels = stored
    else:
        # A column that is sparse in the first block need not be in every one.
        column = pd.Series(column)
        listed, values = labels_of(column) if kind_of(column) == "nominal" else (None, np.asarray(numbers_of(column)))
        values, labels = values[rows := np.flatnonzero(values)], None if listed is None else tuple(listed)
    return values, rows, {"packed": True, **({"dtype": values.dtype.str} if labels is None else {"labels": labels})}


def _to_array(column: Any, depth: int) -> tuple[pa.Array, dict[str, Any]]:
    if isinstance(column, np.ndarray):
        return pa.array(column, from_pandas=True), {}
    kind = kind_of(column)
    if kind == "relational":
        stacked, edges = stack_cells(column, depth)
        inner, notes = _to_table(_named(stacked), depth + 1, set())
        rows = pa.StructArray.from_arrays([whole(each) for each in inner.columns], inner.column_names)
        return pa.LargeListArray.from_arrays(edges, rows, mask=pa.array(column.isna())), {"inner": notes}
    if isinstance(column.array, SparseLabels):
        array, note = _to_array(pd.Series(column.array.to_categorical()), depth)
        return array, note | {"sparse": True}
    if isinstance(column.dtype, pd.CategoricalDtype):
        labels, codes = column.cat.categories, column.array.codes
        textual = labels.inferred_type not in ("integer", "floating", "boolean")
        # Parquet keeps neither unused labels nor their order.
        listed = list(map(str, labels.tolist())) if textual else labels.tolist()
        note = {"labels": listed, "dtype": "str" if textual else str(labels.dtype), "ordered": column.cat.ordered}
        values = pa.array(listed, pa.string()) if textual else pa.array(labels)
        return pa.DictionaryArray.from_arrays(codes, values, mask=codes < 0, ordered=column.cat.ordered), note
    if kind == "string":
        return strings_of(column), {}
    if isinstance(column.dtype, pd.SparseDtype):
        return pa.array(np.asarray(column), from_pandas=True), {"sparse": True}
    if kind == "numeric" and column.dtype.kind in "Oc":
        return numbers_of(column), {}
    return pa.array(column), {} if column.dtype == object else {"dtype": str(column.dtype)}
