"""NaiveBayes, with its sums and products in Weka's order."""

import math
from typing import NamedTuple

import numpy as np

from wekabench.ports.kernels.compiler import addresses, inlined, inner, kernel
from wekabench.ports.kernels.nodes import stack_sample, take_up
from wekabench.ports.kernels.records import Bags, Data, Desk, Flat
from wekabench.ports.kernels.sorting import known_count, sort_like_weka
from wekabench.ports.kernels.walks import Walk
from wekabench.ports.portable import bayes

(_NEAR_OVER, _NEAR_UNDER), (_MIDDLE_OVER, _MIDDLE_UNDER), (_FAR_OVER, _FAR_UNDER) = (
    [tuple(map(float, side)) for side in ratio] for ratio in (bayes._NEAR, bayes._MIDDLE, bayes._FAR)
)
_FLOOR, _ROOT = bayes._FLOOR, math.sqrt(0.5)


class Estimates(NamedTuple):
    """Rows of ``table``, with a number for each class. Labels have a row each and one of totals; numbers have three:
    the mean, the deviation and the weight. The target's rows are its counts and their total."""

    table: Flat
    #: By column: its first row (and at the end, the number of rows), and the precision of numbers, or 0.
    starts: Flat
    precisions: Flat


@kernel
def estimate(data: Data, desk: Desk, sample: Bags, estimates: Estimates) -> None:
    """``table`` comes filled with ones."""
    data, desk, sample, estimates = addresses(data), addresses(desk), addresses(sample), addresses(estimates)
    size, table, classes = stack_sample(data, desk, sample), estimates.table, data.classes
    take_up(data, desk, 0, size)
    # Weka sorts by each column in turn, and adds the rows in the order that is left.
    for column in range(data.width + 1):
        if not data.nominal[column] and not desk.stop[0]:
            sort_like_weka(desk, size, data.ranks, column * data.size)
            span, steps, start = 0.0, 0, data.starts[column]
            for turn in range(1, known_count(desk, size, data.levels[column])):
                lower, upper = desk.keys[turn - 1] >> 32, desk.keys[turn] >> 32
                span += data.distinct[start + upper] - data.distinct[start + lower]
                steps += upper > lower
            estimates.precisions[column] = span / steps if steps else 0.01
    for column in range(data.width + 1):
        levels, first, precision = data.levels[column], estimates.starts[column] * classes, estimates.precisions[column]
        last = (estimates.starts[column + 1] - 1) * classes
        for label in range(classes):
            desk.left[label], desk.terms[label], table[last + label] = 0.0, 0.0, levels * data.nominal[column]
            if not data.nominal[column]:
                table[first + label], table[first + classes + label] = 0.0, precision / 6
        for turn in range(0 if desk.stop[0] else size):
            place = desk.order[turn]
            rank, weight = data.ranks[column * data.size + desk.rows[place]], desk.weights[place]
            label = desk.present[desk.classes[place]]
            if rank == levels or weight == 0:
                continue
            if column == data.target:
                table[first + label] += weight
                table[last] += weight
                continue
            total = table[last + label] = table[last + label] + weight
            if data.nominal[column]:
                table[first + rank * classes + label] += weight
                continue
            value = np.rint(data.distinct[data.starts[column] + rank] / precision) * precision
            desk.left[label] += value * weight
            desk.terms[label] += value * value * weight
            mean = table[first + label] = desk.left[label] / total
            deviation = math.sqrt(abs(desk.terms[label] - mean * desk.left[label]) / total)
            if deviation > 1e-10:
                table[first + classes + label] = max(precision / 6, deviation)


@inlined
def _polynomial(coefficients: tuple[float, ...], x: float) -> float:
    value = 0.0
    for coefficient in coefficients:
        value = value * x + coefficient
    return value


@inner
def _area_below(deviations: float) -> float:
    x = deviations * _ROOT
    z = min(abs(x), 30.0)
    if z < 1:
        inside = z * _polynomial(_NEAR_OVER, z * z) / _polynomial(_NEAR_UNDER, z * z)
        if z < _ROOT:
            return 0.5 + 0.5 * math.copysign(inside, x)
        tail = 0.5 * (1 - inside)
    elif z < 8:
        tail = 0.5 * (math.exp(-z * z) * _polynomial(_MIDDLE_OVER, z) / _polynomial(_MIDDLE_UNDER, z))
    else:
        tail = 0.5 * (math.exp(-z * z) * _polynomial(_FAR_OVER, z) / _polynomial(_FAR_UNDER, z))
    return 1 - tail if x > 0 else tail


@kernel
def multiply_likelihoods(estimates: Estimates, columns: Flat, walk: Walk, scores: Flat) -> None:
    """``scores`` comes with the priors for each row, and ``estimates`` has an entry for each of ``columns``."""
    estimates, walk = addresses(estimates), addresses(walk)
    table, classes = estimates.table, walk.classes
    for row in range(walk.size):
        for turn in range(0 if walk.stop[0] else len(columns)):
            value, precision = walk.values[row * walk.width + columns[turn]], estimates.precisions[turn]
            if math.isnan(value):
                continue
            first, last, most = estimates.starts[turn] * classes, (estimates.starts[turn + 1] - 1) * classes, 0.0
            for label in range(classes):
                if precision:
                    offset = np.rint(value / precision) * precision - table[first + label]
                    half, deviation = precision / 2, table[first + classes + label]
                    likelihood = _area_below((offset + half) / deviation) - _area_below((offset - half) / deviation)
                    likelihood /= precision
                else:
                    likelihood = table[first + int(value) * classes + label] / table[last + label]
                scores[row * classes + label] *= max(likelihood, _FLOOR)
                most = max(most, scores[row * classes + label])
            for label in range(classes if most < _FLOOR else 0):
                scores[row * classes + label] *= 1e75
