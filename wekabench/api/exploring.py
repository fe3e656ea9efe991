"""What selecting, clustering and associating share: the way from a user's data to the table that a scheme sees."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from wekabench.data.dataset import CLASSIFICATION, Dataset, Requirements, column_name
from wekabench.data.frame_tables import names_of
from wekabench.data.table import Attribute, Header, Table
from wekabench.errors import DataError
from wekabench.learners.compatibility import joint_needs
from wekabench.learners.filtered import resolve_filters
from wekabench.spec import Spec
from wekabench.weka.registry import Kind
from wekabench.weka.requirements import needs_of
from wekabench.weka.specs import as_spec, resolve

#: A column's name or its number from 1, or several.
Columns = str | int | Iterable[str | int]
_YES_THEN_NO = {("yes", "no"), ("y", "n"), ("true", "false"), ("t", "f"), ("1", "0"), ("present", "absent")}


@dataclass(frozen=True)
class Chain:
    """A scheme in full, behind its filters."""

    filters: tuple[Spec, ...]
    scheme: Spec

    @classmethod
    def of(cls, scheme: Any, kind: Kind, filters: Any) -> "Chain":
        *steps, last = as_spec(scheme, kind).chain
        return cls(resolve_filters(filters) + resolve_filters(steps), resolve(last, kind))

    @property
    def needs(self) -> Requirements:
        own = needs_of(self.scheme)
        return replace(joint_needs([own, *map(needs_of, self.filters)]), tasks=own.tasks)

    def __str__(self) -> str:
        return " | ".join(map(str, [*self.filters, self.scheme]))


def ignored(frame: pd.DataFrame, columns: Columns) -> dict[str, str]:
    named = [columns] if isinstance(columns, str | int) else columns
    return {column_name(frame, column): "was to be ignored" for column in named}


def table_of(
    frame: pd.DataFrame, needs: Requirements, target: Any, ignore: Columns, keep_identifiers: bool | None
) -> tuple[Table, dict[str, str]]:
    """The table, made as for a classifier but with a class only if one is named; and the columns left out."""
    roles: dict[str, Any] = {"hidden": ignored(frame, ignore), "keep_identifiers": keep_identifiers}
    if target is not None:
        dataset = Dataset.of(frame, CLASSIFICATION, target=target, **roles)
        return dataset.table(needs), dataset.left_out(needs)
    if not frame.size:
        raise DataError(f"The data has no {'columns' if len(frame) else 'rows'}.")
    # A dataset always has a target, so a constant stands in for one.
    stand_in = "_" * (max(map(len, names_of(frame)), default=0) + 1)
    dataset = Dataset(frame.assign(**{stand_in: np.zeros(len(frame))}), stand_in, "regression", **roles)
    return without_target(dataset.table(needs)), dataset.left_out(needs)


def without_target(table: Table, also: Sequence[str] = ()) -> Table:
    """Without the target, if there is one, and the columns named in ``also``."""
    header = table.header
    kept = [place for place, name in enumerate(header.names) if place != header.target and name not in also]
    if len(kept) == len(header.attributes):
        return table
    return replace(table, header=Header(header.attributes, None)).select(kept)


def as_items(table: Table, *, yes_second: bool) -> Table:
    """Columns of 0 and 1 as labels. ``yes_second`` is for schemes to which a column's second label means yes."""
    stored = table.values.tocoo() if table.is_sparse else None
    cells = table.values if stored is None else stored.data
    other = (cells != 0) & (cells != 1) & ~np.isnan(cells)
    amounts = set((np.flatnonzero(other.any(axis=0)) if stored is None else stored.col[other]).tolist())
    attributes, turned = list(table.header.attributes), []
    for place, attribute in enumerate(attributes):
        if attribute.kind == "numeric" and place not in amounts:
            attributes[place] = Attribute(attribute.name, "nominal", ("0", "1"))
        elif attribute.kind == "date":  # So it is refused with the numbers, whose remedy serves it too.
            attributes[place] = Attribute(attribute.name, "numeric")
        elif yes_second and stored is None and attribute.kind == "nominal":
            # A table's labels are in the order in which they first appear, which means nothing.
            labels = tuple(label.lower() for label in attribute.labels)
            if labels in _YES_THEN_NO:
                attributes[place] = Attribute(attribute.name, "nominal", attribute.labels[::-1])
                turned.append(place)
            elif len(labels) == 1 and any(labels[0] == no for _, no in _YES_THEN_NO):
                attributes[place] = Attribute(attribute.name, "nominal", (*attribute.labels, "yes"))
    values = table.values.copy() if turned else table.values
    if turned:
        values[:, turned] = 1 - values[:, turned]
    return Table(Header(tuple(attributes), None), values, table.weights)
