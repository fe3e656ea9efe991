"""One tree in words: what its rules and its picture share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wekabench.analysis.learned.terms import Condition, Traced
from wekabench.data.table import Floats
from wekabench.ports.portable.linear import ModelTree
from wekabench.ports.portable.trees import AT_MOST, BELOW, EACH_LABEL, ONE_LABEL, Trees

_COMPARISONS = {AT_MOST: ("<=", ">"), BELOW: ("<", ">="), ONE_LABEL: ("==", "!=")}


@dataclass(frozen=True, eq=False)
class Outline:
    traced: Traced
    tree: Trees

    @classmethod
    def of(cls, traced: Traced) -> "Outline | None":
        tree = traced.model.tree if isinstance(traced.model, ModelTree) else traced.model
        return cls(traced, tree) if isinstance(tree, Trees) else None

    @property
    def root(self) -> int:
        return int(self.tree.roots[0])

    @cached_property
    def _nodes(self) -> list[tuple[int, int, float, int, int]]:
        tree = self.tree
        arrays = tree.column, tree.test, tree.threshold, tree.first, tree.branches
        return list(zip(*(array.tolist() for array in arrays), strict=True))

    def branches(self, node: int) -> list[tuple[int, Condition]]:
        """A node's children, each with the condition that leads to it."""
        column, test, threshold, first, count = self._nodes[node]
        if column < 0:
            return []
        term = self.traced.terms[column]
        if test == EACH_LABEL:
            return [(first + at, term.compared("==", at)) for at in range(count)]
        low, high = _COMPARISONS[test]
        both = [(first, term.compared(low, threshold)), (first + 1, term.compared(high, threshold))]
        return both if count == 2 else [*both, (first + 2, (term.attribute.name, "is missing", None))]

    @cached_property
    def leaves(self) -> list[int]:
        """From the first branch to the last, which is the order of the rules."""
        found, waiting = [], [self.root]
        while waiting:
            column, _, _, first, count = self._nodes[node := waiting.pop()]
            if column < 0:
                found.append(node)
            else:
                waiting += range(first + count - 1, first - 1, -1)
        return found

    @cached_property
    def errors(self) -> Floats:
        """For each node, the training weight that its answer gets wrong, or the summed squared error."""
        tree = self.tree
        if tree.errors is not None and self.traced.threshold is None:
            return tree.errors
        if not self.traced.header.labels:
            return np.full(len(tree.weight), np.nan)
        return self.traced.errors(tree.answers_at(np.arange(len(tree.weight))), tree.weight)
