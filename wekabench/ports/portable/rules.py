"""Rule learners."""

from dataclasses import dataclass

import numpy as np

from wekabench.ports.portable.base import SLACK, Floats, Integers, Predictor

#: The comparisons that a condition can make, in the order of their codes.
COMPARISONS = {
    "<=": np.less_equal,
    ">": np.greater,
    "<": np.less,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
}


@dataclass(frozen=True, eq=False)
class OneRule(Predictor):
    """OneR: a class for each label of one column, or for each of its ranges."""

    column: int
    #: Where each range after the first begins. Labels are ranges too, parted at 0.5, 1.5 and so on.
    starts: Floats
    #: The class of each range, and last that of a missing value.
    chosen: Integers
    classes: int

    def ranges(self, values: Floats) -> Integers:
        found = values[:, self.column]
        return np.where(np.isnan(found), len(self.chosen) - 1, np.searchsorted(self.starts, found, side="right"))

    def predict(self, values: Floats) -> Floats:
        return np.asarray(self.chosen[self.ranges(values), None] == np.arange(self.classes), dtype=np.float64)


@dataclass(frozen=True, eq=False)
class RuleList(Predictor):
    """JRip and PART: the first rule whose conditions all hold answers."""

    #: For each condition: its rule, its column, its place in ``COMPARISONS``, and the number or label's position.
    rule: Integers
    column: Integers
    comparison: Integers
    value: Floats
    #: The part of a row that passes a condition on a missing value. The rest goes on to the next rule.
    share: Floats
    #: For each rule: its probabilities, the training weight that it covers, and how much of that it gets wrong.
    answer: Floats
    weight: Floats
    errors: Floats

    def parts(self, values: Floats) -> Floats:
        """Rules by rows: how much of the row the rule answers for."""
        parts, compare = np.ones((len(self.answer), len(values))), list(COMPARISONS.values())
        conditions = zip(self.rule, self.column, self.comparison, self.value, self.share, strict=True)
        for rule, column, comparison, value, share in conditions:
            parts[rule] *= np.where(np.isnan(values[:, column]), share, compare[comparison](values[:, column], value))
        left = np.ones(len(values))
        for part in parts:
            part[(part <= SLACK) | (left <= SLACK)] = 0
            part[:], left = part * left, left * (1 - part)
        return parts

    def predict(self, values: Floats) -> Floats:
        return self.parts(values).T @ self.answer
