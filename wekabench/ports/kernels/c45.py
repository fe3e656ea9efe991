"""C4.5 (Quinlan, 1993) as J48 has it.

Its comparisons all have some slack, so a rough logarithm gives the same tree. The weights in the tree are still added
in Weka's order: where two classes tie, their last bits decide a prediction, and with it the course of boosting.
"""

import math
from typing import NamedTuple

from wekabench.ports.kernels.compiler import addresses, inlined, inner, kernel
from wekabench.ports.kernels.entropy import screen
from wekabench.ports.kernels.logarithms import LN2, rough_term
from wekabench.ports.kernels.nodes import (
    added,
    deal,
    frame,
    make_split,
    new_leaves,
    push,
    route,
    stack_sample,
    take_up,
    tally_labels,
    write_answer,
)
from wekabench.ports.kernels.records import DONE, FEW_NODES, FEW_ROWS, SLACK, STOPPED, Bags, Data, Desk, Flat, Nodes
from wekabench.ports.kernels.sorting import known_count, sort_like_weka, sort_quickly
from wekabench.ports.portable.trees import AT_MOST, EACH_LABEL, ONE_LABEL

#: Why a node waits: to be split, to be counted again after a raising, or to try the rows of a node above it; or to be
#: judged, once its children have been grown or counted again.
_GROW, _COUNT, _TRY, _JUDGE_GROWN, _JUDGE_COUNTED = range(5)


class Rules(NamedTuple):
    min_weight: float
    #: The confidence of pruning, 0 for none, and its normal deviate.
    confidence: float
    deviate: float
    raising: bool
    #: Whether one label is set against the others, instead of each having a branch.
    binary: bool
    collapsing: bool
    #: Whether the gain of a number pays for the cuts that it had to choose from.
    penalty: bool
    #: Columns with this many labels stay out of the mean gain.
    many_labels: float
    #: By column: the gain, the gain ratio, the midpoint of the best cut, and the highest rank below it, or the
    #: label that is set apart.
    gains: Flat
    ratios: Flat
    midpoints: Flat
    lowers: Flat
    #: By column, of the rows with no gap in it: the weight of all, of each class, and (laid out like the distinct
    #: numbers) of each branch.
    known: Flat
    class_weights: Flat
    branch_weights: Flat
    #: Laid out like the distinct numbers: whether the training rows have each. By column: whether that is filled in.
    trained: Flat
    marked: Flat
    #: By node: the highest rank of the first branch, the training errors of its unpruned subtree, and its estimated
    #: errors as a leaf and as a tree.
    cuts: Flat
    wrong: Flat
    leaf_errors: Flat
    tree_errors: Flat


@inner
def _term(desk: Desk, weight: float, whole: bool) -> float:
    return rough_term(desk, weight, whole, SLACK)


@inlined
def _in_bits(nats: float, known: float, total: float) -> float:
    """The gain for each unit of weight. Rows with a gap gain nothing."""
    return 0.0 if abs(nats / LN2 * known / total) < SLACK else nats / LN2 / total


@inner
def _rate(desk: Desk, rules: Rules, column: int, gain: float, branches: int, total: float, whole: bool) -> None:
    """Note a column's gain and gain ratio. ``desk.shares`` has its branches' weights; the gaps are one more."""
    spread = _term(desk, total, whole) - _term(desk, total - added(desk.shares, 0, branches), whole)
    for branch in range(branches):
        spread -= _term(desk, desk.shares[branch], whole)
    rules.gains[column] = gain
    rules.ratios[column] = 0.0 if abs(spread / LN2) < SLACK else gain / (spread / LN2 / total)


@inner
def _parts_rows(desk: Desk, labels: int, kinds: int) -> bool:
    """Whether two labels have weight. If not, a gain is only rounding, and would split the same rows for ever."""
    filled = 0
    for label in range(labels):
        filled += added(desk.table, label * kinds, kinds) > 0
    return filled > 1


