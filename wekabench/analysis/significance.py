"""Significance tests on plain arrays: SciPy's, and what it lacks."""

from dataclasses import dataclass

import numpy as np
from scipy import special, stats

from wekabench.data.table import Floats

#: Up to this many differences, Wilcoxon's p-value is exact.
_EXACT_UP_TO = 50
#: Scores that agree to this many digits are equal: what is left is rounding.
_DIGITS = 12


def differences(scores: Floats, baselines: Floats) -> Floats:
    """Scores minus baselines, and exactly zero where they differ only by rounding."""
    with np.errstate(invalid="ignore"):
        found = np.where(np.isfinite(scores) & np.isfinite(baselines), scores - baselines, np.nan)
    return np.where(np.abs(found) <= np.abs(baselines) * 10.0**-_DIGITS, 0.0, found)


def ranks(values: Floats) -> Floats:
    """Ranks from 1 for the smallest. Ties share their mean rank."""
    largest = np.abs(values).max(initial=0) or 1
    return np.asarray(stats.rankdata(np.round(values / largest, _DIGITS)))


@dataclass(frozen=True)
class CorrectedT:
    """Student's t for mean differences over folds whose training sets overlap (Nadeau and Bengio, 2003).

    It is also the posterior of the Bayesian correlated t-test (Corani and Benavoli, 2015).
    """

    count: Floats
    mean: Floats
    error: Floats

    @classmethod
    def of(cls, gaps: Floats, test_to_training: Floats) -> "CorrectedT":
        """From a row of differences for each comparison, NaN where a fold has none."""
        count = np.isfinite(gaps).sum(axis=1)
        with np.errstate(all="ignore"):
            mean = np.nansum(gaps, axis=1) / count
            variance = np.nansum((gaps - mean[:, None]) ** 2, axis=1) / (count - 1)
            return cls(count, mean, np.sqrt((1 / count + test_to_training) * variance))

    def _standardised(self, gap: Floats) -> Floats:
        """Folds that all agree leave no doubt: the statistic is then infinite, or zero."""
        with np.errstate(all="ignore"):
            return np.where(gap == 0, 0.0, gap / self.error)

    @property
    def t(self) -> Floats:
        return self._standardised(self.mean)

    @property
    def p(self) -> Floats:
        """Two-sided."""
        return np.asarray(2 * special.stdtr(self.count - 1, -np.abs(self.t)))

    def interval(self, alpha: float) -> tuple[Floats, Floats]:
        reach = special.stdtrit(self.count - 1, 1 - alpha / 2) * self.error
        return self.mean - reach, self.mean + reach

    def beyond(self, rope: Floats) -> tuple[Floats, Floats]:
        """The posterior probabilities of a difference below ``-rope``, and of one above ``rope``."""
        below, above = (
            np.where(self.error == 0, gap > 0, special.stdtr(self.count - 1, self._standardised(gap)))
            for gap in (-rope - self.mean, self.mean - rope)
        )
        return below, above


def wilcoxon(gaps: Floats) -> tuple[float, float]:
    """The signed-rank test: the sum of the signed ranks, and its two-sided p-value. Zeros are dropped."""
    gaps = gaps[gaps != 0]
    signed = (sizes := ranks(np.abs(gaps))) * np.sign(gaps)
    if len(gaps) > _EXACT_UP_TO:
        return float(signed.sum()), float(stats.wilcoxon(signed, method="asymptotic").pvalue)
    if len(gaps) and len(set(sizes)) == len(sizes):
        return float(signed.sum()), float(stats.wilcoxon(signed, method="exact").pvalue)
    # SciPy's exact test allows no ties. This is the chance of each sum under random signs; doubled ranks are whole.
    chances = np.ones(1)
    for doubled in (2 * sizes).astype(int):
        chances = np.convolve(chances, [0.5, *[0] * (doubled - 1), 0.5])
    return float(signed.sum()), min(1.0, float(2 * chances[: round(sizes.sum() - abs(signed.sum())) + 1].sum()))


def holm(p: Floats) -> Floats:
    """Holm's step-down adjustment. A missing p-value is no member of the family."""
    order = np.argsort(p)[: np.isfinite(p).sum()]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.minimum(1, np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)))
    return adjusted


def friedman(ranked: Floats) -> tuple[float, float]:
    """The chi-squared statistic, corrected for ties, and its p-value. Datasets are rows and methods columns."""
    signs = np.sign(np.diff(ranked))
    if not signs.any():
        return 0.0, 1.0
    if ranked.shape[1] > 2:
        found = stats.friedmanchisquare(*ranked.T)
    else:  # SciPy wants three methods. For two, the test is one of wins against losses.
        found = stats.chisquare([(signs > 0).sum(), (signs < 0).sum()])
    return float(found.statistic), float(found.pvalue)
