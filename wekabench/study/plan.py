"""From a declared study to its cells, with every mistake found before the first fit."""

import json
import platform
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from importlib import metadata
from typing import Any

from wekabench.data.dataset import TASKS, Dataset, Task
from wekabench.data.table import Table
from wekabench.errors import DataError, TimeLimit, UsageError
from wekabench.learners.base import Learner
from wekabench.learners.costs import cost_matrix
from wekabench.learners.fingerprint import fingerprint
from wekabench.learners.registry import is_estimator, learner_for
from wekabench.measures.names import NONE
from wekabench.resampling.folds import Resampling
from wekabench.spec import Spec
from wekabench.study.definition import FOR_REGRESSION, MOST_CELLS, DatasetEntry, Study
from wekabench.study.design import Design, Testing
from wekabench.study.inputs import as_frame
from wekabench.study.keys import cell_key, checksum, environment
from wekabench.study.locking import say
from wekabench.study.methods import Method, make_methods, naming, noise_levels
from wekabench.study.recipe import apply_recipe, apply_to_test
from wekabench.study.records import Cell, DatasetInfo, DesignInfo, Manifest
from wekabench.study.sources import Source, find_sources
from wekabench.study.sweeps import classifier_choices, ensemble_choices, instance_of
from wekabench.weka.requirements import file_checksums
from wekabench.weka.settings import java_version, weka_identity
from wekabench.weka.specs import as_spec
from wekabench.weka.threads import interruptible

#: Each look-up parses a package's whole description.
version = cache(metadata.version)


@dataclass(frozen=True, eq=False)
class PlannedCell:
    """What it takes to run a cell."""

    cell: Cell
    learner: Learner
    table: Table
    resampling: Resampling
    task: Task


