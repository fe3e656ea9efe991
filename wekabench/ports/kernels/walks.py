"""Rows through fitted trees: the answers of ``portable.trees.Trees``, at the speed that boosting needs."""

import math
from typing import NamedTuple

from wekabench.ports.kernels.compiler import addresses, inlined, inner, kernel
from wekabench.ports.kernels.records import Flat, Nodes
from wekabench.ports.portable.trees import BELOW, EACH_LABEL, ONE_LABEL


class Walk(NamedTuple):
    stop: Flat
    #: The rows, one after another.
    values: Flat
    size: int
    width: int
    classes: int
    #: For each gap that a walk is inside: its node, the next child, the part of the row that came, and the sums so far.
    forks: Flat
    children: Flat
    parts: Flat
    sums: Flat


@inlined
def child_for(nodes: Nodes, node: int, value: float) -> int:
    test, threshold = nodes.test[node], nodes.threshold[node]
    second = (value > threshold) | (test == BELOW) & (value == threshold) | (test == ONE_LABEL) & (value < threshold)
    return int(nodes.first[node] + (int(value) if test == EACH_LABEL else int(second)))


@inlined
def _down(nodes: Nodes, walk: Walk, start: int, node: int) -> int:
    """To a leaf, or to the first test of a missing value."""
    while nodes.column[node] >= 0:
        value = walk.values[start + nodes.column[node]]
        if math.isnan(value):
            break
        node = child_for(nodes, node, value)
    return node


@inner
def _fan_out(nodes: Nodes, walk: Walk, start: int, node: int, c45: bool) -> None:
    """The answer below a gap goes to the first row of ``walk.sums``, multiplied and added in Weka's order."""
    classes, depth, part = walk.classes, -1, 1.0
    while True:
        if node >= 0:
            depth += 1
            walk.forks[depth], walk.children[depth], walk.parts[depth] = node, nodes.first[node], part
            for label in range(classes):
                walk.sums[depth * classes + label] = 0.0
        fork, child, node = walk.forks[depth], walk.children[depth], -1
        if child == nodes.first[fork] + nodes.branches[fork]:
            if depth == 0:
                return
            depth -= 1
            factor = 1.0 if c45 else nodes.share[walk.children[depth] - 1]
            for cell in range(depth * classes, (depth + 1) * classes):
                walk.sums[cell] += factor * walk.sums[cell + classes]
            continue
        walk.children[depth] += 1
        if nodes.share[child] == 0:
            continue
        end, part = _down(nodes, walk, start, child), nodes.share[child] * (walk.parts[depth] if c45 else 1.0)
        if nodes.column[end] >= 0:
            node = end
            continue
        for label in range(classes):
            walk.sums[depth * classes + label] += part * nodes.answer[nodes.slot[end] * classes + label]


@kernel
def add_answers(nodes: Nodes, walk: Walk, c45: bool, totals: Flat) -> None:
    """Add each tree's answers to ``totals``, row after row."""
    roots, nodes, walk = nodes.roots, addresses(nodes), addresses(walk)
    for root in roots:
        for row in range(walk.size):
            node = _down(nodes, walk, row * walk.width, int(root))
            source, start = nodes.answer, nodes.slot[node] * walk.classes
            if nodes.column[node] >= 0:
                if walk.stop[0]:
                    return
                _fan_out(nodes, walk, row * walk.width, node, c45)
                source, start = walk.sums, 0
            for label in range(walk.classes):
                totals[row * walk.classes + label] += source[start + label]
        if walk.stop[0]:
            return
