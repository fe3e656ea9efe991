"""What any scikit-learn estimator can take, found by looking at its parts."""

import inspect
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.compose import ColumnTransformer
from sklearn.utils import get_tags
from sklearn.utils.validation import has_fit_parameter

from wekabench.data.table import Floats, Rows
from wekabench.errors import UsageError
from wekabench.ports.inner_folds import folds_for, unsafe

#: These fit each of their parts on all the rows that they get.
_SAME_ROWS = {
    "ColumnTransformer", "FeatureUnion", "FixedThresholdClassifier", "OneVsRestClassifier", "RFE",
    "SelectFromModel", "TransformedTargetRegressor", "VotingClassifier", "VotingRegressor",
}  # fmt: skip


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


def fit_weighted(estimator: Any, X: Any, y: Any, weights: Floats | None, units: Rows | None = None) -> Any:
    """Fit in place. Rows with the same number in ``units`` stay on one side of every inner cross-validation."""
    keywords: dict[str, Any] = dict.fromkeys(() if weights is None else weight_keywords(estimator), weights)
    asked = []
    try:
        for part, keyword in () if units is None else list(_splitting(estimator, "")):
            assert units is not None
            if keyword:
                keywords[keyword] = units
            else:
                asked.append((part, part.cv))
                part.cv = folds_for(part, y, units)
        estimator.fit(X, y, **keywords)
    finally:
        for part, cv in reversed(asked):
            part.cv = cv
    return estimator


def _splits(part: Any) -> bool:
    """Whether it cross-validates. The one text that ``cv`` can be is "prefit"."""
    fits = hasattr(part, "fit") and not isinstance(part, type)
    return fits and "cv" in getattr(part, "__dict__", ()) and not isinstance(part.cv, str)


def _splitting(thing: Any, path: str | None) -> Iterator[tuple[Any, str | None]]:
    """The parts that need folds, and our ensembles that hold such parts, each with the keyword for its groups.

    ``path`` is what a keyword of ``fit`` must begin with to reach ``thing``; None if none can.
    """
    inner = next(filter(_splits, parts(thing)), None)
    name = type(thing).__name__
    if inner is None or name == "FrozenEstimator":
        return
    if isinstance(thing, dict | list | tuple):
        for one in thing.values() if isinstance(thing, dict) else thing:
            yield from _splitting(one, None)
    elif hasattr(type(thing), "named_steps"):
        sampler = None
        for label, step in thing.steps:
            for part, keyword in _splitting(step, None if path is None else f"{path}{label}__"):
                if sampler is not None:
                    raise unsafe(part, f"comes after {type(sampler).__name__}, which changes the rows")
                yield part, keyword
            sampler = step if hasattr(step, "fit_resample") else sampler
    elif inner is thing:
        own = thing.get_params(deep=False)
        yield from _splitting(own.pop("final_estimator", None), None)
        for part, _ in _splitting(own, None):
            raise unsafe(part, f"is inside the folds of {name}")
        if name == "TargetEncoder" and "params" not in inspect.signature(thing.fit_transform).parameters:
            raise unsafe(thing, "takes only a number of folds")
        yield thing, None
    elif _package(thing) == "wekabench" and has_fit_parameter(thing, "groups") and path is not None:
        yield thing, f"{path}groups"
    elif name in _SAME_ROWS:
        yield from _splitting(thing.get_params(deep=False), None)
    else:
        raise unsafe(inner, f"is inside {name}")


def target_for(estimator: Any, labels: Any, classes: Any) -> Any:
    """The labels of some rows. Our own estimators get a category, whose order breaks their ties."""
    if any(hasattr(part, "fit") and _package(part) == "wekabench" for part in parts(estimator)):
        return pd.Series(pd.Categorical.from_codes(classes, labels))
    return labels[classes]


def moves_threshold(model: Any) -> bool:
    """Whether ``predict`` may give another class than the likeliest."""
    names = ("FixedThresholdClassifier", "TunedThresholdClassifierCV")
    return any(type(part).__name__ in names for part in parts(model))


def probabilities(model: Any, X: Any, labels: Any) -> Floats:
    """A column for each of ``labels``. A model that gives no probabilities is sure of each answer."""
    if hasattr(model, "predict_proba"):
        given = np.asarray(model.predict_proba(X), dtype=np.float64)
        if not hasattr(model, "classes_"):
            raise UsageError(f"{type(model).__name__} has no classes_, so its probabilities match no labels.")
        found = np.zeros((len(given), len(labels)))
        found[:, _positions(model, model.classes_, labels)] = given
        return found
    return _certain(model, X, labels)


def votes(model: Any, X: Any, labels: Any) -> Floats:
    """What a member gives its ensemble: its probabilities, or all to its prediction if it has moved the threshold."""
    return (_certain if moves_threshold(model) else probabilities)(model, X, labels)


def predictions(model: Any, X: Any, labels: Any) -> Rows:
    """What ``predict`` gives, as positions in ``labels``."""
    return np.asarray(_positions(model, np.ravel(model.predict(X)), labels))


def _certain(model: Any, X: Any, labels: Any) -> Floats:
    return np.asarray(predictions(model, X, labels)[:, None] == np.arange(len(labels)), dtype=np.float64)


def _positions(model: Any, answers: Any, labels: Any) -> Any:
    position = {label: index for index, label in enumerate(labels.tolist())}
    try:
        return np.array([position[answer] for answer in np.asarray(answers).tolist()], dtype=np.intp)
    except KeyError as error:
        raise UsageError(f"{type(model).__name__} predicts {error}, which is not one of the classes.") from None
