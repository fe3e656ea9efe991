"""Weka's trees, as ``Trees``. The parameters are those of the estimators in ``ports.trees``."""

import math
from dataclasses import replace
from functools import partial
from statistics import NormalDist
from typing import Any

import numpy as np

from wekabench.data.table import Floats
from wekabench.errors import DataError
from wekabench.ports.exact.ranking import Ranked, Sample, flat
from wekabench.ports.exact.running import desk_for, most_branches, stoppable, tree_cells
from wekabench.ports.exact.sampling import bag_size, bags_of
from wekabench.ports.kernels.c45 import Rules, grow_c45
from wekabench.ports.kernels.gain_trees import NO_ROWS, Growth, grow_trees
from wekabench.ports.kernels.held_out import fill_places, prune_on
from wekabench.ports.kernels.one_column import find_stump
from wekabench.ports.kernels.records import DONE, FEW_ROWS, SLACK, Bags, Nodes, Spelling
from wekabench.ports.portable.base import added, normalised
from wekabench.ports.portable.ensembles import Averaged
from wekabench.ports.portable.trees import AT_MOST, ONE_LABEL, Trees
from wekabench.resampling.folds import draw_folds

#: The arrays that have an entry for each node.
_NODE_TYPES: dict[str, type] = {
    "column": np.int32,
    "test": np.int8,
    "threshold": np.float64,
    "first": np.int32,
    "branches": np.int32,
    "share": np.float64,
    "weight": np.float64,
    "slot": np.int32,
}
_NO_PLACES, _NONE = np.empty(0, np.int32), np.empty(0, np.int64)
_NO_SPELLING = Spelling(np.empty(0), _NONE, _NONE, _NONE, _NONE, False)


def _new_nodes(node_room: int, answer_room: int, classes: int, trees: int = 1) -> Nodes:
    if max(node_room, answer_room) >= 2**31:
        raise DataError("The model would have more nodes than can be numbered.")
    return Nodes(
        **{name: np.empty(node_room, dtype) for name, dtype in _NODE_TYPES.items()},
        answer=np.zeros(answer_room * classes),
        roots=np.zeros(trees, np.int32),
        used=np.zeros(3, np.int64),
        node_room=node_room,
        answer_room=answer_room,
    )


def _as_trees(nodes: Nodes, classes: int, *, c45: bool = False) -> Trees:
    """Unused room is given back, so no view of the arrays may be left."""
    count, answers, _ = nodes.used.tolist()
    arrays = {name: getattr(nodes, name) for name in _NODE_TYPES}
    for array in arrays.values():
        array.resize(count, refcheck=False)
    nodes.answer.resize((answers, classes), refcheck=False)
    return Trees(roots=nodes.roots, answer=nodes.answer, c45=c45, **arrays)


def as_nodes(trees: Trees) -> Nodes:
    """The same arrays, as a kernel takes them."""
    trees = replace(trees, slot=np.arange(len(trees.column))) if trees.slot is None else trees
    return Nodes(
        **{name: flat(getattr(trees, name), dtype) for name, dtype in _NODE_TYPES.items()},
        answer=flat(trees.answer, np.float64),
        roots=flat(trees.roots, np.int32),
        used=np.zeros(3, np.int64),
        node_room=0,
        answer_room=0,
    )


