"""The way from scikit-learn's default estimator to a port, one known difference at a time."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from wekabench.ports.bayes import NaiveBayes
from wekabench.ports.columns import Encoder, Missing
from wekabench.ports.ensembles import Bagging, Ensemble
from wekabench.ports.linear import Logistic, inverse_strength
from wekabench.ports.rules import OneR
from wekabench.ports.trees import J48, DecisionStump, RandomForest, RandomTree, REPTree

#: Bag i is drawn with seed + i, so a nearby seed would reuse the bags.
DISTANT = 100_000
FOLDS = "The folds become Weka's, which shuffles the rows first; scikit-learn's keep the order of the file."

_FILLED = "Each gap is filled with its column's mean or commonest label."
_ENTROPY = "Splits are judged by entropy instead of Gini impurity."
_BRANCHES = (
    "a branch for each label",
    "A column of labels is split into a branch for each label, instead of being cut like a number.",
)
_SINGLY = (
    "one label against the rest",
    "A column of labels is split into one label and all others, instead of being cut like a number.",
)
_SHARED = "Gaps are no longer filled: a row with a gap goes down every branch, each with a share of its weight."


@dataclass(frozen=True)
class Step:
    name: str
    #: What changes, in one plain sentence.
    definition: str
    #: With this step and all before it.
    estimator: Any
    #: What the data must have for the step to change anything.
    concerns: Literal["missing", "nominal"] | None = None


def steps_to(port: Any) -> list[Step]:
    """The first step is scikit-learn's default on integer codes, and the last is the port itself."""
    if isinstance(port, Ensemble):
        return _ensemble(port)
    found: list[Step] = _WAYS[type(port)](port)
    return [*found[:-1], replace(found[-1], estimator=port, concerns=None)]


class Filler(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Fills gaps as ``Encoder`` does, but keeps labels as labels."""

    def __init__(self, missing: Missing = "mean") -> None:
        self.missing = missing

    def fit(self, X: pd.DataFrame, y: Any = None, sample_weight: Any = None) -> Self:
        fills = Encoder(missing=self.missing, nominal="codes").fit(X, sample_weight=sample_weight).coding_.fill
        labels = {name: X[name].cat.categories for name in X.select_dtypes("category")}
        usable = {*X.select_dtypes("number"), *(name for name in labels if len(labels[name]))}
        self.fills_ = {
            name: labels[name][int(fill)] if name in labels else fill
            for name, fill in zip(X.columns, fills, strict=True)
            if name in usable
        }
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return X.fillna({name: self.fills_[name] for name in X.columns[X.isna().any()] if name in self.fills_})


class _WekasColumns(RandomForestClassifier):  # type: ignore[misc]
    """scikit-learn's ``"log2"`` tries one column fewer than Weka does."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Any:
        self.max_features = min(self.max_features or int(X.shape[1]).bit_length(), X.shape[1])  # type: ignore[has-type]
        return super().fit(X, y, sample_weight)


def _with(estimator: Any, /, **parameters: Any) -> Any:
    return clone(estimator).set_params(**parameters)


def _coded(model: Any, missing: Missing = "mean") -> Any:
    return make_pipeline(Encoder(missing=missing, nominal="codes"), model)


def _default(model: Any, missing: Missing) -> Step:
    gaps = "gaps left to it" if missing == "keep" else "0 in the gaps"
    definition = f"scikit-learn's {type(model).__name__} on its own folds, with labels as numbers and {gaps}."
    return Step("default", definition, _coded(model, missing))


def _bayes(port: NaiveBayes) -> list[Step]:
    plain = NaiveBayes(integrate=False)
    return [
        _default(GaussianNB(), "zero"),
        Step(
            "encoding and smoothing",
            "Labels are counted instead of being taken for numbers, and every count starts at 1.",
            make_pipeline(Filler("zero"), plain),
        ),
        Step("missing values", "A gap is skipped instead of being filled.", plain, "missing"),
        Step(
            "precision",
            "Numbers are rounded to their column's precision, which also limits how narrow a class can be.",
            port,
        ),
    ]


def _logistic(port: Logistic) -> list[Step]:
    def standardised(**params: float) -> Any:
        return make_pipeline(Encoder(), StandardScaler(), LogisticRegression(**params))

    return [
        _default(LogisticRegression(), "zero"),
        Step("missing values", _FILLED, _coded(LogisticRegression()), "missing"),
        Step(
            "encoding",
            "Each label gets a column of 0 and 1 instead of being taken for a number.",
            make_pipeline(Encoder(), LogisticRegression()),
            "nominal",
        ),
        Step("standardising", "Every column is scaled to a mean of 0 and a deviation of 1.", standardised()),
        Step(
            "regularisation",
            "The penalty on large coefficients becomes Weka's ridge, which by default is almost none.",
            standardised(C=inverse_strength(port.ridge)),
        ),
        Step(
            "convergence",
            "The search takes Weka's steps and stops by its rules, which matters most if classes can be separated.",
            port,
        ),
    ]


def _rule(port: OneR) -> list[Step]:
    return [
        _default(DecisionTreeClassifier(max_depth=1), "keep"),
        Step("buckets", "One column is cut into many ranges instead of two, by errors.", _coded(port, "zero")),
        Step("encoding", "Each label gets its own answer.", make_pipeline(Filler("zero"), port), "nominal"),
        Step("missing values", "A gap counts as one more value.", port),
    ]


def _entropy(model: Any) -> list[Step]:
    return [
        _default(model, "keep"),
        Step("missing values", _FILLED, _coded(model), "missing"),
        Step("entropy", _ENTROPY, _coded(_with(model, criterion="entropy"))),
    ]


def _native(tree: Any, *, singly: bool = False) -> list[Step]:
    """From a port that gets only numbers to one that gets the data as it is."""
    # In a pipeline, so that an ensemble seeds it as it does any estimator. Weka's seeds come with the last step.
    return [
        Step(*(_SINGLY if singly else _BRANCHES), make_pipeline(Filler(), tree), "nominal"),
        Step("shared gaps", _SHARED, make_pipeline(tree), "missing"),
    ]


def _c45(port: J48) -> list[Step]:
    unpruned = _with(port, confidence=None)
    sized = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=max(int(np.ceil(port.min_leaf_weight)), 1))
    pruning = Step(
        "pruning",
        "A subtree becomes a leaf if a cautious estimate of its errors on new data is no better than the leaf's.",
        _with(port, subtree_raising=False),
    )
    raising = Step("subtree raising", "Pruning may also put a node's largest branch in that node's place.", port)
    return [
        *_entropy(DecisionTreeClassifier()),
        Step("leaf size", "A split must leave some rows on each side, by default two.", _coded(sized)),
        Step(
            "gain ratio",
            "A split's gain is divided by how finely it parts the rows, and a number pays for its many possible cuts.",
            _coded(unpruned),
        ),
        *_native(unpruned, singly=port.binary_splits),
        *([] if port.confidence is None else [pruning, raising][: 1 + port.subtree_raising]),
    ]


