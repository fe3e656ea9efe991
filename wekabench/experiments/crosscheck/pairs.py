"""A cross-check as a study: Weka's scheme, its port and the steps between them are each a classifier."""

import warnings
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.model_selection import KFold, StratifiedGroupKFold, StratifiedKFold

from wekabench.data.table import Table
from wekabench.errors import UsageError
from wekabench.experiments.crosscheck.steps import DISTANT, FOLDS, Step, steps_to
from wekabench.learners.ported import ported
from wekabench.learners.scheme import Scheme
from wekabench.ports.specs import check_ensemble, ensemble_around, port_for
from wekabench.resampling.folds import CrossValidation, Fold
from wekabench.resampling.own import GivenFolds
from wekabench.spec import Spec, shorten
from wekabench.study.definition import Study
from wekabench.study.keys import checksum
from wekabench.study.plan import Plan, PlannedCell
from wekabench.weka.registry import has
from wekabench.weka.specs import as_spec, resolve


@dataclass(frozen=True, eq=False)
class Pair:
    name: str
    spec: Spec
    #: The built-in port, or the user's estimator.
    port: Any
    #: The spec with another seed, if it has one.
    second_seed: Spec | None
    #: The first runs on scikit-learn's folds. Empty if no causes are asked for.
    steps: list[Step] = field(default_factory=list)

    @classmethod
    def of(cls, classifier: Any, estimator: Any, ensemble: str | None, *, explain: bool) -> "Pair":
        spec = as_spec(classifier)
        if ensemble is not None:
            check_ensemble(Spec.parse(ensemble))
            spec = Spec.parse(ensemble).around(spec)
            estimator = None if estimator is None else ensemble_around(Spec.parse(ensemble), estimator)
        second_seed = _second_seed(resolve(spec, "classifier"))
        try:
            port = port_for(spec)
            first, *rest = steps_to(port)
        except UsageError as error:
            if estimator is None:
                raise UsageError(f"{str(error).rstrip('.')}; check an estimator of your own against it.") from None
            first, rest = Step("your estimator", "Your estimator, on scikit-learn's own folds.", estimator), []
        steps = [first, replace(first, name="folds", definition=FOLDS), *rest] if explain else []
        return cls(shorten(spec), spec, port if estimator is None else estimator, second_seed, steps)

    def cell(self, role: str) -> str:
        """The name, among the study's classifiers, of ``Weka``, ``second seed``, ``port`` or a step."""
        return f"{self.name} ({role})"

    @property
    def step_cells(self) -> list[str]:
        return [self.cell(f"step {number}, {step.name}") for number, step in enumerate(self.steps)]

    @property
    def classifiers(self) -> dict[str, Any]:
        sides = {"Weka": self.spec, "second seed": self.second_seed, "port": self.port}
        steps = {name: step.estimator for name, step in zip(self.step_cells, self.steps, strict=True)}
        return {self.cell(role): side for role, side in sides.items() if side is not None} | steps


def _scikit_folds(table: Table, folds: int, repeats: int) -> GivenFolds:
    """The folds of ``cross_val_score(cv=folds)``: stratified, and not shuffled."""
    classes = np.nan_to_num(table.y, nan=-1)
    stratifiable = np.unique(classes, return_counts=True)[1].max() >= folds
    kind = KFold if not stratifiable else StratifiedKFold if table.groups is None else StratifiedGroupKFold
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # About rare classes.
        splits = [Fold(*rows) for rows in kind(folds).split(classes, classes, table.groups)]
    return GivenFolds(splits * repeats, len(classes), kind.__name__, repeats=repeats)


def _second_seed(spec: Spec) -> Spec | None:
    """With a distant seed, if it has one."""
    if has(spec, "seed"):
        return spec.set("S", (int(spec.get("S") or 1) + DISTANT) % 2**31)
    base = spec.child("W") if has(spec, "base") else None
    return spec.with_base(other) if base and (other := _second_seed(base)) else None


class PairPlan(Plan):
    def __init__(self, study: Study, pairs: list[Pair], command: str) -> None:
        super().__init__(study.model_copy(update={"name": "Cross-check"}), command)
        self._pairs = pairs

    @cached_property
    def work(self) -> list[PlannedCell]:
        cells = {(work.cell.dataset, work.cell.classifier): work for work in super().work}
        for dataset in dict.fromkeys(dataset for dataset, _ in cells):
            for pair in self._pairs:
                if (place := (dataset, pair.cell("second seed"))) in cells:
                    cells[place] = _by_port(cells[place])
                places = [(dataset, name) for name in pair.step_cells]
                for number, (place, step) in enumerate(zip(places, pair.steps, strict=True)):
                    work = cells[place]
                    # Splits that the user gave are the same in both libraries.
                    if number == 0 and isinstance(work.resampling, CrossValidation):
                        folding = _scikit_folds(work.table, work.resampling.folds, work.resampling.repeats)
                        key = checksum(work.cell.key, folding.identity)
                        cells[place] = replace(work, resampling=folding, cell=replace(work.cell, key=key))
                    elif not (self.study.filters or _has(work.table, step.concerns)):
                        # It would predict as the step before does, so the two share their fits.
                        before = cells[places[number - 1]]
                        cells[place] = replace(before, cell=replace(work.cell, key=before.cell.key))
        return list(cells.values())


def _by_port(work: PlannedCell) -> PlannedCell:
    """A second seed only shows what chance alone changes, so an exact port may fit it, which is much quicker."""
    port = ported(work.learner.full) if isinstance(work.learner, Scheme) else None
    if port is None or port.for_data(work.table) is not port:
        return work
    cell = replace(work.cell, key=checksum(work.cell.key, port.identity), engine=port.engine)
    return replace(work, learner=port, cell=cell)


def _has(table: Table, concern: str | None) -> bool:
    if concern == "missing":
        return bool(np.isnan(table.values.data if table.is_sparse else table.values).any())
    features = (attribute for attribute in table.header.attributes if attribute is not table.header.target_attribute)
    return concern is None or any(attribute.labels for attribute in features)