def j48(
    sample: Sample,
    *,
    confidence: float | None = 0.25,
    min_leaf_weight: float = 2,
    binary_splits: bool = False,
    subtree_raising: bool = True,
    collapse: bool = True,
    mdl_correction: bool = True,
    random_state: int = 1,
) -> Trees:
    data, size = sample.ranked.data, len(sample.rows)
    single = np.float32(confidence or 0)  # Weka holds it with 24 bits.
    many = 0.3 * size - SLACK
    room, node_room = 32 * size, 2 * size + 4 * most_branches(data)
    while True:
        desk, nodes = desk_for(data, size, room, 2 * node_room), _new_nodes(node_room, node_room, data.classes)
        rules = Rules(
            min_weight=float(min_leaf_weight),
            confidence=float(single),
            deviate=NormalDist().inv_cdf(min(float(np.float32(1) - single), 1 - 2**-53)),
            raising=bool(subtree_raising and confidence),
            binary=bool(binary_splits),
            collapsing=bool(collapse),
            penalty=bool(mdl_correction),
            many_labels=math.inf if (data.nominal & (data.levels >= many))[data.features].all() else many,
            trained=np.zeros(len(data.distinct), bool),
            marked=np.zeros(data.width + 1, bool),
            cuts=np.zeros(node_room, np.int64),
            lowers=np.zeros(data.width + 1, np.int64),
            class_weights=np.empty((data.width + 1) * data.classes),
            branch_weights=np.empty(len(data.distinct) + 1),
            **{name: np.empty(data.width + 1) for name in ("gains", "ratios", "midpoints", "known")},
            **{name: np.empty(node_room) for name in ("wrong", "leaf_errors", "tree_errors")},
        )
        work = partial(grow_c45, data, desk, nodes, rules, sample.whole())
        outcome = stoppable(work, desk.stop, tree_cells(data, size, 10))
        if outcome == DONE:
            return _as_trees(nodes, data.classes, c45=True)
        room, node_room = (8 * room, node_room) if outcome == FEW_ROWS else (room, 8 * node_room)


def _gain_trees(
    ranked: Ranked,
    bags: Bags,
    tries: int,
    min_leaf_weight: float,
    max_depth: int | None,
    *,
    trees: int = 1,
    first_wins: bool = False,
    places: Any = _NO_PLACES,
) -> Trees:
    data, size = ranked.data, bags.size
    spelling = ranked.spelling if tries else _NO_SPELLING
    # A split leaves a row behind, or else halves the weight of some gaps, which a float allows 1,100 times.
    depth = min(int(max_depth or 2**31), size + 1100)
    window, spent = np.empty((2, data.width + 1), np.int64)
    path = np.empty(depth + 1, np.int64)
    growth = Growth(int(trees), tries, float(min_leaf_weight), depth, bool(first_wins), window, places, path, spent)
    # Room for a small forest, or for the first trees of a large one, which show how much the rest needs.
    room, count = 4 * size, min(size * growth.trees, 1 << 16) + 2 * size + 4 * most_branches(data)
    nodes = _new_nodes(count, count + data.classes, data.classes, growth.trees)
    if growth.tries:
        nodes.answer[: data.classes**2], nodes.used[1] = np.eye(data.classes).ravel(), data.classes
    while True:
        desk = desk_for(data, size, room, room)
        work = partial(grow_trees, data, desk, nodes, growth, bags, spelling)
        outcome = stoppable(work, desk.stop, tree_cells(data, size, growth.trees))
        if outcome == DONE:
            return _as_trees(nodes, data.classes)
        if outcome == NO_ROWS:
            raise DataError("No training row of a tree has a class.")
        if outcome == FEW_ROWS:
            room *= 8
        else:
            nodes = _enlarged(nodes, data.classes, growth.trees)


def _enlarged(nodes: Nodes, classes: int, trees: int) -> Nodes:
    count, answers, done = nodes.used.tolist()
    factor = 1.25 * trees / done if done else 8
    larger = _new_nodes(int(nodes.node_room * factor), int(nodes.answer_room * factor), classes)
    for name in _NODE_TYPES:
        getattr(larger, name)[:count] = getattr(nodes, name)[:count]
    larger.answer[: answers * classes] = nodes.answer[: answers * classes]
    return larger._replace(roots=nodes.roots, used=nodes.used)


def _random_trees(
    ranked: Ranked,
    bags: Bags,
    trees: int,
    *,
    max_features: int | None = None,
    max_depth: int | None = None,
    min_leaf_weight: float = 1,
    break_ties_randomly: bool = False,
) -> Trees:
    tries = min(int(max_features or ranked.data.width.bit_length()), ranked.data.width)
    return _gain_trees(ranked, bags, tries, min_leaf_weight, max_depth, trees=trees, first_wins=break_ties_randomly)


def random_tree(sample: Sample, *, random_state: int = 1, **options: Any) -> Trees:
    return _random_trees(sample.ranked, sample.whole(random_state), 1, **options)


