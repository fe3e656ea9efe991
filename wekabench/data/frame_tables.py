"""Frames to tables and back."""

from collections import Counter
from collections.abc import Collection, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from wekabench.data.faults import Fault
from wekabench.data.frames import (
    SPARSE,
    STRINGS,
    WEIGHT,
    arrays_of,
    frame_of,
    is_sparse,
    kind_of,
    label_text,
    nominal_dtype,
    plain_column,
    without_attrs,
)
from wekabench.data.relations import stack_cells
from wekabench.data.sparse import SparseLabels, sparse_labels, sparse_numbers, stored_cells
from wekabench.data.table import Attribute, Floats, Header, Table
from wekabench.errors import DataError

_EPOCH = pd.Timestamp(0)


def names_of(frame: pd.DataFrame) -> list[str]:
    """The attributes' names, which leaves out the weights."""
    if frame.columns.nlevels > 1:
        raise DataError("The columns have more than one level of names; flatten them first.")
    names = list(map(str, frame.columns.tolist()))
    if len(set(names)) < len(names):
        raise DataError(f"Two columns are named {Counter(names).most_common(1)[0][0]!r}.")
    return [name for name in names if name != WEIGHT]


def columns_of(frame: pd.DataFrame, dtype_kinds: str | None = None) -> "dict[str, pd.Series[Any]]":
    """The attributes by name; with ``dtype_kinds``, only those of some NumPy kinds, categories aside."""
    names = set(names_of(frame))
    if dtype_kinds is None:
        return {str(name): column for name, column in without_attrs(frame).items() if str(name) in names}
    dtypes = enumerate(frame.dtypes.tolist())
    columns = (frame.iloc[:, at] for at, dtype in dtypes if dtype.kind in dtype_kinds and "category" not in dtype.name)
    return {str(column.name): column for column in columns if str(column.name) in names}


def arrays_by_name(frame: pd.DataFrame) -> dict[str, Any]:
    """The attributes by name, each a Series or a bare array: of doubles, or with ``stored_cells``."""
    names_of(frame)  # Refuses two of one name.
    columns = zip(map(str, frame.columns.tolist()), arrays_of(frame, bare_sparse=True), strict=True)
    return {name: column for name, column in columns if name != WEIGHT}


def encode(frame: pd.DataFrame, target: str | None = None, *, nominal: Collection[str] = ()) -> Table:
    """A frame as a table. Columns in ``nominal`` become nominal: text by first appearance, numbers by value."""
    return encode_columns(arrays_by_name(frame), frame, target, nominal)


def encode_columns(
    columns: Mapping[str, Any], frame: pd.DataFrame, target: str | None, nominal: Collection[str]
) -> Table:
    """As ``encode``, with ``columns`` in place of the frame's own."""
    encoded = [_encode_column(name, column, name in nominal) for name, column in columns.items()]
    header = Header(tuple(pair[0] for pair in encoded), None if target is None else list(columns).index(target))
    values = stack([pair[1] for pair in encoded], len(frame), sparse=bool(frame.attrs.get(SPARSE)))
    return Table(header, values, weights_of(frame))


def decode(table: Table) -> pd.DataFrame:
    """A table as a frame, with labels in the type in which they were given."""
    names, attributes = table.header.names, table.header.attributes
    if table.is_sparse:
        parts = _sparse_parts(table)
    else:
        numeric = [index for index, attribute in enumerate(attributes) if attribute.kind == "numeric"]
        parts = [(numeric, table.values.T[numeric])] if numeric else []
        parts += [([i], decode_column(table.column(i), a)) for i, a in enumerate(attributes) if a.kind != "numeric"]
    if (table.weights != 1).any():
        parts.append(([len(names)], table.weights.copy()))
        names.append(WEIGHT)
    frame = frame_of(parts, names, len(table))
    if table.is_sparse and not is_sparse(frame):
        frame.attrs[SPARSE] = True
    return frame


def _sparse_parts(table: Table) -> list[tuple[list[int], Any]]:
    matrix, header, length = table.values.tocsc(), table.header, len(table)
    matrix.sort_indices()
    nominal = sum(attribute.kind == "nominal" for attribute in header.attributes)
    target = len(header.attributes) - 1 if header.target is None else header.target
    parts = []
    for index, (attribute, edges) in enumerate(zip(header.attributes, pairwise(matrix.indptr.tolist()), strict=True)):
        values, rows = matrix.data[slice(*edges)], matrix.indices[slice(*edges)]
        if attribute.kind == "numeric":
            column = sparse_numbers(values, rows, length)
        elif attribute.kind == "nominal" and attribute.given in ((), attribute.labels) and index != target:
            column = sparse_labels(np.fmax(values, -1), rows, length, attribute.labels, among=nominal)
        else:
            spread = np.zeros(length)
            spread[rows] = values
            column = decode_column(spread, attribute)
        parts.append(([index], column))
    return parts


