"""Trees that split where information gain is highest: RandomTree, the trees of a forest, and REPTree unpruned."""

import math
from typing import NamedTuple

from wekabench.ports.kernels.chance import advanced, as_int, draw_one, next_below, row_hash, seeded
from wekabench.ports.kernels.compiler import addresses, inner, kernel
from wekabench.ports.kernels.entropy import MARGIN, best_cut, class_entropy, entropy_left, screen
from wekabench.ports.kernels.logarithms import LN2
from wekabench.ports.kernels.nodes import (
    added,
    deal,
    frame,
    make_split,
    new_leaves,
    push,
    route,
    stack_all,
    take_up,
    tally_labels,
    write_answer,
)
from wekabench.ports.kernels.records import (
    DONE,
    FEW_NODES,
    FEW_ROWS,
    PLACE,
    SLACK,
    STOPPED,
    Bags,
    Data,
    Desk,
    Flat,
    Nodes,
    Spelling,
)
from wekabench.ports.kernels.sorting import known_count, sort_like_weka, sort_quickly
from wekabench.ports.portable.trees import BELOW, EACH_LABEL

#: What ``grow_trees`` reports when a tree gets no row that has a class.
NO_ROWS = -1


class Growth(NamedTuple):
    trees: int
    #: The columns drawn at each node. With 0 it is REPTree: all columns, and counts instead of probabilities.
    tries: int
    min_weight: float
    max_depth: int
    #: Whether a tie goes to the column that was drawn first, and not to the lowest.
    first_wins: bool
    #: The columns, which stay shuffled from node to node.
    window: Flat
    #: REPTree sorts once: each row's place in each column's order, laid out like the ranks.
    places: Flat
    #: By depth, the nodes down to the one on the desk. By column, the depth and the number of a node at which it was
    #: found to have one label left; below that node it need not be counted again.
    path: Flat
    spent: Flat


@inner
def _try_numbers(
    data: Data, desk: Desk, growth: Growth, column: int, size: int, kinds: int, whole: bool, ordered: bool, bar: float
) -> tuple[int, int, int]:
    """The best cut's weights go to ``desk.table``. Gives the known rows and the ranks on both sides of the cut.

    There are no known rows if the gain, in nats times weight, cannot reach ``bar``.
    """
    levels, start = data.levels[column], column * data.size
    if not ordered:
        sort_quickly(desk, size, data.ranks, start, levels)
    elif growth.tries:
        sort_like_weka(desk, size, data.ranks, start)
    else:
        sort_quickly(desk, size, growth.places, start, data.size)
        for turn in range(size):
            place = desk.keys[turn] & PLACE
            desk.keys[turn] = data.ranks[start + desk.rows[place]] << 32 | place
    known, weight = known_count(desk, size, levels), math.inf
    best, least = -math.inf, -math.inf
    if known and (desk.keys[0] >> 32 < desk.keys[known - 1] >> 32 or not whole):
        best, weight = screen(desk, size, known, kinds, whole, 1e-300)
        least = best - MARGIN * weight
    if weight < SLACK and growth.tries:
        least = -1e300  # RandomTree sees no entropy in so little weight, so all cuts tie.
    elif best < max(bar, -1e300):  # Sharing out the rows with gaps can only lower the gain.
        return 0, 0, 0
    for kind in range(kinds):
        desk.running[kind], desk.running[kinds + kind] = 0.0, desk.known[kind] if whole else 0.0
    for turn in range(0 if whole else known):
        place = desk.keys[turn] & PLACE
        desk.running[kinds + desk.classes[place]] += desk.weights[place]
    if best == -math.inf:
        for cell in range(2 * kinds):
            desk.table[cell] = desk.running[cell]
        return known, -1, 0
    turn = best_cut(desk, known, kinds, 2, least)
    return known, desk.keys[turn] >> 32, desk.keys[turn + 1] >> 32


