"""Significance tests on plain arrays, from SciPy's special functions.

``scipy.stats`` takes half as long to import as all the rest of a report, so the tests compare with it instead.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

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
    _, places, counts = np.unique(np.round(values / largest, _DIGITS), return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - (counts - 1) / 2)[places])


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
        return float(signed.sum()), float(2 * special.ndtr(-abs(signed.sum()) / np.linalg.norm(sizes)))
    # The chance of each sum under random signs, with ties too: doubled ranks are whole.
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
    methods = ranked.shape[1]
    centred = ranked - (methods + 1) / 2
    if not centred.any():
        return 0.0, 1.0
    statistic = (methods - 1) * (centred.sum(axis=0) ** 2).sum() / (centred**2).sum()
    return float(statistic), float(special.chdtrc(methods - 1, statistic))


def range_beyond(widths: Floats | float, count: int) -> Floats:
    """The chance that ``count`` standard normal values span more than each width, as Nemenyi's test needs."""
    top, step = np.linspace(-9, 9, 721, retstep=True)
    within = (special.ndtr(top) - special.ndtr(top - np.asarray(widths)[..., None])) ** (count - 1)
    return np.asarray(np.clip(1 - count * step * (within @ np.exp(-(top**2) / 2)) / np.sqrt(2 * np.pi), 0, 1))


def critical_range(alpha: float, count: int) -> float:
    """The width that is passed with the chance ``alpha``."""
    low, high = 0.0, 20.0
    while high - low > 1e-10:
        middle = (low + high) / 2
        low, high = (middle, high) if range_beyond(middle, count) > alpha else (low, middle)
    return high
