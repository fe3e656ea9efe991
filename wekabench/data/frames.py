"""How a DataFrame stands for Weka's data."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, Literal

import numpy as np
import pandas as pd
from pandas.api import types

from wekabench.data.labels import label_text as label_text
from wekabench.data.sparse import SparseLabelsDtype, stored_cells
from wekabench.errors import DataError

Kind = Literal["numeric", "nominal", "string", "date", "relational"]

#: The column of row weights. It is present only if some weight is not 1, and is never an attribute.
WEIGHT = "@weight"
#: Key in ``frame.attrs``: true if the file declared its types, so that modelling takes it as it stands.
DECLARED = "declared"
#: Key in ``frame.attrs``: the name of the ARFF relation.
RELATION = "relation"
#: Key in ``frame.attrs``: the default target, where a filter has moved it from the last place.
TARGET = "target"
#: Key in ``frame.attrs``: the names of all the targets of multi-label data.
LABELS = "labels"
#: Key in ``frame.attrs``: true if the rows were sparse, though no column is held that way.
SPARSE = "sparse"
#: Key in ``frame.attrs``: true if the file has no header, so that a numeric column which it never mentions is all 0.
OPEN_ENDED = "open_ended"

#: Text whose missing value is NaN. pandas 3 calls it ``str``, a name that in pandas 2 turns NaN into "nan".
STRINGS: Any = (
    pd.StringDtype("pyarrow_numpy") if pd.__version__.startswith("2.2.") else pd.StringDtype("pyarrow", np.nan)
)


def kind_of(column: "pd.Series[Any]") -> Kind:
    """The Weka type that a column stands for. Bool is nominal; objects other than frames and numbers are text."""
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype | SparseLabelsDtype) or types.is_bool_dtype(dtype):
        return "nominal"
    if types.is_numeric_dtype(dtype):
        return "numeric"
    if types.is_datetime64_any_dtype(dtype):
        return "date"
    if types.is_object_dtype(dtype):
        if any(isinstance(cell, pd.DataFrame) for cell in column):
            return "relational"
        held = types.infer_dtype(column, skipna=True)
        if held in ("integer", "floating", "mixed-integer-float", "decimal"):
            return "numeric"
        if held in ("date", "datetime"):
            return "date"
        if held == "boolean":
            return "nominal"
    return "string"


def is_sparse(frame: pd.DataFrame) -> bool:
    """Whether Weka should get sparse rows."""
    sparse = pd.SparseDtype | SparseLabelsDtype
    return bool(frame.attrs.get(SPARSE)) or any(isinstance(dtype, sparse) for dtype in frame.dtypes.tolist())


def plain_frame(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with bytes as labels and durations as seconds. Refuses shapes that have no counterpart in Weka."""
    if frame.columns.nlevels > 1:
        raise DataError("The columns have more than one level of names; flatten them first.")
    result = frame
    for place, dtype in enumerate(frame.dtypes.tolist()):
        if _may_need_change(dtype) and (plain := plain_column(column := frame.iloc[:, place])) is not column:
            result = frame.copy(deep=False) if result is frame else result
            result.isetitem(place, plain.array)
    return result


def _may_need_change(dtype: Any) -> bool:
    if isinstance(dtype, pd.CategoricalDtype):
        return dtype.categories.inferred_type in ("bytes", "mixed")
    return dtype.kind in "OSm" and isinstance(dtype, np.dtype | pd.ArrowDtype)