@inner
def _try_each_label(data: Data, desk: Desk, rules: Rules, column: int, kinds: int, total: float, whole: bool) -> None:
    """Of the labels in ``desk.table``, the one that has the best gain ratio against all others."""
    levels, known, before = data.levels[column], 0.0, 0.0
    for kind in range(kinds):
        desk.known[kind] = desk.totals[kind] - desk.table[levels * kinds + kind]
        known, before = known + desk.known[kind], before - _term(desk, desk.known[kind], whole)
    gain, ratio, parts = -math.inf, 0.0, _parts_rows(desk, levels, kinds)
    for label in range(levels):
        own = added(desk.table, label * kinds, kinds)
        if rules.min_weight - min(own, known - own) >= SLACK:
            continue
        nats = before + _term(desk, known, whole) - _term(desk, own, whole) - _term(desk, known - own, whole)
        for kind in range(kinds):
            weight = desk.table[label * kinds + kind]
            nats += _term(desk, weight, whole) + _term(desk, desk.known[kind] - weight, whole)
        desk.shares[0], desk.shares[1], gain = own, known - own, max(gain, 0.0)
        _rate(desk, rules, column, _in_bits(nats * (parts and own > 0), known, total), 2, total, whole)
        if label == 0 or rules.ratios[column] - ratio > SLACK:
            gain, ratio, rules.lowers[column] = rules.gains[column], rules.ratios[column], label
    rules.gains[column], rules.ratios[column] = gain, ratio


@inner
def _try_labels(
    data: Data, desk: Desk, rules: Rules, column: int, size: int, kinds: int, total: float, whole: bool
) -> None:
    tally_labels(data, desk, column, size, kinds, whole)
    rules.lowers[column] = 0
    if rules.binary:
        _try_each_label(data, desk, rules, column, kinds, total, whole)
        return
    branches, nats, known, large = data.levels[column], 0.0, 0.0, 0
    for kind in range(kinds):
        nats -= _term(desk, desk.totals[kind] - desk.table[branches * kinds + kind], whole)
    for branch in range(branches):
        weight = desk.shares[branch] = added(desk.table, branch * kinds, kinds)
        large += rules.min_weight - weight < SLACK
        known += weight
        if weight > 0:
            nats -= _term(desk, weight, whole)
            for kind in range(kinds):
                nats += _term(desk, desk.table[branch * kinds + kind], whole)
    if large > 1:
        nats = (nats + _term(desk, known, whole)) * (rules.min_weight >= SLACK or _parts_rows(desk, branches, kinds))
        _rate(desk, rules, column, _in_bits(nats, known, total), branches, total, whole)


@inner
def _try_numbers(
    data: Data, desk: Desk, rules: Rules, column: int, size: int, kinds: int, total: float, whole: bool
) -> None:
    """The rows come sorted."""
    known, start = known_count(desk, size, data.levels[column]), data.starts[column]
    if known < 2 or desk.keys[0] >> 32 == desk.keys[known - 1] >> 32:
        return
    weight = screen(desk, size, known, kinds, whole, SLACK)[1]
    side = 0.1 * weight / data.classes
    side = rules.min_weight if side - rules.min_weight < SLACK else 25.0 if side - 25 > SLACK else side
    if 2 * side - known > SLACK:
        return
    best, bar, chosen, cuts = 0.0, 0.0, 0, 0
    upper = data.distinct[start + (desk.keys[0] >> 32)]
    for turn in range(known - 1):
        lower, upper = upper, data.distinct[start + (desk.keys[turn + 1] >> 32)]
        allowed = (lower + 1e-5 < upper) & (side - min(desk.before[turn], weight - desk.before[turn]) < SLACK)
        cuts += allowed
        if (desk.gains[turn] if allowed else 0.0) > bar:
            gain = _in_bits(desk.gains[turn], weight, total)
            if gain - best > SLACK:
                best, bar, chosen = gain, desk.gains[turn], turn
    if cuts and rules.penalty:
        best -= math.log(cuts) / LN2 / total
    if best >= SLACK:
        lower = data.distinct[start + (desk.keys[chosen] >> 32)]
        upper = data.distinct[start + (desk.keys[chosen + 1] >> 32)]
        rules.midpoints[column] = (lower + upper) / 2 if (lower + upper) / 2 < upper else lower
        rules.lowers[column] = desk.keys[chosen] >> 32
        desk.shares[0], desk.shares[1] = desk.before[chosen], weight - desk.before[chosen]
        _rate(desk, rules, column, best, 2, total, whole)


