"""Weka's classifiers as scikit-learn classifiers and regressors."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from wekabench.api.adapters.base import WekaEstimator, sample_weights
from wekabench.api.adapters.targets import as_series, encode_target, positions_of
from wekabench.api.adapters.weights import WeightsIfTaken
from wekabench.data.dataset import Task
from wekabench.data.table import Floats, Table
from wekabench.errors import DataError, UsageError
from wekabench.learners.base import Learner, Model
from wekabench.learners.registry import learner_for
from wekabench.learners.scheme import Scheme, WekaModel
from wekabench.measures.predictions import decide
from wekabench.spec import Spec
from wekabench.weka.registry import has
from wekabench.weka.updating import updated


def _learns_row_by_row(estimator: "_Predictor") -> bool:
    try:
        learner = learner_for(estimator._with_options("classifier"), estimator.filters or ())
    except UsageError:
        return True  # The call will say what is wrong with the spec.
    if not (isinstance(learner, Scheme) and has(learner.full, "updates")):
        raise AttributeError(f"{learner.name} cannot learn row by row, as NaiveBayesUpdateable, SGD and IBk can.")
    return True


class _Predictor(WekaEstimator):
    _task: ClassVar[Task]
    filters: Any
    _model: Model
    spec_: str

    @WeightsIfTaken
    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Fit on a frame, an array or a sparse matrix.

        Rows where ``y`` is missing go to Weka as rows with no class. ``sample_weight`` becomes Weka's row weights
        unscaled, so a weight of 2 counts as two rows; a scheme that takes no weights refuses any but 1. Rows that
        share a value of ``groups`` stay together in the inner folds of a tuned or blended learner.
        """
        series = self._series(y)
        learner, table = self._prepared(X, series, sample_weight, groups)
        self._note_target(series, table)
        self._model, self.spec_ = learner.fit(table), learner.spec
        return self

    @available_if(_learns_row_by_row)  # type: ignore[untyped-decorator]
    def partial_fit(self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None) -> Self:
        """Learn from more rows. Only Weka's updateable schemes, such as NaiveBayesUpdateable, have this method.

        As on Weka's command line, the model starts from no rows and sees each once, so it does not matter how they
        are cut into batches. The first call fixes the columns and their labels, and needs every class: in
        ``classes``, or as the categories of ``y``. After ``fit``, that model goes on learning.
        """
        series = self._series(y)
        if self.__sklearn_is_fitted__():
            table = self._test_table(X)
            check_consistent_length(table.weights, series)
            table = replace(table, weights=table.weights * sample_weights(sample_weight, len(table)))
            table = table.with_y(self._target_values(series))
            scheme, model = Spec.parse(self.spec_), self._model
        else:
            series = self._with_classes(series, classes)
            learner, table = self._prepared(X, series, sample_weight, None)
            self._note_target(series, table, every=True)
            scheme, model = Spec.parse(learner.spec), learner.fit(table.take(np.empty(0, np.intp)))
        if (table.weights != 1).any() and not has(scheme, "weights"):
            raise DataError(f"{scheme.short_name} takes no weights.")
        assert isinstance(model, WekaModel)
        self._model, self.spec_ = replace(model, classifier=updated(model.classifier, scheme, table)), str(scheme)
        return self

    @property
    def chosen_(self) -> dict[str, Any]:
        """What a tuned learner chose, and the columns that a selection kept."""
        check_is_fitted(self)
        return self._model.chosen

    def _series(self, y: Any) -> "pd.Series[Any]":
        if y is None:
            raise DataError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        return as_series(y)

    def _prepared(self, X: Any, y: "pd.Series[Any]", sample_weight: Any, groups: Any) -> tuple[Learner, Table]:
        learner = learner_for(self._with_options("classifier"), self.filters or ())
        if self._task not in learner.needs.tasks:
            other = WekaRegressor if self._task == "classification" else WekaClassifier
            raise UsageError(f"{learner.name} cannot do {self._task}; use {other.__name__}.")
        table = self._training_table(X, encode_target(y, self._task), str(y.name), sample_weight, learner.needs)
        if groups is not None:
            codes = pd.factorize(as_series(groups))[0]
            if len(codes) != len(table) or (codes < 0).any():
                raise DataError(f"groups must name a group for each of the {len(table)} rows of X.")
            table = replace(table, groups=codes.astype(np.intp))
        (learner := learner.for_data(table)).check(table)
        return learner, table

    def describe(self) -> str:
        """The fitted model as the Explorer shows it."""
        check_is_fitted(self)
        return self._model.describe()

    def _takes_weights(self) -> bool:
        return learner_for(self._with_options("classifier")).takes_weights

    def _note_target(self, y: "pd.Series[Any]", table: Table, *, every: bool = False) -> None:
        """Keep whatever is needed to give predictions back in the form of ``y``. ``every`` class may yet occur."""

    def _with_classes(self, y: "pd.Series[Any]", classes: Any) -> "pd.Series[Any]":
        return y

    def _target_values(self, y: "pd.Series[Any]") -> Floats:
        return encode_target(y, self._task).y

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
        shares = every.take(self._columns, axis=1)
        if len(self._columns) < every.shape[1]:
            short = np.delete(every, self._columns, axis=1).any(axis=1) & shares.any(axis=1)
            shares[short] /= shares[short].sum(axis=1, keepdims=True)
        return shares

    def _with_classes(self, y: "pd.Series[Any]", classes: Any) -> "pd.Series[Any]":
        labels: Any = y.cat.categories if isinstance(y.dtype, pd.CategoricalDtype) else pd.Index([])
        if classes is None and labels.empty:
            raise UsageError("The first call of partial_fit needs every class in classes=, unless y is a category.")
        if classes is not None and set(given := as_series(classes).astype("category").cat.categories) != set(labels):
            labels = given
        return pd.Series(pd.Categorical.from_codes(positions_of(y, labels), labels), name=y.name)

    def _target_values(self, y: "pd.Series[Any]") -> Floats:
        codes = positions_of(y, self._labels, allowed=self._columns)
        return np.where(codes < 0, np.nan, codes)

    def _note_target(self, y: "pd.Series[Any]", table: Table, *, every: bool = False) -> None:
        self._labels: NDArray[Any] = y.astype("category").cat.categories.to_numpy()
        counts = np.bincount(table.y[~np.isnan(table.y)].astype(np.intp), minlength=len(self._labels))
        self._commonest = int(counts.argmax())
        # Unlike argsort, this copes with labels that mix numbers and text.
        in_order = np.argsort(pd.factorize(self._labels, sort=True)[0])
        self._columns = in_order if every else in_order[counts[in_order] > 0]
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
