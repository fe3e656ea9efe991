"""A scikit-learn estimator as a learner."""

import sys
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
import scipy
import sklearn
from sklearn.compose import ColumnTransformer

from wekabench.data.dataset import CLASSIFICATION, Requirements
from wekabench.data.frame_tables import decode
from wekabench.data.frames import STRINGS, WEIGHT
from wekabench.data.table import Attribute, Floats, Table
from wekabench.errors import DataError, UsageError
from wekabench.learners.base import Answer, Learner, Model
from wekabench.learners.fingerprint import fingerprint
from wekabench.learners.scheme import refuse_row_order
from wekabench.learners.search import THRESHOLD
from wekabench.ports import introspection
from wekabench.ports.columns import Coding, label_counts
from wekabench.ports.ensembles import Ensemble
from wekabench.ports.specs import ensemble_around
from wekabench.spec import Spec
from wekabench.weka.specs import resolve

#: Given to every part of an estimator that has no seed. It is Weka's default too.
SEED = 1


class Estimator(Learner):
    """Fits a copy of the estimator on each training fold.

    One that deals with nominal columns itself gets the frame. Any other gets numbers: labels as indicators and,
    unless it takes NaN, missing values replaced by the training fold's means and modes.
    """

    ENGINE = "scikit-learn"

    def __init__(self, estimator: Any) -> None:
        if isinstance(estimator, type):
            raise UsageError(f"{estimator.__name__} is a class; give an estimator, as in {estimator.__name__}().")
        self._name = type(estimator).__name__
        self._kind = introspection.tags(estimator).estimator_type or "classifier"
        if self._kind not in ("classifier", "regressor") or not hasattr(estimator, "predict"):
            raise UsageError(f"{self._name} is neither a classifier nor a regressor.")
        try:
            self.estimator = introspection.seeded(estimator, SEED)
        except (TypeError, RuntimeError, AttributeError) as error:
            raise UsageError(f"scikit-learn cannot copy {self._name}: {error}") from error

    @cached_property
    def spec(self) -> str:
        with sklearn.config_context(print_changed_only=True):
            whole = isinstance(self.estimator, sklearn.base.BaseEstimator)
            text = self.estimator.__repr__(N_CHAR_MAX=sys.maxsize) if whole else f"{self._name}()"
        return " ".join(text.split())

    @cached_property
    def identity(self) -> str:
        # The modules stand for their versions.
        return f"{self._name} {fingerprint([self.estimator, Estimator, sklearn, scipy, np, pd])}"

    @cached_property
    def needs(self) -> Requirements:
        parts = list(introspection.parts(self.estimator))
        chosen = [columns for part in parts if isinstance(part, ColumnTransformer) for *_, columns in part.transformers]
        return Requirements(
            frozenset({"regression"}) if self._kind == "regressor" else CLASSIFICATION,
            text=any(map(introspection.reads_text, parts)),
            positions=any(map(_by_position, chosen)),
        )

    @property
    def takes_weights(self) -> bool:
        return bool(introspection.weight_keywords(self.estimator))

    @property
    def size(self) -> int | None:
        return int(self.estimator.n_estimators) if isinstance(self.estimator, Ensemble) else None

    def resized(self, size: int) -> Learner:
        if self.size is None:
            return super().resized(size)
        return Estimator(sklearn.clone(self.estimator).set_params(n_estimators=size))

    def inside(self, ensemble: Spec) -> "Estimator":
        return Estimator(ensemble_around(ensemble, self.estimator))

    def check(self, table: Table) -> None:
        label_counts(table.header)
        for part in introspection.parts(self.estimator):
            if type(part).__name__ == "WekaFilter":
                refuse_row_order(resolve(part.spec, "filter"))
        if (table.weights != 1).any() and not self.takes_weights:
            raise UsageError(f"{self._name} takes no row weights, and the data has some; drop its column {WEIGHT}.")

    def fit(self, train: Table) -> "FittedEstimator":
        self.check(train)
        target = train.header.target_attribute
        if bool(target.labels) != (self._kind == "classifier"):
            raise DataError(f"{self._name} is a {self._kind}, so it cannot predict the target {target.name!r}.")
        train = train.take(np.flatnonzero(~np.isnan(train.y)))
        if not len(train):
            raise DataError("No training row has a target.")
        model = sklearn.clone(self.estimator)
        for part in introspection.parts(model):
            # Weka's random trees depend on where the class stands.
            if getattr(part, "target_position", 0) is None and train.header.target != train.values.shape[1] - 1:
                part.target_position = train.header.target
        fitted = FittedEstimator(model, _coding(model, train), _labels(target))
        y = introspection.target_for(model, fitted.labels, train.y.astype(np.intp)) if target.labels else train.y.copy()
        introspection.fit_weighted(
            model, fitted.features(train), y, train.weights if (train.weights != 1).any() else None, train.units
        )
        return fitted