@inner
def _weigh(data: Data, desk: Desk, rules: Rules, column: int, cut: int, size: int, kinds: int) -> None:
    """Fill in the weights of the rows that have no gap in a column."""
    levels, start, known = data.levels[column], data.starts[column], 0.0
    each, lowest = data.nominal[column] and not rules.binary, cut if data.nominal[column] else 0
    for branch in range(levels if each else 2):
        rules.branch_weights[start + branch] = 0.0
    for kind in range(kinds):
        rules.class_weights[column * data.classes + kind] = 0.0
    for turn in range(size):
        place = desk.order[turn]
        rank = data.ranks[column * data.size + desk.rows[place]]
        weight = desk.weights[place] * (rank < levels)
        rules.branch_weights[start + (rank if each else int((rank < lowest) | (rank > cut)))] += weight
        rules.class_weights[column * data.classes + desk.classes[place]] += weight
        known += weight
    rules.known[column] = known


@inner
def _share_gaps(data: Data, desk: Desk, rules: Rules, column: int, size: int, kinds: int, branches: int) -> float:
    """Add the routed rows with a gap to those weights. Fills ``best_shares`` and ``totals``, and gives the total."""
    start, total = data.starts[column], rules.known[column]
    for branch in range(branches):
        desk.shares[branch] = rules.branch_weights[start + branch] / total if total >= SLACK else 1 / branches
    for kind in range(kinds):
        desk.totals[kind] = rules.class_weights[column * data.classes + kind]
    for turn in range(size if desk.counts[branches] else 0):
        place = desk.order[turn]
        if desk.highs[place] == branches:
            desk.totals[desk.classes[place]] += desk.weights[place]
            total += desk.weights[place]
            for branch in range(branches):
                rules.branch_weights[start + branch] += desk.shares[branch] * desk.weights[place]
    for branch in range(branches):
        desk.best_shares[branch] = rules.branch_weights[start + branch] / total
    return float(total)


@inner
def _choose(
    data: Data, desk: Desk, rules: Rules, size: int, kinds: int, total: float, whole: bool, ordered: bool
) -> int:
    """The column with the best gain ratio among those of at least average gain; -1 if none is any use."""
    gains, counted = 0.0, 0
    for turn in range(data.width):
        column = data.features[turn]
        rules.gains[column] = -math.inf
        if data.nominal[column]:
            _try_labels(data, desk, rules, column, size, kinds, total, whole)
        else:
            if ordered:
                sort_like_weka(desk, size, data.ranks, column * data.size)
            else:
                sort_quickly(desk, size, data.ranks, column * data.size, data.levels[column])
            _try_numbers(data, desk, rules, column, size, kinds, total, whole)
        if rules.gains[column] == -math.inf:
            continue
        if ordered:  # The next column will change the order.
            _weigh(data, desk, rules, column, rules.lowers[column], size, kinds)
            start = data.starts[column]  # Weka finds the last of these sums from the others.
            if not data.nominal[column]:
                rules.known[column] = added(rules.branch_weights, start, 2)
            elif rules.binary:
                rules.branch_weights[start + 1] = rules.known[column] - rules.branch_weights[start]
        if not (data.nominal[column] and data.levels[column] >= rules.many_labels):
            gains, counted = gains + rules.gains[column], counted + 1
    best, chosen = 0.0, -1
    for turn in range(data.width if counted else 0):
        column = data.features[turn]
        if rules.gains[column] >= gains / counted - 1e-3 and rules.ratios[column] - best > SLACK:
            best, chosen = rules.ratios[column], column
    return chosen


