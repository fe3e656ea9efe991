"""Splits that the user chooses: a percentage, a column of fold names, time order, or a scikit-learn splitter."""

import copy
from collections.abc import Iterable, Sequence
from hashlib import sha256
from itertools import islice, pairwise
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from wekabench.data.table import Rows
from wekabench.errors import DataError, UsageError
from wekabench.resampling.folds import Fold, Resampling, check_whole
from wekabench.resampling.shares import draw_share

#: Given folds are all held in memory.
MOST_ROWS = 200_000_000


class GivenFolds(Resampling):
    """``folds`` holds one repeat after another. ``rows`` is the number in the dataset."""

    def __init__(
        self,
        folds: Iterable[Fold],
        rows: int,
        description: str,
        weka_options: list[str] | None = None,
        repeats: int = 1,
    ) -> None:
        self._folds = list(islice(folds, MOST_ROWS // rows + 1))
        if not 0 < len(self._folds) * rows <= MOST_ROWS:
            raise UsageError(f"There must be from 1 to {MOST_ROWS // rows:,} splits of {rows:,} rows.")
        self.folds, self.repeats = len(self._folds) // repeats, repeats
        self.description, self.weka_options = description, weka_options
        first = self._folds[: self.folds]
        parts = (part.astype("<i8").tobytes() for fold in first for part in (fold.train, fold.test))
        self.identity = [sha256(b"".join(sha256(part).digest() for part in parts)).hexdigest()]
        training, test = np.array([[len(fold.train), len(fold.test)] for fold in first]).T
        self.test_to_training = float(test.sum() / training.sum())
        self.tests_every_row = bool((np.bincount(np.concatenate([f.test for f in first]), minlength=rows) == 1).all())
        if training.max() > 2 * training.min() or test.max() > 5 * test.min():
            self.no_verdict = "its folds differ too much in size"
        if self.folds > 1 and all(fold.train.max() < fold.test.min() for fold in first):
            self.no_verdict = _IN_TIME

    def fold(self, repeat: int, index: int) -> Fold:
        return self._folds[repeat * self.folds + index]

    def keeping(self, groups: Rows | None) -> "GivenFolds":
        """Refuse folds that part a group."""
        if groups is not None and any(np.isin(groups[f.test], groups[f.train]).any() for f in self._folds):
            raise UsageError(f"Rows of one group would be on both sides of {self.description}; use folds.")
        return self


_IN_TIME = "its folds follow each other in time, and so are not alike"


def percentage(rows: int, percent: float, seed: int | None, repeats: int, groups: Rows | None) -> GivenFolds:
    if not isinstance(percent, Real):
        raise UsageError(f"The split is a percentage such as 66, not {percent!r}.")
    if 0 < percent < 1:
        raise UsageError(f"The split is a percentage: for {percent:.0%} write {percent * 100:g}.")
    options = ["-split-percentage", f"{percent:.15g}", *(["-preserve-order"] if seed is None else ["-s", str(seed)])]
    folds = (
        draw_share(rows, percent, None if seed is None else seed + repeat, None, groups) for repeat in range(repeats)
    )
    return GivenFolds(folds, rows, f"a {percent:g}% split", options if groups is None else None, repeats)


def _codes(column: "pd.Series[Any]", role: str) -> tuple[Rows, int]:
    codes, values = pd.factorize(column, sort=True)
    if (codes < 0).any():
        raise DataError(f"The {role} column {column.name!r} is missing in row {column.index[codes < 0][0]}.")
    return np.asarray(codes, dtype=np.intp), len(values)


def by_column(column: "pd.Series[Any]") -> GivenFolds:
    """Each value is tested in turn, in sorted order, on a model of all the other rows."""
    codes, count = _codes(column, "fold")
    if count < 2:
        raise DataError(f"The fold column {column.name!r} has one value, which leaves no rows to train on.")
    folds = (Fold(np.flatnonzero(codes != code), np.flatnonzero(codes == code)) for code in range(count))
    return GivenFolds(folds, len(codes), f"{count} folds, one for each value of {column.name}")


def rolling(times: "pd.Series[Any]", splits: int) -> GivenFolds:
    """The last periods are each tested on a model of all before them. Rows of one time stay together."""
    check_whole("rolling", splits)
    codes, count = _codes(times, "time")
    if not 1 <= splits < count:
        raise UsageError(
            f"With {count:,} different times there can be 1 to {count - 1:,} rolling splits, not {splits}."
        )
    order, size = np.argsort(codes, kind="stable"), count // (splits + 1)
    edges = np.searchsorted(codes[order], count - size * np.arange(splits, -1, -1))
    folds = (Fold(order[:start], order[start:end]) for start, end in pairwise(edges))
    found = GivenFolds(folds, len(codes), f"{splits} rolling splits in time order")
    found.no_verdict = _IN_TIME
    return found


def from_splitter(splitter: Any, X: pd.DataFrame, y: Any, groups: Rows | None, seed: int) -> GivenFolds:
    """A scikit-learn splitter, which gets ``seed`` if it has none, or pairs of training and test positions."""
    name = type(splitter).__name__ if hasattr(splitter, "split") else "the given splits"
    if getattr(splitter, "random_state", 0) is None and getattr(splitter, "shuffle", True):
        splitter = copy.copy(splitter)
        splitter.random_state = seed % 2**32
    try:
        pairs = splitter.split(X, y, groups) if hasattr(splitter, "split") else splitter
        return GivenFolds((_checked(pair, len(X)) for pair in pairs), len(X), name)
    except (ValueError, TypeError, IndexError) as error:
        hint = " Name the groups' column with group." * (groups is None and "group" in str(error))
        raise UsageError(f"Cannot split by {name}: {str(error).rstrip('.')}.{hint}") from error


def _checked(pair: Sequence[Any], rows: int) -> Fold:
    train, test = (np.arange(rows)[np.asarray(part)] if len(part) else np.empty(0, np.intp) for part in pair)
    if not (len(train) and len(test)) or np.isin(test, train).any():
        raise ValueError("each split needs training rows and test rows, and no row may be both")
    return Fold(train, test)
