"""A chain of Weka filters, fitted on one table and applied to others."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from wekabench.data.table import Header, Table
from wekabench.errors import UsageError
from wekabench.spec import Spec
from wekabench.weka.instances import from_java, read_header, to_java
from wekabench.weka.jvm import java, translated
from wekabench.weka.objects import rewinder
from wekabench.weka.registry import works_on_rows
from wekabench.weka.specs import build
from wekabench.weka.threads import interruptible


@dataclass(eq=False)
class FittedFilter:
    spec: Spec
    filter: Any
    fitted: bool = False
    #: The output's header, once a batch has shown it.
    header: Header | None = None
    _lock: threading.Lock = field(default_factory=threading.Lock, repr=False)

    @cached_property
    def _rewind(self) -> Callable[[], None]:
        return rewinder(self.filter)

    def apply(self, table: Table) -> Table:
        """Filter a batch. The first batch fits the filter."""

        def work() -> Table:
            with self._lock, translated(f"{self.spec.short_name}: "):
                data = to_java(table)
                if not (later := self.fitted):
                    self.filter.setInputFormat(data)
                    self.fitted = True
                rewind = self._rewind if later else None
                output = java("weka.filters.Filter").useFilter(data, self.filter)
                if rewind:
                    rewind()
                # The header lists strings and bags, so it changes with each batch that has them.
                if self.header is None or any(a.kind in ("string", "relational") for a in self.header.attributes):
                    self.header = _with_given_labels(read_header(output), table.header)
                found = from_java(output, self.header)
            in_place = len(found) == len(table) and not any(map(works_on_rows, self.spec.walk()))
            return replace(found, groups=table.groups, origins=table.origins) if in_place else found

        return _keep_missing_classes(table, interruptible(work), self.spec)


def fit_filters(specs: Sequence[Spec], train: Table) -> tuple[list[FittedFilter], Table]:
    """The fitted chain, and the training table as it comes out."""
    with translated():
        chain = [FittedFilter(spec, build(spec)) for spec in specs]
    return chain, apply_chain(chain, train)


def apply_chain(chain: Sequence[FittedFilter], table: Table) -> Table:
    for step in chain:
        table = step.apply(table)
    return table


def _with_given_labels(header: Header, source: Header) -> Header:
    """Labels that came through unchanged keep the type in which the user gave them."""
    given = {
        a.name: dict(zip(a.labels, a.given, strict=True)) for a in source.attributes if a.given and a.kind == "nominal"
    }
    attributes = tuple(
        replace(a, given=tuple(given[a.name][label] for label in a.labels))
        if a.kind == "nominal" and a.name in given and given[a.name].keys() >= set(a.labels)
        else a
        for a in header.attributes
    )
    return Header(attributes, header.target)


def _keep_missing_classes(before: Table, after: Table, spec: Spec) -> Table:
    """Undo the filling in of missing classes, which would invent the truth that a model is scored against."""
    if before.header.target is None or after.header.target is None:
        return after
    missing = np.isnan(before.y)
    same_target = before.header.target_attribute.name == after.header.target_attribute.name
    if not (same_target and missing.any()) or np.isnan(after.y).any():
        return after
    if not any(map(works_on_rows, spec.walk())) and len(before) == len(after):
        return after.with_y(np.where(missing, np.nan, after.y))
    # Rows have moved, so it is no longer known which had no class.
    if any(part.get("unset-class-temporarily") is not None for part in spec.walk()):
        raise UsageError(f"{spec.short_name} may fill in missing classes; give its filters one by one.")
    return after
