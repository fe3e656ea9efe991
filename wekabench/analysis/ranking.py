"""Ranking methods over datasets: Friedman's test, with Nemenyi's for the pairs (Demšar, 2006)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.stats import studentized_range

from wekabench.analysis.significance import friedman, ranks

FEWEST_DATASETS = 5


@dataclass(frozen=True, eq=False)
class Ranking:
    """Methods ranked on each dataset, 1 for the best. With too few datasets the tests' figures are NaN."""

    #: Datasets down, methods across.
    ranks: pd.DataFrame
    alpha: float
    #: Methods without a score on most datasets, and then datasets on which another method has none.
    methods_left_out: list[str]
    datasets_left_out: list[str]

    @classmethod
    def of(cls, gains: pd.DataFrame, alpha: float) -> "Ranking":
        """From scores for which more is better, with datasets down and methods across."""
        known = gains.notna()
        usable = known.sum() * 2 >= max(known.any(axis=1).sum(), 1)
        complete = known.loc[:, usable].all(axis=1) & bool(usable.any())
        table = gains.loc[complete, usable]
        ranked = pd.DataFrame([ranks(-row) for row in table.to_numpy()], table.index, table.columns, dtype=float)
        return cls(ranked, alpha, list(gains.columns[~usable]), list(gains.index[~complete]))

    @cached_property
    def mean_ranks(self) -> "pd.Series[float]":
        """Best first."""
        return self.ranks.mean().dropna().sort_values(kind="stable").rename("mean_rank").rename_axis("method")

    @property
    def tested(self) -> bool:
        datasets, methods = self.ranks.shape
        return datasets >= FEWEST_DATASETS and methods > 1

    @cached_property
    def _friedman(self) -> tuple[float, float]:
        return friedman(self.ranks.to_numpy()) if self.tested else (np.nan, np.nan)

    @property
    def statistic(self) -> float:
        """Friedman's chi-squared."""
        return self._friedman[0]

    @property
    def p(self) -> float:
        """Friedman's p-value, for the hypothesis that all the methods rank alike."""
        return self._friedman[1]

    @property
    def significant(self) -> bool:
        return bool(self.p <= self.alpha)

    @property
    def _error(self) -> float:
        datasets, methods = self.ranks.shape
        return float(np.sqrt(methods * (methods + 1) / (12 * datasets))) if self.tested else np.nan

    @cached_property
    def critical_difference(self) -> float:
        """How far apart two mean ranks must be to differ by Nemenyi's test."""
        return (
            float(studentized_range.isf(self.alpha, self.ranks.shape[1], np.inf)) * self._error
            if self.tested
            else np.nan
        )

    @cached_property
    def nemenyi(self) -> pd.DataFrame:
        """Nemenyi's p-value for each pair of methods."""
        means = self.mean_ranks.to_numpy()
        rows = studentized_range.sf(np.abs(means - means[:, None]) / self._error, len(means), np.inf)
        return pd.DataFrame(rows, self.mean_ranks.index, self.mean_ranks.index)

    @cached_property
    def groups(self) -> list[list[str]]:
        """The longest runs of methods that the tests cannot tell apart, best first. A run may be a single method."""
        if not self.significant:
            return [list(self.mean_ranks.index)] if self.tested else []
        means = self.mean_ranks.to_numpy()
        ends, starts = np.unique(np.searchsorted(means, means + self.critical_difference), return_index=True)
        return [list(self.mean_ranks.index[start:end]) for start, end in zip(starts, ends, strict=True)]
