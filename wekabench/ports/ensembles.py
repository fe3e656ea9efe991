"""Weka's Bagging and AdaBoostM1 around any estimator.

scikit-learn's ensembles turn a frame into an array, which loses its categories, and its AdaBoost is SAMME.
"""

import copy
from abc import abstractmethod
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, MetaEstimatorMixin, RegressorMixin, clone
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d, validate_data

from wekabench.data.table import Floats, Rows
from wekabench.errors import UsageError
from wekabench.ports import introspection
from wekabench.ports.base import ExactPort, OrderedClasses, seed_of
from wekabench.ports.columns import Encoder, row_weights
from wekabench.ports.parameters import check_parameters
from wekabench.ports.portable import ensembles as forms
from wekabench.ports.portable.base import Predictor, from_logarithms
from wekabench.ports.recipes import Recipe
from wekabench.ports.trees import J48


class Ensemble(MetaEstimatorMixin, BaseEstimator):  # type: ignore[misc]
    """Members fitted one after another, so that the first k are the ensemble of k."""

    estimator: Any
    estimators_: list[Any]

    def first(self, size: int) -> Self:
        """The fitted ensemble, cut down to its first members."""
        shorter = copy.copy(self)
        shorter.estimators_ = self.estimators_[:size]
        return shorter

    @property
    def _base(self) -> Any:
        return self._default() if self.estimator is None else self.estimator

    def _default(self) -> Any:
        return J48()

    def _input(self, X: Any, *, reset: bool) -> Any:
        """Frames and text pass as they are, for the members to read."""
        if not reset:
            check_is_fitted(self)
        if isinstance(X, pd.Series):
            return X
        if isinstance(X, pd.DataFrame):
            return validate_data(self, X, reset=reset, skip_check_array=True)
        formats = "csr" if sparse.issparse(X) and self.__sklearn_tags__().input_tags.sparse else False
        return validate_data(self, X, reset=reset, dtype=None, accept_sparse=formats, ensure_all_finite=False)

    def _start(self, X: Any, y: Any, sample_weight: Any, groups: Any) -> tuple[Floats, int]:
        """The rows' weights, and the seed."""
        check_parameters(type(self).__name__, vars(self))
        check_consistent_length(X, y, groups)
        return row_weights(sample_weight, len(y)), seed_of(self.random_state)

    def _member(self, X: Any, y: Any, groups: Any, seed: int, rows: Rows | None, weights: Floats | None = None) -> Any:
        units = None if groups is None else np.unique(np.asarray(groups), return_inverse=True)[1]
        if rows is not None:
            X, y = X.iloc[rows] if hasattr(X, "iloc") else X[rows], y[rows]
            units = rows if units is None else units[rows]
        if isinstance(self, OrderedClasses):
            y = introspection.target_for(self._base, self._labels, y)
        member = introspection.seeded(self._base, seed % 2**32, overrule=True)
        return introspection.fit_weighted(member, X, y, weights, units)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = introspection.takes_missing(self._base)
        tags.input_tags.sparse = introspection.tags(self._base).input_tags.sparse
        return tags


