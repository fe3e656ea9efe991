"""What the ports share: labels in Weka's order, and scikit-learn's contract."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import assert_all_finite, check_consistent_length, column_or_1d

from wekabench.data.table import Floats, Rows
from wekabench.ports.columns import ReadsColumns, row_weights


class OrderedClasses(ClassifierMixin, ABC):  # type: ignore[misc]
    """``classes_`` is sorted, as scikit-learn needs. Ties go to the first category of ``y``, as in Weka."""

    def _read_classes(self, y: Any) -> Rows:
        """Each row's class, as a position in ``_labels``."""
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        declared = y.dtype.categories if isinstance(getattr(y, "dtype", None), pd.CategoricalDtype) else None
        y = column_or_1d(np.asarray(y), warn=True)
        assert_all_finite(y, input_name="y")
        check_classification_targets(y)
        self.classes_, positions = np.unique(y, return_inverse=True)
        ranks = np.arange(len(self.classes_)) if declared is None else declared.get_indexer(self.classes_)
        self._labels = self.classes_[np.argsort(ranks)]
        self._places = np.argsort(np.argsort(ranks))
        return np.asarray(self._places[positions], dtype=np.intp)

    @abstractmethod
    def _distributions(self, X: Any) -> Floats:
        """Probabilities in the order of ``_labels``."""

    def predict_proba(self, X: Any) -> Floats:
        """A column for each of ``classes_``."""
        return self._distributions(X)[:, self._places]

    def predict(self, X: Any) -> Any:
        best = self._distributions(X).argmax(axis=1)
        return self._labels[best]


class Port(OrderedClasses, ReadsColumns):
    """A classifier that works on one number a cell."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """``X`` is a frame, with categories and missing values, or an array of numbers. A weight counts as copies."""
        values, classes = self._read(X, reset=True), self._read_classes(y)
        check_consistent_length(values, classes)
        weights = row_weights(sample_weight, len(values))
        used = weights > 0
        self._learn(values[used], classes[used], weights[used])
        return self

    def _distributions(self, X: Any) -> Floats:
        return self._answer(self._read(X, reset=False))

    @abstractmethod
    def _learn(self, values: Floats, classes: Rows, weights: Floats) -> None: ...

    @abstractmethod
    def _answer(self, values: Floats) -> Floats: ...

    def _tally(self, codes: Rows, size: int, classes: Rows, weights: Floats | None = None) -> Floats:
        """The weight of each class (across) for each code (down)."""
        width = len(self._labels)
        return np.bincount(codes * width + classes, weights, size * width).astype(np.float64).reshape(size, width)

    def _widened(self, probabilities: Floats, classes: Rows) -> Floats:
        """An inner model's probabilities, with 0 for the classes that had no weight."""
        full = np.zeros((len(probabilities), len(self._labels)))
        full[:, classes] = probabilities
        return full