def plain_column(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """The column itself, unless it holds durations or bytes. SciPy's ``loadarff`` has ``b"?"`` for a missing label."""
    if not _may_need_change(column.dtype):
        return column
    if column.dtype.kind == "m":
        return pd.Series(column.dt.total_seconds())
    cells = column.to_numpy(object)
    if types.infer_dtype(cells, skipna=True) not in ("bytes", "mixed", "mixed-integer", "unknown-array"):
        return column
    held = set(map(type, cells))
    if any(issubclass(each, list | dict | set | np.ndarray | pd.Series) for each in held):
        raise DataError(f"Column {column.name!r} holds lists, arrays or dicts; give each of their values a column.")
    if not any(issubclass(each, bytes) for each in held):
        return column
    given = column.array if isinstance(column.array, pd.Categorical) else None
    codes, distinct = pd.factorize(cells) if given is None else (given.codes, given.categories)
    try:
        texts = [None if each == b"?" else each.decode() if isinstance(each, bytes) else str(each) for each in distinct]
    except UnicodeDecodeError:
        raise DataError(f"Column {column.name!r} holds bytes that are not UTF-8 text; decode them first.") from None
    places, labels = pd.factorize(np.array([*texts, None], object))
    labelled = pd.Categorical.from_codes(places[codes], dtype=nominal_dtype(tuple(labels)))
    return pd.Series(labelled, column.index, name=column.name)


@contextmanager
def uncollected() -> Iterator[None]:
    """For work that makes a few lasting objects for each column. Python would search them for garbage over and over."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def without_attrs(frame: pd.DataFrame) -> pd.DataFrame:
    """A frame whose columns are quick to take out: pandas gives each one a deep copy of the frame's attrs.

    A word or a flag costs less to copy than the view does, which has an array of its own for each sparse column.
    """
    light = all(isinstance(value, str | bool) for value in frame.attrs.values())
    return frame if light else pd.DataFrame(frame, copy=False)


@uncollected()
def arrays_of(frame: pd.DataFrame, *, bare_sparse: bool = False) -> list[Any]:
    """The columns in order, as Series. Many doubles are bare arrays, taken out together, which is far quicker.

    With ``bare_sparse``, so are the columns that have ``stored_cells``: thousands of Series keep the collector busy.
    """
    bare = without_attrs(frame)
    doubles = np.array([isinstance(dtype, np.dtype) and dtype == np.float64 for dtype in bare.dtypes.tolist()], bool)
    together = doubles.sum() >= 16
    rest = bare.take(np.flatnonzero(~doubles), axis=1) if together else bare
    others = (column.array if bare_sparse and stored_cells(column.array) else column for _, column in rest.items())
    if not together:
        return list(others)
    block = iter(bare.take(np.flatnonzero(doubles), axis=1).to_numpy().T)
    return [next(block if double else others) for double in doubles.tolist()]


def frame_of(parts: Iterable[tuple[list[int], Any]], names: list[str], length: int) -> pd.DataFrame:
    """A frame from the places of some columns, each time with their array. A 2-D array has a row for each column.

    The numbers are not copied, and stay in one piece.
    """
    index = pd.RangeIndex(length)
    pieces, places, singles = [], [], {}
    for at, part in parts:
        if part.ndim == 2:
            pieces.append(pd.DataFrame(part.T, index, copy=False))
            places += at
        else:
            # Bare objects would be searched for a better type.
            singles[at[0]] = pd.Series(part, index, object) if part.dtype == object else part
    if len(pieces) == 1 and len(singles) <= 3 and places == sorted(places):
        frame = pieces[0]
        for place in sorted(singles):
            frame.insert(place, -1 - place, singles[place])
    else:
        if singles or not pieces:
            pieces.append(pd.DataFrame(dict(sorted(singles.items())), index, copy=False))
            places += sorted(singles)
        frame = pd.concat(pieces, axis=1, ignore_index=True) if len(pieces) > 1 else pieces[0]
        if places != sorted(places):
            frame = frame.take(np.argsort(places), axis=1)
    frame.columns = _index(tuple(names)).view()
    return frame


@lru_cache(maxsize=4)
def _index(names: tuple[str, ...]) -> pd.Index:
    return pd.Index(names, dtype=str)


@lru_cache(maxsize=64)
def nominal_dtype(labels: tuple[str, ...]) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(pd.Index(labels, dtype=str))
