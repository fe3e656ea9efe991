"""Frames to tables and back."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from wekabench.data.faults import Fault
from wekabench.data.frames import (
    STRINGS,
    WEIGHT,
    arrays_of,
    frame_of,
    kind_of,
    label_text,
    nominal_dtype,
    without_attrs,
)
from wekabench.data.relations import stack_cells
from wekabench.data.sparse import sparse_numbers
from wekabench.data.table import Attribute, Floats, Header, Table
from wekabench.errors import DataError

_EPOCH = pd.Timestamp(0)


def names_of(frame: pd.DataFrame) -> list[str]:
    """The attributes' names, which leaves out the weights."""
    names = list(map(str, frame.columns.tolist()))
    if len(set(names)) < len(names):
        raise DataError(f"Two columns are named {Counter(names).most_common(1)[0][0]!r}.")
    return [name for name in names if name != WEIGHT]


def columns_of(frame: pd.DataFrame, dtype_kinds: str | None = None) -> "dict[str, pd.Series[Any]]":
    """The attributes by name; with ``dtype_kinds``, only those of some NumPy kinds, categories aside."""
    names = set(names_of(frame))
    if dtype_kinds is None:
        return {str(name): column for name, column in without_attrs(frame).items() if str(name) in names}
    dtypes = enumerate(without_attrs(frame).dtypes.tolist())
    columns = (
        frame.iloc[:, place] for place, dtype in dtypes if dtype.kind in dtype_kinds and dtype.name != "category"
    )
    return {str(column.name): column for column in columns if str(column.name) in names}


def _arrays_by_name(frame: pd.DataFrame) -> dict[str, Any]:
    names_of(frame)  # Refuses two of one name.
    columns = zip(map(str, frame.columns.tolist()), arrays_of(frame), strict=True)
    return {name: column for name, column in columns if name != WEIGHT}


def check_columns(frame: pd.DataFrame) -> None:
    """Refuse the shapes of frame that have no counterpart in Weka."""
    if frame.columns.nlevels > 1:
        raise DataError("The columns have more than one level of names; flatten them first.")
    for name, column in columns_of(frame, "O").items():
        if column.dtype == object and any(isinstance(cell, list | dict | set | np.ndarray) for cell in column):
            raise DataError(f"Column {name!r} holds lists, arrays or dicts; give each of their values a column.")


def encode(frame: pd.DataFrame, target: str | None = None, *, nominal: Collection[str] = ()) -> Table:
    """A frame as a table. Columns in ``nominal`` become nominal: text by first appearance, numbers by value."""
    check_columns(frame)
    columns = _arrays_by_name(frame)
    encoded = [_encode_column(name, column, name in nominal) for name, column in columns.items()]
    header = Header(tuple(pair[0] for pair in encoded), None if target is None else list(columns).index(target))
    return Table(header, _stack([pair[1] for pair in encoded], len(frame)), _weights(frame))


def conform(frame: pd.DataFrame, header: Header) -> Table:
    """Encode new rows as ``header`` has it, matching columns and labels by name.

    A label that the header lacks is missing. Extra columns are ignored, and the target may be absent.
    The result shares the header unless new strings or bags had to be added to it.
    """
    columns = _arrays_by_name(frame)
    encoded = []
    for index, attribute in enumerate(header.attributes):
        if attribute.name in columns and not attribute.placeholder:
            encoded.append(_conform_column(columns[attribute.name], attribute))
        elif index == header.target or attribute.placeholder:
            encoded.append((attribute, np.full(len(frame), np.nan)))
        else:
            raise DataError(f"The data has no column {attribute.name!r}, which the training data has.")
    attributes = tuple(pair[0] for pair in encoded)
    if attributes != header.attributes:
        header = Header(attributes, header.target)
    return Table(header, _stack([pair[1] for pair in encoded], len(frame)), _weights(frame))


def decode(table: Table) -> pd.DataFrame:
    """A table as a frame, with labels in the type in which they were given."""
    names, attributes = table.header.names, table.header.attributes
    numeric = [index for index, attribute in enumerate(attributes) if attribute.kind == "numeric"]
    if table.is_sparse:
        table = replace(table, values=table.values.tocsc())  # Quick to take columns from.
        parts = [([index], _sparse_column(table.values, index)) for index in numeric]
    else:
        parts = [(numeric, table.values.T[numeric])] if numeric else []
    for index in sorted(set(range(len(attributes))).difference(numeric)):
        parts.append(([index], decode_column(table.column(index), attributes[index])))
    if (table.weights != 1).any():
        parts.append(([len(names)], table.weights.copy()))
        names.append(WEIGHT)
    return frame_of(parts, names, len(table))


