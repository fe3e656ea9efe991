"""The best single column: DecisionStump's and OneR's."""

import math

from wekabench.ports.kernels.compiler import addresses, inner, kernel
from wekabench.ports.kernels.entropy import MARGIN, best_cut, entropy_left, screen
from wekabench.ports.kernels.nodes import stack_sample, take_up, tally_labels, write_answer
from wekabench.ports.kernels.records import PLACE, Bags, Data, Desk, Flat, Nodes
from wekabench.ports.kernels.sorting import known_count, sort_like_weka, sort_quickly


@inner
def _stump_on_labels(
    data: Data, desk: Desk, column: int, size: int, kinds: int, whole: bool
) -> tuple[float, float, int]:
    """One label against the others. Gives the entropy left, the label and the gaps; ``desk.table`` has the weights."""
    gaps, levels = tally_labels(data, desk, column, size, kinds, whole), data.levels[column]
    running, best, chosen = desk.running, math.inf, 0
    for kind in range(kinds):
        desk.known[kind], running[2 * kinds + kind] = 0.0, desk.table[levels * kinds + kind]
        for label in range(levels):
            desk.known[kind] += desk.table[label * kinds + kind]
    for label in range(levels):
        for kind in range(kinds):
            running[kind] = desk.table[label * kinds + kind]
            running[kinds + kind] = desk.known[kind] - running[kind]
        entropy = entropy_left(desk, running, 3, kinds)
        if entropy < best:
            best, chosen = entropy, label
    for kind in range(kinds):
        own = desk.table[chosen * kinds + kind]
        desk.table[kind], desk.table[kinds + kind] = own, desk.known[kind] - own
        desk.table[2 * kinds + kind] = running[2 * kinds + kind]
    return best, float(chosen), gaps


@inner
def _stump_on_numbers(
    data: Data, desk: Desk, column: int, size: int, kinds: int, whole: bool
) -> tuple[float, float, int]:
    levels, start, running = data.levels[column], column * data.size, desk.running
    for cell in range(3 * kinds):
        running[cell] = 0.0
    for turn in range(size):
        place = desk.order[turn]
        branch = 1 + (data.ranks[start + desk.rows[place]] == levels)
        running[branch * kinds + desk.classes[place]] += desk.weights[place]
    for cell in range(3 * kinds):
        desk.table[cell] = running[cell]
    if whole:
        sort_quickly(desk, size, data.ranks, start, levels)
    else:
        sort_like_weka(desk, size, data.ranks, start)
    known = known_count(desk, size, levels)
    best, weight = screen(desk, size, known, kinds, whole, 1e-300)
    for kind in range(kinds):
        desk.known[kind] = running[kinds + kind]
    if best == -math.inf:
        return math.inf, 0.0, size - known
    turn = best_cut(desk, known, kinds, 3, best - MARGIN * weight)
    start = data.starts[column]
    threshold = (
        data.distinct[start + (desk.keys[turn] >> 32)] + data.distinct[start + (desk.keys[turn + 1] >> 32)]
    ) / 2
    return entropy_left(desk, desk.table, 3, kinds), threshold, size - known


@kernel
def find_stump(data: Data, desk: Desk, nodes: Nodes, sample: Bags) -> None:
    """The root gets its column and threshold, and the three branches their class weights as answers."""
    data, desk, nodes, sample = addresses(data), addresses(desk), addresses(nodes), addresses(sample)
    size = stack_sample(data, desk, sample)
    kinds, _, whole, _ = take_up(data, desk, 0, size)
    best = math.inf
    for turn in range(data.width):
        if desk.stop[0]:
            return
        column = int(data.features[turn])
        if data.nominal[column]:
            entropy, threshold, gaps = _stump_on_labels(data, desk, column, size, kinds, whole)
        else:
            entropy, threshold, gaps = _stump_on_numbers(data, desk, column, size, kinds, whole)
        if entropy < best or turn == 0:
            best, nodes.column[0], nodes.threshold[0] = entropy, column, threshold
            for branch in range(3):
                # With no gaps to learn from, a gap is answered from all rows.
                source, start = (desk.known, 0) if branch == 2 and not gaps else (desk.table, branch * kinds)
                write_answer(data, desk, nodes, branch + 1, source, start, kinds, 1.0)
            nodes.used[0] = gaps


@inner
def _commonest(counts: Flat, start: int, kinds: int) -> int:
    best = 0
    for kind in range(1, kinds):
        best = kind if counts[start + kind] > counts[start + best] else best
    return best


@kernel
def find_rule(data: Data, desk: Desk, sample: Bags, least: int, starts: Flat, chosen: Flat) -> tuple[int, int, int]:
    """OneR's column, its number of ranges, and the last column of numbers that has only gaps, or -1.

    ``starts`` and ``chosen`` get the rule's arrays, and a second half of each is scratch space.
    """
    data, desk, sample, spare = addresses(data), addresses(desk), addresses(sample), len(chosen) // 2
    size = stack_sample(data, desk, sample)
    kinds, _, whole, _ = take_up(data, desk, 0, size)
    most, winner, count, empty = -1.0, 0, 0, -1
    for turn in range(data.width):
        if desk.stop[0]:
            break
        column = int(data.features[turn])
        levels, start, table = data.levels[column], data.starts[column], desk.table
        right, ranges, gaps = 0.0, 0, levels * kinds
        if data.nominal[column]:
            tally_labels(data, desk, column, size, kinds, whole)
            for label in range(levels):
                kind = _commonest(table, label * kinds, kinds)
                right += table[label * kinds + kind]
                starts[spare + label] = label - 0.5
                chosen[spare + label] = desk.present[kind] if table[label * kinds + kind] else 0
            ranges = levels
        else:
            sort_quickly(desk, size, data.ranks, column * data.size, levels)
            known, gaps = known_count(desk, size, levels), kinds
            empty = empty if known else column
            # The table's first row is the open bucket, and its second the next value. A bucket takes that in
            # until it is full and the value favours another class.
            for cell in range(2 * kinds):
                table[cell] = 0.0
            held, begin = 0, 0
            for end in range(known):
                table[kinds + desk.classes[desk.keys[end] & PLACE]] += 1
                if end + 1 < known and desk.keys[end + 1] <= (desk.keys[end] | PLACE):
                    continue
                if not begin or (table[held] >= least and _commonest(table, kinds, kinds) != held):
                    lower, upper = desk.keys[max(begin - 1, 0)] >> 32, desk.keys[end] >> 32
                    starts[spare + ranges] = (data.distinct[start + lower] + data.distinct[start + upper]) / 2
                    right, ranges = right + table[held], ranges + 1
                    for kind in range(kinds):
                        table[kind] = 0.0
                for place in range(begin, end + 1):
                    kind = desk.classes[desk.keys[place] & PLACE]
                    table[kind], table[kinds + kind] = table[kind] + 1, 0.0
                    held = kind if table[kind] > table[held] or (table[kind] == table[held] and kind < held) else held
                chosen[spare + ranges - 1], begin = desk.present[held], end + 1
            right += table[held]
            for place in range(known, size):
                table[kinds + desk.classes[desk.keys[place] & PLACE]] += 1
        if not ranges:
            chosen[spare], ranges = 0, 1
        kind = _commonest(table, gaps, kinds)
        if right + table[gaps + kind] > most:
            most, winner, count = right + table[gaps + kind], column, ranges
            for place in range(ranges):
                starts[place], chosen[place] = starts[spare + place], chosen[spare + place]
            chosen[ranges] = desk.present[kind] if table[gaps + kind] else 0
    return winner, count, empty
