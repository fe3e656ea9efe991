"""Folds, drawn by Weka's own code so that the rows and their order are Weka's."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from wekabench.data.table import Attribute, Floats, Header, Rows, Table
from wekabench.errors import UsageError
from wekabench.weka.instances import to_java
from wekabench.weka.jvm import java
from wekabench.weka.threads import interruptible


@dataclass(frozen=True, eq=False)
class Fold:
    """Row positions. The order of ``train`` matters: it changes Bagging and RandomForest."""

    train: Rows
    test: Rows


def check_whole(name: str, value: object) -> None:
    if not isinstance(value, Integral) or abs(int(value)) >= 2**63:
        raise UsageError(f"{name} must be a whole number that fits in 64 bits, not {value!r}.")


def check_folds(folds: int, rows: int, groups: Rows | None = None) -> None:
    check_whole("folds", folds)
    count, unit = (rows, "rows") if groups is None else (len(np.unique(groups)), "groups")
    if folds < 2:
        raise UsageError(f"Cross-validation needs at least 2 folds, not {folds}.")
    if folds > count:
        raise UsageError(f"There are more folds ({folds}) than {unit} ({count}).")


def _numbered(y: Floats, classes: int) -> Any:
    """Stand-ins for the rows: all that Weka's shuffling looks at is the class."""
    target = Attribute("y", "nominal", tuple(map(str, range(classes)))) if classes else Attribute("y", "numeric")
    header = Header((Attribute("row", "numeric"), target), 1)
    return to_java(Table(header, np.column_stack([np.arange(len(y)), y]), np.ones(len(y))))


def _row_numbers(data: Any) -> Rows:
    return np.array(data.attributeToDoubleArray(0)).astype(np.intp)


def draw_folds(y: Floats, classes: int, folds: int, seed: int, groups: Rows | None = None) -> list[Fold]:
    """The folds of ``-x folds -s seed``, which are those of the Experimenter's run number ``seed``.

    ``y`` holds class positions, and ``classes`` is 0 in a regression. With ``groups``, Weka deals out whole groups,
    stratified by each one's commonest class.
    """
    check_folds(folds, len(y), groups)
    if groups is not None:
        order = np.argsort(groups, kind="stable")
        members = np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)
        commonest = np.array([_commonest(y[rows]) for rows in members])
        return [
            Fold(np.concatenate([members[g] for g in fold.train]), np.concatenate([members[g] for g in fold.test]))
            for fold in draw_folds(commonest, classes, folds, seed)
        ]

    def draw() -> list[Fold]:
        data, random = _numbered(y, classes), java("java.util.Random")(seed)
        data.randomize(random)
        if classes:
            data.stratify(folds)
        return [
            Fold(_row_numbers(data.trainCV(folds, index, random)), _row_numbers(data.testCV(folds, index)))
            for index in range(folds)
        ]

    return interruptible(draw)


def _commonest(y: Floats) -> float:
    values, counts = np.unique(y[~np.isnan(y)], return_counts=True)
    return float(values[counts.argmax()]) if len(values) else np.nan


def draw_split(rows: int, percent: float, seed: int | None) -> Fold:
    """The split of ``-split-percentage percent -s seed``. With no seed the rows keep their order."""
    size = int(rows * percent / 100 + 0.5) if 0 < percent < 100 else 0
    if not 0 < size < rows:
        raise UsageError(f"A split of {percent:g}% of {rows} rows leaves no rows to train on or none to test.")
    order = np.arange(rows)
    if seed is not None:
        data = _numbered(np.zeros(rows), 0)
        data.randomize(java("java.util.Random")(seed))
        order = _row_numbers(data)
    return Fold(order[:size], order[size:])
