"""Weka's trees as flat arrays. Each reader takes all the members of a forest at once."""

from itertools import pairwise
from typing import Any

import numpy as np

from wekabench.data.table import Floats, Header, Rows
from wekabench.weka.insides.objects import Many, Plain, floats, inside

# The kinds of test, as ``ports.portable.trees`` numbers them.
AT_MOST, BELOW, EACH_LABEL, ONE_LABEL = range(4)
#: Weka takes numbers that are closer than this as equal.
SLACK = 1e-6
_J48 = "weka.classifiers.trees.j48."


def nominal_columns(header: Header) -> Any:
    return np.array([attribute.kind == "nominal" for attribute in header.attributes])


def levelled(count: int, branches: Rows, **arrays: Any) -> Plain:
    """``count`` trees whose nodes come level by level."""
    first = count + np.cumsum(branches) - branches
    return {"kind": "Trees", "roots": np.arange(count), "first": first, "branches": branches, **arrays}


def constant(model: Any, header: Header) -> Plain:
    """ZeroR, as a tree that is one leaf."""
    answer = floats(model, "m_Counts") if header.labels else np.array([float(inside(model, "m_ClassValue"))])
    nothing = np.zeros(1, dtype=np.intp)
    arrays = {"column": nothing - 1, "test": nothing, "threshold": np.zeros(1), "share": np.ones(1)}
    return levelled(1, nothing, answer=answer[None], weight=np.full(1, np.nan), **arrays)


def j48(models: list[Any], header: Header, *, voting: bool = False) -> Plain:
    """With ``voting``, the probabilities from which J48 chooses its class, which are never smoothed."""
    nodes = Many.tree([inside(model, "m_root") for model in models], "m_sons")
    count, width, branches = len(models), len(header.labels), nodes.lengths("m_sons")
    splits, inner = nodes.follow("m_localModel", _J48 + "ClassifierSplitModel"), branches > 0
    binary = models[0].getBinarySplits()
    tests = splits.only(_J48 + ("BinC45Split" if binary else "C45Split"))
    column, threshold = np.full(len(nodes), -1), np.zeros(len(nodes))
    column[inner], threshold[inner] = tests.numbers("m_attIndex"), tests.numbers("m_splitPoint")

    tallies = splits.follow("m_distribution", _J48 + "Distribution")
    counts, weight = tallies.joined("m_perClass").reshape(-1, width), tallies.numbers("totaL")
    errors = np.maximum(weight - counts.max(axis=1), 0)
    # A parent's tally has a bag for each child. It gives the child's share, and answers for it if it is empty.
    bags, parent = tests.follow("m_distribution", tallies.owner), np.repeat(np.arange(len(nodes)), branches)
    bag_weight, empty = bags.joined("m_perBag"), np.flatnonzero(nodes.numbers("m_isEmpty")[count:])
    share, total = np.concatenate([np.ones(count), bag_weight / weight[parent]]), weight.copy()
    if len(empty):
        filled, bag_counts = bag_weight[empty] > SLACK, bags.joined_rows("m_perClassPerBag").reshape(-1, width)
        counts[count + empty] = np.where(filled[:, None], bag_counts[empty], counts[parent[empty]])
        total[count + empty], share[count + empty] = np.where(filled, bag_weight[empty], weight[parent[empty]]), 0
    if models[0].getUseLaplace() and not voting:
        answer = (counts + 1) / (total + width)[:, None]
    else:
        answer = counts / np.where(total < SLACK, np.inf, total)[:, None]
    test = np.where(nominal_columns(header)[column], ONE_LABEL if binary else EACH_LABEL, AT_MOST)
    arrays = {"column": column, "test": test, "threshold": threshold, "share": share, "errors": errors}
    return levelled(count, branches, answer=answer, weight=weight, c45=True, **arrays)


def random_trees(models: list[Any], header: Header) -> Plain:
    nodes = Many.tree([inside(model, "m_Tree") for model in models], "m_Successors")
    tree, width = _splits(nodes, len(models), header), len(header.labels)
    kept, known = nodes.rows("m_ClassDistribution", width or 1)
    if width:
        counts = _filled_in(kept, known, tree)
        weight, errors = _row_sums(counts), None
        answer = counts / np.where(weight > 0, weight, 1)[:, None]
    else:
        errors, weight = nodes.rows("m_Distribution", 2)[0].T
        total, weight = _filled_in(np.column_stack([kept[:, 0] * weight, weight]), tree["column"] < 0, tree).T
        answer = np.where(known, kept[:, 0], total / np.where(weight > 0, weight, 1))[:, None]
    empty = ~known & (tree["column"] < 0)
    if models[0].getAllowUnclassifiedInstances():
        answer[empty], empty[:] = 0 if width else np.nan, False
    return _answered(tree, answer, empty, weight=weight, errors=errors)