@inner
def _gain(desk: Desk, branches: int, kinds: int, first_gap: int, last_gap: int, little: float) -> float:
    """Share out the rows with gaps, which ``desk.keys`` lists, over ``desk.table``, and give its gain in bits.

    It is minus infinity if the split would part no rows.
    """
    known, filled = 0.0, 0
    for branch in range(branches):
        desk.shares[branch] = added(desk.table, branch * kinds, kinds)
        known += desk.shares[branch]
        filled += desk.shares[branch] > 0
    if filled < 1 + (known >= little):
        return -math.inf
    for branch in range(branches):
        desk.shares[branch] = desk.shares[branch] / known if known >= little else 1 / branches
    for turn in range(first_gap, last_gap):
        place = desk.keys[turn] & PLACE
        kind, weight = desk.classes[place], desk.weights[place]
        for branch in range(branches):
            desk.table[branch * kinds + kind] += desk.shares[branch] * weight
    return class_entropy(desk, desk.table, branches, kinds) - entropy_left(desk, desk.table, branches, kinds)


@inner
def _settle(
    data: Data, desk: Desk, nodes: Nodes, growth: Growth, node: int, start: int, kinds: int, total: float
) -> bool:
    """Give a new node its answer from ``desk.best``, and say whether it is worth splitting."""
    most, commonest, seen = 0.0, 0, 0
    for kind in range(kinds):
        weight = desk.best[start + kind]
        seen += weight != 0
        commonest = kind if weight > most else commonest
        most = max(most, weight)
    nodes.weight[node] = total
    if seen == 1 and growth.tries:
        nodes.slot[node] = desk.present[commonest]  # The first answers are each sure of one class.
    else:
        nodes.slot[node] = nodes.used[1]
        write_answer(data, desk, nodes, nodes.used[1], desk.best, start, kinds, total if growth.tries else 1.0)
        nodes.used[1] += 1
    return total >= 2 * growth.min_weight and abs(total - most) >= SLACK