class Plan:
    """A study spelled out. Its ``digest`` needs no Java and parses no data file; ``work`` and ``manifest`` do."""

    def __init__(
        self,
        study: Study,
        command: str = "",
        *,
        from_file: bool = False,
        said: Collection[str] | None = None,
        experiment: dict[str, Any] | None = None,
    ) -> None:
        """``said`` names the fields that the user gave. Default schemes are swapped to suit the task."""
        self._defaults = {"classifiers", "ensembles"}.difference(study.model_fields_set if said is None else said)
        self._methods = cache(self._make_methods)
        self.study = study
        self.command = command
        self._experiment = experiment or {}
        self._from_file = from_file
        self._sources = find_sources(study.datasets)
        self._classifiers = classifier_choices(study)
        self._ensembles = ensemble_choices(study)
        count = len(self._sources) * len(self._classifiers) * len(self._ensembles) * len(noise_levels(study))
        if count > MOST_CELLS:
            raise UsageError(f"The study has {count:,} cells; the limit is {MOST_CELLS:,}.")

    @cached_property
    def digest(self) -> str:
        return checksum(
            self.study.model_dump(exclude={"limits", "store"}),
            [
                self._cv if isinstance(self._cv, str | int | None) else fingerprint(self._cv),
                "folds" in self.study.model_fields_set,
            ],
            [self.study.store.members, self._experiment, *sorted(self._defaults)],
            [source.identity for source in self._sources],
            [[c.name, learner_for(c.value).identity] for c in self._classifiers if is_estimator(c.value)],
            [file_checksums(spec) for spec in self._specs()],
            environment(),
            version("wekabench"),
        )

    def _specs(self) -> list[Spec]:
        choices = [*self._classifiers, *self._ensembles]
        recipes = (step.filter for entry in self.study.datasets for step in entry.recipe)
        specs = [*self.study.filters, *recipes, *(spec for c in choices for spec in (c.value, *c.filters))]
        return [as_spec(spec) for spec in specs if isinstance(spec, str | Spec)]

    @property
    def work(self) -> list[PlannedCell]:
        return [work for _, cells in self._datasets for work in cells]

    @cached_property
    def manifest(self) -> Manifest:
        study = self.study
        datasets, cells = tuple(info for info, _ in self._datasets), tuple(work.cell for work in self.work)
        design = max(info.design.folds for info in datasets), study.repeats, study.seed
        how: dict[str, Any] = {"command": self.command, "keep": study.store, "experiment": self._experiment}
        return Manifest(study.name, self.digest, *design, datasets, cells, versions(), **how)

    @cached_property
    def _datasets(self) -> list[tuple[DatasetInfo, list[PlannedCell]]]:
        if (models := len(self._classifiers) * len(self._ensembles)) > 2000:
            say(f"Checking {models:,} models with Weka...")
        datasets = [self._dataset(source) for source in self._sources]
        if "ensembles" in self.study.model_fields_set:
            _check_tasks([work for _, cells in datasets for work in cells])
        return datasets

    def _make_methods(self, costs: str, task: Task | None) -> list[Method]:
        """With no task, only the plain classifiers as they were named."""

        def swapped(entries: list[Any]) -> list[Any]:
            return [one.model_copy(update={"spec": FOR_REGRESSION.get(one.spec, one.spec)}) for one in entries]

        changes = {name: swapped(getattr(self.study, name)) for name in self._defaults if task == "regression"}
        study = self.study.model_copy(update=changes)
        choices = (
            (classifier_choices(study), ensemble_choices(study)) if changes else (self._classifiers, self._ensembles)
        )
        choices = choices if task else (self._classifiers, self._ensembles[:1])
        return make_methods(
            self.study, *choices, json.loads(costs), from_file=self._from_file, optional="ensembles" in self._defaults
        )

    @cached_property
    def _cv(self) -> Any:
        if not isinstance(cv := self.study.cv, dict):
            return cv
        if not {"splitter"} <= cv.keys() <= {"splitter", "params"}:
            raise UsageError('cv: give a column\'s name, or a table with "splitter" and "params".')
        return instance_of(cv["splitter"], cv.get("params", {}), "cv", "splitter", lambda c: hasattr(c, "get_n_splits"))

    def _testing(self, entry: DatasetEntry) -> Testing:
        fields = self.study.model_dump(include={"split", "preserve_order", "rolling", "order_by", "seed", "repeats"})
        if entry.test is not None:  # The study's way of testing is for its other datasets.
            with naming("its test data"):
                test = apply_to_test(as_frame(entry.test, entry.read), entry.recipe)
            return Testing(test=test, repeats=self.study.repeats)
        return Testing(
            folds=self.study.folds if "folds" in self.study.model_fields_set else None, cv=self._cv, **fields
        )

    def _dataset(self, source: Source) -> tuple[DatasetInfo, list[PlannedCell]]:
        entry, study = source.entry, self.study
        methods_for = partial(self._methods, json.dumps(costs := entry.costs or study.costs))
        possible = TASKS.intersection(*(method.learner.needs.tasks for method in methods_for(None))) or TASKS
        with naming(str(source.path or source.name)):
            frame = apply_recipe(source.load(), entry.recipe, entry.target)
            testing = self._testing(entry)
            roles = entry.model_dump(include={"target", "task", "group", "keep_identifiers"})
            roles["hidden"] = testing.hidden(frame)
            try:
                dataset = Dataset.of(frame, possible, **roles)
            except DataError:
                if "classifiers" not in self._defaults:
                    raise
                dataset = Dataset.of(frame, frozenset({"regression"}), **roles)
            methods = methods_for(dataset.task)
            plain = [method.learner for method in methods if method.ensemble.name == NONE and not method.noise]
            methods = [replace(m, learner=m.learner.for_data(dataset.table(m.learner.needs))) for m in methods]
            design = Design(dataset, methods[0].learner.needs, testing)
            header = design.table(methods[0].learner.needs).header
            # A sweep or noise changes nothing that a check looks at, so one learner stands for its siblings.
            families = {(m.classifier, m.ensemble.field): m for m in methods if not m.noise}
            for method in families.values():
                learner = method.learner
                if method.ensemble.name == NONE or dataset.task in learner.needs.tasks:
                    with suppress(TimeLimit):  # Then its folds will run into the limit too, and be marked.
                        check = partial(learner.check, design.training(learner.needs))
                        interruptible(check, seconds=study.limits.seconds)
            work = [_planned(source.name, design, method) for method in methods]
            matrix = cost_matrix(costs, header.labels).tolist() if costs else None
        info = DatasetInfo(
            name=source.name,
            source=str(source.path or "frame"),
            sha256=source.sha256,
            rows=len(dataset.frame),
            features=sum(not attribute.placeholder for attribute in header.attributes) - 1,
            target=dataset.target,
            labels=header.labels,
            left_out={name: why for learner in plain for name, why in dataset.left_out(learner.needs).items()},
            group=dataset.group,
            costs=matrix,
            design=DesignInfo.of(design.resampling),
        )
        return info, work


def _planned(name: str, design: Design, method: Method) -> PlannedCell:
    table = design.table(method.learner.needs)
    cell = method.cell(name, cell_key(table, method.learner, design.resampling))
    return PlannedCell(cell, method.learner, table, design.resampling, design.dataset.task)


def _check_tasks(cells: list[PlannedCell]) -> None:
    """Refuse an ensemble that suits none of the datasets. One that suits only some costs just the other cells."""
    suited = {work.cell.ensemble for work in cells if work.task in work.learner.needs.tasks}
    for work in cells:
        if NONE in suited and work.cell.ensemble not in suited:
            task = work.task
            raise UsageError(f"{work.cell.ensemble} cannot do {task}, which {work.cell.dataset} calls for.")


def versions() -> dict[str, str]:
    """The versions that results are recorded with."""
    libraries = {name: version(name) for name in ("wekabench", "python-weka-wrapper3", "JPype1", "numpy", "pandas")}
    return {**libraries, **weka_identity(), "java": java_version(), "python": platform.python_version()}
