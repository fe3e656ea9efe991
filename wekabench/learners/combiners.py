"""Ensembles of several different classifiers: Weka's Vote and Stacking, and blending on a hold-out set."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from wekabench.data.dataset import TASKS, Requirements, Task
from wekabench.data.table import Attribute, Floats, Header, Table
from wekabench.errors import UsageError
from wekabench.learners.base import Learner, Model
from wekabench.learners.command import as_one_scheme
from wekabench.learners.compatibility import labelled, short_name
from wekabench.learners.filtered import Filtered
from wekabench.learners.flags import SEED, Flag, write_flags
from wekabench.learners.scheme import Scheme
from wekabench.weka import options

#: What learns from the members' answers unless ``-M`` says. Weka's own default, ZeroR, would ignore them.
_META: dict[Task, str] = {"classification": "Logistic", "regression": "LinearRegression"}


def _joint_needs(learners: Sequence[Learner]) -> Requirements:
    needs = [learner.needs for learner in learners]
    tasks = TASKS.intersection(*(need.tasks for need in needs))
    return Requirements(tasks, any(need.text for need in needs), any(need.positions for need in needs))


def check_members(name: str, members: Sequence[Learner]) -> None:
    if len(members) < 2:
        raise UsageError(f"{name} combines several classifiers; give the study two or more, or add some with -B.")
    if not _joint_needs(members).tasks:
        raise UsageError(f"{name} cannot combine {', '.join(map(short_name, members))}: they have no task in common.")


def metas(members: Sequence[Learner]) -> list[str]:
    """The default meta-learner for each task that the members can do."""
    return [meta for task, meta in _META.items() if task in _joint_needs(members).tasks]


def weka_combiner(spec: str, members: Sequence[Learner]) -> Learner:
    """Vote or Stacking, with ``members`` ahead of those that ``spec`` has."""
    name, *words = options.split(spec)
    full = options.join([name, *(word for member in members for word in ("-B", _weka_spec(name, member))), *words])
    scheme = Scheme.of(full)
    if options.scheme_name(scheme.spec) == "Vote" or "-M" in words:
        return scheme
    return either([Scheme.of(options.set_option(full, "M", meta)) for meta in metas([scheme])])


def _weka_spec(combiner: str, member: Learner) -> str:
    if isinstance(member, Filtered):
        return as_one_scheme(member.filters, _weka_spec(combiner, member.base))
    if not isinstance(member, Scheme):
        raise UsageError(
            f"Weka's {combiner} takes only Weka's classifiers, not {short_name(member)}; Blending takes any."
        )
    return member.spec


def either(learners: Sequence[Learner]) -> Learner:
    """The only learner, or else the first in a classification and the second in a regression."""
    return learners[0] if len(learners) == 1 else _ByTask(*learners)


@dataclass(frozen=True)
class _ByTask(Learner):
    classifier: Learner
    regressor: Learner

    @property
    def spec(self) -> str:
        return f"{self.classifier.spec} (in a regression: {self.regressor.spec})"

    @property
    def identity(self) -> str:
        return repr((self.classifier.identity, self.regressor.identity))

    @property
    def needs(self) -> Requirements:
        return replace(self.classifier.needs, tasks=self.classifier.needs.tasks | self.regressor.needs.tasks)

    @property
    def interruptible(self) -> bool:
        return self.classifier.interruptible

    def inside(self, ensemble: str) -> Learner:
        return _ByTask(self.classifier.inside(ensemble), self.regressor.inside(ensemble))

    def check(self, table: Table) -> None:
        self._for(table).check(table)

    def fit(self, train: Table) -> Model:
        return self._for(train).fit(train)

    def _for(self, table: Table) -> Learner:
        return self.classifier if table.header.labels else self.regressor


@dataclass(frozen=True)
class Blending(Learner):
    """The members learn from most of the rows, and a meta-learner from their answers for the other ``-P`` percent."""

    members: tuple[Learner, ...]
    meta: Learner
    percent: float = 30.0
    seed: int = 1

    FLAGS: ClassVar[dict[str, Flag]] = {"-P": Flag("percent", float, 1, 99), "-S": SEED}

    @property
    def spec(self) -> str:
        members = (word for member in self.members for word in ("-B", member.spec))
        return f"{write_flags(self, self.FLAGS)} {options.join(['-M', self.meta.spec, *members])}"

    @property
    def identity(self) -> str:
        return repr((write_flags(self, self.FLAGS), [learner.identity for learner in (self.meta, *self.members)]))

    @property
    def needs(self) -> Requirements:
        return _joint_needs([*self.members, self.meta])

    @property
    def interruptible(self) -> bool:
        return all(learner.interruptible for learner in (self.meta, *self.members))

    def check(self, table: Table) -> None:
        for member in self.members:
            member.check(table)

    def fit(self, train: Table) -> "BlendedModel":
        kept, held = self.split(train)
        models = [member.fit(kept) for member in self.members]
        labels = train.header.labels or ("",)
        columns = [Attribute(f"{n}:{label}", "numeric") for n in range(1, len(models) + 1) for label in labels]
        header = Header((*columns, replace(train.header.target_attribute, name="target")), len(columns))
        return BlendedModel(models, header, self.meta.fit(_answers(models, header, held)))

    def split(self, train: Table) -> tuple[Table, Table]:
        """The members' rows and the held-out ones. Each class gives up the same share, to within a row."""
        train = labelled(train)
        order = np.random.RandomState(self.seed).permutation(len(train))
        if train.header.labels:
            order = order[np.argsort(train.y[order], kind="stable")]
        held = np.diff(np.floor(np.arange(len(train) + 1) * self.percent / 100)) > 0
        if not held.any():
            raise UsageError(f"Blending's {self.percent:g}% of {len(train)} rows is less than one row; raise -P.")
        return train.take(np.sort(order[~held])), train.take(np.sort(order[held]))


def _answers(models: Sequence[Model], header: Header, table: Table) -> Table:
    return Table(header, np.column_stack([*(model.predict(table) for model in models), table.y]), table.weights)


@dataclass(frozen=True, eq=False)
class BlendedModel:
    models: Sequence[Model]
    #: Of the meta-learner's data.
    header: Header
    meta: Model

    def predict(self, test: Table, size: int | None = None) -> Floats:
        return self.meta.predict(_answers(self.models, self.header, test))

    def member_distributions(self, test: Table) -> list[Floats]:
        return [model.predict(test) for model in self.models]

    @property
    def members(self) -> int:
        return len(self.models)

    def describe(self) -> str:
        parts = [f"Member {number}\n\n{model.describe()}" for number, model in enumerate(self.models, 1)]
        return "\n\n".join(["Blending", *parts, f"Meta-learner\n\n{self.meta.describe()}"])
