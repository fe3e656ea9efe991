"""What every tree does with a node: take up its rows, count them, deal them out, and write it down."""

from wekabench.ports.kernels.compiler import inlined, inner
from wekabench.ports.kernels.records import DIGIT, Bags, Data, Desk, Flat, Nodes

#: The numbers that ``desk.waiting`` has for each node.
FRAME = 5


@inlined
def push(desk: Desk, waiting: int, node: int, begin: int, end: int, top: int, note: int) -> int:
    """Let a node wait. Its rows are stacked from ``begin`` to ``end``, and the stack is free from ``top``."""
    at = waiting * FRAME
    frames = desk.waiting
    frames[at], frames[at + 1], frames[at + 2], frames[at + 3], frames[at + 4] = node, begin, end, top, note
    return waiting + 1


@inlined
def frame(desk: Desk, waiting: int) -> tuple[int, int, int, int, int]:
    at = waiting * FRAME
    frames = desk.waiting
    return frames[at], frames[at + 1], frames[at + 2], frames[at + 3], frames[at + 4]


@inner
def stack_all(data: Data, desk: Desk, rows: Flat, weights: Flat, count: int, least: float) -> int:
    """Stack the rows that have a class and a weight of ``least`` or more, and say how many they are."""
    size = 0
    for place in range(count):
        row = rows[place]
        desk.stacked_rows[size], desk.stacked_weights[size] = row, weights[place]
        size += (data.ranks[data.target * data.size + row] < data.classes) & (weights[place] >= least)
    return size


@inner
def take_up(data: Data, desk: Desk, begin: int, end: int) -> tuple[int, float, bool, bool]:
    """Lay stacked rows on the desk.

    Gives the number of classes present, the total weight, whether every weight is whole, and whether a row has a gap.
    """
    size, units, whole, gappy = end - begin, 0, True, False
    for label in range(data.classes):
        desk.left[label], desk.left_units[label], desk.numbering[label] = 0.0, 0, 0
    for place in range(size):
        row, weight = desk.stacked_rows[begin + place], desk.stacked_weights[begin + place]
        label, unit = data.ranks[data.target * data.size + row], int(min(weight, 2.0**30))
        desk.rows[place], desk.weights[place], desk.units[place] = row, weight, unit
        desk.classes[place], desk.order[place], desk.numbering[label] = label, place, 1
        desk.left_units[label] += unit
        units += unit
        whole &= weight == unit
        gappy |= data.gappy[row] != 0
    whole &= units < desk.tabled
    total, kinds = float(units) if whole else 0.0, 0
    for place in range(0 if whole else size):
        desk.left[desk.classes[place]] += desk.weights[place]
        total += desk.weights[place]
    for label in range(data.classes):
        seen = desk.numbering[label]
        desk.totals[kinds] = desk.left_units[label] if whole else desk.left[label]
        desk.present[kinds], desk.numbering[label] = label, kinds
        kinds += seen
    for place in range(size if kinds < data.classes else 0):
        desk.classes[place] = desk.numbering[desk.classes[place]]
    return kinds, total, whole, gappy


@inner
def tally_labels(data: Data, desk: Desk, column: int, size: int, kinds: int, whole: bool) -> int:
    """Fill ``desk.table``, with gaps as one more label. The gaps' places go to ``desk.keys``; gives their number."""
    levels, start, gaps, lanes = data.levels[column], column * data.size, 0, desk.lows
    cells = (levels + 1) * kinds
    if whole and 2 * cells <= min(size, 1 << DIGIT - 1):
        # Rows take turns at four counters, so that none waits for the sum before it.
        for lane in range(4 * cells):
            lanes[lane] = 0
        for place in range(size):
            cell = data.ranks[start + desk.rows[place]] * kinds + desk.classes[place]
            lanes[4 * cell + (place & 3)] += desk.units[place]
        for cell in range(cells):
            desk.table[cell] = lanes[4 * cell] + lanes[4 * cell + 1] + lanes[4 * cell + 2] + lanes[4 * cell + 3]
        for turn in range(size if added(desk.table, levels * kinds, kinds) else 0):
            desk.keys[gaps] = place = desk.order[turn]
            gaps += data.ranks[start + desk.rows[place]] == levels
        return gaps
    for cell in range(cells):
        desk.table[cell] = 0.0
    for turn in range(size):
        desk.keys[gaps] = place = desk.order[turn]
        rank = data.ranks[start + desk.rows[place]]
        desk.table[rank * kinds + desk.classes[place]] += desk.weights[place]
        gaps += rank == levels
    return gaps