def _sparse_column(matrix: Any, index: int) -> Any:
    own = slice(*matrix.indptr[index : index + 2])
    return sparse_numbers(matrix.data[own], matrix.indices[own], matrix.shape[0])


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
    if isinstance(column, np.ndarray):
        return _encode_column(name, pd.Series(column), True) if nominal else (Attribute(name, "numeric"), column)
    kind = kind_of(column)
    if kind == "relational":
        return _conform_column(column, Attribute(name, kind, bags=(_empty_bag(column),)))
    if kind in ("numeric", "date") and not nominal:
        return Attribute(name, kind), _numbers(column)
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


def _empty_bag(column: "pd.Series[Any]") -> Table:
    """No rows, under a header that has every cell's labels."""
    try:
        stacked, _ = stack_cells(column, 0)
    except Fault as fault:
        raise DataError(f"In a relational column, {fault.cause}.") from None
    labelled = column.dropna().iloc[0].select_dtypes("category").columns
    return encode(stacked, nominal=set(map(str, labelled))).take(np.arange(0))


def _conform_column(column: Any, attribute: Attribute) -> tuple[Attribute, Any]:
    if isinstance(column, np.ndarray):
        return (attribute, column) if attribute.kind == "numeric" else _conform_column(pd.Series(column), attribute)
    if attribute.kind == "relational":
        present = np.array([isinstance(cell, pd.DataFrame) for cell in column], dtype=bool)
        bags = tuple(conform(cell, attribute.bags[0].header) for cell in column[present])
        positions = np.where(present, len(attribute.bags) + np.cumsum(present) - 1, np.nan)
        return replace(attribute, bags=attribute.bags + bags), positions
    if attribute.kind in ("numeric", "date"):
        if kind_of(column) == attribute.kind:
            return attribute, _numbers(column)
        if column.isna().all():
            return attribute, np.full(len(column), np.nan)
        raise DataError(f"Column {attribute.name!r} is {kind_of(column)}, but {attribute.kind} in the training data.")
    codes, distinct = pd.factorize(column)
    texts = labels_for(distinct.tolist(), attribute.labels)
    if attribute.kind == "string":
        attribute = replace(attribute, labels=tuple(dict.fromkeys([*attribute.labels, *texts])))
    position = {label: index for index, label in enumerate(attribute.labels)}
    return attribute, np.array([*(position.get(text, np.nan) for text in texts), np.nan])[codes]


def labels_for(values: Sequence[Any], labels: Sequence[str]) -> list[str]:
    """Each value as a label. A number finds the label that spells it another way, such as ``01`` or ``1.0``."""
    texts = [label_text(value) for value in values]
    unknown = set(texts).difference(labels)
    if all(isinstance(value, str) for value in values):
        return texts
    numbers = pd.Series(labels, index=pd.to_numeric(pd.Series(labels), errors="coerce").to_numpy(), dtype=object)
    alike = numbers[numbers.index.duplicated(keep=False) & numbers.index.isin(values)]
    if len(alike):
        raise DataError(
            f"The labels {alike.iloc[0]!r} and {alike.iloc[1]!r} cannot be told apart in a column of numbers."
        )
    spelling = numbers.to_dict()
    return [spelling.get(value, text) if text in unknown else text for value, text in zip(values, texts, strict=True)]


def _numbers(column: "pd.Series[Any]") -> Any:
    """A float64 array, or the column's own sparse array."""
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


def _stack(columns: list[Any], length: int) -> Any:
    if all(isinstance(column, np.ndarray) for column in columns):
        return np.array(columns, dtype=np.float64).reshape(len(columns), length).T.copy()
    from scipy import sparse

    parts: list[Any] = [pd.arrays.SparseArray(c, fill_value=0.0) if isinstance(c, np.ndarray) else c for c in columns]
    values = np.concatenate([part.sp_values for part in parts], dtype=np.float64)
    rows = np.concatenate([part.sp_index.to_int_index().indices for part in parts])
    starts = np.cumsum([0, *(part.npoints for part in parts)])
    matrix = sparse.csc_array((values, rows, starts), shape=(length, len(parts))).tocsr()
    matrix.eliminate_zeros()
    return matrix


def _weights(frame: pd.DataFrame) -> Floats:
    if WEIGHT not in frame.columns:
        return np.ones(len(frame))
    weights: Floats = pd.to_numeric(frame[WEIGHT], errors="coerce").to_numpy(np.float64, na_value=np.nan)
    if (bad := ~(np.isfinite(weights) & (weights >= 0))).any():
        raise DataError(f"Row {frame.index[bad][0]} has the weight {frame[WEIGHT][bad].iloc[0]}; it must be 0 or more.")
    return weights
