"""Columns that give the target away on their own."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wekabench.data.frames import kind_of
from wekabench.data.profiles import Columns
from wekabench.data.table import Floats, Rows

#: Below this, a column can separate the classes by chance.
_FEWEST_ROWS = 20
_MOST_ERRORS = 0.01
_LEAST_CORRELATION = 0.995


def codes_of(column: Any, *, sort: bool = False) -> Rows:
    """A number for each distinct value, and -1 for missing."""
    if isinstance(column, pd.Series):
        if isinstance(column.array, pd.Categorical):
            return column.array.codes.astype(np.intp)
        if kind_of(column) == "relational":
            column = column.map(lambda cell: cell.to_csv() if isinstance(cell, pd.DataFrame) else None)
    return np.asarray(pd.factorize(np.asarray(column) if sort else column, sort=sort)[0])


def class_leaks(columns: Columns, target: str) -> Iterator[tuple[str, str]]:
    """Each such column's name, and the end of a sentence about it."""
    labels = codes_of(columns.by_name[target])
    known = labels >= 0
    if known.sum() < _FEWEST_ROWS:
        return
    labels = labels[known]
    beyond_majority, allowed = len(labels) - np.bincount(labels).max(), _MOST_ERRORS * len(labels)
    if beyond_majority < 5:
        return
    suspects = list(columns.others)
    if columns.sparse:
        # The rows that a column leaves out are all alike, so they must be nearly all of one side.
        places, _, rows = columns.cells()
        usual = np.zeros(columns.length, bool)
        usual[known] = labels == np.bincount(labels).argmax()
        sides = [side.sum() - np.bincount(places, side[rows], len(columns.names)) for side in (usual, known & ~usual)]
        errors_at_least = np.minimum(*sides)
        suspects += [place for place in columns.sparse if errors_at_least[place] <= min(allowed, beyond_majority / 10)]
    for places, block in columns.blocks():
        suspects += places[_fewest_errors(block if known.all() else block[:, known], labels) <= allowed].tolist()
    for place in sorted(suspects):
        if (name := columns.names[place]) != target:
            ordered = columns.kinds[place] in ("date", "numeric")
            values = codes_of(columns.numbers.get(place, columns.by_name[name]), sort=ordered)
            errors = _errors_alone(values[known], labels, ordered=ordered)
            if errors <= allowed and beyond_majority >= 10 * errors:
                yield name, f"alone gives the class away in {1 - errors / len(labels):.1%} of the rows"


def _fewest_errors(block: Floats, labels: Rows) -> NDArray[Any]:
    """A quick lower bound on ``_errors_alone`` for each row of the block."""
    if len(block) <= 16:
        # Long columns: the errors among the middle tenth of the values are mostly too many already.
        sample = np.sort(block[:, :: len(labels) // 1000 + 1], axis=1)
        lows, highs = sample[:, [sample.shape[1] * 9 // 20, sample.shape[1] * 11 // 20]].T
        middles = (np.flatnonzero((row >= a) & (row <= b)) for row, a, b in zip(block, lows, highs, strict=True))
        return np.array([_mixing(row[at][None], labels[at])[0] for row, at in zip(block, middles, strict=True)])
    return _mixing(block, labels)


def _mixing(block: Floats, labels: Rows) -> NDArray[Any]:
    order = np.argsort(block, axis=1)
    values, classes = np.take_along_axis(block, order, axis=1), labels[order]
    changes = classes[:, 1:] != classes[:, :-1]
    tied = (values[:, 1:] == values[:, :-1]) | np.isnan(values[:, :-1])
    near_tie = tied | np.isnan(values[:, 1:])
    near_tie[:, 1:] |= tied[:, :-1]
    near_tie[:, :-1] |= tied[:, 1:]
    # A row that is outvoted among its equals makes at most two changes.
    cuts = (changes & ~near_tie).sum(axis=1) - labels.max(initial=0)
    return np.asarray((changes & tied).sum(axis=1) / 2 + np.maximum(cuts, 0))


def _errors_alone(values: Rows, labels: Rows, *, ordered: bool) -> int:
    """About how many rows a rule on this one column gets wrong, without crediting it for remembering single rows."""
    classes = int(labels.max()) + 1
    pairs, sizes = np.unique((values + 1) * classes + labels, return_counts=True)
    # For each value, in order, keep its commonest class.
    order = np.lexsort((sizes, pairs // classes))
    best = order[np.append(np.diff(pairs[order] // classes) != 0, True)]
    outvoted = len(labels) - int(sizes[best].sum())
    singles = int((sizes[best] == 1).sum())
    needless_cuts = np.count_nonzero(np.diff(pairs[best] % classes)) - (len(np.unique(pairs % classes)) - 1)
    return outvoted + (min(singles, max(int(needless_cuts), 0)) if ordered else singles)


def amount_leaks(columns: Columns, target: str) -> Iterator[tuple[str, str]]:
    """As ``class_leaks``, for a regression."""
    if columns.kinds[columns.names.index(target)] != "numeric" or columns.length < _FEWEST_ROWS:
        return
    y = pd.Series(columns.by_name[target]).to_numpy(np.float64, na_value=np.nan)
    ranked = np.sort(y[np.isfinite(y)])

    @cache
    def may_follow(stored: int) -> bool:
        """Whether the target is nearly constant but for so many rows."""
        rest = ranked[stored : max(len(ranked) - stored, 0)]
        return not len(rest) or bool(rest.var() * len(rest) <= (1 - _LEAST_CORRELATION**2) * ranked.var() * len(ranked))

    def blocks() -> Iterator[tuple[Any, Floats]]:
        yield from columns.blocks()
        for place, (_, rows) in columns.sparse.items():
            if columns.kinds[place] == "numeric" and may_follow(len(rows)):
                yield np.array([place]), np.asarray(columns.by_name[columns.names[place]], np.float64)[None]

    for places, block in blocks():
        found = _correlations(block, y)
        for place, r in zip(places[found >= _LEAST_CORRELATION], found[found >= _LEAST_CORRELATION], strict=True):
            if columns.names[place] != target:
                yield columns.names[place], f"all but repeats the target (correlation {r:.3f})"


def _correlations(block: Floats, y: Floats) -> Floats:
    both = np.isfinite(block) & np.isfinite(y)
    rows = both.sum(axis=1, keepdims=True)
    with np.errstate(all="ignore"):
        a, b = (np.where(both, each, 0) for each in (block, y))
        a, b = ((each - each.sum(axis=1, keepdims=True) / rows) * both for each in (a, b))
        r = np.abs((a * b).sum(axis=1)) / np.sqrt((a * a).sum(axis=1) * (b * b).sum(axis=1))
    # Rounding leaves a constant column with equal, tiny deviations.
    varies = np.where(both, block, -np.inf).max(axis=1) > np.where(both, block, np.inf).min(axis=1)
    return np.where((rows[:, 0] >= _FEWEST_ROWS) & varies, r, 0.0)
