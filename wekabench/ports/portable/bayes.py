"""Naive Bayes, with Weka's three ways of estimating a column."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wekabench.ports.portable.base import Floats, Integers, Predictor, normalised

#: No single column can rule a class out.
_FLOOR = 1e-75

# The error function as ratios of polynomials (Moshier, 1989, "Methods and Programs for Mathematical Functions"), for
# arguments below 1, below 8 and beyond. Weka takes differences of nearly equal areas, so its very digits are needed.
# fmt: off
_NEAR = (
    (9.604973739870516, 90.02601972038427, 2232.005345946843, 7003.325141128051, 55592.30130103949),
    (1, 33.56171416475031, 521.3579497801527, 4594.323829709801, 22629.000061389095, 49267.39426086359),
)
_MIDDLE = (
    (2.461969814735305e-10, 0.5641895648310689, 7.463210564422699, 48.63719709856814, 196.5208329560771,
     526.4451949954773, 934.5285271719576, 1027.5518868951572, 557.5353353693994),
    (1, 13.228195115474499, 86.70721408859897, 354.9377788878199, 975.7085017432055, 1823.9091668790973,
     2246.3376081871097, 1656.6630919416134, 557.5353408177277),
)
_FAR = (
    (0.5641895835477551, 1.275366707599781, 5.019050422511805, 6.160210979930536, 7.4097426995044895,
     2.9788666537210022),
    (1, 2.2605286322011726, 9.396035249380015, 12.048953980809666, 17.08144507475659, 9.608968090632859,
     3.369076451000815),
)
# fmt: on


def _area_below(deviations: Floats) -> Floats:
    """The standard normal distribution function."""
    x = deviations * np.sqrt(0.5)
    z = np.minimum(np.abs(x), 30)
    square = z * z
    inside = z * np.polyval(_NEAR[0], square) / np.polyval(_NEAR[1], square)
    over, under = (np.where(z < 8, np.polyval(_MIDDLE[side], z), np.polyval(_FAR[side], z)) for side in (0, 1))
    tail = 0.5 * np.where(z < 1, 1 - inside, np.exp(-square) * over / under)
    return np.asarray(np.where(z < np.sqrt(0.5), 0.5 + 0.5 * np.copysign(inside, x), np.where(x > 0, 1 - tail, tail)))


def _step_area(offset: Floats, precision: float, deviation: Floats | float) -> Floats:
    """A normal distribution's area over one step of a column's precision, at some distance from its mean."""
    upper, lower = _area_below(np.stack([offset + precision / 2, offset - precision / 2]) / deviation)
    return np.asarray(upper - lower)


class Estimate(ABC):
    @abstractmethod
    def likelihoods(self, found: Floats) -> Floats:
        """Values by classes."""


@dataclass(frozen=True, eq=False)
class Counts(Estimate):
    #: Labels by classes, counted from 1.
    counts: Floats
    totals: Floats

    def likelihoods(self, found: Floats) -> Floats:
        return self.counts[found.astype(np.intp)] / self.totals


@dataclass(frozen=True, eq=False)
class Normal(Estimate):
    precision: float
    #: One for each class.
    mean: Floats
    deviation: Floats
    weight: Floats

    def likelihoods(self, found: Floats) -> Floats:
        rounded = np.rint(found / self.precision) * self.precision
        return _step_area(rounded[:, None] - self.mean, self.precision, self.deviation) / self.precision


@dataclass(frozen=True, eq=False)
class Kernels(Estimate):
    """A narrow normal distribution around each training value."""

    precision: float
    #: For each class: its values in order and their weights, the kernels' deviation, and the sum of the weights.
    centres: Sequence[Floats]
    weights: Sequence[Floats]
    deviation: Floats
    weight: Floats

    def likelihoods(self, found: Floats) -> Floats:
        rounded = np.rint(found / self.precision) * self.precision
        return np.stack([self._of_class(rounded, index) for index in range(len(self.centres))], axis=1)

    def _of_class(self, found: Floats, index: int) -> Floats:
        centres, weights, deviation = self.centres[index], self.weights[index], self.deviation[index]
        if not len(centres):
            return _step_area(found, self.precision, deviation)
        total, seen, nearest = np.zeros(len(found)), np.zeros(len(found)), np.searchsorted(centres, found)
        # Weka works outwards, first up and then down, and stops where all the rest could add less than 1%.
        for direction, at in ((1, nearest), (-1, nearest - 1)):
            live, going = np.arange(len(found)), np.ones(len(found), dtype=bool)
            while (going := going & (at >= 0) & (at < len(centres))).any():
                live, at = live[going], at[going]
                area = _step_area(centres[at] - found[live], self.precision, deviation)
                total[live] += area * weights[at]
                seen[live] += weights[at]
                going, at = area * (self.weight[index] - seen[live]) >= total[live] * 0.01, at + direction
        return np.asarray(total / (self.weight[index] * self.precision))


@dataclass(frozen=True, eq=False)
class Bayes(Predictor):
    priors: Floats
    columns: Integers
    estimates: Sequence[Estimate]
    #: Each column's weight, to whose power its likelihoods are raised.
    powers: Floats

    def likelihoods(self, values: Floats, index: int) -> Floats:
        """Rows by classes, for one of ``columns``. A missing value has 1."""
        distinct, places = np.unique(values[:, self.columns[index]], return_inverse=True)
        known, table = ~np.isnan(distinct), np.ones((len(distinct), len(self.priors)))
        table[known] = np.maximum(self.estimates[index].likelihoods(distinct[known]) ** self.powers[index], _FLOOR)
        return table[places]

    def predict(self, values: Floats) -> Floats:
        scores = np.tile(self.priors, (len(values), 1))
        for index in range(len(self.columns)):
            scores *= self.likelihoods(values, index)
            scores[scores.max(axis=1) < _FLOOR] *= 1e75
        return normalised(scores)
