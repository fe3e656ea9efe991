"""Folds for the parts of an estimator that cross-validate, such that rows which belong together stay together."""

from typing import Any

import numpy as np
from sklearn.base import is_classifier, is_regressor
from sklearn.model_selection import PredefinedSplit, ShuffleSplit, check_cv

from wekabench.data.table import Rows
from wekabench.errors import UsageError

Folds = list[tuple[Rows, Rows]]


def unsafe(part: Any, reason: str) -> UsageError:
    return UsageError(
        f"{type(part).__name__} {reason}, so its inner folds cannot keep a group, or the copies of a row, together."
    )


def folds_for(part: Any, y: Any, units: Rows) -> Folds:
    """The folds that ``part.cv`` asks for, with all rows of one unit on one side of each."""
    cv, y = part.cv, np.asarray(y)
    if isinstance(cv, float):
        cv = ShuffleSplit(1, test_size=cv, random_state=part.random_state)
    listed = isinstance(cv, PredefinedSplit) or hasattr(cv, "__iter__")
    if listed or _takes_groups(cv):
        folds = list(check_cv(cv).split(np.empty((len(y), 1)), y, None if listed else units))
        if any(np.isin(units[test], units[train]).any() for train, test in folds):
            raise unsafe(part, "has fixed folds")
        return folds
    # The splitter deals out whole units, each of which stands for its commonest class.
    _, firsts, unit_of = np.unique(units, return_index=True, return_inverse=True)
    scorer = getattr(part, "estimator", None)
    by_class = is_classifier(part) or not (is_regressor(part) or (scorer is not None and is_regressor(scorer)))
    typical = y[firsts]
    if by_class and y.dtype.kind != "f":
        labels, codes = np.unique(y, return_inverse=True)
        counts = np.bincount(unit_of * len(labels) + codes, minlength=len(firsts) * len(labels))
        typical = counts.reshape(len(firsts), -1).argmax(axis=1)
    dealt = check_cv(cv, typical, classifier=by_class).split(np.empty((len(firsts), 1)), typical)
    return [(np.flatnonzero(np.isin(unit_of, train)), np.flatnonzero(np.isin(unit_of, test))) for train, test in dealt]


def _takes_groups(cv: Any) -> bool:
    return hasattr(cv, "get_metadata_routing") and bool(cv.get_metadata_routing().consumes("split", ["groups"]))
