"""The way from scikit-learn's default estimator to a port, one known difference at a time."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import pandas as pd
from sklearn.base import clone
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from wekabench.ports.bayes import NaiveBayes
from wekabench.ports.columns import Encoder, Missing
from wekabench.ports.ensembles import Bagging, Ensemble
from wekabench.ports.linear import Logistic, inverse_strength
from wekabench.ports.rules import OneR
from wekabench.ports.trees import J48, RandomForest


@dataclass(frozen=True)
class Step:
    name: str
    #: With this step and all before it.
    estimator: Any
    #: What the data must have for the step to change anything.
    concerns: Literal["missing", "nominal"] | None = None


def steps_to(port: Any) -> list[Step]:
    """The first step is scikit-learn's default on integer codes, and the last is the port itself."""
    if isinstance(port, Ensemble):
        return _ensemble(port)
    ways: dict[type, Any] = {NaiveBayes: _bayes, Logistic: _logistic, OneR: _rule, J48: _tree, RandomForest: _forest}
    found: list[Step] = ways[type(port)](port)
    return found


def _default(model: Any, missing: Missing) -> Step:
    return Step("default", make_pipeline(Encoder(missing=missing, nominal="codes"), model))


def _prepared(model: Any, missing: Missing) -> list[Step]:
    return [
        _default(model, missing),
        Step("missing values", make_pipeline(Encoder(nominal="codes"), model), "missing"),
        Step("encoding", make_pipeline(Encoder(), model), "nominal"),
    ]


def _zeros(frame: pd.DataFrame) -> pd.DataFrame:
    """Gaps filled as in the default step, but labels kept."""
    firsts = {name: label for name in frame.select_dtypes("category") for label in frame[name].cat.categories[:1]}
    return frame.fillna(dict.fromkeys(frame.select_dtypes("number"), 0) | firsts)


def _bayes(port: NaiveBayes) -> list[Step]:
    return [
        _default(GaussianNB(), "zero"),
        Step("encoding and smoothing", make_pipeline(FunctionTransformer(_zeros), NaiveBayes(integrate=False))),
        Step("missing values", NaiveBayes(integrate=False), "missing"),
        Step("precision", port),
    ]


def _logistic(port: Logistic) -> list[Step]:
    def standardised(**params: float) -> Any:
        return make_pipeline(Encoder(), StandardScaler(), LogisticRegression(**params))

    return [
        *_prepared(LogisticRegression(), "zero"),
        Step("standardising", standardised()),
        Step("regularisation", standardised(C=inverse_strength(port.ridge))),
        Step("convergence", port),
    ]


def _rule(port: OneR) -> list[Step]:
    return [
        _default(DecisionTreeClassifier(max_depth=1), "keep"),
        Step("buckets", make_pipeline(Encoder(missing="zero", nominal="codes"), port)),
        Step("encoding", make_pipeline(FunctionTransformer(_zeros), port), "nominal"),
        Step("missing values", port),
    ]


def _tree(port: J48) -> list[Step]:
    pruned = [] if port.confidence is None else [Step("pruning", port)]
    return [
        *_prepared(DecisionTreeClassifier(), "keep"),
        Step("entropy", make_pipeline(Encoder(), DecisionTreeClassifier(criterion="entropy"))),
        Step("leaf size", clone(port).set_params(confidence=None)),
        *pruned,
    ]


def _forest(port: RandomForest) -> list[Step]:
    forest = RandomForestClassifier(port.n_estimators, max_depth=port.max_depth, random_state=port.random_state)
    return [
        *_prepared(forest, "keep"),
        Step("entropy", make_pipeline(Encoder(), clone(forest).set_params(criterion="entropy"))),
        Step("feature count", port),
    ]


def _ensemble(port: Ensemble) -> list[Step]:
    first, *rest = steps_to(port.estimator)
    bags = isinstance(port, Bagging)
    theirs = (BaggingClassifier if bags else AdaBoostClassifier)(first.estimator[-1], n_estimators=port.n_estimators)
    ours = [replace(first, name="bags" if bags else "boosting rule"), *rest]
    return [
        _default(theirs, first.estimator[0].missing if bags else "zero"),
        *(replace(step, estimator=clone(port).set_params(estimator=step.estimator)) for step in ours),
    ]
