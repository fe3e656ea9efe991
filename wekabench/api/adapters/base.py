"""What the three adapters share: Weka's options as parameters, and ``X`` as a table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

import wekabench.weka.serialisation  # noqa: F401  Makes the fitted parts picklable.
from wekabench.api.adapters.arrays import CodedArray, checked_array, with_column
from wekabench.data.dataset import Requirements, text_columns
from wekabench.data.faults import caution
from wekabench.data.frame_tables import encode
from wekabench.data.frames import WEIGHT
from wekabench.data.identifiers import find_identifiers
from wekabench.data.matching import conform
from wekabench.data.table import Attribute, Floats, Header, Table
from wekabench.errors import DataError, UsageError
from wekabench.weka.registry import Kind
from wekabench.weka.specs import as_spec, with_option

_PREFIX = "options__"


class WekaEstimator(BaseEstimator):  # type: ignore[misc]
    spec: Any
    options: Mapping[str, Any] | None
    #: The columns of ``X``, then the target if Weka was given one.
    _header: Header
    _columns_in: list[Any]
    #: Whether every column of ``X`` was numeric in ``fit``.
    _all_numeric = False
    #: The columns that had another label in nearly every row, so that new rows are bound to bring new ones.
    _identifiers: tuple[str, ...] = ()

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters and, if ``deep``, each entry of ``options`` as ``options__NAME``."""
        params: dict[str, Any] = super().get_params(deep)
        if deep and isinstance(self.options, Mapping):
            params |= {_PREFIX + name.replace(".", "__"): value for name, value in self.options.items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Set parameters. ``options__C`` is Weka's ``-C``, and ``options__W__C`` is ``-C`` of the base classifier."""
        single = {name: params.pop(name) for name in list(params) if name.startswith(_PREFIX)}
        for name in params.keys() - self.get_params(deep=False).keys():
            raise UsageError(
                f"Invalid parameter {name!r} for {type(self).__name__}; "
                f"Weka's option -{name.lstrip('-')} is set as {_PREFIX}{name.lstrip('-')}."
            )
        super().set_params(**params)
        if single:
            changed = {name.removeprefix(_PREFIX).replace("__", "."): value for name, value in single.items()}
            self.options = {**(self.options or {}), **changed}
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "spec_")

    def _with_options(self, kind: Kind) -> Any:
        """Options go into the spec as typed, since Weka's defaults can clash with them: J48 -C 0.25 refuses -U."""
        if not self.options:
            return self.spec
        spec = as_spec(self.spec, kind)
        for path, value in sorted(self.options.items(), key=lambda option: option[0].count(".")):
            spec = with_option(spec, kind, path, value.item() if isinstance(value, np.generic) else value)
        return spec

    def _training_table(
        self, X: Any, target: Table | None, name: str, sample_weight: Any, needs: Requirements
    ) -> Table:
        """``X`` with the target, which is called ``name``, as its last column."""
        self.__dict__.pop("spec_", None)  # A refit that fails must not leave the old model under a new header.
        X, weights = self._checked(X, reset=True)
        names = list(getattr(self, "feature_names_in_", [f"x{index}" for index in range(X.shape[1])]))
        self._identifiers = ()
        if isinstance(X, pd.DataFrame):
            X = X.set_axis(names, axis=1)
            texts = set() if needs.text else text_columns(X)
            self._identifiers = _identifiers({name: X[name] for name in names if name in texts}, needs)
            table = encode(X.astype(dict.fromkeys(texts, "category")) if texts else X)
        else:
            table = Table(Header(tuple(Attribute(name, "numeric") for name in names), None), X, weights)
        table = _finite(replace(table, weights=weights * sample_weights(sample_weight, len(table))))
        if not table.weights.any():
            raise DataError("Sample weights must contain at least one non-zero number.")
        self._all_numeric = all(attribute.kind == "numeric" for attribute in table.header.attributes)
        if target is not None:
            check_consistent_length(table.weights, target.weights)
            while name in names:
                name += "_"
            header = Header((*table.header.attributes, replace(target.header.target_attribute, name=name)), len(names))
            table = Table(header, with_column(table.values, target.y), table.weights)
        self._header = table.header
        return table

    def _test_table(self, X: Any) -> Table:
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        header = self._header
        if (numbers := self._as_in_fit(X)) is not None:
            values = np.empty((len(numbers), len(header.attributes)))
            values[:, : numbers.shape[1]], values[:, numbers.shape[1] :] = numbers, np.nan
            return _finite(Table(header, values, np.ones(len(values))))
        X, weights = self._checked(X, reset=False)
        features = header.attributes[: X.shape[1]]
        if not isinstance(X, pd.DataFrame):
            if self._all_numeric:
                values = X if header.target is None else with_column(X, np.full(len(weights), np.nan))
                return _finite(Table(header, values, weights))
            X = pd.DataFrame(X.toarray() if sparse.issparse(X) else X)
        X = X.set_axis([a.name for a in features], axis=1)
        for attribute in (a for a in features if a.name in self._identifiers):
            column = X[attribute.name]
            X = X.assign(**{attribute.name: column.where(column.astype(str).isin(attribute.labels))})
        return _finite(replace(conform(X, header), weights=weights))

    def _as_in_fit(self, X: Any) -> Any:
        """``X`` as an array, if it is plain numbers under the names of ``fit``. Checks would outlast the prediction."""
        if not self._all_numeric:
            return None
        if type(X) is pd.DataFrame and self._columns_in and X.columns.tolist() == self._columns_in:
            X = X.to_numpy() if X.size < 1000 or set(X.dtypes.tolist()) == {np.dtype(np.float64)} else None
        elif "feature_names_in_" in self.__dict__:
            return None
        plain = type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2
        return X if plain and len(X) and X.shape[1] == self.n_features_in_ else None

    def _checked(self, X: Any, *, reset: bool) -> tuple[Any, Floats]:
        """A frame, a float64 array or a CSR array, with the columns in the order of ``fit``; and the rows' weights."""
        weights = None
        if isinstance(X, pd.DataFrame):
            if WEIGHT in X.columns:
                X, weights = X.drop(columns=WEIGHT), encode(X[[WEIGHT]]).weights
            if not X.size:
                raise DataError(f"X has {X.shape[0]} rows and {X.shape[1]} columns, and needs at least one of each.")
            values = X = X if reset else self._in_order(X)
        else:
            values = checked_array(X, self)
        if reset:  # Unlike feature_names_in_, this also keeps names that are numbers.
            self._columns_in = list(X.columns) if isinstance(X, pd.DataFrame) else []
        named = hasattr(X, "columns") or isinstance(X, CodedArray)
        try:
            validate_data(self, X if named else values, reset=reset, skip_check_array=True)
        except (TypeError, ValueError) as error:
            raise DataError(str(error)) from error
        return values, np.ones(values.shape[0]) if weights is None else weights

    def _in_order(self, X: pd.DataFrame) -> pd.DataFrame:
        if self._columns_in in ([], given := X.columns.tolist()):
            return X
        if not (absent := [name for name in self._columns_in if name not in X]):
            return X[self._columns_in]
        # scikit-learn speaks up only where the names on both sides are text.
        if not all(isinstance(name, str) for name in [*given, *self._columns_in]):
            raise DataError(f"X has no column {absent[0]!r}, which it had in fit.")
        return X


def _identifiers(texts: dict[str, Any], needs: Requirements) -> tuple[str, ...]:
    """The columns that only name the rows. Free text is refused."""
    found = find_identifiers({name: text for name, text in texts.items() if len(text) >= 10}, None, classify=True)
    for name, identifier in () if needs.positions else found.items():  # A filter may be there to remove the column.
        if identifier.phrases:
            raise DataError(
                f"Column {name!r} is free text, of which each row would be a label of its own; "
                "turn it into words with the filter StringToWordVector, or drop it."
            )
        caution(f"column {name!r} {identifier.reason}, so it says nothing about new rows; drop it")
    return tuple(found)


def _finite(table: Table) -> Table:
    if np.count_nonzero(np.isinf(table.values.data if table.is_sparse else table.values)):
        raise DataError("Input X contains infinity; use NaN for a missing value.")
    return table


def sample_weights(sample_weight: Any, rows: int) -> Floats:
    weights = np.asarray(1.0 if sample_weight is None else sample_weight, dtype=np.float64)
    if weights.shape not in ((), (rows,)):
        raise DataError(f"sample_weight has the shape {weights.shape}, but X has {rows} rows.")
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise DataError("sample_weight must hold finite numbers of 0 or more.")
    return weights
