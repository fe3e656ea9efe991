"""Decision trees, one or a forest of them, as flat arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from wekabench.ports.portable.base import SLACK, Floats, Integers, Predictor, in_blocks

#: The first branch takes ``value <= threshold``, the second the rest.
AT_MOST = 0
#: The first branch takes ``value < threshold``, the second the rest.
BELOW = 1
#: Each label has a branch, in the labels' order.
EACH_LABEL = 2
#: The first branch takes the label whose position is ``threshold``, the second all others.
ONE_LABEL = 3

#: How many walks through a tree are made together; more would fall out of the processor's cache.
WALKS = 1 << 15
#: The most numbers that rows with gaps may fan out to before they are taken in halves.
_FAN_OUT = 1 << 23


@dataclass(frozen=True, eq=False)
class Trees(Predictor):
    """Each array but ``roots`` has an entry for each node. A node's children lie side by side, somewhere after it."""

    #: Each tree's first node.
    roots: Integers
    #: The column that a node tests, or -1 at a leaf.
    column: Integers
    #: AT_MOST, BELOW, EACH_LABEL or ONE_LABEL.
    test: Integers
    threshold: Floats
    #: A node's first child, and its number of children (0 at a leaf).
    first: Integers
    branches: Integers
    #: The part of a row that comes here when the parent's column is missing; 0 for a leaf that no training row reached.
    #: A stump's missing values have a third branch to themselves, so its shares are 0, 0 and 1.
    share: Floats
    #: Nodes by classes: the probabilities, or the one number, for a row that ends here. An empty leaf has its parent's.
    answer: Floats
    #: The weight of the training rows that came here.
    weight: Floats
    #: J48's arithmetic: shares are multiplied on the way down, and a vote goes to the first class within ``SLACK``.
    c45: bool = False
    #: The weight of the training rows here that ``answer`` gets wrong, or their summed squared error. It may be left
    #: out where it follows from ``answer`` and ``weight``.
    errors: Floats | None = None
    #: Each node's row of ``answer``, where nodes share rows to save memory. None if each has its own.
    slot: Integers | None = None

    @classmethod
    def joined(cls, parts: Sequence["Trees"]) -> "Trees":
        """Trees of one kind as one forest, which predicts much faster than they do one by one."""
        names = [field.name for field in fields(cls) if isinstance(getattr(parts[0], field.name), np.ndarray)]
        arrays = {name: np.concatenate([getattr(part, name) for part in parts]) for name in names}
        sizes = np.array([len(part.column) for part in parts])
        starts = np.cumsum(sizes) - sizes
        arrays["roots"] = arrays["roots"] + np.repeat(starts, [len(part.roots) for part in parts])
        arrays["first"] = arrays["first"] + np.repeat(starts, sizes)
        if "slot" in arrays:
            counts = np.array([len(part.answer) for part in parts])
            arrays["slot"] = arrays["slot"] + np.repeat(np.cumsum(counts) - counts, sizes)
        return cls(**arrays, c45=parts[0].c45)

    def __len__(self) -> int:
        return len(self.roots)

    def predict(self, values: Floats) -> Floats:
        """The answers of the first tree."""
        return in_blocks(lambda block: self.each(block)[0], values, WALKS)

    def choose(self, answers: Floats) -> Integers:
        if not self.c45:
            return super().choose(answers)
        best, most = np.zeros(answers.shape[:-1], dtype=np.intp), answers[..., 0]
        for index in range(1, answers.shape[-1]):
            better = answers[..., index] - most > SLACK
            best, most = np.where(better, index, best), np.where(better, answers[..., index], most)
        return best

    def each(self, values: Floats) -> Floats:
        """Trees by rows by classes. Give it about ``WALKS / len(self)`` rows at a time."""
        rows, width = len(values), self.answer.shape[1]
        cells, starts = self.cells_of(values)
        nodes: Integers = np.repeat(self.roots, rows).astype(np.intp)
        starts, parts = np.tile(starts, len(self)), np.ones(len(nodes))
        # A walk that meets a gap goes on as one walk for each branch, in the next round.
        rounds, walks = [], 0
        while True:
            nodes = self.walk(cells, starts, nodes)
            stuck = np.flatnonzero(self.column.take(nodes) >= 0)
            answers = self.answers_at(nodes)
            if self.c45:
                answers *= parts[:, None]
            if not len(stuck):
                break
            owners, nodes = self.children(nodes[stuck])
            walks += len(nodes)
            if walks * width > _FAN_OUT and rows > 1:
                return np.concatenate([self.each(values[: rows // 2]), self.each(values[rows // 2 :])], axis=1)
            shares = self.share.take(nodes)
            used = np.flatnonzero(shares)
            owners, nodes, shares = owners[used], nodes[used], shares[used]
            rounds.append((answers, stuck, owners, shares))
            starts, parts = starts[stuck][owners], parts[stuck][owners] * shares
        for above, stuck, owners, shares in reversed(rounds):
            for index in range(width):
                below = answers[:, index] if self.c45 else answers[:, index] * shares
                above[stuck, index] = np.bincount(owners, below, len(stuck))
            answers = above
        return answers.reshape(len(self), rows, width)

    def answers_at(self, nodes: Integers) -> Floats:
        return self.answer.take(nodes if self.slot is None else self.slot.take(nodes), axis=0)

    @staticmethod
    def cells_of(values: Floats) -> tuple[Floats, Integers]:
        """All cells in one line, and where each row starts. A gap before each row is what a leaf's column -1 reads."""
        cells = np.full((len(values), values.shape[1] + 1), np.nan)
        cells[:, 1:] = values
        return cells.ravel(), np.arange(len(values)) * cells.shape[1] + 1

    def walk(self, cells: Floats, starts: Integers, nodes: Integers) -> Integers:
        """From each of ``nodes`` down to a leaf, or to the first test of a missing value."""
        ends, live = nodes.copy(), np.arange(len(nodes))
        while len(live):
            found = cells.take(starts + self.column.take(nodes))
            going = np.flatnonzero(found == found)
            if len(going) < len(live):
                ends[live] = nodes
                live, starts, nodes, found = live.take(going), starts.take(going), nodes.take(going), found.take(going)
            nodes = self.step(nodes, found)
        return ends

    def step(self, nodes: Integers, found: Floats) -> Integers:
        """The child that each of ``nodes`` sends a known value to."""
        cuts, labelled, singled = self._tests
        cut = cuts.take(nodes)
        branch = found > cut
        if singled is not None:
            branch |= singled.take(nodes) & (found < cut)
        if labelled is not None:
            branch = np.where(labelled.take(nodes), found, branch).astype(np.intp)
        return np.asarray(np.add(self.first.take(nodes), branch, dtype=np.intp))

    def children(self, nodes: Integers) -> tuple[Integers, Integers]:
        """For each child of ``nodes``, its parent's place in ``nodes``, and the child."""
        counts = self.branches.take(nodes).astype(np.intp)
        owners = np.repeat(np.arange(len(nodes)), counts)
        return owners, np.arange(len(owners)) + (self.first.take(nodes) - (np.cumsum(counts) - counts)).take(owners)

    @cached_property
    def _tests(self) -> tuple[Floats, np.ndarray | None, np.ndarray | None]:
        """Both tests of a number as ``value <= cut``, and the nodes with each test of a label, if there are any."""
        cuts = np.where(self.test == BELOW, np.nextafter(self.threshold, -np.inf), self.threshold)
        labelled, singled = ((self.test == test) & (self.column >= 0) for test in (EACH_LABEL, ONE_LABEL))
        return cuts, labelled if labelled.any() else None, singled if singled.any() else None