@inlined
def added(numbers: Flat, start: int, count: int) -> float:
    total = 0.0
    for place in range(start, start + count):
        total += numbers[place]
    return total


@inner
def route(data: Data, desk: Desk, column: int, lowest: int, cut: int, size: int, branches: int) -> None:
    """Find each row's branch; a gap's is one past the last. Of two, the first takes the ranks ``lowest`` to ``cut``.

    ``desk.highs`` gets the branches, and ``desk.counts`` their numbers of rows.
    """
    levels, start = data.levels[column], column * data.size
    if branches == 2:
        seconds, gaps = 0, 0
        for place in range(size):
            rank = data.ranks[start + desk.rows[place]]
            second = (rank < lowest) | (rank > cut)
            desk.highs[place] = second + (rank == levels)
            seconds, gaps = seconds + second, gaps + (rank == levels)
        desk.counts[0], desk.counts[1], desk.counts[2] = size - seconds, seconds - gaps, gaps
        return
    for branch in range(branches + 1):
        desk.counts[branch] = 0
    for place in range(size):
        desk.highs[place] = branch = data.ranks[start + desk.rows[place]]
        desk.counts[branch] += 1


@inner
def deal(desk: Desk, size: int, branches: int, floor: float, begin: int) -> int:
    """Stack routed rows from ``begin``, in their order, the first branch on top. Gives the end, or -1 without room.

    A row with a gap goes to each branch whose ``best_shares`` is above ``floor``, with that share of its weight.
    Branch b then lies from ``bounds[b + 1]`` to ``bounds[b]``.
    """
    gaps, takers = desk.counts[branches], 0
    desk.bounds[branches] = begin
    for branch in range(branches - 1, -1, -1):
        takes = desk.best_shares[branch] > floor
        desk.lows[takers] = branch
        takers += takes
        desk.bounds[branch] = desk.bounds[branch + 1] + desk.counts[branch] + gaps * takes
        desk.counts[branch] = desk.bounds[branch + 1]
    if desk.bounds[0] > desk.room:
        return -1
    if branches == 2 and not gaps:
        first, second = desk.bounds[1], begin
        for turn in range(size):
            place = desk.order[turn]
            branch = desk.highs[place]
            at = first + branch * (second - first)
            desk.stacked_rows[at], desk.stacked_weights[at] = desk.rows[place], desk.weights[place]
            first, second = first + 1 - branch, second + branch
        return int(first)
    for turn in range(size):
        place = desk.order[turn]
        branch, row, weight = desk.highs[place], desk.rows[place], desk.weights[place]
        if branch < branches:
            at = desk.counts[branch]
            desk.stacked_rows[at], desk.stacked_weights[at], desk.counts[branch] = row, weight, at + 1
            continue
        for taker in range(takers):
            branch = desk.lows[taker]
            at = desk.counts[branch]
            desk.stacked_rows[at], desk.counts[branch] = row, at + 1
            desk.stacked_weights[at] = desk.best_shares[branch] * weight
    return int(desk.bounds[0])


@inner
def new_leaves(nodes: Nodes, count: int) -> int:
    """The first of some new nodes, each with room for an answer of its own; -1 if there is no room."""
    first = nodes.used[0]
    if first + count > nodes.node_room or nodes.used[1] + count > nodes.answer_room:
        return -1
    for node in range(first, first + count):
        nodes.column[node], nodes.test[node], nodes.threshold[node] = -1, 0, 0.0
        nodes.first[node], nodes.branches[node], nodes.share[node], nodes.weight[node] = 0, 0, 1.0, 0.0
        nodes.slot[node] = 0
    nodes.used[0] += count
    return int(first)


@inlined
def make_split(nodes: Nodes, node: int, column: int, test: int, threshold: float, first: int, branches: int) -> None:
    nodes.column[node], nodes.test[node], nodes.threshold[node] = column, test, threshold
    nodes.first[node], nodes.branches[node] = first, branches


@inner
def write_answer(
    data: Data, desk: Desk, nodes: Nodes, slot: int, counts: Flat, start: int, kinds: int, total: float
) -> None:
    """Row ``slot`` of the answers becomes the counts of the classes present, over ``total``."""
    for label in range(data.classes):
        nodes.answer[slot * data.classes + label] = 0.0
    for kind in range(kinds):
        nodes.answer[slot * data.classes + desk.present[kind]] = counts[start + kind] / total


@inlined
def stack_sample(data: Data, desk: Desk, sample: Bags) -> int:
    return stack_all(data, desk, sample.rows, sample.weights, sample.size, 0.0)
