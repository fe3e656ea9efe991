"""What the ports share: labels in Weka's order, and scikit-learn's contract."""

from abc import ABC, abstractmethod
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import assert_all_finite, check_consistent_length, check_is_fitted, column_or_1d

from wekabench.data.frames import label_text
from wekabench.data.table import Attribute, Floats, Header, Rows
from wekabench.ports.columns import ReadsColumns, row_weights
from wekabench.ports.parameters import check_parameters
from wekabench.ports.portable.base import Predictor, normalised
from wekabench.ports.recipes import Recipe


def seed_of(random_state: Any) -> int:
    return int(random_state if isinstance(random_state, Integral) else check_random_state(random_state).randint(2**31))


class OrderedClasses(ClassifierMixin, ABC):  # type: ignore[misc]
    """``classes_`` is sorted, as scikit-learn needs. Ties go to the first category of ``y``, as in Weka."""

    def _read_classes(self, y: Any) -> Rows:
        """Each row's class, as a position in ``_labels``. Those include categories that no row has, as in Weka."""
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        declared = y.dtype.categories if isinstance(getattr(y, "dtype", None), pd.CategoricalDtype) else None
        if declared is not None and (codes := pd.Categorical(y).codes).min(initial=0) >= 0:
            present = np.flatnonzero(np.bincount(codes))
            self._labels = np.asarray(declared)
            check_classification_targets(self._labels[present].repeat(3))  # Thrice, or it warns of many classes.
            self._places = present[np.argsort(self._labels[present])]
            self.classes_ = self._labels[self._places]
            return np.asarray(codes, dtype=np.intp)
        y = column_or_1d(np.asarray(y), warn=True)
        assert_all_finite(y, input_name="y")
        check_classification_targets(y)
        self.classes_, positions = np.unique(y, return_inverse=True)
        self._labels, self._places = self.classes_, np.arange(len(self.classes_))
        return np.asarray(positions, dtype=np.intp)

    @abstractmethod
    def _distributions(self, X: Any) -> Floats:
        """Probabilities in the order of ``_labels``."""

    def predict_proba(self, X: Any) -> Floats:
        """A column for each of ``classes_``. A share for a category that no training row has goes to the others."""
        every = self._distributions(X)
        shares = every[:, self._places]
        return normalised(shares) if np.count_nonzero(shares) < np.count_nonzero(every) else shares

    def predict(self, X: Any) -> Any:
        every, present = self._distributions(X), np.sort(self._places)
        return self._labels[present[every[:, present].argmax(axis=1)]]


class Port(OrderedClasses, ReadsColumns):
    """A classifier that works on one number a cell."""

    #: Whether a row of weight 0 stays among the training rows, as it does in Weka.
    _keeps_weightless = False

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """``X`` is a frame, with categories and missing values, or an array of numbers."""
        values, classes = self._read(X, reset=True), self._read_classes(y)
        check_consistent_length(values, classes)
        weights = row_weights(sample_weight, len(values))
        used = slice(None) if self._keeps_weightless or weights.all() else weights > 0
        self._learn(values[used], classes[used], weights[used])
        return self

    def _distributions(self, X: Any) -> Floats:
        return self._answer(self._read(X, reset=False))

    @abstractmethod
    def _learn(self, values: Floats, classes: Rows, weights: Floats) -> None: ...

    @abstractmethod
    def _answer(self, values: Floats) -> Floats: ...


class ExactPort(Port):
    """A port that gives Weka's own numbers. ``ports.exact`` does the work, and is loaded when it is first needed."""

    def portable(self) -> Predictor:
        """The fitted model as plain arrays, over the columns of ``X`` and all the categories of ``y``."""
        check_is_fitted(self)
        return self._form

    def _is_exact(self) -> bool:
        return True

    def _recipe(self) -> Recipe:
        own: Any = next(kind for kind in type(self).__mro__ if kind.__module__.startswith(f"{__package__}."))
        parameters = {name: getattr(self, name) for name in own._get_param_names() if name != "target_position"}
        check_parameters(own.__name__, parameters)
        if "random_state" in parameters:
            parameters["random_state"] = seed_of(parameters["random_state"])
        return Recipe(own.__name__, parameters)

    def _target_position(self) -> int | None:
        return getattr(self, "target_position", None)

    def _learn(self, values: Floats, classes: Rows, weights: Floats) -> None:
        from wekabench.ports.exact import ranking, schemes

        features = (Attribute("", "numeric"),) * values.shape[1] if self._header is None else self._header.attributes
        target = Attribute("", "nominal", tuple(map(label_text, self._labels.tolist())))
        header, table = Header((*features, target), len(features)), np.column_stack([values, classes])
        sample = ranking.Sample.of(table, header, weights, target_position=self._target_position(), sparse=self._sparse)
        self._hold(schemes.fit(self._recipe(), sample))

    def _hold(self, form: Predictor) -> None:
        self._form = form

    def _as_member(self, owner: "ExactPort", form: Predictor) -> Self:
        """Become a fitted member of an ensemble, which has read the data."""
        read = ("classes_", "n_features_in_", "feature_names_in_", "_labels", "_places", "_header", "_sizes")
        for name in vars(owner).keys() & read:
            setattr(self, name, getattr(owner, name))
        self._hold(form)
        return self

    def _answer(self, values: Floats) -> Floats:
        from wekabench.ports.exact.answers import predict

        return predict(self._form, values)
