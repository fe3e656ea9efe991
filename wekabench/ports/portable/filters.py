"""Fitted filters, as a few kinds of step."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

import numpy as np

from wekabench.ports.portable.base import Floats, Integers, Predictor, in_blocks


class Transform(ABC):
    @abstractmethod
    def apply(self, values: Floats) -> Floats: ...


@dataclass(frozen=True, eq=False)
class Fill(Transform):
    """Puts a value of each column's own into its gaps."""

    fill: Floats

    def apply(self, values: Floats) -> Floats:
        return np.where(np.isnan(values), self.fill, values)


@dataclass(frozen=True, eq=False)
class Rescale(Transform):
    origin: Floats
    span: Floats
    scale: Floats
    shift: Floats

    def apply(self, values: Floats) -> Floats:
        return (values - self.origin) / self.span * self.scale + self.shift


@dataclass(frozen=True, eq=False)
class Take(Transform):
    """Makes each new column from an old one: a copy, or 1 and 0 for whether it holds one label."""

    source: Integers
    #: The label's position, or -1 for a copy.
    label: Integers

    def apply(self, values: Floats) -> Floats:
        taken = values.take(self.source, axis=1)
        return np.where((self.label < 0) | np.isnan(taken), taken, taken == self.label)


@dataclass(frozen=True, eq=False)
class Recode(Transform):
    """In some columns, gives each range of values a new value. A range ends with its edge."""

    columns: Integers
    edges: Sequence[Floats]
    #: For each column, one more than it has edges.
    codes: Sequence[Floats]

    def apply(self, values: Floats) -> Floats:
        recoded = values.copy()
        for column, edges, codes in zip(self.columns, self.edges, self.codes, strict=True):
            recoded[:, column] = codes[np.searchsorted(edges, values[:, column])]
        return np.where(np.isnan(values), np.nan, recoded)


@dataclass(frozen=True, eq=False)
class Spell(Transform):
    """In some columns, turns a number into the label that spells it with at most six decimals. Others go missing."""

    columns: Integers
    labels: Sequence[Sequence[str]]

    def apply(self, values: Floats) -> Floats:
        spelled = values.copy()
        for column, labels in zip(self.columns, self.labels, strict=True):
            positions = {Decimal(label).normalize().as_tuple(): at for at, label in enumerate(labels)}
            # By their bits, since Weka has a label of its own for minus zero.
            bits, places = np.unique(values[:, column].copy().view(np.int64), return_inverse=True)
            distinct = bits.view(np.float64)
            found = [positions.get(_six_decimals(value).normalize().as_tuple(), np.nan) for value in distinct.tolist()]
            spelled[:, column] = np.array(found, dtype=np.float64)[places]
        return spelled


def _six_decimals(value: float) -> Decimal:
    # Java starts from the shortest digits that stand for the number, and for a large one those are all there is.
    shortest = Decimal(repr(value))
    return Decimal(value).quantize(Decimal("1e-6"), ROUND_HALF_UP) if abs(value) < 1e9 else shortest


@dataclass(frozen=True, eq=False)
class Filtered(Predictor):
    steps: Sequence[Transform]
    model: Predictor

    def apply(self, values: Floats) -> Floats:
        for step in self.steps:
            values = step.apply(values)
        return values

    def predict(self, values: Floats) -> Floats:
        widths = [len(step.source) for step in self.steps if isinstance(step, Take)]
        rows = (1 << 22) // max(1, values.shape[1], *widths)
        return in_blocks(lambda block: self.model.predict(self.apply(block)), values, rows)
