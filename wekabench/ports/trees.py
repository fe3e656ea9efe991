"""Entropy trees. scikit-learn's split in two, so these come near Weka's and do not equal them."""

import math
from typing import Any

import numpy as np
from scipy.special import ndtri
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from wekabench.data.table import Floats, Rows
from wekabench.ports.base import Port
from wekabench.ports.columns import Coding


def _leaf_share(weight: float, weights: Floats) -> float:
    """Weka's smallest leaf is a weight, not a number of rows. The slack absorbs rounding."""
    return min(weight * (1 - 1e-9) / float(weights.sum()), 0.5)


def pessimistic_errors(weight: Floats, wrong: Floats, confidence: float) -> Floats:
    """The upper confidence limit of the errors at each leaf (Quinlan, 1993, chapter 4)."""
    z = ndtri(1 - confidence)

    def normal_limit(errors: Floats) -> Floats:
        rate = np.minimum((errors + 0.5) / weight, 1)
        spread = z * np.sqrt(rate * (1 - rate) / weight + (z / (2 * weight)) ** 2)
        return np.asarray(weight * (rate + z * z / (2 * weight) + spread) / (1 + z * z / weight))

    # The normal approximation is poor below one error, and the limit for none is known exactly.
    spotless = weight * (1 - confidence ** (1 / weight))
    return np.where(wrong < 1, spotless + wrong * (normal_limit(np.ones_like(wrong)) - spotless), normal_limit(wrong))


class J48(Port):
    """An entropy ``DecisionTreeClassifier`` with C4.5's error-based pruning (Quinlan, 1993).

    It lacks J48's gain ratio, its branch for each label, its splitting of rows with missing values, and subtree
    raising.

    Args:
        confidence: Weka's ``-C``; less prunes more. None is ``-U``, an unpruned tree.
        min_leaf_weight: Weka's ``-M``.
        random_state: Breaks ties between equally good splits.
    """

    def __init__(self, *, confidence: float | None = 0.25, min_leaf_weight: float = 2, random_state: Any = 1) -> None:
        self.confidence = confidence
        self.min_leaf_weight = min_leaf_weight
        self.random_state = random_state

    def _learn(self, values: Floats, classes: Rows, weights: Floats) -> None:
        self._coding = Coding.of(values, self._sizes, weights, "mean", "indicators")
        self.model_ = DecisionTreeClassifier(
            criterion="entropy",
            min_weight_fraction_leaf=_leaf_share(self.min_leaf_weight, weights),
            random_state=self.random_state,
        ).fit(self._coding.apply(values), classes, sample_weight=weights)
        tree = self.model_.tree_
        self._shares = tree.value[:, 0][self._answering_nodes(tree)]

    def _answering_nodes(self, tree: Any) -> list[int]:
        """For each node, itself or the ancestor that pruning has made a leaf."""
        answering = list(range(tree.node_count))
        if self.confidence is None:
            return answering
        weight, left, right = tree.weighted_n_node_samples, tree.children_left, tree.children_right
        errors = pessimistic_errors(weight, weight * (1 - tree.value[:, 0].max(axis=1)), self.confidence)
        # Children are numbered after their parents.
        inner, pruned = np.flatnonzero(left >= 0).tolist(), set()
        for node in reversed(inner):
            below = errors[left[node]] + errors[right[node]]
            if errors[node] <= below + 0.1:  # C4.5 leans to the leaf by a tenth of an error.
                pruned.add(node)
            else:
                errors[node] = below
        for node in inner:
            if answering[node] in pruned:
                answering[left[node]] = answering[right[node]] = answering[node]
        return answering

    def _answer(self, values: Floats) -> Floats:
        return self._widened(self._shares[self.model_.apply(self._coding.apply(values))], self.model_.classes_)


class RandomForest(Port):
    """Weka's RandomForest (Breiman, 2001), on an entropy ``RandomForestClassifier``.

    Args:
        n_estimators: Weka's ``-I``.
        max_features: Weka's ``-K``: the columns tried at a split; ``int(log2(columns)) + 1`` unless given. Where
            labels have become indicators, the same share of those is tried.
        max_depth: Weka's ``-depth``; no limit unless given.
        random_state: Weka's ``-S``, though the random numbers are not Java's.
    """

    def __init__(
        self,
        *,
        n_estimators: int = 100,
        max_features: int | None = None,
        max_depth: int | None = None,
        random_state: Any = 1,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.max_depth = max_depth
        self.random_state = random_state

    def _learn(self, values: Floats, classes: Rows, weights: Floats) -> None:
        self._coding = Coding.of(values, self._sizes, weights, "mean", "indicators")
        coded, columns = self._coding.apply(values), values.shape[1]
        tried = min(self.max_features or int(math.log2(columns)) + 1, columns)
        self.model_ = RandomForestClassifier(
            self.n_estimators,
            criterion="entropy",
            max_features=round(tried * coded.shape[1] / columns),
            max_depth=self.max_depth,
            random_state=self.random_state,
        ).fit(coded, classes, sample_weight=weights if np.ptp(weights) else None)

    def _answer(self, values: Floats) -> Floats:
        return self._widened(self.model_.predict_proba(self._coding.apply(values)), self.model_.classes_)