@inner
def _grow(data: Data, desk: Desk, nodes: Nodes, growth: Growth, size: int, state: int) -> int:
    root = new_leaves(nodes, 1)
    if root < 0:
        return FEW_NODES
    for turn in range(data.width):
        growth.window[turn], growth.spent[data.features[turn]] = data.features[turn], PLACE
    waiting = push(desk, 0, root, 0, size, 0, 0)
    little = SLACK if growth.tries else 0.0  # With less known weight, gaps are shared out evenly.
    while waiting:
        if desk.stop[0]:
            return STOPPED
        waiting -= 1
        node, begin, end, _, depth = frame(desk, waiting)
        size, growth.path[depth] = end - begin, node
        kinds, total, whole, gappy = take_up(data, desk, begin, end)
        if node == root:
            for kind in range(kinds):
                desk.best[kind] = desk.totals[kind]
            weight = added(desk.best, 0, kinds) if growth.tries else total
            if not _settle(data, desk, nodes, growth, root, 0, kinds, weight):
                break
        # While all sums below a node are whole, no order of its rows can change them.
        ordered = gappy or not whole
        best, chosen, branches, below, above = SLACK, -1, 0, 0, 0
        for turn in range(data.width):
            if growth.tries:
                if turn >= growth.tries and chosen >= 0:
                    break
                last = data.width - 1 - turn
                state, drawn = next_below(state, last + 1)
                column = growth.window[drawn]
                growth.window[drawn], growth.window[last] = growth.window[last], column
            else:
                column = data.features[turn]
            if data.nominal[column]:
                level = growth.spent[column] >> 32
                if level < depth and growth.path[level] == growth.spent[column] & PLACE:
                    continue
                ways, low, high, gaps = data.levels[column], 0, 0, tally_labels(data, desk, column, size, kinds, whole)
                gain = _gain(desk, ways, kinds, 0, gaps, little)
                if gain == -math.inf and not gaps:
                    growth.spent[column] = depth << 32 | node
            else:
                bar = (best * LN2 - MARGIN) * total
                known, low, high = _try_numbers(data, desk, growth, column, size, kinds, whole, ordered, bar)
                ways, gain = 2, _gain(desk, 2, kinds, known, size, little) if known else 0.0
            if gain > best or (gain == best and column < chosen and not growth.first_wins):
                best, chosen, branches, below, above = gain, column, ways, low, high
                for cell in range(branches * kinds):
                    desk.best[cell] = desk.table[cell]
                for branch in range(branches):
                    desk.best_shares[branch] = desk.shares[branch]
        if chosen < 0:
            continue
        if not growth.tries:
            large = 0
            for branch in range(branches):
                large += added(desk.best, branch * kinds, kinds) >= growth.min_weight
            if large < 2:
                continue

        first = new_leaves(nodes, branches)
        if first < 0:
            return FEW_NODES
        threshold = -math.inf
        if below >= 0 and not data.nominal[chosen]:
            lower, upper = data.distinct[data.starts[chosen] + below], data.distinct[data.starts[chosen] + above]
            threshold = (lower + upper) / 2 if (lower + upper) / 2 > lower else upper
        make_split(nodes, node, chosen, EACH_LABEL if data.nominal[chosen] else BELOW, threshold, first, branches)
        earlier = waiting
        for branch in range(branches - 1, -1, -1):
            child, weight = first + branch, added(desk.best, branch * kinds, kinds)
            nodes.share[child], nodes.slot[child] = desk.best_shares[branch], nodes.slot[node]
            impure = weight > 0 and _settle(data, desk, nodes, growth, child, branch * kinds, kinds, weight)
            if impure and depth + 1 < growth.max_depth:
                waiting = push(desk, waiting, child, 0, 0, 0, 0)
        if waiting > earlier:
            route(data, desk, chosen, 0, below, size, branches)
            if data.nominal[chosen] and not desk.counts[branches]:
                growth.spent[chosen] = depth << 32 | node
            if deal(desk, size, branches, 0.0, begin) < 0:
                return FEW_ROWS
            for turn in range(earlier, waiting):
                child = frame(desk, turn)[0]
                push(desk, turn, child, desk.bounds[child - first + 1], desk.bounds[child - first], 0, depth + 1)
    nodes.roots[nodes.used[2]] = root
    nodes.used[2] += 1
    return DONE


@kernel
def grow_trees(data: Data, desk: Desk, nodes: Nodes, growth: Growth, bags: Bags, spelling: Spelling) -> int:
    """Grow the trees that ``nodes`` still lacks. One that runs out of room is left out whole."""
    data, desk, nodes = addresses(data), addresses(desk), addresses(nodes)
    growth, bags, spelling = addresses(growth), addresses(bags), addresses(spelling)
    seeds = seeded(bags.seed)
    for tree in range(growth.trees):
        seeds = advanced(seeds)
        if tree < nodes.used[2]:
            continue
        seed, weights, least = bags.seed, bags.weights, 0.0
        if bags.draws >= 0:
            # A forest holds its bag as weights.
            seed, weights, least = as_int(seeds >> 16), desk.weights, 1.0
            state = seeded(as_int(bags.seed + tree))
            for place in range(bags.size):
                weights[place] = 0.0
            for _ in range(bags.draws):
                state, place = draw_one(bags, state)
                weights[place] += 1
        size = stack_all(data, desk, bags.rows, weights, bags.size, least)
        if not size:
            return NO_ROWS
        if growth.tries:
            seed += row_hash(data, spelling, desk.stacked_rows[next_below(seeded(seed), size)[1]])
        had_nodes, had_answers = nodes.used[0], nodes.used[1]
        outcome = _grow(data, desk, nodes, growth, size, seeded(seed))
        if outcome != DONE:
            nodes.used[0], nodes.used[1] = had_nodes, had_answers
            return outcome
    return DONE
