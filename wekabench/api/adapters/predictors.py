"""Weka's classifiers as scikit-learn classifiers and regressors."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from wekabench.api.adapters.base import WekaEstimator
from wekabench.api.adapters.targets import as_series, encode_target
from wekabench.api.adapters.weights import WeightsIfTaken
from wekabench.data.dataset import Task
from wekabench.data.table import Floats, Table
from wekabench.errors import DataError, UsageError
from wekabench.learners.registry import learner_for
from wekabench.measures.predictions import decide


class _Predictor(WekaEstimator):
    _task: ClassVar[Task]
    filters: Any

    @WeightsIfTaken
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit on a frame, an array or a sparse matrix.

        Rows where ``y`` is missing go to Weka as rows with no class. ``sample_weight`` becomes Weka's row weights
        unscaled, so a weight of 2 counts as two rows; a scheme that takes no weights refuses any but 1.
        """
        if y is None:
            raise DataError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        learner = learner_for(self._with_options("classifier"), self.filters or ())
        if self._task not in learner.needs.tasks:
            other = WekaRegressor if self._task == "classification" else WekaClassifier
            raise UsageError(f"{learner.name} cannot do {self._task}; use {other.__name__}.")
        series = as_series(y)
        target = encode_target(series, self._task)
        table = self._training_table(X, target, str(series.name), sample_weight, text=learner.needs.text)
        self._note_target(series, table)
        (learner := learner.for_data(table)).check(table)
        self._model = learner.fit(table)
        self.spec_ = learner.spec
        return self

    def describe(self) -> str:
        """The fitted model as the Explorer shows it."""
        check_is_fitted(self)
        return self._model.describe()

    def _takes_weights(self) -> bool:
        return learner_for(self._with_options("classifier")).takes_weights

    def _note_target(self, y: "pd.Series[Any]", table: Table) -> None:
        """Keep whatever is needed to give predictions back in the form of ``y``."""

    def _distributions(self, X: Any) -> Floats:
        test = self._test_table(X)
        return self._model.predict(test)


class WekaClassifier(ClassifierMixin, _Predictor):  # type: ignore[misc]
    """A Weka classifier as a scikit-learn one.

    Args:
        spec: What one types for Weka, such as ``"Bagging -I 25 -W J48 -- -C 0.1"``. Its ``-S`` is the seed.
        options: Single options laid over ``spec``, such as ``{"I": 50, "W.C": 0.1, "W.U": False}``. A search sets
            them as ``options__I`` and ``options__W__C``.
        filters: Weka filters fitted in front of the classifier. Unlike ``WekaFilter``, they may resample the rows.

    Attributes:
        classes_: The labels that occur in ``y``, sorted, which is the order of ``predict_proba``. Inside Weka a
            category keeps its own order, which breaks ties.
        spec_: The classifier with all of its options, after any filters.

    >>> iris = wekabench.read(wekabench.bundled("iris"))
    >>> WekaClassifier("J48").fit(iris.iloc[:, :4], iris["class"]).score(iris.iloc[:, :4], iris["class"])
    0.98
    """

    _task = "classification"

    def __init__(self, spec: Any = "J48", *, options: Mapping[str, Any] | None = None, filters: Any = None) -> None:
        self.spec = spec
        self.options = options
        self.filters = filters

    def predict(self, X: Any) -> NDArray[Any]:
        """Weka's choice for each row. A row that Weka leaves unclassified gets the commonest training class."""
        test = self._test_table(X)
        predicted, moved = self._model.answer(test)
        chosen = np.nan_to_num(decide(predicted, nominal=True) if moved is None else moved, nan=self._commonest)
        return self._labels[chosen.astype(np.intp)]

    def predict_proba(self, X: Any) -> Floats:
        """Weka's probabilities, a column for each of ``classes_``.

        If Weka gives a share to a category that no training row has, the other shares are scaled up to make 1.
        """
        every = self._distributions(X)
        shares = every[:, self._columns]
        if len(self._columns) < every.shape[1]:
            short = np.delete(every, self._columns, axis=1).any(axis=1) & shares.any(axis=1)
            shares[short] /= shares[short].sum(axis=1, keepdims=True)
        return shares

    def _note_target(self, y: "pd.Series[Any]", table: Table) -> None:
        self._labels: NDArray[Any] = y.astype("category").cat.categories.to_numpy()
        counts = np.bincount(table.y[~np.isnan(table.y)].astype(np.intp), minlength=len(self._labels))
        self._commonest = int(counts.argmax())
        # Unlike argsort, this copes with labels that mix numbers and text.
        in_order = np.argsort(pd.factorize(self._labels, sort=True)[0])
        self._columns = in_order[counts[in_order] > 0]
        self.classes_ = self._labels[self._columns]


class WekaRegressor(RegressorMixin, _Predictor):  # type: ignore[misc]
    """A Weka scheme for numeric targets as a scikit-learn regressor. The arguments are those of ``WekaClassifier``.

    >>> WekaRegressor("LinearRegression").fit([[1], [2], [3], [4]], [2, 4, 6, 8]).predict([[5]]).round(3)
    array([10.])
    """

    _task = "regression"

    def __init__(
        self, spec: Any = "LinearRegression", *, options: Mapping[str, Any] | None = None, filters: Any = None
    ) -> None:
        self.spec = spec
        self.options = options
        self.filters = filters

    def predict(self, X: Any) -> Floats:
        """A number for each row; NaN where Weka gives none."""
        return self._distributions(X)[:, 0]
