"""A Parquet file as frames."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from wekabench.data import limits
from wekabench.data.columns import whole
from wekabench.data.faults import Fault, shown
from wekabench.data.frames import SPARSE, frame_of, is_sparse, nominal_dtype
from wekabench.data.parquet import NOTE, PLACES, VALUES
from wekabench.data.relations import split_rows
from wekabench.data.source import load_bytes
from wekabench.data.sparse import sparse_labels, sparse_numbers
from wekabench.data.tables.labels import Tally, string_column, text_column
from wekabench.data.threads import check_stop, in_order

Notes = dict[str, dict[str, Any]]

_TEXT = (pa.string(), pa.large_string())


def read_parquet(path: Path) -> pd.DataFrame:
    with _opened(path) as (file, note):
        return _described(file.read(), note)


def parquet_blocks(path: Path) -> Iterator[tuple[pd.DataFrame, float]] | None:
    """Each frame with the share of the file that is then read. None if the file is better read whole."""
    with _opened(path) as (file, note):
        rows, groups = file.metadata.num_rows, map(file.metadata.row_group, range(file.metadata.num_row_groups))
        # Repeated values take hardly any room in the file, but do in a frame.
        size = sum(
            max(chunk.total_uncompressed_size, 8 * chunk.num_values)
            for group in groups
            for chunk in map(group.column, range(group.num_columns))
        )
        relational = any(_is_relational(field.type) for field in file.schema_arrow)
    if size <= 4 * limits.BLOCK_BYTES or relational:
        return None
    return _blocks(path, note, max(1, 2 * limits.BLOCK_BYTES * rows // size))


def _blocks(path: Path, note: dict[str, Any], size: int) -> Iterator[tuple[pd.DataFrame, float]]:
    with _opened(path, buffer_size=1 << 16) as (file, _):
        note = note | {"columns": _survey(file, note.get("columns", {}), size) | note.get("columns", {})}
        done = 0
        for batch in _batches(file, size):
            done += len(batch)
            yield _described(pa.Table.from_batches([batch]), note), done / file.metadata.num_rows


def _batches(file: pq.ParquetFile, size: int, columns: list[str] | None = None) -> Iterator[pa.RecordBatch]:
    # Over several groups, arrow would hold on to all that it has read.
    for group in range(file.num_row_groups):
        for batch in file.iter_batches(size, [group], columns):
            check_stop()
            yield batch


def _survey(file: pq.ParquetFile, notes: Notes, size: int) -> Notes:
    """Notes for another program's columns, whose type or labels depend on all of their values."""
    fields = {field.name: field.type for field in file.schema_arrow if field.name not in notes}
    found: Notes = {name: {"dtype": "boolean"} for name, kind in fields.items() if kind == pa.bool_()}
    tallies = {name: Tally(len(fields)) for name, kind in fields.items() if kind in _TEXT}
    listed = {name: pa.array([], kind.value_type) for name, kind in fields.items() if pa.types.is_dictionary(kind)}
    for batch in _batches(file, size, [*tallies, *listed]) if tallies or listed else ():
        for name, tally in tallies.items():
            tally.add(batch[name], [])
        for name, labels in listed.items():
            listed[name] = pa.chunked_array([labels, batch[name].dictionary]).unique()
    for name, labels in (listed | {name: tally.labels(tally.distinct) for name, tally in tallies.items()}).items():
        ordered = name in listed and fields[name].ordered
        found[name] = {} if labels is None else {"labels": labels.to_pylist(), "dtype": None, "ordered": ordered}
    return found


@contextmanager
def _opened(path: Path, buffer_size: int = 0) -> Iterator[tuple[pq.ParquetFile, dict[str, Any]]]:
    """The file and our note in it."""
    with path.open("rb") as raw:
        plain = raw.read(4) == b"PAR1"
    try:
        with pa.OSFile(str(path)) if plain else pa.BufferReader(load_bytes(path)) as source:
            file = pq.ParquetFile(source, buffer_size=buffer_size, pre_buffer=False, page_checksum_verification=True)
            yield file, json.loads((file.schema_arrow.metadata or {}).get(NOTE, "{}"))
    except MemoryError:
        raise
    except (pa.ArrowException, OSError, TypeError, ValueError, LookupError) as error:
        if "CRC" in str(error):
            raise Fault("the file is damaged, as a page of it does not match its checksum") from error
        raise Fault(f"this is not a whole Parquet file ({str(error).partition('.')[0].strip()})") from error


def _described(table: pa.Table, note: dict[str, Any]) -> pd.DataFrame:
    notes = note.get("columns", {})
    frame = _to_frame(_without_row_numbers(table), notes)
    unseen = any(each.get("sparse") or each.get("packed") for each in notes.values()) and not is_sparse(frame)
    frame.attrs = note.get("attrs", {}) | ({SPARSE: True} if unseen else {})
    return frame


def _without_row_numbers(table: pa.Table) -> pa.Table:
    """pandas stores an unnamed index as a column. Numbers there are not data."""
    stored = [field for field in table.schema if field.name == "__index_level_0__" and pa.types.is_integer(field.type)]
    return table.drop_columns([field.name for field in stored])


