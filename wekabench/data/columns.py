"""A frame's columns as the arrow arrays that the writers work from."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pandas.api import types

from wekabench.data.faults import Fault, shown
from wekabench.data.frames import STRINGS, label_text
from wekabench.data.sparse import SparseLabels, stored_cells

#: Offsets of 64 bits, as in pandas' own ``str`` columns.
TEXT = pa.large_string()


def column_names(frame: pd.DataFrame) -> list[str]:
    names = list(map(str, frame.columns.tolist()))
    if not names:
        raise Fault("the frame has no columns")
    if len(set(names)) < len(names):
        raise Fault(f"two columns are named {shown(Counter(names).most_common(1)[0][0])}")
    return names


def numbers_of(column: "pd.Series[Any]") -> pa.Array:
    """Doubles, except that integers keep all their digits."""
    if types.is_complex_dtype(column.dtype):
        raise Fault(f"{shown(column.name)} holds complex numbers, which Weka has no type for")
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.astype(column.dtype.subtype)
    if types.is_integer_dtype(column.dtype):
        return whole(pa.array(column))
    return pa.array(column.to_numpy(np.float64, na_value=np.nan), from_pandas=True)


def labels_of(column: "pd.Series[Any]") -> tuple[list[str], NDArray[Any]]:
    """A nominal column's labels in order, and each row's place among them or -1."""
    values = column.array
    if isinstance(values, SparseLabels):
        return list(values.dtype.labels), values.all_codes()
    if not isinstance(values, pd.Categorical):
        values = pd.Categorical(column.to_numpy(object), categories=[False, True])
    labels = [label_text(label) for label in values.categories.tolist()]
    if len(set(labels)) < len(labels):
        raise Fault(f"two labels of {shown(column.name)} are spelled alike")
    return labels, values.codes


def pick(labels: pa.Array, codes: NDArray[Any]) -> pa.Array:
    return labels.take(pa.array(codes, mask=codes < 0))


def strings_of(column: "pd.Series[Any]") -> pa.Array:
    return whole(pa.array(column.astype(STRINGS).array)).cast(TEXT)


def stored_of(column: Any) -> tuple[NDArray[Any], NDArray[Any], tuple[str, ...] | None] | None:
    """A sparse column's stored values or codes, their rows, and its labels if it has any. None for a dense column."""
    if isinstance(column, np.ndarray) or (cells := stored_cells(array := column.array)) is None:
        return None
    return *cells, array.dtype.labels if isinstance(array, SparseLabels) else None


def stored_numbers(values: NDArray[Any]) -> pa.Array:
    """As ``numbers_of``, for the values that sparse columns store."""
    return pa.array(values.astype(np.float64, copy=False) if values.dtype.kind == "f" else values, from_pandas=True)


def dates_of(column: "pd.Series[Any]") -> tuple[NDArray[np.datetime64], bool]:
    """The dates, in UTC if they have a time zone, and whether they had one."""
    first = column.dropna().head(1).tolist()
    zoned = isinstance(column.dtype, pd.DatetimeTZDtype) or bool(first and getattr(first[0], "tzinfo", None))
    return pd.to_datetime(column, utc=True).dt.tz_localize(None).to_numpy(), zoned


def iso_text(dates: NDArray[np.datetime64], unit: Any, *, zoned: bool) -> pa.Array:
    text = np.datetime_as_string(dates, unit, timezone="UTC" if zoned else "naive")
    return whole(pa.array(text, pa.string(), mask=np.isnat(dates))).cast(TEXT)


def finest_unit(dates: NDArray[np.datetime64]) -> str:
    """The coarsest of numpy's units that loses nothing."""
    known = dates[~np.isnat(dates)]
    return next((unit for unit in ("D", "s", "ms", "us") if (known.astype(f"datetime64[{unit}]") == known).all()), "ns")


def whole(array: pa.Array | pa.ChunkedArray) -> pa.Array:
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
