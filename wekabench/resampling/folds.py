"""Weka's folds and splits: the same rows, in the same order."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from hashlib import sha256
from numbers import Integral

import numpy as np

from wekabench.data.table import Floats, Rows, Table
from wekabench.errors import UsageError
from wekabench.resampling.java_random import JavaRandom

#: How many row numbers a cross-validation keeps at hand. Beyond that, a fold is drawn again when it is needed.
_KEPT_ROWS = 10_000_000


@dataclass(frozen=True, eq=False)
class Fold:
    """Row positions. The order of ``train`` matters: it changes Bagging and RandomForest."""

    train: Rows
    test: Rows


class _DrawnWhenUsed(Fold):
    """Leave-one-out would otherwise hold the square of the rows."""

    _draw: Callable[[], Fold]

    def __init__(self, draw: Callable[[], Fold]) -> None:
        vars(self)["_draw"] = draw

    def __getattr__(self, part: str) -> Rows:
        rows: Rows = getattr(self._draw(), part)
        return rows


class Resampling(ABC):
    """The folds of one dataset, which all learners share."""

    folds: int
    repeats: int = 1
    #: In words, such as ``10-fold cross-validation``.
    description: str
    #: The test rows of all folds over their training rows.
    test_to_training: float
    tests_every_row: bool = True
    #: Why tests over these folds give no verdict; empty if they may.
    no_verdict: str = ""
    #: All that decides the folds, given the data.
    identity: list[object]
    #: The options for the same test on Weka's command line; None if it has none.
    weka_options: list[str] | None = None

    @abstractmethod
    def fold(self, repeat: int, index: int) -> Fold: ...

    def all_folds(self, repeat: int = 0) -> list[Fold]:
        return [self.fold(repeat, index) for index in range(self.folds)]


class CrossValidation(Resampling):
    """The folds of ``-x folds -s seed``. Repeat r takes seed + r, as the Experimenter's runs do.

    ``y`` holds class positions, and ``classes`` is 0 in a regression. With ``groups``, whole groups are dealt out,
    stratified by each one's commonest class.
    """

    def __init__(self, y: Floats, classes: int, folds: int, seed: int, groups: Rows | None = None, repeats: int = 1):
        check_whole("folds", folds)
        check_whole("seed", seed)
        self.folds, self.repeats, self._seed, self._classes = folds, repeats, seed, classes
        self.description = f"{folds}-fold cross-validation"
        self.identity = [folds, seed, None if groups is None else sha256(f"[{groups.tolist()}]".encode()).hexdigest()]
        self.weka_options = ["-x", str(folds), "-s", str(seed)] if groups is None else None
        self._y, self._members = y, []
        if groups is not None:
            order = np.argsort(groups, kind="stable")
            self._members = np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)
            self._y = np.array([_commonest(y[rows]) for rows in self._members])
        if folds < 2:
            raise UsageError(f"Cross-validation needs at least 2 folds, not {folds}.")
        if folds > len(self._y):
            unit = "rows" if groups is None else "groups"
            raise UsageError(f"There are more folds ({folds}) than {unit} ({len(self._y)}).")
        self.test_to_training = 1 / (folds - 1)
        self._lock = threading.Lock()
        self._dealt = lru_cache(_KEPT_ROWS // len(y) + 1)(self._deal)
        self._drawn = lru_cache(_KEPT_ROWS // len(y))(self._draw)

    def fold(self, repeat: int, index: int) -> Fold:
        with self._lock:
            return self._drawn(repeat, index)

    def all_folds(self, repeat: int = 0) -> list[Fold]:
        if self.folds * len(self._y) <= _KEPT_ROWS:
            return super().all_folds(repeat)
        return [_DrawnWhenUsed(partial(self.fold, repeat, index)) for index in range(self.folds)]

    def _deal(self, repeat: int) -> tuple[Rows, list[JavaRandom]]:
        """The rows with each fold's together, and the generator as each fold that has been reached finds it."""
        random = JavaRandom.seeded(self._seed + repeat)
        order = random.shuffled(np.arange(len(self._y)))
        if self._classes:
            order = _by_class(order, np.nan_to_num(self._y, nan=-1))
            order = order[np.argsort(np.arange(len(order)) % self.folds, kind="stable")]
        return order, [random]

    def _draw(self, repeat: int, index: int) -> Fold:
        order, generators = self._dealt(repeat)
        size, larger = divmod(len(order), self.folds)
        for earlier in range(len(generators) - 1, index):
            generators.append(replace(generators[-1]))
            generators[-1].integers(np.arange(len(order) - size - (earlier < larger), 1, -1))
        start = index * size + min(index, larger)
        tested = slice(start, start + size + (index < larger))
        parts = replace(generators[index]).shuffled(np.delete(order, tested)), order[tested]
        return Fold(*(np.concatenate([self._members[g] for g in part]) if self._members else part for part in parts))


def _by_class(order: Rows, classes: Floats) -> Rows:
    """As Weka gathers them: the next row's class comes next, and its rows change places with those in their way."""
    order, done = order.copy(), 0
    while done < len(order):
        rest = order[done:].tolist()
        places = np.flatnonzero(classes[order[done:]] == classes[rest[0]]).tolist()
        for front, place in enumerate(places):
            rest[front], rest[place] = rest[place], rest[front]
        order[done:], done = rest, done + len(places)
    return order


def _commonest(y: Floats) -> float:
    values, counts = np.unique(y[~np.isnan(y)], return_counts=True)
    return float(values[counts.argmax()]) if len(values) else np.nan


def check_whole(name: str, value: object) -> None:
    if not isinstance(value, Integral) or abs(int(value)) >= 2**63:
        raise UsageError(f"{name} must be a whole number that fits in 64 bits, not {value!r}.")


def draw_folds(y: Floats, classes: int, folds: int, seed: int, groups: Rows | None = None) -> list[Fold]:
    return CrossValidation(y, classes, folds, seed, groups).all_folds()


def inner_folds(train: Table, folds: int, seed: int) -> list[Fold]:
    """Folds of a training set that part no group and no row's copies. With few of those there are fewer folds."""
    most = len(train) if (units := train.units) is None else int(units.max()) + 1
    if most < 2:
        raise UsageError("The training rows are all of one group, so they cannot be split again.")
    return draw_folds(train.y, len(train.header.labels), min(folds, most), seed, units)


def draw_split(rows: int, percent: float, seed: int | None) -> Fold:
    """The split of ``-split-percentage percent -s seed``. With no seed the rows keep their order."""
    size = int(rows * percent / 100 + 0.5) if 0 < percent < 100 else 0
    if not 0 < size < rows:
        raise UsageError(f"A split of {percent:g}% of {rows} rows leaves no rows to train on or none to test.")
    order = np.arange(rows) if seed is None else JavaRandom.seeded(seed).shuffled(np.arange(rows))
    return Fold(order[:size], order[size:])
