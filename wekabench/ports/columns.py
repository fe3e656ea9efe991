"""Nominal columns and missing values, turned into numbers."""

from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from wekabench.data.dataset import text_columns
from wekabench.data.frame_tables import encode
from wekabench.data.matching import conform
from wekabench.data.table import Floats, Header, Rows
from wekabench.errors import DataError
from wekabench.ports.parameters import check_parameters

Missing = Literal["mean", "zero", "keep"]
Nominal = Literal["indicators", "codes"]

#: With more indicators than this, an estimator that takes sparse input gets it.
_WIDE = 1000


def label_counts(header: Header) -> Rows:
    """For each column but the target, its number of labels; 0 if it holds numbers."""
    features = [attribute for index, attribute in enumerate(header.attributes) if index != header.target]
    if nested := [attribute.name for attribute in features if attribute.kind == "relational"]:
        raise DataError(f"Column {nested[0]!r} is relational, which scikit-learn has no type for.")
    return np.array([len(attribute.labels) for attribute in features], dtype=np.intp)


def row_weights(sample_weight: Any, rows: int) -> Floats:
    if sample_weight is None or np.isscalar(sample_weight):
        sample_weight = np.full(rows, 1 if sample_weight is None else sample_weight)
    weights: Floats = check_array(
        sample_weight, ensure_2d=False, dtype=np.float64, ensure_non_negative=True, input_name="sample_weight"
    )
    if weights.shape != (rows,):
        raise DataError(f"sample_weight has the shape {weights.shape}, and there are {rows} rows.")
    if not weights.any():
        raise DataError("Every row's weight is zero.")
    return weights


class ReadsColumns(BaseEstimator):  # type: ignore[misc]
    """Reads a frame as Weka would: categories, text and booleans are nominal. An array is all numbers."""

    def _read(self, X: Any, *, reset: bool) -> Floats:
        """One number a cell: a label's position, or NaN for a missing value and for an unknown label."""
        if reset:
            check_parameters(type(self).__name__, vars(self))
            self._header: Header | None = None
            self._sparse = False
        else:
            check_is_fitted(self)
        mixed = isinstance(X, pd.DataFrame) and not all(isinstance(t, np.dtype) and t.kind in "fiu" for t in X.dtypes)
        if self._header is None and not (mixed and reset):
            numbers: Floats = validate_data(self, X, reset=reset, dtype=np.float64, ensure_all_finite="allow-nan")
            if reset:
                self._sizes = np.zeros(numbers.shape[1], dtype=np.intp)
            return numbers
        validate_data(self, X, reset=reset, skip_check_array=True)
        if self._header is None:
            table = encode(X, nominal=text_columns(X))
            self._header, self._sizes, self._sparse = table.header, label_counts(table.header), table.is_sparse
        else:
            table = conform(
                X if isinstance(X, pd.DataFrame) else pd.DataFrame(X, None, self._header.names), self._header
            )
        values: Floats = table.values.toarray() if table.is_sparse else table.values
        if np.isinf(values).any():
            raise DataError(f"Column {self._header.names[np.isinf(values).any(axis=0).argmax()]!r} holds infinity.")
        return values

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


@dataclass(frozen=True, eq=False)
class Coding:
    """What one training set says about filling gaps and spelling out labels. Takes dense and CSR matrices."""

    #: For each column, what replaces a missing value.
    fill: Floats
    #: The columns that become indicators, each with the labels that occur.
    spelled: dict[int, Floats]

    @classmethod
    def of(cls, values: Any, sizes: Rows, weights: Floats, missing: Missing, nominal: Nominal) -> Self:
        fill = np.full(len(sizes), np.nan if missing == "keep" else 0.0)
        if missing == "mean":
            gaps, known = _filled(values, np.ones(len(sizes))), _filled(values, fill)
            present = weights.sum() - weights @ ((gaps - known) != 0)
            fill = np.divide(weights @ known, present, out=fill, where=present > 1e-12 * weights.sum())
            fill[sizes == 2] = fill[sizes == 2] > 0.5
        spelled = {}
        for index in np.flatnonzero(sizes > 2).tolist():
            column = _column(values, index)
            seen = ~np.isnan(column)
            counts = np.bincount(column[seen].astype(np.intp), weights[seen], sizes[index])
            if missing == "mean":
                fill[index] = counts.argmax()
            if nominal == "indicators" and counts.any():
                spelled[index] = np.flatnonzero(counts).astype(np.float64)
        return cls(fill, spelled)

    def apply(self, values: Any, *, allow_sparse: bool = False) -> Any:
        """The other columns in their order, then the indicators."""
        values = _filled(values, self.fill)
        wide = sparse.issparse(values) or sum(map(len, self.spelled.values())) > _WIDE
        parts = [values[:, [index for index in range(values.shape[1]) if index not in self.spelled]]]
        for index, labels in self.spelled.items():
            column = _column(values, index)
            if wide:
                rows = np.flatnonzero(np.isin(column, labels))
                places = rows.astype(np.int32), np.searchsorted(labels, column[rows]).astype(np.int32)
                parts.append(sparse.csr_array((np.ones(len(rows)), places), shape=(len(column), len(labels))))
            else:
                parts.append(np.where(np.isnan(column)[:, None], np.nan, column[:, None] == labels))
        if not wide:
            return np.hstack(parts)
        joined = sparse.hstack([sparse.csr_array(part) for part in parts], format="csr")
        if not allow_sparse:
            return joined.toarray()
        # scikit-learn's trees and support vector machines refuse 64-bit indices.
        joined.indices, joined.indptr = sparse.safely_cast_index_arrays(joined, np.int32)
        return joined


def _column(values: Any, index: int) -> Floats:
    column: Floats = values[:, [index]].toarray()[:, 0] if sparse.issparse(values) else values[:, index]
    return column


def _filled(values: Any, fill: Floats) -> Any:
    if not sparse.issparse(values):
        return np.where(np.isnan(values), fill, values)
    data = np.where(np.isnan(values.data), fill[values.indices], values.data)
    return sparse.csr_array((data, values.indices, values.indptr), shape=values.shape)


class Encoder(TransformerMixin, ReadsColumns):  # type: ignore[misc]
    """A frame as numbers. The defaults are Weka's ReplaceMissingValues followed by NominalToBinary.

    Args:
        missing: ``"mean"`` fills in the training rows' mean, or their commonest label; ``"zero"`` fills in 0, or
            the first label; ``"keep"`` leaves NaN. An unknown label is missing.
        nominal: ``"indicators"`` gives a column with over two labels a 0/1 column for each label that occurs, after
            all other columns; ``"codes"`` gives each label its position.
    """

    def __init__(self, *, missing: Missing = "mean", nominal: Nominal = "indicators") -> None:
        self.missing = missing
        self.nominal = nominal

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        values = self._read(X, reset=True)
        weights = row_weights(sample_weight, len(values))
        self.coding_ = Coding.of(values, self._sizes, weights, self.missing, self.nominal)
        return self

    def transform(self, X: Any) -> Any:
        values = self._read(X, reset=False)
        return self.coding_.apply(values)
