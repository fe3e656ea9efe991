"""The rules of Bagging and AdaBoostM1, whatever the members are."""

import math
from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from wekabench.data.table import Floats, Rows
from wekabench.ports.exact.sampling import bag_size, bags_of, draw_rows, total
from wekabench.ports.kernels.records import SLACK
from wekabench.resampling.java_random import JavaRandom

M = TypeVar("M")

#: How often boosting draws again when a sample gives a faultless member.
_DRAWS = 10


def java_int(number: int) -> int:
    """The low 32 bits, with a sign."""
    return (int(number) + 2**31) % 2**32 - 2**31


def member_seeds(seed: int, count: int) -> list[int]:
    """What Weka gives the members that take a seed: one ``nextInt()`` after another."""
    return [java_int(state >> 16) for state in JavaRandom.seeded(java_int(seed))._states(count).tolist()]


def bags(weights: Floats, count: int, percent: int, seed: int) -> Iterator[Rows]:
    ready = bags_of(np.arange(len(weights)), weights, bag_size(len(weights), percent))
    return (draw_rows(ready, JavaRandom.seeded(java_int(seed + turn))) for turn in range(count))


def boost(
    fit: Callable[[int, Rows | None, Floats | None], M],
    mistakes: Callable[[M], tuple[Rows, Rows]],
    weights: Floats,
    count: int,
    resample: bool,
    seed: int,
) -> tuple[list[M], list[float]]:
    """The members and their says.

    ``fit`` gets the member's number, and either rows or weights. ``mistakes`` says for each row whether the member's
    likeliest class is wrong, and whether its vote is; they differ where J48 takes two classes for equally likely.
    """
    members: list[M] = []
    says: list[float] = []
    random, rows = JavaRandom.seeded(java_int(seed)), np.arange(len(weights))
    if resample:
        weights = weights / total(weights)
    for turn in range(count):
        for _ in range(_DRAWS if resample else 1):
            if resample:
                member = fit(turn, draw_rows(bags_of(rows, weights, len(rows)), random), None)
            else:
                member = fit(turn, None, weights)
            wrong, outvoted = mistakes(member)
            error = total(weights * wrong) / total(weights)
            if error >= SLACK:
                break
        if error < SLACK or 0.5 - error < SLACK:
            return (members, says) if members else ([member], [1.0])
        odds = (1 - error) / error
        members.append(member)
        says.append(math.log(odds))
        raised = np.where(outvoted, weights * odds, weights)
        weights = raised * total(weights) / total(raised)
    return members, says