def _filled_in(sums: Floats, known: Any, tree: Plain) -> Floats:
    """RandomTree keeps few inner nodes' tallies. The others are the sums of their children's."""
    first, branches, starts = tree["first"], tree["branches"], [0]
    while starts[-1] < len(first):
        starts.append(first[starts[-1]])
    for start, end in reversed(list(pairwise(starts))):
        nodes = start + np.flatnonzero(~known[start:end] & (branches[start:end] > 0))
        for branch in range(branches[nodes].max(initial=0)):
            nodes = nodes[branches[nodes] > branch]
            sums[nodes] = sums[first[nodes] + branch] + (sums[nodes] if branch else 0)
    return sums


def rep_trees(models: list[Any], header: Header) -> Plain:
    """A node's weight and errors count the rows that it was grown on and those that were held out for pruning."""
    nodes, width = Many.tree([inside(model, "m_Tree") for model in models], "m_Successors"), len(header.labels)
    answer, reached = nodes.rows("m_ClassProbs", width or 1)
    grown, held = (nodes.rows(name, width or 2)[0] for name in ("m_Distribution", "m_HoldOutDist"))
    if width:
        weight = (grown + held).sum(axis=1)
        errors = np.maximum(weight - (grown + held).max(axis=1), 0)
    else:
        # Both sums of squares are about the mean of the growing rows, which the held-out rows have since moved.
        weight, mean = grown[:, 1] + held[:, 0], answer[:, 0]
        before = np.divide(mean * weight - held[:, 1], grown[:, 1], out=mean.copy(), where=grown[:, 1] > 0)
        errors = np.maximum(grown[:, 0] + nodes.numbers("m_HoldOutError") - weight * (mean - before) ** 2, 0)
        errors[(grown[:, 1] == 0) & (weight > 0)] = np.nan
    return _answered(_splits(nodes, len(models), header), answer, ~reached, weight=weight, errors=errors)


def _row_sums(counts: Floats) -> Floats:
    """Added from the left, as Weka adds."""
    total = counts[:, 0].copy()
    for column in counts.T[1:]:
        total += column
    return total


def _splits(nodes: Many, count: int, header: Header) -> Plain:
    """The shape of a RandomTree or a REPTree. A leaf may have kept the children or shares of a split given up."""
    column, children = nodes.numbers("m_Attribute").astype(np.intp), nodes.lengths("m_Successors")
    share, inner = np.ones(len(nodes)), column >= 0
    share[count:][np.repeat(inner, children)] = nodes.joined("m_Prop")[np.repeat(inner, nodes.lengths("m_Prop"))]
    test, threshold = np.where(nominal_columns(header)[column], EACH_LABEL, BELOW), nodes.numbers("m_SplitPoint")
    tree = levelled(count, children, column=column, test=test, threshold=threshold, share=share)
    return {**tree, "branches": children * inner}


def _answered(tree: Plain, answer: Floats, empty: Any, **tallies: Any) -> Plain:
    """An empty leaf passes the question back to its parent, and gets no share of a row with a gap."""
    leaves = np.flatnonzero(empty)
    answer[leaves], tree["share"][leaves] = answer[np.searchsorted(tree["first"], leaves, side="right") - 1], 0
    return {**tree, "answer": answer, **tallies}


def stumps(models: list[Any], header: Header) -> Plain:
    """A stump keeps no weights. Its root is given the answer for a missing value, which is what knows least."""
    count, leaves = len(models), np.concatenate([floats(model, "m_Distribution") for model in models])
    column, threshold = np.full(4 * count, -1), np.zeros(4 * count)
    column[:count] = [inside(model, "m_AttIndex") for model in models]
    threshold[:count] = [inside(model, "m_SplitPoint") for model in models]
    return levelled(
        count,
        np.where(column < 0, 0, 3),
        column=column,
        test=np.where(nominal_columns(header)[column], ONE_LABEL, AT_MOST),
        threshold=threshold,
        share=np.concatenate([np.ones(count), np.tile([0.0, 0, 1], count)]),
        answer=np.concatenate([leaves[2::3], leaves]),
        weight=np.full(4 * count, np.nan),
    )
