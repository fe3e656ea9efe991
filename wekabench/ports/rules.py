"""One rule on one column."""

from dataclasses import dataclass
from operator import add
from typing import Any, Self

import numpy as np

from wekabench.data.table import Floats, Rows
from wekabench.ports.base import Port


@dataclass(frozen=True, eq=False)
class _Rule:
    column: int
    #: Where each bucket but the first begins.
    cuts: Floats
    answers: Rows
    if_missing: int
    correct: float


class OneR(Port):
    """Weka's OneR (Holte, 1993): the column whose rule gets the most training rows right; the first, if several do.

    Missing is one more value. Like Weka's, it takes no row weights, so boosting resamples for it.

    Args:
        min_bucket_size: Weka's ``-B``: the rows of its commonest class that a bucket of numbers needs.
    """

    def __init__(self, *, min_bucket_size: int = 6) -> None:
        self.min_bucket_size = min_bucket_size

    def fit(self, X: Any, y: Any) -> Self:  # type: ignore[override]
        return super().fit(X, y)

    def _learn(self, values: Floats, classes: Rows, weights: Floats) -> None:
        rules = (self._rule_on(index, values[:, index], classes) for index in range(values.shape[1]))
        self._rule = max(rules, key=lambda rule: rule.correct)

    def _rule_on(self, index: int, column: Floats, classes: Rows) -> _Rule:
        known, size = ~np.isnan(column), self._sizes[index]
        if size:
            cuts, counts = np.arange(1.0, size), self._tally(column[known].astype(np.intp), size, classes[known])
        else:
            distinct, codes = np.unique(column[known], return_inverse=True)
            counts = self._tally(codes, max(len(distinct), 1), classes[known])
            starts = self._bucket_starts(counts)
            cuts, counts = (distinct[starts[1:] - 1] + distinct[starts[1:]]) / 2, np.add.reduceat(counts, starts)
        missing = np.bincount(classes[~known], minlength=1)
        return _Rule(
            index, cuts, counts.argmax(axis=1), int(missing.argmax()), counts.max(axis=1).sum() + missing.max()
        )

    def _bucket_starts(self, counts: Floats) -> Rows:
        """A bucket takes in the next value until it is full and that value favours another class."""
        starts, rows, favoured = [0], counts.tolist(), counts.argmax(axis=1).tolist()
        held = rows[0]
        for position in range(1, len(rows)):
            most = max(held)
            if most >= self.min_bucket_size and held.index(most) != favoured[position]:
                starts.append(position)
                held = rows[position]
            else:
                held = list(map(add, held, rows[position]))
        return np.array(starts, dtype=np.intp)

    def _answer(self, values: Floats) -> Floats:
        rule = self._rule
        column = values[:, rule.column]
        answers = np.where(np.isnan(column), rule.if_missing, rule.answers[np.searchsorted(rule.cuts, column, "right")])
        return np.asarray(answers[:, None] == np.arange(len(self._labels)), dtype=np.float64)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags
