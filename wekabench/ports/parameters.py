"""The values that the ports' parameters may have. A name means the same in every port."""

from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np

from wekabench.errors import UsageError

#: What a value must be, in words and as a test.
Limit = tuple[str, Callable[[Any], Any]]


def _whole(least: int) -> Limit:
    return f"a whole number from {least}", lambda value: isinstance(value, Integral) and int(value) >= least


def _or_none(limit: Limit) -> Limit:
    return f"{limit[0]}, or None", lambda value: value is None or limit[1](value)


def _one_of(*words: str) -> Limit:
    return " or ".join(map(repr, words)), lambda value: isinstance(value, str) and value in words


_SWITCH: Limit = "True or False", lambda value: isinstance(value, bool | np.bool_)
_AMOUNT: Limit = "a number from 0", lambda value: isinstance(value, Real) and 0 <= float(value) < np.inf
_LIMITS: dict[str, Limit] = {
    "bag_percent": ("a whole number from 0 to 100", lambda value: isinstance(value, Integral) and value in range(101)),
    "binary_splits": _SWITCH,
    "break_ties_randomly": _SWITCH,
    "collapse": _SWITCH,
    "confidence": _or_none(("above 0 and at most 0.5", lambda v: isinstance(v, Real) and 0 < float(v) <= 0.5)),
    "estimator": _or_none(("an estimator", lambda value: hasattr(value, "fit") and hasattr(value, "predict"))),
    "folds": _whole(2),
    "integrate": _SWITCH,
    "max_depth": _or_none(_whole(1)),
    "max_features": _or_none(_whole(1)),
    "max_iter": _whole(1),
    "mdl_correction": _SWITCH,
    "min_bucket_size": _whole(1),
    "min_leaf_weight": _AMOUNT,
    "missing": _one_of("mean", "zero", "keep"),
    "n_estimators": _whole(1),
    "nominal": _one_of("indicators", "codes"),
    "prune": _SWITCH,
    "random_state": _or_none(
        ("a whole number or a RandomState", lambda value: isinstance(value, Integral | np.random.RandomState))
    ),
    "resample": _SWITCH,
    "ridge": _AMOUNT,
    "subtree_raising": _SWITCH,
    "target_position": _or_none(_whole(0)),
}


def check_parameters(port: str, parameters: Mapping[str, Any]) -> None:
    for name, value in parameters.items():
        if name in _LIMITS and not _LIMITS[name][1](value):
            raise UsageError(f"The {name!r} parameter of {port} must be {_LIMITS[name][0]}, not {value!r}.")