class _Committee(Ensemble, ExactPort):
    """Around an exact port it is one itself: the data is read and ranked once, and the members get Weka's seeds."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """If a member cross-validates, its folds keep each of ``groups``, and the copies of a row, on one side."""
        if self._is_exact():
            return super().fit(X, y, sample_weight)
        self._fit_members(self._input(X, reset=True), self._read_classes(y), sample_weight, groups)
        return self

    def portable(self) -> Predictor:
        check_is_fitted(self)
        if not self._is_exact():
            raise UsageError(f"{type(self._base).__name__} is no exact port, and so has no array form.")
        return self._joined([member.portable() for member in self.estimators_])

    def _is_exact(self) -> bool:
        # A subclass of a port may fit or predict in its own way.
        base = self._base
        return isinstance(base, ExactPort) and type(base).__module__.startswith(f"{__package__}.") and base._is_exact()

    def _recipe(self) -> Recipe:
        own = super()._recipe()
        parameters = {name: value for name, value in own.parameters.items() if name != "estimator"}
        return replace(own, parameters=parameters, base=self._base._recipe())

    def _target_position(self) -> int | None:
        position: int | None = self._base._target_position()
        return position

    def _hold(self, form: Predictor) -> None:
        assert isinstance(form, forms.Ensemble) and isinstance(form.members, list)
        unfitted = clone(self._base)
        self.estimators_ = [copy.copy(unfitted)._as_member(self, member) for member in form.members]

    def _answer(self, values: Floats) -> Floats:
        from wekabench.ports.exact.answers import predict

        return predict(self.portable(), values)

    def _distributions(self, X: Any) -> Floats:
        return super()._distributions(X) if self._is_exact() else self._combined(self._input(X, reset=False))

    @abstractmethod
    def _joined(self, members: list[Predictor]) -> Predictor: ...

    @abstractmethod
    def _fit_members(self, X: Any, y: Any, sample_weight: Any, groups: Any) -> None: ...

    @abstractmethod
    def _combined(self, X: Any) -> Floats: ...


class _Bags(Ensemble):
    def __init__(
        self, estimator: Any = None, *, n_estimators: int = 10, bag_percent: int = 100, random_state: Any = 1
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.bag_percent = bag_percent
        self.random_state = random_state

    def _fit_members(self, X: Any, y: Any, sample_weight: Any, groups: Any) -> None:
        from wekabench.ports.exact.committees import bags

        weights, seed = self._start(X, y, sample_weight, groups)
        drawn = enumerate(bags(weights, self.n_estimators, self.bag_percent, seed))
        self.estimators_ = [self._member(X, y, groups, seed + turn, rows) for turn, rows in drawn]


class Bagging(_Bags, _Committee):
    """Weka's Bagging (Breiman, 1996): the mean of the members' probabilities. The bags are Weka's, row for row.

    A row's weight is its chance of being drawn.

    Args:
        estimator: The base classifier; ``J48()`` unless given. It gets frames as they are.
        n_estimators: Weka's ``-I``.
        bag_percent: Weka's ``-P``.
        random_state: Weka's ``-S``. Bag i is drawn with this plus i, so nearby seeds share most of their bags.
    """

    _keeps_weightless = True

    def _joined(self, members: list[Predictor]) -> Predictor:
        return forms.Averaged(members)

    def _combined(self, X: Any) -> Floats:
        summed: Any = sum(introspection.votes(member, X, self._labels) for member in self.estimators_)
        return np.asarray(summed / len(self.estimators_))


class BaggingRegressor(RegressorMixin, _Bags):  # type: ignore[misc]
    """``Bagging`` for a numeric target: the mean of the members' predictions."""

    def _default(self) -> Any:
        return make_pipeline(Encoder(), DecisionTreeRegressor())

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        self._fit_members(self._input(X, reset=True), column_or_1d(y, warn=True), sample_weight, groups)
        return self

    def predict(self, X: Any) -> Floats:
        X = self._input(X, reset=False)
        return np.asarray(np.mean([np.ravel(member.predict(X)) for member in self.estimators_], axis=0))


class AdaBoostM1(_Committee):
    """Weka's AdaBoostM1 (Freund and Schapire, 1996).

    It stops at a member whose weighted error is 0 or at least one half, and keeps that member only if it is the
    first. One member answers as it would alone. Several vote, and the probabilities are the softmax of the votes.

    Args:
        estimator: The base classifier; ``J48()`` unless given. It gets frames as they are.
        n_estimators: Weka's ``-I``: the most members.
        resample: Weka's ``-Q``: draw rows by weight. This always happens for an estimator that takes no weights.
        random_state: Weka's ``-S``.
    """

    def __init__(
        self, estimator: Any = None, *, n_estimators: int = 10, resample: bool = False, random_state: Any = 1
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.resample = resample
        self.random_state = random_state

    @property
    def _keeps_weightless(self) -> bool:  # type: ignore[override]
        return bool(self._resamples() or self._base._keeps_weightless)

    def _resamples(self) -> bool:
        return self.resample or not introspection.weight_keywords(self._base)

    def _hold(self, form: Predictor) -> None:
        assert isinstance(form, forms.Boosted)
        super()._hold(form)
        self.estimator_weights_: list[float] = form.weights.tolist()

    def _joined(self, members: list[Predictor]) -> Predictor:
        return forms.Boosted(members, np.array(self.estimator_weights_[: len(members)]))

    def _fit_members(self, X: Any, y: Any, sample_weight: Any, groups: Any) -> None:
        from wekabench.ports.exact.committees import boost

        weights, seed = self._start(X, y, sample_weight, groups)
        self.estimators_, self.estimator_weights_ = boost(
            lambda turn, rows, weights: self._member(X, y, groups, seed + turn, rows, weights),
            lambda member: (wrong := self._votes(member, X) != y, wrong),
            weights,
            self.n_estimators,
            self._resamples(),
            seed,
        )

    def _votes(self, member: Any, X: Any) -> Rows:
        return np.asarray(introspection.votes(member, X, self._labels).argmax(axis=1))

    def _combined(self, X: Any) -> Floats:
        if len(self.estimators_) == 1:
            return introspection.votes(self.estimators_[0], X, self._labels)
        votes: Any = sum(
            say * (self._votes(member, X)[:, None] == np.arange(len(self._labels)))
            for member, say in zip(self.estimators_, self.estimator_weights_, strict=False)
        )
        return from_logarithms(votes)
