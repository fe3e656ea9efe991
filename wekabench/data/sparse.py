"""Columns that store only what is not zero. As in Weka, the zero of a nominal column is its first label."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.extensions import ExtensionArray, ExtensionDtype, take
from pandas.api.indexers import check_array_indexer

#: Up to this many nominal cells, ``category`` costs little and is handier.
_FEW_CELLS = 1_000_000
#: pandas spends over a kilobyte on each column that has an array of its own, which matters beyond this many.
MANY_COLUMNS = 50_000
_DOUBLES = pd.SparseDtype(np.float64, 0.0)
_SparseArray: Any = pd.arrays.SparseArray
_Positions = type(_SparseArray([0.0]).sp_index)


class SparseLabelsDtype(ExtensionDtype):
    """Labels in order. pandas' own sparse type would forget the order and the unused ones."""

    type = str
    name = "sparse category"
    _metadata = ("labels",)

    def __init__(self, labels: tuple[str, ...]) -> None:
        self.labels = labels
        self.dense = pd.CategoricalDtype(pd.Index(labels, dtype=str))

    @classmethod
    def construct_array_type(cls) -> Any:
        return SparseLabels

    def __repr__(self) -> str:
        return self.name


_dtype_of = lru_cache(maxsize=64)(SparseLabelsDtype)


class SparseLabels(ExtensionArray):
    """A nominal column whose ``rows``, in rising order, have ``codes`` (-1 is missing). The rest have the first label.

    ``column.astype("category")`` spreads it out.
    """

    def __init__(self, codes: NDArray[Any], rows: NDArray[Any], length: int, dtype: SparseLabelsDtype) -> None:
        self.codes, self.rows, self._length, self._dtype = codes, rows, length, dtype

    @classmethod
    def _of_codes(cls, codes: NDArray[Any], dtype: SparseLabelsDtype) -> "SparseLabels":
        rows = np.flatnonzero(codes != 0).astype(np.int32)
        return cls(codes[rows], rows, len(codes), dtype)

    def all_codes(self) -> NDArray[Any]:
        codes = np.zeros(self._length, self.codes.dtype)
        codes[self.rows] = self.codes
        return codes

    def to_categorical(self) -> "pd.Categorical[Any]":
        return pd.Categorical.from_codes(self.all_codes(), dtype=self._dtype.dense, validate=False)

    # The rest is what pandas asks of an array.

    @classmethod
    def _from_sequence(cls, scalars: Any, *, dtype: Any = None, copy: bool = False) -> "SparseLabels":
        values = np.asarray(scalars, dtype=object)
        dtype = dtype or _dtype_of(tuple(pd.unique(values[pd.notna(values)])))
        codes = dtype.dense.categories.get_indexer(values)
        if ((codes < 0) & pd.notna(values)).any():
            raise TypeError("A sparse category takes only its own labels.")
        return cls._of_codes(codes, dtype)

    @classmethod
    def _from_factorized(cls, values: Any, original: "SparseLabels") -> "SparseLabels":
        return cls._of_codes(values, original.dtype)

    def _values_for_factorize(self) -> tuple[NDArray[Any], int]:
        return self.all_codes().astype(np.int64), -1

    def _values_for_argsort(self) -> NDArray[Any]:
        return self.all_codes()

    @classmethod
    def _concat_same_type(cls, to_concat: Sequence["SparseLabels"]) -> "SparseLabels":
        starts = np.cumsum([0, *map(len, to_concat)]).tolist()
        rows = np.concatenate([part.rows + start for part, start in zip(to_concat, starts, strict=False)])
        return cls(np.concatenate([part.codes for part in to_concat]), rows, starts[-1], to_concat[0].dtype)

    @property
    def dtype(self) -> SparseLabelsDtype:
        return self._dtype

    @property
    def nbytes(self) -> int:
        return self.codes.nbytes + self.rows.nbytes

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice) and key == slice(None):  # pandas asks this of every column, at every turn.
            return self.copy()
        if pd.api.types.is_integer(key):
            code = self.all_codes()[key]
            return np.nan if code < 0 else self._dtype.labels[code]
        return self._of_codes(self.all_codes()[check_array_indexer(self, key)], self._dtype)

    def __setitem__(self, key: Any, value: Any) -> None:
        dense = self.to_categorical()
        dense[key] = np.asarray(value) if isinstance(value, SparseLabels) else value
        changed = self._of_codes(dense.codes, self._dtype)
        self.codes, self.rows = changed.codes, changed.rows

    def __iter__(self) -> Any:
        return iter(self.to_categorical())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self.to_categorical(), dtype)

    def __eq__(self, other: object) -> Any:
        return np.asarray(self) == (np.asarray(other) if isinstance(other, ExtensionArray) else other)

    def isna(self) -> NDArray[np.bool_]:
        return self.all_codes() < 0

    def take(self, indices: Any, *, allow_fill: bool = False, fill_value: Any = None) -> "SparseLabels":
        fill = -1 if pd.isna(fill_value) else self._dtype.labels.index(fill_value)
        codes = take(self.all_codes(), indices, allow_fill=allow_fill, fill_value=fill)
        return self._of_codes(np.asarray(codes), self._dtype)

    def copy(self) -> "SparseLabels":
        return SparseLabels(self.codes, self.rows, self._length, self._dtype)  # The arrays are never written to.

    def astype(self, dtype: Any, copy: bool = True) -> Any:
        if isinstance(dtype, SparseLabelsDtype):
            return self._from_sequence(self, dtype=dtype)
        return self.to_categorical().astype(dtype)

    def value_counts(self, dropna: bool = True) -> "pd.Series[int]":
        return pd.Series(self.to_categorical()).value_counts(dropna=dropna, sort=False)


def sparse_numbers(values: NDArray[Any], rows: NDArray[Any], length: int) -> Any:
    """A numeric column from its stored cells. ``rows`` rise."""
    if hasattr(_SparseArray, "from_indices"):  # From pandas 3.1, which deprecates the other way.
        return _SparseArray.from_indices(values, rows, length, 0.0)
    return _SparseArray(values, sparse_index=_Positions(length, rows), dtype=_DOUBLES)


def sparse_zeros(length: int) -> Any:
    return sparse_numbers(np.empty(0), np.empty(0, np.int32), length)


def sparse_labels(
    codes: NDArray[Any], rows: NDArray[Any], length: int, labels: tuple[str, ...], *, among: int | None
) -> Any:
    """A nominal column from its stored cells, as one ``among`` so many in its frame. ``rows`` rise, and -1 is missing.

    It is a ``category`` unless that would waste much memory: always among 1, as for the class, and never among None.
    """
    codes = codes.astype(np.min_scalar_type(-len(labels) - 1), copy=False)
    if not labels:
        return pd.Categorical.from_codes(np.full(length, -1), dtype=_dtype_of(labels).dense)
    column = SparseLabels(codes, rows, length, _dtype_of(labels))
    if among is None or among > MANY_COLUMNS:
        return column
    thrifty = among > 1 and among * length > _FEW_CELLS and 4 * len(rows) < length
    return column if thrifty else column.to_categorical()


def stored_cells(array: Any) -> tuple[NDArray[Any], NDArray[Any]] | None:
    """The values (for labels, the codes) and rows that a column's ``array`` stores; None unless the rest are zero."""
    if isinstance(array, SparseLabels):
        return array.codes, array.rows
    if isinstance(array, pd.arrays.SparseArray) and array.sp_values.dtype.kind in "fiu" and array.fill_value == 0:
        return array.sp_values, array.sp_index.to_int_index().indices
    return None
