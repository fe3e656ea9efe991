"""Ensembles of several different classifiers: Weka's Vote and Stacking, and blending on a hold-out set."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from wekabench.data.dataset import Requirements
from wekabench.data.table import Attribute, Floats, Header, Table
from wekabench.errors import UsageError
from wekabench.learners.base import Learner, Model
from wekabench.learners.command import as_one_scheme
from wekabench.learners.compatibility import joint_needs, labelled
from wekabench.learners.filtered import Filtered
from wekabench.learners.flags import SEED, Flag, write_flags
from wekabench.learners.scheme import META, Scheme, refuse_row_order
from wekabench.spec import Spec, join


def weka_combiner(spec: Spec, members: Sequence[Learner]) -> Learner:
    """Vote or Stacking, with ``members`` ahead of those that ``spec`` has."""
    named = (("B", str(_weka_spec(spec.name, member.on_weka()))) for member in members)
    return Scheme.of(replace(spec, options=(*named, *spec.options)))


def _weka_spec(combiner: str, member: Learner) -> Spec:
    if isinstance(member, Filtered):
        return as_one_scheme(member.filters, _weka_spec(combiner, member.base))
    if not isinstance(member, Scheme):
        raise UsageError(f"Weka's {combiner} takes only Weka's classifiers, not {member.name}; Blending takes any.")
    return member.full


@dataclass(frozen=True)
class Blending(Learner):
    """The members learn from most of the rows, and a meta-learner from their answers for the other ``-P`` percent."""

    members: tuple[Learner, ...]
    #: None until the task is known.
    meta: Learner | None = None
    percent: float = 30.0
    seed: int = 1

    FLAGS: ClassVar[dict[str, Flag]] = {"-P": Flag("percent", float, 1, 99), "-S": SEED}

    @property
    def spec(self) -> str:
        members = (word for member in self.members for word in ("-B", member.spec))
        return f"{write_flags(self, self.FLAGS)} {join(['-M', self.meta.spec] if self.meta else [])} {join(members)}"

    @property
    def identity(self) -> str:
        return repr((str(write_flags(self, self.FLAGS)), [learner.identity for learner in self._learners]))

    @property
    def needs(self) -> Requirements:
        return joint_needs([learner.needs for learner in self._learners])

    @property
    def _learners(self) -> tuple[Learner, ...]:
        return self.members if self.meta is None else (self.meta, *self.members)

    def parts(self) -> Iterator[Learner]:
        yield from (self, *(part for learner in self._learners for part in learner.parts()))

    def for_data(self, table: Table) -> Learner:
        members = tuple(member.for_data(table) for member in self.members)
        return replace(
            self,
            members=members,
            meta=(self.meta or Scheme.of(META["classification" if table.header.labels else "regression"])).for_data(
                table
            ),
        )

    def check(self, table: Table) -> None:
        for member in self.members:
            member.check(table)
        for step in Spec.parse(self.meta.spec).chain if self.meta else ():
            refuse_row_order(step)

    def fit(self, train: Table) -> "BlendedModel":
        assert self.meta is not None
        kept, held = self.split(train)
        models = [member.fit(kept) for member in self.members]
        labels = train.header.labels or ("",)
        columns = [Attribute(f"{n}:{label}", "numeric") for n in range(1, len(models) + 1) for label in labels]
        header = Header((*columns, replace(train.header.target_attribute, name="target")), len(columns))
        return BlendedModel(models, header, self.meta.fit(_answers(models, header, held)))

    def split(self, train: Table) -> tuple[Table, Table]:
        """The members' rows and the held-out ones. Each class gives up the same share, to within a row.

        A group, or the copies of one row, count as one row and stay together.
        """
        train = labelled(train)
        units = np.arange(len(train)) if (found := train.units) is None else found
        firsts = np.unique(units, return_index=True)[1]
        order = np.random.RandomState(self.seed).permutation(len(firsts))
        if train.header.labels:
            order = order[np.argsort(train.y[firsts][order], kind="stable")]
        held = np.isin(units, order[np.diff(np.floor(np.arange(len(order) + 1) * self.percent / 100)) > 0])
        if not held.any():
            raise UsageError(f"Blending's {self.percent:g}% of {len(order)} rows is less than one row; raise -P.")
        return train.take(np.flatnonzero(~held)), train.take(np.flatnonzero(held))


def _answers(models: Sequence[Model], header: Header, table: Table) -> Table:
    return Table(header, np.column_stack([*(model.predict(table) for model in models), table.y]), table.weights)


@dataclass(frozen=True, eq=False)
class BlendedModel(Model):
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
