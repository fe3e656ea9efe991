"""The flat arrays that the kernels read and write."""

from typing import Any, NamedTuple

#: A one-dimensional array in Python, and its address in a kernel.
Flat = Any

#: What a kernel that grows trees reports.
DONE, STOPPED, FEW_ROWS, FEW_NODES = range(4)
#: Weka takes numbers this close for equal.
SLACK = 1e-6
#: A sort key has a rank above these bits, and a row's place on the desk in them.
PLACE = 2**32 - 1
#: Up to this many rows are sorted by counting, for each, the rows below it.
FEW = 64
#: The most bits that one pass of a radix sort takes.
DIGIT = 12


class Data(NamedTuple):
    """A table with each value replaced by its rank in its column."""

    size: int
    #: Column after column. A label's rank is its position, and a gap's is the column's ``levels``.
    ranks: Flat
    #: For each column, how many labels or distinct numbers it has, and whether they are labels.
    levels: Flat
    nominal: Flat
    #: The distinct numbers in order, column after column, and where each column's begin.
    distinct: Flat
    starts: Flat
    #: The columns but for the target, and their number.
    features: Flat
    width: int
    target: int
    classes: int
    #: For each row, whether it has a gap in a column that could be split on.
    gappy: Flat


class Spelling(NamedTuple):
    """What it takes to find Java's hash code of a row's ARFF text."""

    #: The table, row after row, and its columns in the order of the text.
    values: Flat
    order: Flat
    #: For each column, where its ranks begin in the next two arrays; -1 for numbers that the kernel spells itself.
    starts: Flat
    #: A text's hash code, and 31 to the power of its length.
    hashes: Flat
    powers: Flat
    #: Whether Weka holds the rows as sparse, and so writes them in braces with no zeros.
    sparse: bool


class Bags(NamedTuple):
    """Rows to draw from, with Walker's alias table of their weights."""

    size: int
    rows: Flat
    weights: Flat
    heights: Flat
    aliases: Flat
    #: How many are drawn; -1 takes all the rows as they are.
    draws: int
    seed: int


class Nodes(NamedTuple):
    """The arrays of ``portable.trees.Trees``, while they are being filled."""

    column: Flat
    test: Flat
    threshold: Flat
    first: Flat
    branches: Flat
    share: Flat
    weight: Flat
    slot: Flat
    answer: Flat
    roots: Flat
    #: How many nodes, rows of ``answer`` and trees there are so far.
    used: Flat
    node_room: int
    answer_room: int


class Desk(NamedTuple):
    """Scratch space. One node at a time lies on it."""

    #: Set from outside to stop the work.
    stop: Flat
    #: The rows of the nodes that wait, with their weights. A row with a gap may be in several.
    stacked_rows: Flat
    stacked_weights: Flat
    room: int
    #: Five numbers for each node that waits.
    waiting: Flat
    #: By place: the node's rows, their weights and their classes, which are numbered among those ``present``.
    rows: Flat
    weights: Flat
    classes: Flat
    #: The weights again, as integers, which add up much sooner. They count only if every weight is whole.
    units: Flat
    #: The places, in the order in which Weka would hold the rows.
    order: Flat
    keys: Flat
    spare: Flat
    #: Whole numbers that a step needs only while it runs.
    lows: Flat
    highs: Flat
    #: For the cut after each key, the weight before it and about what it gains.
    before: Flat
    gains: Flat
    #: By class.
    present: Flat
    numbering: Flat
    totals: Flat
    known: Flat
    left: Flat
    terms: Flat
    known_units: Flat
    left_units: Flat
    #: The weight of each class in each branch: a split under test, the one being scanned, and the best so far.
    table: Flat
    running: Flat
    best: Flat
    #: By branch.
    shares: Flat
    best_shares: Flat
    counts: Flat
    bounds: Flat
    #: n ln n for whole numbers below ``tabled``.
    whole_terms: Flat
    tabled: int
