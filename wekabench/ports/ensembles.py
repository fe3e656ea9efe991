"""Weka's Bagging and AdaBoostM1 around any estimator.

scikit-learn's ensembles turn a frame into an array, which loses its categories, and its AdaBoost is SAMME.
"""

import copy
import math
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import softmax
from sklearn.base import BaseEstimator, MetaEstimatorMixin, RegressorMixin
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d, validate_data

from wekabench.data.table import Floats, Rows
from wekabench.ports import introspection
from wekabench.ports.base import OrderedClasses
from wekabench.ports.columns import Encoder, row_weights
from wekabench.ports.parameters import check_parameters
from wekabench.ports.sampling import draw_rows, total
from wekabench.ports.trees import J48
from wekabench.resampling.java_random import JavaRandom

#: Weka takes numbers this close for equal.
_SMALL = 1e-6
#: How often boosting draws again when a sample gives a faultless member.
_DRAWS = 10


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
        whole = isinstance(self.random_state, Integral)
        seed = self.random_state if whole else check_random_state(self.random_state).randint(2**31)
        return row_weights(sample_weight, len(y)), int(seed)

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


class _Bags(Ensemble):
    def __init__(
        self, estimator: Any = None, *, n_estimators: int = 10, bag_percent: int = 100, random_state: Any = 1
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.bag_percent = bag_percent
        self.random_state = random_state

    def _fit_bags(self, X: Any, y: Any, sample_weight: Any, groups: Any) -> Self:
        weights, seed = self._start(X, y, sample_weight, groups)
        size = max(int(len(y) * (self.bag_percent / 100)), 1)
        seeds = range(seed, seed + self.n_estimators)
        self.estimators_ = [
            self._member(X, y, groups, own, draw_rows(weights, size, JavaRandom.seeded(own))) for own in seeds
        ]
        return self


class Bagging(OrderedClasses, _Bags):
    """Weka's Bagging (Breiman, 1996): the mean of the members' probabilities. The bags are Weka's, row for row.

    Args:
        estimator: The base classifier; ``J48()`` unless given. It gets frames as they are.
        n_estimators: Weka's ``-I``.
        bag_percent: Weka's ``-P``.
        random_state: Weka's ``-S``. Bag i is drawn with this plus i, so nearby seeds share most of their bags.
    """

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """A row's weight is its chance of being drawn. A member's own inner folds keep each of ``groups`` whole."""
        return self._fit_bags(self._input(X, reset=True), self._read_classes(y), sample_weight, groups)

    def _distributions(self, X: Any) -> Floats:
        X = self._input(X, reset=False)
        summed: Any = sum(introspection.votes(member, X, self._labels) for member in self.estimators_)
        return np.asarray(summed / len(self.estimators_))


class BaggingRegressor(RegressorMixin, _Bags):  # type: ignore[misc]
    """``Bagging`` for a numeric target: the mean of the members' predictions."""

    def _default(self) -> Any:
        return make_pipeline(Encoder(), DecisionTreeRegressor())

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        return self._fit_bags(self._input(X, reset=True), column_or_1d(y, warn=True), sample_weight, groups)

    def predict(self, X: Any) -> Floats:
        X = self._input(X, reset=False)
        return np.asarray(np.mean([np.ravel(member.predict(X)) for member in self.estimators_], axis=0))


class AdaBoostM1(OrderedClasses, Ensemble):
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

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        X, classes = self._input(X, reset=True), self._read_classes(y)
        weights, seed = self._start(X, classes, sample_weight, groups)
        resample, random = self.resample or not introspection.weight_keywords(self._base), JavaRandom.seeded(seed)
        if resample:
            weights = weights / total(weights)
        self.estimators_, self.estimator_weights_ = [], []
        for own in range(seed, seed + self.n_estimators):
            for _ in range(_DRAWS if resample else 1):
                rows = draw_rows(weights, len(weights), random) if resample else None
                member = self._member(X, classes, groups, own, rows, None if resample else weights)
                wrong = self._votes(member, X) != classes
                error = total(weights * wrong) / total(weights)
                if error >= _SMALL:
                    break
            if not _SMALL <= error <= 0.5 - _SMALL:
                if not self.estimators_:
                    self.estimators_, self.estimator_weights_ = [member], [1.0]
                break
            odds = (1 - error) / error
            self.estimators_.append(member)
            self.estimator_weights_.append(math.log(odds))
            raised = np.where(wrong, weights * odds, weights)
            weights = raised * total(weights) / total(raised)
        return self

    def _votes(self, member: Any, X: Any) -> Rows:
        return np.asarray(introspection.votes(member, X, self._labels).argmax(axis=1))

    def _distributions(self, X: Any) -> Floats:
        X = self._input(X, reset=False)
        if len(self.estimators_) == 1:
            return introspection.votes(self.estimators_[0], X, self._labels)
        votes = sum(
            say * (self._votes(member, X)[:, None] == np.arange(len(self._labels)))
            for member, say in zip(self.estimators_, self.estimator_weights_, strict=False)
        )
        return np.asarray(softmax(votes, axis=1))