@inner
def _trained_rank(data: Data, rules: Rules, sample: Bags, column: int) -> int:
    """The rank of the highest training value that is not above the column's midpoint."""
    start, low, high = data.starts[column], 0, data.levels[column]
    if not rules.marked[column]:
        rules.marked[column] = True
        for place in range(sample.size):
            rules.trained[start + data.ranks[column * data.size + sample.rows[place]]] = True
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if data.distinct[start + middle] <= rules.midpoints[column] else (low, middle)
    while not rules.trained[start + low]:
        low -= 1
    return low


@inner
def _wrong(desk: Desk, kinds: int, total: float) -> float:
    most = 0.0
    for kind in range(kinds):
        most = desk.totals[kind] if desk.totals[kind] - most > SLACK else most
    return total - most


@inner
def pessimistic(total: float, wrong: float, confidence: float, z: float) -> float:
    """The upper confidence limit of a leaf's errors."""
    if total < SLACK:
        return 0.0
    errors = max(wrong, 1.0)
    limit = max(total, errors)
    if errors + 0.5 < total:
        rate = (errors + 0.5) / total
        spread = z * math.sqrt(rate * (1 - rate) / total + z * z / (4 * total * total))
        limit = total * (rate + z * z / (2 * total) + spread) / (1 + z * z / total)
    if wrong >= 1:
        return limit
    # The normal approximation is poor below one error, and the limit for none is known exactly.
    spotless = total * (1 - math.pow(confidence, 1 / total))
    return spotless + wrong * (limit - spotless)


@inner
def _split(data: Data, nodes: Nodes, rules: Rules, sample: Bags, node: int, column: int) -> bool:
    """False if there is no room."""
    branches = data.levels[column] if data.nominal[column] and not rules.binary else 2
    first = new_leaves(nodes, branches)
    if data.nominal[column]:
        rules.cuts[node] = label = rules.lowers[column]
        make_split(nodes, node, column, ONE_LABEL if rules.binary else EACH_LABEL, float(label), first, branches)
    else:
        rules.cuts[node] = _trained_rank(data, rules, sample, column)
        make_split(nodes, node, column, AT_MOST, data.distinct[data.starts[column] + rules.cuts[node]], first, 2)
    return first >= 0


@inner
def _judge(nodes: Nodes, rules: Rules, node: int, heir: int, raised: float, collapses: bool) -> bool:
    """Keep the subtree, make it a leaf, or raise the branch ``heir``, whose errors would be ``raised``; True if so."""
    leaf, tree = rules.leaf_errors[node], added(rules.tree_errors, nodes.first[node], nodes.branches[node])
    # C4.5 leans to the simpler tree by a tenth of an error.
    if collapses or (rules.confidence > 0 and leaf - (min(tree, raised) + 0.1) < SLACK):
        nodes.column[node], nodes.branches[node] = -1, 0
    elif raised - (tree + 0.1) < SLACK:
        column, test, threshold = nodes.column[heir], nodes.test[heir], nodes.threshold[heir]
        make_split(nodes, node, column, test, threshold, nodes.first[heir], nodes.branches[heir])
        rules.cuts[node] = rules.cuts[heir]
        return True
    else:
        rules.tree_errors[node] = tree
    return False


