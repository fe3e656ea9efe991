"""What any scikit-learn estimator can take, found by looking at its parts."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.compose import ColumnTransformer
from sklearn.utils import get_tags
from sklearn.utils.validation import has_fit_parameter

from wekabench.data.table import Floats
from wekabench.errors import UsageError


def parts(thing: Any) -> Iterator[Any]:
    """An estimator and everything among its parameters, at any depth."""
    yield thing
    if hasattr(thing, "get_params") and not isinstance(thing, type):
        thing = thing.get_params(deep=False)
    if isinstance(thing, dict | list | tuple):
        for inner in thing.values() if isinstance(thing, dict) else thing:
            yield from parts(inner)


def tags(estimator: Any) -> Any:
    """An estimator that does not derive from scikit-learn's classes gets the defaults."""
    try:
        return get_tags(estimator)
    except AttributeError:
        return get_tags(BaseEstimator())


def seeded(estimator: Any, seed: int, *, overrule: bool = False) -> Any:
    """An unfitted copy in which each part that has no seed, splitters too, has this one."""
    copy = clone(estimator)
    for part in parts(copy):
        if "random_state" in getattr(part, "__dict__", ()) and (overrule or part.random_state is None):
            part.random_state = seed
    return copy


def steps(estimator: Any) -> list[Any]:
    """The estimators that the data passes through: a pipeline's steps, also inside a search."""
    if hasattr(type(estimator), "named_steps"):
        return [inner for _, step in estimator.steps if step not in (None, "passthrough") for inner in steps(step)]
    return steps(estimator.estimator) if _is_search(estimator) else [estimator]


def _is_search(estimator: Any) -> bool:
    return hasattr(estimator, "_run_search")


def _members(estimator: Any) -> list[Any]:
    """The estimators to which a meta-estimator hands its input as it is."""
    own = estimator.get_params(deep=False)
    if _package(estimator) != "wekabench" and "n_estimators" in own:  # scikit-learn's ensembles make an array first.
        return []
    named = own.get("estimators") or own.get("transformer_list") or []
    found = [own.get("estimator"), own.get("regressor"), *(pair[-1] for pair in named if isinstance(pair, tuple))]
    return [member for member in found if hasattr(member, "get_params")]


def _package(estimator: Any) -> str:
    return type(estimator).__module__.partition(".")[0]


def _imputes(step: Any) -> bool:
    return type(step).__name__.endswith("Imputer")


def reads_text(step: Any) -> bool:
    return hasattr(step, "build_analyzer")


def takes_frames(estimator: Any) -> bool:
    """Whether it deals with nominal columns itself."""
    *before, last = chain = steps(estimator)
    first = next((step for step in chain if not _imputes(step)), last)
    if members := _members(first):
        return any(map(takes_frames, members))
    if isinstance(first, ColumnTransformer) or reads_text(first) or _package(first) == "wekabench":
        return True
    if before and first is not last and _package(first) not in ("sklearn", "imblearn"):
        return True  # A first step of the user's own was written for their data.
    if type(first).__name__ == "FunctionTransformer":
        return not isinstance(first.func, np.ufunc)
    # CategoricalNB says that it takes categories, and means integers.
    inputs = tags(first).input_tags
    return hasattr(first, "categorical_features") or (inputs.categorical and not inputs.positive_only)


def takes_missing(estimator: Any) -> bool:
    for step in steps(estimator):
        if _imputes(step) or getattr(step, "missing", None) in ("mean", "zero"):  # The latter is our Encoder.
            return True
        members = _members(step)
        if not (all(map(takes_missing, members)) if members else tags(step).input_tags.allow_nan):
            return False
    return True


def weight_keywords(estimator: Any) -> list[str]:
    """The keywords of ``fit`` that take row weights. There are none unless the model itself would get them."""
    if hasattr(type(estimator), "named_steps"):
        named = [(name, step) for name, step in estimator.steps if step not in (None, "passthrough")]
        found = [[f"{name}__{keyword}" for keyword in weight_keywords(step)] for name, step in named]
        return [keyword for keywords in found for keyword in keywords] if found[-1] else []
    if _is_search(estimator):
        return weight_keywords(estimator.estimator)
    if _package(estimator) == "sklearn" and (members := _members(estimator)):
        # These hand on the one keyword, and some only warn if a member cannot take it.
        hands_on = has_fit_parameter(estimator, "sample_weight") or hasattr(estimator, "estimators")
        return ["sample_weight"] * (hands_on and all(weight_keywords(one) == ["sample_weight"] for one in members))
    return ["sample_weight"] * has_fit_parameter(estimator, "sample_weight")


def fit_weighted(estimator: Any, X: Any, y: Any, weights: Floats | None) -> Any:
    estimator.fit(X, y, **dict.fromkeys(() if weights is None else weight_keywords(estimator), weights))
    return estimator


def target_for(estimator: Any, labels: Any, classes: Any) -> Any:
    """The labels of some rows. Our own estimators get a category, whose order breaks their ties."""
    if any(hasattr(part, "fit") and _package(part) == "wekabench" for part in parts(estimator)):
        return pd.Series(pd.Categorical.from_codes(classes, labels))
    return labels[classes]


def probabilities(model: Any, X: Any, labels: Any) -> Floats:
    """A column for each of ``labels``. A model that gives no probabilities is sure of each answer."""
    # A moved threshold shows only in ``predict``.
    moved = any(
        type(part).__name__ in ("FixedThresholdClassifier", "TunedThresholdClassifierCV") for part in parts(model)
    )
    if hasattr(model, "predict_proba") and not moved:
        given = np.asarray(model.predict_proba(X), dtype=np.float64)
        if not hasattr(model, "classes_"):
            raise UsageError(f"{type(model).__name__} has no classes_, so its probabilities match no labels.")
        found = np.zeros((len(given), len(labels)))
        found[:, _positions(model, model.classes_, labels)] = given
        return found
    answers = _positions(model, np.ravel(model.predict(X)), labels)
    return np.asarray(answers[:, None] == np.arange(len(labels)), dtype=np.float64)


def _positions(model: Any, answers: Any, labels: Any) -> Any:
    position = {label: index for index, label in enumerate(labels.tolist())}
    try:
        return np.array([position[answer] for answer in np.asarray(answers).tolist()], dtype=np.intp)
    except KeyError as error:
        raise UsageError(f"{type(model).__name__} predicts {error}, which is not one of the classes.") from None