def _random(port: RandomForest | RandomTree) -> list[Step]:
    shape = {"max_depth": port.max_depth, "random_state": port.random_state}
    if isinstance(port, RandomForest):
        shape["n_estimators"] = port.n_estimators
        start = RandomForestClassifier(**shape)
    else:
        start, shape = DecisionTreeClassifier(**shape), shape | {"n_estimators": 1, "bootstrap": False}
    return [
        *_entropy(start),
        Step(
            "feature count",
            "Each node tries as many random columns as Weka does: by default 1 more than log2 of their number.",
            _coded(_WekasColumns(criterion="entropy", max_features=port.max_features, **shape)),
        ),
        *_native(_with(port, random_state=(port.random_state + DISTANT) % 2**31)),
        Step("random numbers", "Rows and columns are drawn with Java's random numbers, from Weka's own seeds.", port),
    ]


def _reduced_error(port: REPTree) -> list[Step]:
    unpruned = _with(port, prune=False)
    pruning = Step("pruning", "Some rows are held out, and a subtree stays only if it beats a leaf on them.", port)
    return [
        *_entropy(DecisionTreeClassifier(max_depth=port.max_depth)),
        Step("leaf size", "A node stays a leaf if its best split leaves too few rows on a side.", _coded(unpruned)),
        *_native(unpruned),
        *[pruning] * port.prune,
    ]


def _stump(port: DecisionStump) -> list[Step]:
    return [
        *_entropy(DecisionTreeClassifier(max_depth=1)),
        Step(*_SINGLY, make_pipeline(Filler(), port), "nominal"),
        Step("a branch for gaps", "Gaps are no longer filled, but get a third branch.", port),
    ]


_WAYS: dict[type, Any] = {
    NaiveBayes: _bayes,
    Logistic: _logistic,
    OneR: _rule,
    J48: _c45,
    RandomTree: _random,
    RandomForest: _random,
    REPTree: _reduced_error,
    DecisionStump: _stump,
}


def _ensemble(port: Ensemble) -> list[Step]:
    first, *rest = steps_to(port.estimator)
    if bags := isinstance(port, Bagging):
        own = replace(first, name="bags", definition="Each member gets Weka's bag: the same rows, as real copies.")
    else:
        rule = "Boosting becomes AdaBoost.M1, which stops at a member that is wrong on half the weight."
        own = replace(first, name="boosting rule", definition=rule)
    theirs = (BaggingClassifier if bags else AdaBoostClassifier)(first.estimator[-1], n_estimators=port.n_estimators)
    return [
        _default(theirs, first.estimator[0].missing if bags else "zero"),
        *(replace(step, estimator=_with(port, estimator=step.estimator)) for step in (own, *rest)),
    ]
