"""Weka's folds for scikit-learn."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import BaseCrossValidator
from sklearn.utils.validation import check_consistent_length

from wekabench.api.adapters.targets import as_series, task_for
from wekabench.data.dataset import TASKS, Task
from wekabench.data.table import Rows
from wekabench.errors import DataError, UsageError
from wekabench.resampling.folds import draw_folds


class WekaKFold(BaseCrossValidator):  # type: ignore[misc]
    """The folds of Weka's ``-x n_splits -s seed``, with the training rows in Weka's order.

    That order changes Bagging and RandomForest. Classes are stratified and numbers are not. With ``groups``, whole
    groups are dealt out, as ``evaluate(group=...)`` does.

    Args:
        n_splits: The number of folds.
        seed: Shuffles the rows.
        repeats: Repeats of the cross-validation. Each takes the next seed, as the Experimenter's runs do.
        task: Whole numbers with few different values are taken for classes unless this is ``"regression"``.

    >>> [test.tolist() for _, test in WekaKFold(2).split([[0], [1], [2], [3]], ["a", "a", "b", "b"])]
    [[3, 1], [2, 0]]
    """

    __metadata_request__split = {"groups": True}

    def __init__(self, n_splits: int = 10, *, seed: int = 1, repeats: int = 1, task: Task | None = None) -> None:
        for name, value, least in (("n_splits", n_splits, 2), ("repeats", repeats, 1)):
            if not isinstance(value, int | np.integer) or value < least:
                raise UsageError(f"{name} must be a whole number of at least {least}, not {value!r}.")
        if not isinstance(seed, int | np.integer):
            raise UsageError(f"The seed must be a whole number, not {seed!r}.")
        self.n_splits = n_splits
        self.seed = seed
        self.repeats = repeats
        self.task = task

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.n_splits * self.repeats

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[Rows, Rows]]:
        """Yield the positions of each fold's training and test rows."""
        check_consistent_length(X, y, groups)
        positions, classes = np.zeros(X.shape[0] if hasattr(X, "shape") else len(X)), 0
        if y is not None and task_for(series := as_series(y), TASKS, self.task) == "classification":
            codes, labels = pd.factorize(series.astype("category").cat.codes.where(series.notna()), sort=True)
            positions, classes = np.where(codes < 0, np.nan, codes), len(labels)
        group_codes = None if groups is None else pd.factorize(as_series(groups))[0]
        if group_codes is not None and (group_codes < 0).any():
            raise DataError(f"The group is missing at position {group_codes.argmin()}.")
        for seed in range(self.seed, self.seed + self.repeats):
            for fold in draw_folds(positions, classes, int(self.n_splits), seed, group_codes):
                yield fold.train, fold.test
