"""The three scores that every report tests, for all of a cell's folds at once.

Scoring small folds one at a time was half of a report's work. The tests hold these to ``Pooled``'s values.
"""

from collections.abc import Sequence

import numpy as np

from wekabench.data.table import Floats
from wekabench.measures.predictions import Predictions
from wekabench.measures.scores import Pooled

QUICK = ("accuracy", "tpr_macro", "auc_macro")


def quick_scores(folds: Sequence[Predictions]) -> Floats:
    """Folds down and ``QUICK`` across."""
    pooled, count = Pooled.of(folds, nominal=True), len(folds)
    fold = np.repeat(np.arange(count), [np.count_nonzero(~np.isnan(one.actual)) for one in folds])
    classes, actual = pooled.predicted.shape[1], pooled.actual.astype(np.intp)

    def by_class(rows: object) -> Floats:
        sums = np.bincount(fold * classes + actual, pooled.weights * np.asarray(rows), count * classes)
        return sums.astype(float).reshape(count, classes)

    every, classified, right = map(by_class, (True, ~np.isnan(pooled.decided), pooled.decided == actual))
    ordered, chances = np.zeros((count, classes)), np.nan_to_num(pooled.predicted, nan=-1)
    for label in np.flatnonzero(every.any(axis=0)):
        ordered[:, label] = _ordered_pairs(fold, count, chances[:, label], pooled.weights, actual == label)
    total, occurs = every.sum(axis=1), classified > 0
    with np.errstate(all="ignore"):
        rates = right / classified, ordered / (every * (total[:, None] - every))
        # A fold of one class has no ROC area, whatever rounding leaves of its pairs.
        rates[1][(every > 0).sum(axis=1) < 2] = np.nan
        macro = (np.where(occurs, rate, 0).sum(axis=1) / occurs.sum(axis=1) for rate in rates)
        return np.column_stack([right.sum(axis=1) / total, *macro])


def _ordered_pairs(fold: np.ndarray, count: int, chances: Floats, weights: Floats, positive: np.ndarray) -> Floats:
    """For each fold, the weight of the pairs in which the positive row has the higher chance. A tie counts half."""
    order = np.lexsort((chances, fold))
    chances, positive, weights = chances[order], positive[order], weights[order]
    starts = np.flatnonzero(np.append(True, (chances[1:] != chances[:-1]) | (fold[1:] != fold[:-1])))
    true, false = np.add.reduceat(weights * positive, starts), np.add.reduceat(weights * ~positive, starts)
    before, place = np.cumsum(false) - false, fold[starts]
    below = before - before[np.searchsorted(place, place)]
    return np.asarray(np.bincount(place, true * (below + false / 2), count), dtype=float)
