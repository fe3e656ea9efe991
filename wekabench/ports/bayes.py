"""Naive Bayes over nominal and numeric columns together."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, softmax

from wekabench.data.table import Floats, Rows
from wekabench.ports.base import Port

#: The precision of a column with one value.
_PRECISION = 0.01
#: No single column can rule a class out.
_FLOOR = 1e-75


@dataclass(frozen=True, eq=False)
class _Normal:
    """A normal distribution for each class. With no precision, it gives densities."""

    mean: Floats
    deviation: Floats
    precision: float | None

    def log_likelihood(self, column: Floats) -> Floats:
        if self.precision is None:
            return -0.5 * ((column[:, None] - self.mean) / self.deviation) ** 2 - np.log(self.deviation)
        steps, places = np.unique(np.rint(column / self.precision), return_inverse=True)
        offset, half = (steps * self.precision)[:, None] - self.mean, self.precision / 2
        # Far above the mean this difference rounds to 0. Weka's does too, and that decides some predictions.
        mass = ndtr((offset + half) / self.deviation) - ndtr((offset - half) / self.deviation)
        return np.asarray(np.log(np.maximum(mass, _FLOOR))[places])


class NaiveBayes(Port):
    """Weka's NaiveBayes (John and Langley, 1995). Missing values are skipped, in fitting and in predicting.

    Labels and classes are counted from 1, over all the categories that a column declares. A number is rounded to its
    column's precision, the mean gap between distinct training values, and its likelihood is the normal
    distribution's mass over that step.

    Args:
        integrate: False uses a plain normal density instead, as ``GaussianNB`` does.
    """

    def __init__(self, *, integrate: bool = True) -> None:
        self.integrate = integrate

    def _learn(self, values: Floats, classes: Rows, weights: Floats) -> None:
        self._log_prior = np.log(np.bincount(classes, weights, len(self._labels)) + 1)
        # GaussianNB widens every variance by this much.
        spreads = [] if self.integrate else [np.nanvar(c) for c in values.T[self._sizes == 0] if not np.isnan(c).all()]
        padding = 1e-9 * (max(spreads, default=0) or 1)
        self._columns: list[Floats | _Normal] = []
        for column, size in zip(np.ascontiguousarray(values.T), self._sizes.tolist(), strict=True):
            known = ~np.isnan(column)
            if size:
                counts = self._tally(column[known].astype(np.intp), size, classes[known], weights[known]) + 1
                self._columns.append(np.log(counts / counts.sum(axis=0)))
            else:
                self._columns.append(self._normal(column[known], classes[known], weights[known], padding))

    def _normal(self, column: Floats, classes: Rows, weights: Floats, padding: float) -> _Normal:
        width, distinct = len(self._labels), np.unique(column)
        # The gaps are added in order: the last bit decides which way a value halfway between two steps is rounded.
        precision = float(np.cumsum(np.diff(distinct))[-1] / (len(distinct) - 1)) if len(distinct) > 1 else _PRECISION
        if self.integrate:
            column = np.rint(column / precision) * precision
        totals = np.bincount(classes, weights, width)
        totals = np.where(totals > 0, totals, 1)
        mean = np.bincount(classes, weights * column, width) / totals
        variance = np.bincount(classes, weights * (column - mean[classes]) ** 2, width) / totals
        if not self.integrate:
            return _Normal(mean, np.sqrt(variance + padding), None)
        return _Normal(mean, np.maximum(np.sqrt(variance), precision / 6), precision)

    def _answer(self, values: Floats) -> Floats:
        total = np.tile(self._log_prior, (len(values), 1))
        for column, model in zip(np.ascontiguousarray(values.T), self._columns, strict=True):
            gaps = np.isnan(column)
            known = ~gaps if gaps.any() else slice(None)
            found = column[known]
            total[known] += model.log_likelihood(found) if isinstance(model, _Normal) else model[found.astype(np.intp)]
        return np.asarray(softmax(total, axis=1))
