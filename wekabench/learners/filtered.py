"""Filters fitted on the training rows alone, in front of a learner.

Weka's FilteredClassifier is not used: it overwrites the seed of the classifier inside it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from wekabench.data.dataset import Requirements, text_columns
from wekabench.data.frame_tables import conform, decode, encode
from wekabench.data.table import Floats, Header, Rows, Table
from wekabench.errors import UsageError, WekaError
from wekabench.learners.base import Learner, Model, Wrapper
from wekabench.weka.filters import FittedFilter, fit_filters
from wekabench.weka.options import scheme_name
from wekabench.weka.references import file_checksums
from wekabench.weka.specs import needs_of, resolve

_ADVICE = "so it cannot run inside each fold; apply it once beforehand, with apply_filters or a dataset's recipe."
#: All the cells of a dataset share its filters, which need trying only once.
_tried: WeakKeyDictionary[Table, dict[tuple[str, ...], Table]] = WeakKeyDictionary()


def resolve_filters(filters: Any) -> tuple[str, ...]:
    """One filter or several, as full specs."""
    many = isinstance(filters, Iterable) and not isinstance(filters, str)
    return tuple(resolve(spec, "filter") for spec in (filters if many else [filters]))


def with_filters(learner: Learner, filters: Any) -> Learner:
    full_specs = resolve_filters(filters)
    return Filtered(learner, full_specs) if full_specs else learner


@dataclass(frozen=True)
class Filtered(Wrapper):
    filters: tuple[str, ...]

    @property
    def step(self) -> str:
        return " | ".join(self.filters)

    @property
    def identity(self) -> str:
        return " ".join([super().identity, *(digest for spec in self.filters for digest in file_checksums(spec))])

    @property
    def needs(self) -> Requirements:
        every = [self.base.needs, *map(needs_of, self.filters)]
        return Requirements(every[0].tasks, any(need.text for need in every), any(need.positions for need in every))

    def check(self, table: Table) -> None:
        tried = _tried.setdefault(table, {})
        if self.filters not in tried:
            tried[self.filters] = _try_filters(self.filters, table)
        self.base.check(tried[self.filters])

    def fit(self, train: Table) -> "FilteredModel":
        chain, filtered = fit_filters(self.filters, train)
        positions = _label_positions(train.header, filtered.header, self.filters[-1])
        placeholders = {a.name for a in train.header.attributes if a.placeholder and not self.base.needs.positions}
        kept = [index for index, name in enumerate(filtered.header.names) if name not in placeholders]
        filtered = filtered.select(kept) if placeholders else filtered
        if not self.base.needs.text and any(a.kind == "string" for a in filtered.header.attributes):
            frame = decode(filtered)
            filtered = encode(frame, filtered.header.target_attribute.name, nominal=text_columns(frame))
        return FilteredModel(chain, filtered.header, positions, self.base.fit(filtered))


@dataclass(frozen=True, eq=False)
class FilteredModel:
    chain: Sequence[FittedFilter]
    #: What the inner model was trained on.
    header: Header
    #: For each original label, its position among the filtered ones.
    positions: Rows
    model: Model

    def predict(self, test: Table, size: int | None = None) -> Floats:
        return self._by_label(self.model.predict(self._filtered(test), size))

    def member_distributions(self, test: Table) -> list[Floats]:
        return [self._by_label(found) for found in self.model.member_distributions(self._filtered(test))]

    @property
    def members(self) -> int | None:
        return self.model.members

    def describe(self) -> str:
        return self.model.describe()

    def _filtered(self, test: Table) -> Table:
        test = test.with_y(np.nan)
        for step in self.chain:
            test = _apply_to_all(step, test)
        return test if test.header is self.header else conform(decode(test), self.header)

    def _by_label(self, predicted: Floats) -> Floats:
        if not len(self.positions):
            return predicted
        mapped = predicted[:, self.positions]
        if len(self.positions) < predicted.shape[1]:  # A filter added labels, which no row has.
            totals = mapped.sum(axis=1, keepdims=True)
            mapped = mapped / np.where(totals > 0, totals, 1)
        return mapped


def _try_filters(filters: Sequence[str], table: Table) -> Table:
    """Filter all rows with their classes showing, to see whether test rows would be lost or classes changed."""
    for spec in filters:
        try:
            (step,), fitted = fit_filters([spec], table)
            passed = _apply_to_all(step, table)
        except WekaError as error:
            raise UsageError(str(error)) from error
        positions = _label_positions(table.header, passed.header, spec)
        known = ~np.isnan(table.y)
        expected = positions[table.y[known].astype(np.intp)] if len(positions) else table.y[known]
        if not np.array_equal(passed.y[known], expected):
            raise UsageError(f"{scheme_name(spec)} changes the target's values, {_ADVICE}")
        table = fitted
    return table


def _apply_to_all(step: FittedFilter, test: Table) -> Table:
    passed = step.apply(test)
    if len(passed) != len(test):
        raise UsageError(f"{scheme_name(step.full_spec)} would drop test rows, {_ADVICE}")
    return passed


def _label_positions(before: Header, after: Header, spec: str) -> Rows:
    if after.target is None:
        raise UsageError(f"{scheme_name(spec)} removes the target, {_ADVICE}")
    if after.target_attribute.kind != before.target_attribute.kind:
        raise UsageError(f"{scheme_name(spec)} changes the target's type, {_ADVICE}")
    if not set(before.labels) <= set(after.labels):
        raise UsageError(f"{scheme_name(spec)} merges or renames classes, {_ADVICE}")
    return np.array([after.labels.index(label) for label in before.labels], dtype=np.intp)
