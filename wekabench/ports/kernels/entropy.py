"""Information gain: a quick screen of all the cuts in a column, then Weka's own arithmetic on those that could win."""

import math
from typing import Any

import numpy as np

from wekabench.ports.kernels.compiler import inlined, inner
from wekabench.ports.kernels.logarithms import LN2, exact_term, rough_term
from wekabench.ports.kernels.records import PLACE, SLACK, Desk, Flat

#: Far more, in nats for each unit of weight, than the screen can be wrong by.
MARGIN = 1e-8
#: Looked up, since a branch on ties would often be guessed wrong.
_UNLESS_TIED = np.array([-np.inf, 0.0])


@inlined
def _scan(
    desk: Desk, known: int, weights: Flat, totals: Flat, left: Flat, weight: Any, whole: bool, floor: float
) -> float:
    """Moving one row across changes only its class's two terms, so the cost does not grow with the classes."""
    keys, running, before, best = desk.keys, rough_term(desk, weight, whole, floor), weight * 0, -math.inf
    for turn in range(known - 1):
        key = keys[turn]
        kind, moved = desk.classes[key & PLACE], weights[key & PLACE]
        own = left[kind] + moved
        terms = rough_term(desk, own, whole, floor) + rough_term(desk, totals[kind] - own, whole, floor)
        running += terms - desk.terms[kind]
        before += moved
        left[kind], desk.terms[kind] = own, terms
        gain = running - rough_term(desk, before, whole, floor) - rough_term(desk, weight - before, whole, floor)
        gain += _UNLESS_TIED[int(keys[turn + 1] > (key | PLACE))]
        desk.gains[turn], desk.before[turn] = gain, before
        best = gain if gain > best else best
    return best


@inner
def screen(desk: Desk, size: int, known: int, kinds: int, whole: bool, floor: float) -> tuple[float, float]:
    """Fill ``desk.gains``, in nats times weight, for the ``known`` sorted keys. Gives the best, and their weight."""
    weight = 0.0
    for kind in range(kinds):
        desk.known[kind] = desk.totals[kind]
    for turn in range(known, size):
        place = desk.keys[turn] & PLACE
        desk.known[desk.classes[place]] -= desk.weights[place]
    for kind in range(kinds):
        desk.terms[kind], desk.left[kind] = rough_term(desk, desk.known[kind], whole, floor), 0.0
        desk.known_units[kind], desk.left_units[kind] = desk.known[kind] if whole else 0, 0
        weight += desk.known[kind]
    if whole:
        return _scan(desk, known, desk.units, desk.known_units, desk.left_units, int(weight), True, floor), weight
    return _scan(desk, known, desk.weights, desk.known, desk.left, weight, False, floor), weight


@inner
def class_entropy(desk: Desk, table: Flat, branches: int, kinds: int) -> float:
    terms, total = 0.0, 0.0
    for kind in range(kinds):
        weight = 0.0
        for branch in range(branches):
            weight += table[branch * kinds + kind]
        terms -= exact_term(desk, weight)
        total += weight
    return 0.0 if abs(total) < SLACK else (terms + exact_term(desk, total)) / (total * LN2)


@inner
def entropy_left(desk: Desk, table: Flat, branches: int, kinds: int) -> float:
    """The class's entropy, in bits, once the branch is known."""
    terms, total = 0.0, 0.0
    for branch in range(branches):
        weight = 0.0
        for cell in range(branch * kinds, branch * kinds + kinds):
            terms += exact_term(desk, table[cell])
            weight += table[cell]
        terms -= exact_term(desk, weight)
        total += weight
    return 0.0 if abs(total) < SLACK else -terms / (total * LN2)


@inner
def best_cut(desk: Desk, known: int, kinds: int, branches: int, least: float) -> int:
    """The turn after which to cut, among those that were screened at ``least`` or more; the first, if several tie.

    ``desk.running`` comes with all known weight in its second branch. A third, for gaps, makes it a stump's choice,
    which compares entropies and not gains. ``desk.table`` gets the winner's weights.
    """
    running, contenders, last = desk.running, 0, 0
    for turn in range(known - 1):
        near = desk.gains[turn] >= least
        contenders += near
        last = turn if near else last
    prior = class_entropy(desk, running, 2, kinds) if contenders > 1 and branches == 2 else 0.0
    best, chosen = -math.inf, 0
    for turn in range(last + 1):
        place = desk.keys[turn] & PLACE
        kind, weight = desk.classes[place], desk.weights[place]
        running[kind] += weight
        running[kinds + kind] -= weight
        if desk.gains[turn] >= least:
            gain = prior - entropy_left(desk, running, branches, kinds) if contenders > 1 else 0.0
            if gain > best:
                best, chosen = gain, turn
                for cell in range(branches * kinds):
                    desk.table[cell] = running[cell]
    return chosen