def _moves_threshold(model: Any) -> bool:
    """Also where one of our adapters holds a learner whose threshold is tuned."""
    specs = (repr(part.spec) for part in introspection.parts(model) if type(part).__name__ == "WekaClassifier")
    return introspection.moves_threshold(model) or any("Tuned" in spec and THRESHOLD in spec for spec in specs)


def _by_position(columns: Any) -> bool:
    if isinstance(columns, slice):
        columns = [columns.start, columns.stop]
    return any(isinstance(one, Integral | np.bool_) for one in np.ravel(np.array(columns, dtype=object)))


def _labels(target: Attribute) -> Any:
    """The classes as the user gave them, so that ``class_weight`` can name them; as text if scikit-learn needs that."""
    given = np.asarray(pd.Index(list(target.given), tupleize_cols=False))
    whole = given.dtype.kind in "biu" or (given.dtype.kind == "f" and (given == np.round(given)).all())
    return given if whole and len(given) else np.array(target.labels, dtype=object)


def _features(table: Table) -> list[int]:
    return [index for index in range(len(table.header.attributes)) if index != table.header.target]


def _coding(estimator: Any, train: Table) -> Coding | None:
    if introspection.takes_frames(estimator):
        return None
    values, sizes = train.values[:, _features(train)], label_counts(train.header)
    # Few estimators take NaN in a sparse matrix.
    keep = introspection.takes_missing(estimator) and not train.is_sparse
    return Coding.of(values, sizes, train.weights, "keep" if keep else "mean", "indicators")


@dataclass(frozen=True, eq=False)
class FittedEstimator(Model):
    model: Any
    #: None if the model gets frames.
    coding: Coding | None
    #: In the header's order; empty in a regression.
    labels: Any

    def features(self, table: Table) -> Any:
        if self.coding is not None:
            sparse = introspection.tags(self.model).input_tags.sparse and not np.isnan(self.coding.fill).any()
            return self.coding.apply(table.values[:, _features(table)], allow_sparse=sparse)
        frame = decode(table).drop(columns=[table.header.target_attribute.name, WEIGHT], errors="ignore")
        base = self.model.estimator if isinstance(self.model, Ensemble) and self.model.estimator else self.model
        if not introspection.reads_text(introspection.steps(base)[0]):
            return frame
        if frame.shape[1] > 1:
            raise UsageError(f"A text vectoriser reads one column, not {frame.shape[1]}; use a ColumnTransformer.")
        return frame.iloc[:, 0].astype(STRINGS).fillna("")

    def predict(self, test: Table, size: int | None = None) -> Floats:
        if not len(test):
            return np.empty((0, len(self.labels) or 1))
        return self._answers(self.model if size is None else self.model.first(size), self.features(test))

    def answer(self, test: Table, size: int | None = None) -> Answer:
        if not (len(test) and len(self.labels) and _moves_threshold(self.model)):
            return self.predict(test, size), None
        model = self.model if size is None else self.model.first(size)
        moved = introspection.predictions(model, self.features(test), self.labels)
        return self.predict(test, size), np.asarray(moved, dtype=np.float64)

    def member_distributions(self, test: Table) -> list[Floats]:
        if not isinstance(self.model, Ensemble):
            return []
        features = self.features(test)
        return [self._answers(member, features) for member in self.model.estimators_]

    @property
    def members(self) -> int | None:
        last = introspection.steps(self.model)[-1]
        last = getattr(last, "model_", last)  # A port's inner model.
        return len(last.estimators_) if hasattr(last, "estimators_") and hasattr(last, "n_estimators") else None

    def describe(self) -> str:
        return repr(self.model)

    def _answers(self, model: Any, features: Any) -> Floats:
        if len(self.labels):
            return introspection.probabilities(model, features, self.labels)
        return np.asarray(model.predict(features), dtype=np.float64).reshape(-1, 1)