def random_forest(
    sample: Sample, *, n_estimators: int = 100, bag_percent: int = 100, random_state: int = 1, **options: Any
) -> Averaged:
    bags = bags_of(sample.rows, sample.weights, bag_size(len(sample.rows), bag_percent), random_state)
    return Averaged(_random_trees(sample.ranked, bags, n_estimators, **options))


def rep_tree(
    sample: Sample,
    *,
    min_leaf_weight: float = 2,
    max_depth: int | None = None,
    folds: int = 3,
    prune: bool = True,
    random_state: int = 1,
) -> Trees:
    sample, classes = sample.labelled(), sample.ranked.data.classes
    if prune and len(sample.rows) < folds:
        raise DataError(f"REPTree prunes on one of {folds} folds, which n_samples={len(sample.rows)} cannot fill.")
    if len(sample.rows) == 1:
        return _unpruned(sample, min_leaf_weight, max_depth)[0]
    dealt = draw_folds(sample.classes, classes, min(folds, len(sample.rows)), random_state)
    if not prune:
        return _unpruned(sample.take(np.concatenate([fold.test for fold in dealt])), min_leaf_weight, max_depth)[0]
    trees, counts = _unpruned(sample.take(dealt[0].train), min_leaf_weight, max_depth)
    size, held = len(counts), np.zeros(counts.shape)
    parents, (owners, children) = np.zeros(size, np.intp), trees.children(np.arange(size))
    parents[children] = owners
    rows, guesses = sample.take(dealt[0].test).whole(), trees.answer.argmax(axis=1)
    scratch = np.zeros(size), np.empty(size + 1, np.int64), np.empty(size + 1)
    prune_on(sample.ranked.data, as_nodes(trees), rows, guesses, held.ravel(), *scratch)
    # In the end the held-out rows count too.
    answers, weight = normalised(counts + held), added((counts + held).T)
    answers[weight <= 0] = answers[parents[weight <= 0]]
    return replace(trees, answer=answers, weight=weight)


def _unpruned(sample: Sample, min_leaf_weight: float, max_depth: int | None) -> tuple[Trees, Floats]:
    """REPTree's tree, and the weight of each class at each node."""
    # Each copy of a row has a place of its own in a column's order, so the copies become rows.
    data, size = sample.ranked.data, len(sample.rows)
    ranks = data.ranks.reshape(-1, data.size).take(sample.rows, axis=1).ravel()
    data = data._replace(size=size, ranks=ranks, gappy=data.gappy[sample.rows])
    places, desk = np.empty_like(ranks), desk_for(data, size)
    # Only sums that are not whole depend on that order.
    if data.gappy.any() or (sample.weights % 1).any() or sample.weights.sum() >= desk.tabled:
        stoppable(partial(fill_places, data, desk, places), desk.stop, tree_cells(data, size))
    rows = replace(sample, rows=np.arange(size)).whole()
    trees = _gain_trees(replace(sample.ranked, data=data), rows, 0, min_leaf_weight, max_depth, places=places)
    counts = trees.answer[trees.slot]  # An empty leaf has its parent's.
    return replace(trees, answer=normalised(counts), slot=None), np.where(trees.weight[:, None] > 0, counts, 0)


def decision_stump(sample: Sample) -> Trees:
    data, size = sample.ranked.data, len(sample.rows)
    desk, nodes = desk_for(data, size), _new_nodes(4, 4, data.classes)
    stoppable(partial(find_stump, data, desk, nodes, sample.whole()), desk.stop, size * data.width)
    column, counts, gaps = nodes.column[0], nodes.answer.reshape(4, -1), bool(nodes.used[0])
    counts[0] = counts[1 : 3 + gaps].sum(axis=0)
    weight = added(counts.T)
    counts[weight == 0] = counts[3]
    return Trees(
        roots=nodes.roots,
        column=np.array([column, -1, -1, -1]),
        test=np.full(4, ONE_LABEL if data.nominal[column] else AT_MOST),
        threshold=np.array([nodes.threshold[0], 0, 0, 0]),
        first=np.array([1, 0, 0, 0]),
        branches=np.array([3, 0, 0, 0]),
        share=np.array([1.0, 0, 0, 1]),
        answer=normalised(counts),
        weight=weight * [1, 1, 1, gaps],
    )
