"""The costs of mistakes, given by label, and Weka's CostSensitiveClassifier on them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from wekabench.data.table import Floats, Table
from wekabench.errors import UsageError, suggest
from wekabench.learners.base import Learner, Model
from wekabench.learners.flags import SEED, Flag, FlaggedWrapper, read_flags, write_flags
from wekabench.spec import Spec, join

#: ``costs[actual][predicted]``. Any other mistake costs 1, and a right answer 0.
Costs = Mapping[str, Mapping[str, float]]


def read_costs(texts: Iterable[str]) -> dict[str, dict[str, float]]:
    """From ``ACTUAL:PREDICTED=COST``, as on the command line."""
    costs: dict[str, dict[str, float]] = {}
    for text in texts:
        pair, _, number = text.rpartition("=")
        try:
            (actual, predicted), cost = pair.split(":"), float(number)
        except ValueError:
            cost = math.nan
        if not 0 <= cost < math.inf:
            raise UsageError(
                f"A cost is ACTUAL:PREDICTED=COST with a cost of 0 or more, as in sick:healthy=5, not {text!r}; "
                "labels with a colon go in a study file."
            )
        costs.setdefault(actual, {})[predicted] = cost
    return costs


def cost_texts(costs: Costs) -> list[str]:
    return [f"{actual}:{said}={float(cost)!r}" for actual, row in costs.items() for said, cost in row.items()]


def cost_matrix(costs: Costs, labels: Sequence[str]) -> Floats:
    """Actual classes down and predicted ones across, in the order of ``labels``."""
    if not labels:
        raise UsageError("Costs are given by class, so they cannot apply to a regression.")
    matrix = 1 - np.eye(len(labels))
    for actual, row in costs.items():
        for predicted, cost in row.items():
            for label in {actual, predicted}.difference(labels):
                raise UsageError(f"The costs name the class {label!r}, which the data lacks; {suggest(label, labels)}")
            matrix[labels.index(actual), labels.index(predicted)] = cost
    return matrix


@dataclass(frozen=True)
class CostSensitiveClassifier(FlaggedWrapper):
    """Reweights the training rows by cost or, with ``-M``, predicts the class of least expected cost."""

    costs: Costs
    least_expected: bool = False
    seed: int = 1

    FLAGS: ClassVar[dict[str, Flag]] = {"-M": Flag("least_expected", bool), "-S": SEED}
    CLASSIFIES, ENGINE = True, "weka"

    @classmethod
    def of(cls, spec: Spec, base: Learner, costs: Costs | None = None) -> Learner:
        fields = read_flags(spec, {**cls.FLAGS, "-cost": Flag("costs", tuple)})
        if not (costs := read_costs(fields.pop("costs", ())) or costs):
            raise UsageError(
                f"{spec.name} needs costs: the study's, or its own as in '{spec.name} -cost sick:healthy=5'."
            )
        return cls(base.on_weka(), costs, **fields)

    @property
    def step(self) -> str:
        costs = join([word for text in sorted(cost_texts(self.costs)) for word in ("-cost", text)])
        return f"{write_flags(self, self.FLAGS)} {costs}"

    @property
    def size(self) -> None:
        """The members of an ensemble inside Weka's scheme are out of reach."""

    def check(self, table: Table) -> None:
        self._scheme(table).check(table)

    def fit(self, train: Table) -> Model:
        return self._scheme(train).fit(train)

    def _scheme(self, table: Table) -> Learner:
        rows = cost_matrix(self.costs, table.header.labels).tolist()
        matrix = f"[{'; '.join(' '.join(map(repr, row)) for row in rows)}]"
        return self.base.inside(write_flags(self, self.FLAGS).set("cost-matrix", matrix))