def decode_column(values: Floats, attribute: Attribute) -> Any:
    if attribute.kind == "numeric":
        return values
    if attribute.kind == "date":
        return np.round(values * 1000).astype("datetime64[us]")
    codes = np.nan_to_num(values, nan=-1).astype(np.intp)
    if attribute.kind == "relational":
        cells = (decode(attribute.bags[code]) if code >= 0 else None for code in codes)
        return np.fromiter(cells, object, len(codes))
    if attribute.kind == "string":
        return pd.array(attribute.labels, dtype=STRINGS).take(codes, allow_fill=True)
    if attribute.given in ((), attribute.labels):
        return pd.Categorical.from_codes(codes, dtype=nominal_dtype(attribute.labels))
    return pd.Categorical.from_codes(codes, pd.Index(attribute.values, tupleize_cols=False))


def _encode_column(name: str, column: Any, nominal: bool) -> tuple[Attribute, Any]:
    if isinstance(column, SparseLabels):
        return Attribute(name, "nominal", column.dtype.labels, given=column.dtype.labels), column
    if not isinstance(column, pd.Series):
        return _encode_column(name, pd.Series(column), True) if nominal else (Attribute(name, "numeric"), column)
    column = plain_column(column)
    kind = kind_of(column)
    if kind == "relational":
        return _encode_bags(name, column)
    if kind in ("numeric", "date") and not nominal:
        return Attribute(name, kind), doubles_of(column)
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes, given = column.cat.codes.to_numpy(), column.cat.categories
    else:
        codes, given = pd.factorize(column, sort=kind != "string")
    labels = tuple(map(label_text, given.tolist()))
    if len(set(labels)) < len(labels):
        twice = next(label for label in labels if labels.count(label) > 1)
        raise DataError(f"Column {name!r} has two different values that are both written {twice!r}.")
    kind = "string" if kind == "string" and not nominal else "nominal"
    return Attribute(name, kind, labels, given=tuple(given.tolist())), np.where(codes < 0, np.nan, codes)


def _encode_bags(name: str, column: "pd.Series[Any]") -> tuple[Attribute, Floats]:
    """The first bag has no rows. All share a header that has every cell's labels."""
    try:
        stacked, edges = stack_cells(column, 0)
    except Fault as fault:
        raise DataError(f"In a relational column, {fault.cause}.") from None
    labelled = column.dropna().iloc[0].select_dtypes("category").columns
    whole, present = encode(stacked, nominal=set(map(str, labelled))), column.notna().to_numpy()
    spans = [slice(0, 0), *map(slice, edges[:-1][present], edges[1:][present])]
    bags = tuple(Table(whole.header, whole.values[span], whole.weights[span]) for span in spans)
    return Attribute(name, "relational", bags=bags), np.where(present, np.cumsum(present), np.nan)


def doubles_of(column: "pd.Series[Any]") -> Any:
    """Numbers or dates as a float64 array, or the column's own sparse array."""
    dtype = column.dtype
    if dtype == np.float64:
        return column.to_numpy()
    if isinstance(dtype, pd.SparseDtype) and dtype.fill_value == 0:
        return column.array
    if kind_of(column) == "date":
        moments = pd.to_datetime(column, utc=True).dt.tz_localize(None)
        return ((moments - _EPOCH.as_unit("ms")) / pd.Timedelta(milliseconds=1)).to_numpy(np.float64, na_value=np.nan)
    if pd.api.types.is_complex_dtype(dtype):
        raise DataError(f"Column {column.name!r} holds complex numbers, which Weka has no type for.")
    return column.to_numpy(np.float64, na_value=np.nan)


def stack(columns: list[Any], length: int, *, sparse: bool = False) -> Any:
    """A table's values. They are sparse if asked, or if any column is."""
    if not (sparse and columns) and all(isinstance(column, np.ndarray) for column in columns):
        return np.array(columns, dtype=np.float64).reshape(len(columns), length).T.copy()
    from scipy.sparse import csc_array

    values, rows = zip(*map(_cells, columns), strict=True)
    starts = np.cumsum([0, *map(len, rows)])
    index = np.int32 if starts[-1] < 2**31 else np.int64  # SciPy keeps what it is given, in every fold's copy.
    cells = np.concatenate(values, dtype=np.float64), np.concatenate(rows, dtype=index), starts.astype(index)
    matrix = csc_array(cells, shape=(length, len(columns))).tocsr()
    matrix.eliminate_zeros()
    return matrix


def _cells(column: Any) -> tuple[Any, Any]:
    if isinstance(column, SparseLabels):
        return np.where(column.codes < 0, np.nan, column.codes), column.rows
    if stored := stored_cells(column):
        return stored
    rows = np.flatnonzero(column)
    return np.asarray(column)[rows], rows


def weights_of(frame: pd.DataFrame) -> Floats:
    if WEIGHT not in frame.columns:
        return np.ones(len(frame))
    weights: Floats = pd.to_numeric(frame[WEIGHT], errors="coerce").to_numpy(np.float64, na_value=np.nan)
    if (bad := ~(np.isfinite(weights) & (weights >= 0))).any():
        raise DataError(f"Row {frame.index[bad][0]} has the weight {frame[WEIGHT][bad].iloc[0]}; it must be 0 or more.")
    return weights
