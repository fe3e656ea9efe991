"""Filters fitted on the training rows alone, in front of a learner.

Weka's FilteredClassifier is not used: it overwrites the seed of the classifier inside it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from wekabench.data.dataset import Requirements
from wekabench.data.table import Floats, Header, Rows, Table
from wekabench.errors import UsageError, WekaError
from wekabench.learners.base import Answer, Learner, Model, Wrapper
from wekabench.learners.compatibility import joint_needs
from wekabench.learners.scheme import refuse_row_order, selected_by
from wekabench.spec import Spec
from wekabench.weka.classifiers import FittedClassifier
from wekabench.weka.filters import FittedFilter, fit_filters
from wekabench.weka.models import behind_filters
from wekabench.weka.registry import has, works_on_rows
from wekabench.weka.requirements import file_checksums, needs_of
from wekabench.weka.specs import resolve

_ADVICE = "so it cannot run inside each fold; apply it once beforehand, with apply_filters or a dataset's recipe."
#: All the cells of a dataset share its filters, which need trying only once.
_tried: WeakKeyDictionary[Table, dict[tuple[Spec, ...], Table]] = WeakKeyDictionary()


def resolve_filters(filters: Any) -> tuple[Spec, ...]:
    """One filter or several, as full specs."""
    many = isinstance(filters, Iterable) and not isinstance(filters, str)
    return tuple(resolve(spec, "filter") for spec in (filters if many else [filters]))


def with_filters(learner: Learner, filters: Any) -> Learner:
    if not (specs := resolve_filters(filters)):
        return learner
    if isinstance(learner, Wrapper) and learner.STAYS_OUTSIDE:
        return replace(learner, base=with_filters(learner.base, specs))
    return (
        Filtered(learner.base, specs + learner.filters) if isinstance(learner, Filtered) else Filtered(learner, specs)
    )


@dataclass(frozen=True)
class Filtered(Wrapper):
    filters: tuple[Spec, ...]
    ENGINE = "weka"

    @property
    def step(self) -> str:
        return " | ".join(map(str, self.filters))

    @property
    def identity(self) -> str:
        return " ".join([super().identity, *(digest for spec in self.filters for digest in file_checksums(spec))])

    @property
    def needs(self) -> Requirements:
        return replace(joint_needs([self.base.needs, *map(needs_of, self.filters)]), tasks=self.base.needs.tasks)

    def check(self, table: Table) -> None:
        tried = _tried.setdefault(table, {})
        if self.filters not in tried:
            tried[self.filters] = _try_filters(self.filters, table)
        self.base.check(tried[self.filters])

    def fit(self, train: Table) -> "FilteredModel":
        chain, filtered = [], train
        for spec in self.filters:
            (step,), after = fit_filters([spec], filtered)
            may_split = any(part.ENGINE in ("python", "scikit-learn") for part in self.base.parts())
            filtered = _traced(filtered, after, spec) if may_split and any(map(works_on_rows, spec.walk())) else after
            chain.append(step)
        # Weka's own filters tidy up for the learner, so that a model that is Weka's throughout needs no Python.
        unused = {a.name for a in train.header.attributes if a.placeholder and not self.base.needs.positions}
        filtered = _extend(chain, "Remove", [name in unused for name in filtered.header.names], filtered)
        text = [a.kind == "string" and not self.base.needs.text for a in filtered.header.attributes]
        filtered = _extend(chain, "StringToNominal", text, filtered)
        positions = _label_positions(train.header, filtered.header, self.filters[-1])
        return FilteredModel(self.base.fit(filtered), chain, positions, filtered.header.labels == train.header.labels)


def _traced(before: Table, after: Table, spec: Spec) -> Table:
    """A filter's output with each row's group and origin, found by its values, so that no inner split can leak."""
    if before.header.names == after.header.names:
        sources = pd.Series(np.arange(len(before)), _row_keys(before))
        sources = sources[~sources.index.duplicated()].reindex(_row_keys(after))
        if sources.notna().all():
            found = before.take(sources.to_numpy(np.intp))
            return replace(after, groups=found.groups, origins=found.origins)
    if before.units is not None:
        raise UsageError(
            f"{spec.short_name} changes rows and values at once, which loses the rows' groups; split it up."
        )
    return replace(after, origins=pd.factorize(_row_keys(after))[0])


def _row_keys(table: Table) -> Floats:
    """A number that equal rows share. Text is left out, since a filter numbers it afresh."""
    from scipy import sparse

    values = sparse.csr_array(table.values, copy=True)
    values.data = (
        pd.util.hash_array(np.where(np.isnan(values.data), np.inf, values.data)) / 2.0**64 * (values.data != 0)
    )
    plain = [a.kind not in ("string", "relational") for a in table.header.attributes]
    return np.asarray(values.sorted_indices() @ (np.random.RandomState(0).random_sample(len(plain)) * plain))


def _extend(chain: list[FittedFilter], name: str, chosen: list[bool], table: Table) -> Table:
    """Add a filter on the chosen columns, if there are any."""
    if any(chosen):
        columns = ",".join(map(str, np.flatnonzero(chosen) + 1))
        added, table = fit_filters(resolve_filters(f"unsupervised.attribute.{name} -R {columns}"), table)
        chain += added
    return table


@dataclass(frozen=True, eq=False)
class FilteredModel(Model):
    base: Model
    chain: Sequence[FittedFilter]
    #: For each original label, its position among the filtered ones.
    positions: Rows
    same_classes: bool

    def predict(self, test: Table, size: int | None = None) -> Floats:
        return self.answer(test, size)[0]

    def answer(self, test: Table, size: int | None = None) -> Answer:
        predicted, moved = self.base.answer(self._filtered(test), size)
        if moved is not None:
            moved = np.where(np.isin(moved, self.positions), (moved[:, None] == self.positions).argmax(axis=1), np.nan)
        return self._by_label(predicted), moved

    def member_distributions(self, test: Table) -> list[Floats]:
        return [self._by_label(found) for found in self.base.member_distributions(self._filtered(test))]

    @property
    def members(self) -> int | None:
        return self.base.members

    @property
    def chosen(self) -> dict[str, Any]:
        return selected_by(self.chain) | self.base.chosen

    def describe(self) -> str:
        return self.base.describe()

    def as_weka(self) -> FittedClassifier | None:
        inner = self.base.as_weka() if self.same_classes else None  # Weka matches classes by position.
        return inner and behind_filters(self.chain, inner)

    def _filtered(self, test: Table) -> Table:
        return reduce(lambda table, step: _apply_to_all(step, table), self.chain, test.with_y(np.nan))

    def _by_label(self, predicted: Floats) -> Floats:
        if self.same_classes:
            return predicted
        mapped = predicted[:, self.positions]
        if len(self.positions) < predicted.shape[1]:  # A filter added labels, which no row has.
            totals = mapped.sum(axis=1, keepdims=True)
            mapped = mapped / np.where(totals > 0, totals, 1)
        return mapped


def _try_filters(filters: Sequence[Spec], table: Table) -> Table:
    """Filter all rows with their classes showing, to see whether test rows would be lost or classes changed."""
    for spec in filters:
        refuse_row_order(spec)
        try:
            (step,), fitted = fit_filters([spec], table)
            passed = _apply_to_all(step, table)
        except WekaError as error:
            raise UsageError(str(error)) from error
        positions = _label_positions(table.header, passed.header, spec)
        known = ~np.isnan(table.y)
        expected = positions[table.y[known].astype(np.intp)] if len(positions) else table.y[known]
        if not np.array_equal(passed.y[known], expected):
            raise UsageError(f"{spec.short_name} changes the target's values, {_ADVICE}")
        if fitted.values.shape[1] < 2 and not has(spec, "supervision"):  # Selection may rightly find nothing.
            raise UsageError(f"{spec.short_name} leaves no column to learn from.")
        table = fitted
    return table


def _apply_to_all(step: FittedFilter, test: Table) -> Table:
    passed = step.apply(test)
    if len(passed) != len(test):
        raise UsageError(f"{step.spec.short_name} would drop test rows, {_ADVICE}")
    return passed


def _label_positions(before: Header, after: Header, spec: Spec) -> Rows:
    if after.target is None:
        raise UsageError(f"{spec.short_name} removes the target, {_ADVICE}")
    if after.target_attribute.kind != before.target_attribute.kind:
        raise UsageError(f"{spec.short_name} changes the target's type, {_ADVICE}")
    if not set(before.labels) <= set(after.labels):
        raise UsageError(f"{spec.short_name} merges or renames classes, {_ADVICE}")
    return np.array([after.labels.index(label) for label in before.labels], dtype=np.intp)
