"""A fitted model in its array form, as a scikit-learn estimator."""

from typing import Any, NoReturn

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from wekabench.data.matching import conform
from wekabench.data.table import Floats, Header
from wekabench.errors import DataError, UsageError
from wekabench.ports.portable.base import Predictor, Threshold, decided
from wekabench.ports.portable.blocks import dense_blocks
from wekabench.spec import shorten


class _Fitted(BaseEstimator):  # type: ignore[misc]
    def __init__(self, model: Predictor, threshold: Threshold, header: Header, spec: str) -> None:
        self.model = model
        self.threshold = threshold
        self.header = header
        self.spec = spec

    @property
    def feature_names_in_(self) -> Any:
        target = self.header.target_attribute
        return np.array([a.name for a in self.header.attributes if a is not target and not a.placeholder], object)

    @property
    def n_features_in_(self) -> int:
        return len(self.feature_names_in_)

    def fit(self, X: Any, y: Any = None) -> NoReturn:
        """Refused, since doing nothing would let a cross-validation score the model on its own training rows."""
        raise UsageError("This estimator is a finished model and cannot be fitted again; port_for gives one that can.")

    def _answers(self, X: Any) -> Floats:
        if not isinstance(X, pd.DataFrame | dict):
            X = (
                X.toarray()
                if hasattr(X, "toarray")
                else np.asarray(X, dtype=None if isinstance(X, np.ndarray) else object)
            )
            if X.shape[1:] != (self.n_features_in_,):
                raise DataError(f"X has the shape {X.shape}, but the model takes {self.n_features_in_} columns.")
            X = pd.DataFrame(X, columns=self.feature_names_in_)
        values = conform(pd.DataFrame(X), self.header, hide_target=True).values
        return np.concatenate([self.model.predict(block) for block in dense_blocks(values)])

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_clone__(self) -> "_Fitted":
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {shorten(self.spec)}>"


class PortedClassifier(ClassifierMixin, _Fitted):  # type: ignore[misc]
    """What ``TrainedModel.to_port`` gives for a classifier. Ties go to the class that Weka has first."""

    @property
    def _labels(self) -> Any:
        return pd.Index(self.header.target_attribute.values, tupleize_cols=False).to_numpy()

    @property
    def classes_(self) -> Any:
        """Sorted, as scikit-learn's measures expect."""
        return np.sort(self._labels)

    def predict_proba(self, X: Any) -> Floats:
        """A column for each of ``classes_``."""
        return self._answers(X)[:, np.argsort(self._labels)]

    def predict(self, X: Any) -> Any:
        return self._labels[np.maximum(decided(self._answers(X), self.threshold), 0)]


class PortedRegressor(RegressorMixin, _Fitted):  # type: ignore[misc]
    """What ``TrainedModel.to_port`` gives for a model of a number."""

    def predict(self, X: Any) -> Floats:
        return self._answers(X)[:, 0]
