"""Naive Bayes over nominal and numeric columns together."""

from dataclasses import dataclass, replace

import numpy as np

from wekabench.data.table import Floats, Rows
from wekabench.ports.base import ExactPort
from wekabench.ports.portable.base import from_logarithms
from wekabench.ports.portable.bayes import Bayes
from wekabench.ports.recipes import Recipe


@dataclass(frozen=True, eq=False)
class _Density:
    """A plain normal density for each class."""

    mean: Floats
    deviation: Floats

    def logarithms(self, column: Floats) -> Floats:
        logs = -0.5 * ((column[:, None] - self.mean) / self.deviation) ** 2 - np.log(self.deviation)
        return np.where(np.isnan(column)[:, None], 0, logs)


class NaiveBayes(ExactPort):
    """Weka's NaiveBayes (John and Langley, 1995). Missing values are skipped, in fitting and in predicting.

    Labels and classes are counted from 1, over all the categories that a column declares. A number is rounded to its
    column's precision, the mean gap between distinct training values, and its likelihood is the normal
    distribution's mass over that step.

    Args:
        integrate: False uses a plain normal density instead, as ``GaussianNB`` does.
    """

    def __init__(self, *, integrate: bool = True) -> None:
        self.integrate = integrate

    def _is_exact(self) -> bool:
        return self.integrate

    def _recipe(self) -> Recipe:
        return replace(super()._recipe(), parameters={})

    def _learn(self, values: Floats, classes: Rows, weights: Floats) -> None:
        super()._learn(values, classes, weights)
        if self.integrate:
            return
        numeric = np.flatnonzero(self._sizes == 0).tolist()
        # GaussianNB widens every variance by this much.
        padding = 1e-9 * (max((np.nanvar(c) for c in values.T[numeric] if not np.isnan(c).all()), default=0) or 1)
        self._densities = {index: self._density(values[:, index], classes, weights, padding) for index in numeric}

    def _density(self, column: Floats, classes: Rows, weights: Floats, padding: float) -> _Density:
        width, weights, column = len(self._labels), weights * ~np.isnan(column), np.nan_to_num(column)
        totals = np.bincount(classes, weights, width)
        totals = np.where(totals > 0, totals, 1)
        mean = np.bincount(classes, weights * column, width) / totals
        variance = np.bincount(classes, weights * (column - mean[classes]) ** 2, width) / totals
        return _Density(mean, np.sqrt(variance + padding))

    def _answer(self, values: Floats) -> Floats:
        if self.integrate:
            return super()._answer(values)
        assert isinstance(self._form, Bayes)
        total = np.tile(np.log(self._form.priors), (len(values), 1))
        for index, column in enumerate(values.T):
            density = self._densities.get(index)
            total += density.logarithms(column) if density else np.log(self._form.likelihoods(values, index))
        return from_logarithms(total)
