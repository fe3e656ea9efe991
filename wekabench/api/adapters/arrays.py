"""Arrays and sparse matrices, as scikit-learn passes them between steps."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array

from wekabench.data.frame_tables import decode
from wekabench.data.table import Floats, Header, Table


class CodedArray(np.ndarray[Any, np.dtype[np.float64]]):
    """Numbers to any estimator, while the next Weka step still sees which columns are nominal."""

    #: None in a slice, or in anything else that is computed from the array.
    header: Header | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return coded, (np.asarray(self), self.header)


def coded(values: Floats, header: Header | None) -> CodedArray:
    array = values.view(CodedArray)
    array.header = header
    return array


def checked_array(X: Any, estimator: BaseEstimator) -> Any:
    """Numbers as float64, dense or CSR. An array that holds labels becomes a frame, so that each column has a type."""
    if type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size:
        return X  # Checking would take longer than predicting a few rows.
    if isinstance(X, CodedArray) and X.header is not None:
        return decode(Table(X.header, np.asarray(X), np.ones(len(X))))
    if not sparse.issparse(X) and np.asarray(X).dtype.kind in "OU":
        cells = check_array(np.asarray(X, dtype=object), dtype=None, ensure_all_finite=False, estimator=estimator)
        if any(isinstance(cell, str) for cell in cells.flat):
            return pd.DataFrame(cells, dtype=object)
        X = np.where(pd.isna(cells), np.nan, cells)
    values = check_array(X, accept_sparse="csr", dtype=np.float64, ensure_all_finite=False, estimator=estimator)
    if sparse.issparse(values):
        values = sparse.csr_array(values, copy=True)
        values.sum_duplicates()
    return values


def with_column(values: Any, column: Floats) -> Any:
    if sparse.issparse(values):
        return sparse.hstack([values, sparse.csr_array(column[:, None])], format="csr")
    return np.column_stack([values, column])
