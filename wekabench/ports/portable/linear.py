"""Models that weigh and add up their columns."""

from dataclasses import dataclass

import numpy as np

from wekabench.ports.portable.base import Floats, Integers, Predictor, from_logarithms, normalised
from wekabench.ports.portable.trees import Trees


@dataclass(frozen=True, eq=False)
class Linear(Predictor):
    """One or more weighted sums. A column that all of them weigh by 0 is not read, so it may have gaps."""

    #: Columns by sums.
    weights: Floats
    intercepts: Floats
    #: What a sum is: the ``"number"`` that is predicted, the ``"log odds"`` of a class, or a ``"margin"`` that votes.
    meaning: str
    #: For each sum, the class that it speaks for, and the one that it speaks against (-1 for no class in particular).
    favours: Integers
    against: Integers

    def sums(self, values: Floats) -> Floats:
        sums = np.tile(self.intercepts, (len(values), 1))
        # Column by column, as Weka adds: an overfitted model's huge weights leave few digits to spare.
        for column in np.flatnonzero(self.weights.any(axis=1)):
            sums += values[:, column, None] * self.weights[column]
        return sums

    def predict(self, values: Floats) -> Floats:
        sums = self.sums(values)
        if self.meaning == "number":
            return sums
        scores = np.zeros((len(values), max(self.favours.max(), self.against.max()) + 1))
        if self.meaning == "log odds":
            scores[:, self.favours] = sums
            return from_logarithms(scores)
        for margin, favours, against in zip(sums.T, self.favours, self.against, strict=True):
            scores[np.arange(len(values)), np.where(margin > 0, favours, against)] += 1
        return normalised(scores)


@dataclass(frozen=True, eq=False)
class ModelTree(Predictor):
    """M5P: a tree with a weighted sum at each leaf. Its values have no gaps."""

    tree: Trees
    #: Nodes by columns, and one for each node.
    weights: Floats
    intercepts: Floats

    def leaves(self, values: Floats) -> Integers:
        return self.tree.walk(*self.tree.cells_of(values), np.zeros(len(values), dtype=np.intp))

    def predict(self, values: Floats) -> Floats:
        leaves = self.leaves(values)
        return np.asarray(np.nansum(values * self.weights[leaves], axis=1) + self.intercepts[leaves])[:, None]