def _to_frame(table: pa.Table, notes: Notes) -> pd.DataFrame:
    arrays = dict(zip(table.column_names, table.columns, strict=True))
    if len(arrays) < table.num_columns:
        raise Fault("two columns have the same name")
    nominal = sum("labels" in note for note in notes.values())
    packed = {name: note for name, note in notes.items() if note.get("packed")}
    columns = _unpacked(arrays.pop(PLACES), arrays.pop(VALUES), packed, nominal) if packed else {}
    names = [name for name in notes | arrays if name in arrays or name in packed] if packed else list(arrays)
    doubles = [name for name, array in arrays.items() if _are_doubles(array, notes.get(name, {}))]
    numbers = _numbers([arrays.pop(name) for name in doubles], len(table))
    columns |= {name: _to_column(name, array, notes.get(name), nominal) for name, array in arrays.items()}
    places = {name: place for place, name in enumerate(names)}
    parts = [([places[name] for name in doubles], numbers)] * bool(doubles)
    return frame_of(parts + [([places[name]], column) for name, column in columns.items()], names, len(table))


def _are_doubles(array: pa.ChunkedArray, note: dict[str, Any]) -> bool:
    return bool(array.type == pa.float64() and note in ({}, {"dtype": "float64"}))


def _numbers(arrays: list[pa.ChunkedArray], length: int) -> Any:
    numbers = np.empty((len(arrays), length))

    def fill(place: int) -> None:
        start = 0
        for chunk in filter(len, arrays[place].chunks):
            # Arrow's own conversion would first make a copy, to put NaN into.
            own = numbers[place, start : (start := start + len(chunk))]
            own[:] = np.frombuffer(chunk.buffers()[1], np.float64, len(chunk), 8 * chunk.offset)
            if chunk.null_count:
                own[pc.indices_nonzero(chunk.is_null()).to_numpy()] = np.nan

    # Threads repay their start only on long columns.
    list((in_order if length > 20_000 else map)(fill, range(len(arrays))))
    return numbers


def _unpacked(places: pa.ChunkedArray, values: pa.ChunkedArray, notes: Notes, nominal: int) -> dict[str, Any]:
    owners, length = pc.list_flatten(places).to_numpy(), len(places)
    edges = np.append(0, np.bincount(owners, minlength=len(notes)).cumsum()).tolist()
    # Numpy sorts narrow integers in linear time.
    order = np.argsort(owners.astype(np.min_scalar_type(len(notes))), kind="stable")
    rows = np.arange(length, dtype=np.int32).repeat(pc.list_value_length(places).to_numpy())[order]
    stored, columns = pc.list_flatten(values).to_numpy()[order], {}
    for (name, note), start, stop in zip(notes.items(), edges[:-1], edges[1:], strict=True):
        cells = stored[start:stop], rows[start:stop], length
        if "labels" in note:
            columns[name] = sparse_labels(*cells, tuple(note["labels"]), among=nominal)
        elif np.dtype(note["dtype"]) == np.float64:
            columns[name] = sparse_numbers(*cells)
        else:
            columns[name] = sparse_numbers(*cells).astype(pd.SparseDtype(note["dtype"], 0))
    return columns


def _is_relational(kind: pa.DataType) -> bool:
    return bool((pa.types.is_list(kind) or pa.types.is_large_list(kind)) and pa.types.is_struct(kind.value_type))


def _to_column(name: str, array: Any, note: dict[str, Any] | None, nominal: int) -> Any:
    if _is_relational(array.type):
        inner = _to_frame(pa.Table.from_struct_array(whole(array).flatten()), (note or {}).get("inner", {}))
        sizes = pc.list_value_length(array).fill_null(0).to_numpy()
        return split_rows(inner, np.append(0, np.cumsum(sizes)), np.asarray(array.is_valid()))
    if pa.types.is_nested(array.type):
        raise Fault(f"the column {shown(name)} holds {array.type}, which Weka has no type for")
    if note is None and array.type in _TEXT:
        return text_column(whole(array))
    note = note or {}
    if "labels" in note and (column := _nominal(array, note, nominal)) is not None:
        return column
    if array.type in _TEXT:
        return string_column(array)
    if pa.types.is_decimal(array.type) or pa.types.is_null(array.type):
        array = array.cast(pa.string()).cast(pa.float64())
    dtype = pd.api.types.pandas_dtype(object if "labels" in note else note.get("dtype", object))
    if hasattr(dtype, "__from_arrow__"):
        return dtype.__from_arrow__(array)
    column = array.to_pandas(date_as_object=False)
    if note.get("sparse"):
        return pd.arrays.SparseArray(column, fill_value=column.dtype.type(0).item())
    # Parquet has no unit of seconds.
    return (column.astype(dtype) if dtype.kind == "M" else column).copy()


def _nominal(array: pa.ChunkedArray, note: dict[str, Any], nominal: int) -> Any:
    """None if the note has gone stale, as when another program has added rows."""
    encoded, listed = pa.types.is_dictionary(array.type), note["labels"]
    labels = pa.array(listed, array.type.value_type if encoded else array.type)
    places = [
        pc.index_in(chunk.dictionary, labels).take(chunk.indices) if encoded else pc.index_in(chunk, labels)
        for chunk in array.chunks
    ]
    if (found := pa.chunked_array(places, pa.int32())).null_count > array.null_count:
        return None
    codes = (found.fill_null(-1) if found.null_count else found).to_numpy()
    if note.get("sparse"):
        rows = np.flatnonzero(codes).astype(np.int32)
        return sparse_labels(codes[rows], rows, len(codes), tuple(listed), among=nominal)
    textual = labels.type in _TEXT
    categories = nominal_dtype(tuple(listed)).categories if textual else pd.Index(listed, dtype=note["dtype"])
    return pd.Categorical.from_codes(codes, categories, note["ordered"], validate=False)
