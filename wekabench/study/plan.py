"""From a declared study to its cells, with every mistake found before the first fit."""

import hashlib
import json
import platform
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from importlib.metadata import version

from wekabench.data.dataset import TASKS, Dataset
from wekabench.data.table import Table
from wekabench.errors import TimeLimit, UsageError
from wekabench.learners.base import Learner
from wekabench.learners.costs import cost_matrix
from wekabench.learners.ensembles import NONE, is_estimator, learner_for
from wekabench.resampling.folds import Fold, check_folds, draw_folds
from wekabench.study.definition import MOST_CELLS, CostTable, Study
from wekabench.study.methods import Method, make_methods, naming, noise_levels
from wekabench.study.recipe import apply_recipe
from wekabench.study.records import Cell, DatasetInfo, Manifest
from wekabench.study.sources import Source, find_sources
from wekabench.study.sweeps import classifier_choices, ensemble_choices
from wekabench.weka.jvm import java_version
from wekabench.weka.references import file_checksums
from wekabench.weka.settings import weka_identity
from wekabench.weka.threads import interruptible


def checksum(*facts: object) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True, default=str).encode()).hexdigest()


@dataclass(eq=False)
class Folding:
    """A dataset's folds, which all of its cells share. They are drawn when first needed."""

    dataset: Dataset
    folds: int
    seed: int
    _drawn: dict[int, list[Fold]] = field(default_factory=dict)

    @cached_property
    def identity(self) -> list[object]:
        groups = self.dataset.groups
        return [self.folds, self.seed, None if groups is None else checksum(groups.tolist())]

    def fold(self, table: Table, repeat: int, index: int) -> Fold:
        if repeat not in self._drawn:
            classes = len(table.header.labels)
            self._drawn[repeat] = draw_folds(table.y, classes, self.folds, self.seed + repeat, self.dataset.groups)
        return self._drawn[repeat][index]


@dataclass(frozen=True, eq=False)
class PlannedCell:
    """What it takes to run a cell."""

    cell: Cell
    learner: Learner
    table: Table
    folding: Folding


class Plan:
    """A study spelled out. Its ``digest`` needs no Java and parses no data file; ``work`` and ``manifest`` do."""

    def __init__(self, study: Study, command: str = "", *, from_file: bool = False) -> None:
        self.study = study
        self._command = command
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
            self.study.store.members,
            [source.identity for source in self._sources],
            [[c.name, learner_for(c.value).identity] for c in self._classifiers if is_estimator(c.value)],
            [file_checksums(spec) for spec in self._specs()],
            weka_identity(),
            version("wekabench"),
        )

    def _specs(self) -> list[str]:
        choices = [*self._classifiers, *self._ensembles]
        recipes = (step.filter for entry in self.study.datasets for step in entry.recipe)
        specs = [*self.study.filters, *recipes, *(spec for c in choices for spec in (c.value, *c.filters))]
        return [spec for spec in specs if isinstance(spec, str)]

    @property
    def work(self) -> list[PlannedCell]:
        return [work for _, cells in self._datasets for work in cells]

    @cached_property
    def manifest(self) -> Manifest:
        study = self.study
        datasets, cells = tuple(info for info, _ in self._datasets), tuple(work.cell for work in self.work)
        return Manifest(
            study.name, self.digest, study.folds, study.repeats, study.seed, datasets, cells, versions(), self._command
        )

    @cached_property
    def _datasets(self) -> list[tuple[DatasetInfo, list[PlannedCell]]]:
        tables = {repr(costs): costs for costs in map(self._costs, self._sources)}
        methods = {
            key: make_methods(self.study, self._classifiers, self._ensembles, costs, from_file=self._from_file)
            for key, costs in tables.items()
        }
        datasets = [self._dataset(source, methods[repr(self._costs(source))]) for source in self._sources]
        if "ensembles" in self.study.model_fields_set:
            _check_tasks([work for _, cells in datasets for work in cells])
        return datasets

    def _costs(self, source: Source) -> CostTable:
        return source.entry.costs or self.study.costs

    def _dataset(self, source: Source, methods: list[Method]) -> tuple[DatasetInfo, list[PlannedCell]]:
        entry, study = source.entry, self.study
        plain = [method.learner for method in methods if method.ensemble.name == NONE and not method.noise]
        possible = TASKS.intersection(*(learner.needs.tasks for learner in plain)) or TASKS
        with naming(str(source.path or source.name)):
            dataset = Dataset.of(
                apply_recipe(source.load(), entry.recipe, entry.target),
                possible,
                target=entry.target,
                task=entry.task,
                group=entry.group,
                keep_identifiers=entry.keep_identifiers,
            )
            check_folds(study.folds, len(dataset.frame), dataset.groups)
            # A sweep or noise changes nothing that a check looks at, so one learner stands for its siblings.
            families = {(m.classifier, m.ensemble.field): m.learner for m in methods if not m.noise}
            for learner in families.values():
                if learner in plain or dataset.task in learner.needs.tasks:
                    with suppress(TimeLimit):  # Then its folds will run into the limit too, and be marked.
                        check = partial(learner.check, dataset.table(learner.needs))
                        interruptible(check, seconds=study.limits.seconds)
            folding = Folding(dataset, study.folds, study.seed)
            work = [self._work(source, folding, method) for method in methods]
            header, costs = work[0].table.header, self._costs(source)
            tags = {**entry.tags, "costs": cost_matrix(costs, header.labels).tolist()} if costs else entry.tags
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
            tags=tags,
        )
        return info, work

    def _work(self, source: Source, folding: Folding, method: Method) -> PlannedCell:
        learner = method.learner
        table = folding.dataset.table(learner.needs)
        key = checksum(table.digest, learner.identity, folding.identity, weka_identity())
        tags = method.tags | ({"store": {"members": True}} if self.study.store.members else {})
        cell = Cell(source.name, method.classifier_name, method.ensemble.name, learner.spec, key, learner.size, tags)
        return PlannedCell(cell, learner, table, folding)


def _check_tasks(cells: list[PlannedCell]) -> None:
    """Refuse an ensemble that suits none of the datasets. One that suits only some costs just the other cells."""
    suited = {work.cell.ensemble for work in cells if work.folding.dataset.task in work.learner.needs.tasks}
    for work in cells:
        if NONE in suited and work.cell.ensemble not in suited:
            task = work.folding.dataset.task
            raise UsageError(f"{work.cell.ensemble} cannot do {task}, which {work.cell.dataset} calls for.")


def versions() -> dict[str, str]:
    """The versions that results are recorded with."""
    libraries = {name: version(name) for name in ("wekabench", "python-weka-wrapper3", "JPype1", "numpy", "pandas")}
    return {**libraries, **weka_identity(), "java": java_version(), "python": platform.python_version()}