@kernel
def grow_c45(data: Data, desk: Desk, nodes: Nodes, rules: Rules, sample: Bags) -> int:
    """One tree, pruned on the way back up. A node that has rows has the row of the answers with its own number."""
    data, desk, nodes = addresses(data), addresses(desk), addresses(nodes)
    rules, sample = addresses(rules), addresses(sample)
    size = stack_sample(data, desk, sample)
    waiting, tried, heir = push(desk, 0, new_leaves(nodes, 1), 0, size, size, _GROW), 0.0, -1
    while waiting:
        if desk.stop[0]:
            return STOPPED
        waiting -= 1
        node, begin, end, top, why = frame(desk, waiting)
        if why >= _JUDGE_GROWN:
            first, branches = nodes.first[node], nodes.branches[node]
            below = added(rules.wrong, first, branches)
            # A subtree that does not lower the training error goes in any case.
            collapses = why == _JUDGE_GROWN and rules.collapsing and below >= rules.wrong[node] - 1e-3
            if heir < 0 and rules.raising and not collapses:
                # First, how would the largest branch do with all these rows? Among equals it is the last.
                most, tried = 0.0, 0.0
                for child in range(first, first + branches):
                    if most - nodes.weight[child] < SLACK:
                        most, heir = nodes.weight[child], child
                waiting = push(desk, waiting + 1, heir, begin, end, top, _TRY)
                continue
            if _judge(nodes, rules, node, heir, tried if heir >= 0 else math.inf, collapses):
                waiting = push(desk, waiting, node, begin, end, top, _COUNT)
            if why == _JUDGE_GROWN:
                rules.wrong[node] = below
                if not nodes.branches[node]:
                    nodes.used[0] = first  # All nodes from there on were below this one.
            heir = -1
            continue

        size = end - begin
        kinds, total, whole, gappy = take_up(data, desk, begin, end)
        ordered = gappy or not whole
        if why == _GROW and 2 * rules.min_weight - total <= SLACK and _wrong(desk, kinds, total) >= SLACK:
            column = _choose(data, desk, rules, size, kinds, total, whole, ordered)
            if column >= 0 and not _split(data, nodes, rules, sample, node, column):
                return FEW_NODES
        column, first, branches = nodes.column[node], nodes.first[node], nodes.branches[node]
        if branches:
            if why != _GROW or not ordered:
                _weigh(data, desk, rules, column, rules.cuts[node], size, kinds)
            route(data, desk, column, rules.cuts[node] * data.nominal[column], rules.cuts[node], size, branches)
            total = _share_gaps(data, desk, rules, column, size, kinds, branches)
        wrong = _wrong(desk, kinds, total)
        errors = pessimistic(total, wrong, rules.confidence, rules.deviate)
        if why == _TRY:
            tried += 0.0 if branches else errors
        else:
            nodes.weight[node], rules.leaf_errors[node], rules.tree_errors[node] = total, errors, errors
            rules.wrong[node] = wrong if why == _GROW else rules.wrong[node]
            if total < SLACK:
                nodes.share[node] = 0.0
            else:
                nodes.slot[node] = node
                write_answer(data, desk, nodes, node, desk.totals, 0, kinds, total)
        if not branches:
            continue

        # The node keeps its rows for its judgement. If their order does not matter, the children's lie in their place.
        for turn in range(size if ordered else 0):
            place = desk.order[turn]
            desk.stacked_rows[begin + turn], desk.stacked_weights[begin + turn] = desk.rows[place], desk.weights[place]
        reach = deal(desk, size, branches, SLACK, top if ordered else begin)
        if reach < 0:
            return FEW_ROWS
        if why != _TRY:
            waiting = push(desk, waiting, node, begin, end, top, _JUDGE_GROWN if why == _GROW else _JUDGE_COUNTED)
        for branch in range(branches - 1, -1, -1):
            child = first + branch
            if why != _TRY:
                nodes.share[child], nodes.slot[child] = desk.best_shares[branch], nodes.slot[node]
            waiting = push(desk, waiting, child, desk.bounds[branch + 1], desk.bounds[branch], max(reach, top), why)
    nodes.used[1], nodes.used[2] = nodes.used[0], 1
    return DONE
