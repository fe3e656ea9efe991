"""BFGS with the line search of Dennis and Schnabel (1983, algorithm A6.3.1mod), under Weka's limits.

Where classes can be separated a logistic model has no best coefficients to speak of, and the answer is wherever the
search stops. Only the same steps and the same rules for stopping lead to Weka's.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import dtrsv

from wekabench.data.table import Floats

#: The loss at a point, and its gradient.
Objective = Callable[[Floats], tuple[float, Floats]]

#: The steps after which the search forgets its curvature and begins again.
ROUND = 200
#: A step must keep this share of the fall that the slope promises, and flatten the slope to this share of it.
_FALL, _FLATTEN = 1e-4, 0.9
_NOTHING = math.sqrt(np.finfo(float).eps)


class _Point(NamedTuple):
    #: How far along the line it lies.
    length: float
    place: Floats
    loss: float
    gradient: Floats
    slope: float


def minimise(objective: Objective, start: Floats, rounds: int) -> tuple[Floats, int]:
    """Where the search ends, and in which round."""
    place = start
    for number in range(1, rounds + 1):
        place, finished = _round(objective, place)
        if finished:
            return place, number
    return place, rounds


def _round(objective: Objective, place: Floats) -> tuple[Floats, bool]:
    loss, gradient = objective(place)
    longest, direction = 100 * max(math.sqrt(gradient @ gradient), len(place)), -gradient
    # All steps and changes of gradient stand in for the inverse Hessian (Byrd, Nocedal and Schnabel, 1994).
    moves, changes, products, count = *np.empty((2, ROUND, len(place))), np.zeros((ROUND, ROUND)), 0
    for _ in range(ROUND):
        reach = longest / max(math.sqrt(direction @ direction), 1e-300)
        direction = direction * min(reach, 1)
        reached = _along(
            objective, _Point(0, place, loss, gradient, float(gradient @ direction)), direction, max(reach, 1)
        )
        move, change = reached.place - place, reached.gradient - gradient
        _, place, loss, gradient, _ = reached
        curvature = move @ change
        steepest = (np.abs(gradient) * np.maximum(np.abs(direction), 1)).max() / max(abs(loss), 1)
        if min(_relative(move, place), steepest, abs(curvature)) < _NOTHING:
            return place, True
        if curvature >= _NOTHING * max(math.sqrt((move @ move) * (change @ change)), 1):
            moves[count], changes[count], count = move, change, count + 1
            products[:count, count - 1] = moves[:count] @ change
        direction = -gradient
        if count:
            triangle = products[:count, :count].T.copy().T
            first = dtrsv(triangle, moves[:count] @ direction)
            direction -= first @ changes[:count]
            direction += (
                dtrsv(triangle, triangle.diagonal() * first - changes[:count] @ direction, trans=1) @ moves[:count]
            )
    return place, False


def _relative(move: Floats, place: Floats) -> float:
    return float((np.abs(move) / np.maximum(np.abs(place), 1)).max())


def _along(objective: Objective, origin: _Point, direction: Floats, longest: float) -> _Point:
    """A point on the line that is both low enough and flat enough, or the best that can be found."""
    size = _relative(direction, origin.place)
    if not (origin.slope < -_NOTHING and size > _NOTHING):
        return origin
    shortest = 1e-6 / size

    def at(length: float) -> _Point:
        loss, gradient = objective(place := origin.place + length * direction)
        return _Point(length, place, loss, gradient, float(gradient @ direction))

    def low(point: _Point) -> bool:
        return point.loss <= origin.loss + _FALL * point.length * origin.slope

    def flat(point: _Point) -> bool:
        return point.slope >= _FLATTEN * origin.slope

    whole = near = far = at(1)
    while not low(near):
        if near.length < shortest:
            return whole if whole.loss < origin.loss else origin
        near, far = at(max(0.1 * near.length, _backtrack(origin, near, far))), near
    if flat(near):
        return near
    latest = near
    if near is whole:
        while far.length < longest and low(far):
            near, far = far, at(min(2 * far.length, longest))
            if flat(latest := far):
                return far
    # The point lies between ``near``, which is too steep, and ``far``, which is too high.
    while far.length - near.length >= shortest:
        width = far.length - near.length
        lowest = -0.5 * latest.slope * width**2 / (far.loss - near.loss - latest.slope * width or math.inf)
        point = at(near.length + min(max(lowest, 0.2 * width), width))
        if low(point) and flat(point):
            return point
        if point.length >= far.length and not low(point):
            break
        near, far, latest = (point, far, point) if low(point) else (near, point, latest)
    return near


def _backtrack(origin: _Point, last: _Point, earlier: _Point) -> float:
    """The lowest point of a parabola through the one failed step, or of a cubic through the last two."""
    bend, other = ((p.loss - origin.loss - p.length * origin.slope) / p.length**2 for p in (last, earlier))
    if last is earlier:
        return -origin.slope / (2 * bend)
    cubic = (bend - other) / (last.length - earlier.length)
    square = bend - cubic * last.length
    if not cubic:
        return min(-origin.slope / (2 * square), last.length / 2)
    return min((math.sqrt(max(square * square - 3 * cubic * origin.slope, 0)) - square) / (3 * cubic), last.length / 2)
