"""The costs of mistakes, given by label, and Weka's CostSensitiveClassifier on them."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from wekabench.data.frames import label_text
from wekabench.data.table import Floats, Table
from wekabench.errors import UsageError, suggest
from wekabench.learners.base import Learner, Model
from wekabench.learners.flags import SEED, Flag, FlaggedWrapper, read_flags, write_flags
from wekabench.spec import Spec, join

#: ``costs[actual][predicted]``. Any other mistake costs 1, and a right answer 0.
Costs = Mapping[str, Mapping[str, float]]


def read_costs(texts: Iterable[str]) -> dict[str, dict[str, float]]:
    """From ``ACTUAL:PREDICTED=COST`` or the path of a cost file, as on the command line."""
    costs: dict[str, dict[str, float]] = {}
    for text in texts:
        if "=" not in text and (text.lower().endswith(".cost") or Path(text).is_file()):
            costs |= as_costs(text)
            continue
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


def as_costs(given: Any) -> dict[str, dict[str, float]]:
    """From dicts by label, a frame with actual classes down, a square matrix, or the path of Weka's ``.cost`` file.

    A matrix has no labels, so its classes are called ``#1``, ``#2`` and so on, in the data's order.
    """
    if given is None:
        return {}
    rows: Any = _cost_file(Path(given)) if isinstance(given, str | Path) else given
    try:
        rows = rows.to_dict("index") if hasattr(rows, "columns") else rows
        if not isinstance(rows, Mapping):
            names = [f"#{n + 1}" for n in range(len(rows))]
            rows = {name: dict(zip(names, row, strict=True)) for name, row in zip(names, rows, strict=True)}
        costs = {label_text(a): {label_text(p): float(cost) for p, cost in row.items()} for a, row in rows.items()}
    except (TypeError, ValueError, AttributeError):
        raise UsageError("costs: give {actual: {predicted: cost}}, a square matrix or a .cost file.") from None
    if not all(0 <= cost < math.inf for row in costs.values() for cost in row.values()):
        raise UsageError("costs: each must be a finite number of 0 or more.")
    return costs


def _cost_file(path: Path) -> list[list[float]]:
    """A matrix under a line with its size, or in Matlab's form: ``[0 5; 1 0]``."""
    if not path.is_file():
        raise UsageError(f"The cost file {path} does not exist.")
    text = re.sub(r"%.*", "", path.read_text("utf-8-sig", "replace")).strip()
    lines = text.strip("[]").split(";") if text.startswith("[") else text.splitlines()
    try:
        rows = [list(map(float, line.replace(",", " ").split())) for line in lines if line.strip()]
        size = [len(rows)] * 2 if text.startswith("[") else rows.pop(0)
    except (ValueError, IndexError):
        rows, size = [], []
    if size != [len(rows)] * 2 or {len(row) for row in rows} != {len(rows)}:
        raise UsageError(
            f"{path} is no cost file: it needs a line with its rows and columns, then a square of numbers."
        )
    return rows


def cost_texts(costs: Costs) -> list[str]:
    return [f"{actual}:{said}={float(cost)!r}" for actual, row in costs.items() for said, cost in row.items()]


def cost_matrix(costs: Costs, labels: Sequence[str]) -> Floats:
    """Actual classes down and predicted ones across, in the order of ``labels``."""
    if not labels:
        raise UsageError("Costs are given by class, so they cannot apply to a regression.")
    if costs.keys().isdisjoint(labels) and list(costs) == [f"#{n + 1}" for n in range(len(costs))]:
        if len(costs) != len(labels):
            raise UsageError(f"The cost matrix is for {len(costs)} classes, and the data has {len(labels)}.")
        labels = list(costs)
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
