"""Data as learners see it: one float64 a cell, as inside Weka."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wekabench.data.frames import Kind

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Attribute:
    """A column. A nominal or string cell holds a position in ``labels``, a relational one a position in ``bags``."""

    name: str
    kind: Kind
    labels: tuple[str, ...] = ()
    #: Relational cells. There is always at least one, which gives the inner header.
    bags: tuple["Table", ...] = ()
    #: Weka's attribute weight, which a few filters set.
    weight: float = 1.0
    #: The labels as the user gave them (numbers, booleans), so that results come back in the same type.
    given: tuple[Any, ...] = field(default=(), compare=False)
    #: An emptied column that only holds its place, so that filters' column numbers mean what the user meant.
    placeholder: bool = False

    @property
    def values(self) -> list[Any]:
        """The labels in the type in which results show them."""
        return list(self.given or self.labels)


@dataclass(frozen=True, eq=False)
class Header:
    """The columns of a table. Compared by identity, so that Java's copy is built once for all folds."""

    attributes: tuple[Attribute, ...]
    target: int | None

    @property
    def names(self) -> list[str]:
        return [attribute.name for attribute in self.attributes]

    @property
    def target_attribute(self) -> Attribute:
        assert self.target is not None
        return self.attributes[self.target]

    @property
    def labels(self) -> tuple[str, ...]:
        """The class labels; empty in a regression."""
        return self.target_attribute.labels


@dataclass(frozen=True, eq=False)
class Table:
    """Rows under a header. Missing is NaN and a date is milliseconds since 1970."""

    header: Header
    #: A 2-D float64 array or a SciPy CSR array. It includes the target column.
    values: Any
    weights: Floats
    #: Each row's group, if rows that share one must stay on one side of any split.
    groups: Rows | None = None
    #: The row of the dataset that each row is, or is a copy of. None where that is its own position.
    origins: Rows | None = None

    def __len__(self) -> int:
        return len(self.weights)

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.values, np.ndarray)

    def column(self, index: int) -> Floats:
        column: Floats = self.values[:, [index]].toarray()[:, 0] if self.is_sparse else self.values[:, index]
        return column

    @property
    def y(self) -> Floats:
        """Each row's class position or target number."""
        assert self.header.target is not None
        return self.column(self.header.target)

    def take(self, rows: Rows) -> "Table":
        groups = None if self.groups is None else self.groups[rows]
        origins = rows if self.origins is None else self.origins[rows]
        return Table(self.header, self.values[rows], self.weights[rows], groups, origins)

    @property
    def units(self) -> Rows | None:
        """A number from 0 shared by rows that no split may part: a group, or one row's copies. None if all differ."""
        together = self.origins if self.groups is None else self.groups
        if together is None:
            return None
        _, firsts, codes = np.unique(together, return_index=True, return_inverse=True)
        # Numbered by first appearance, so that the same rows give the same folds wherever they came from.
        return None if len(firsts) == len(self) else np.argsort(np.argsort(firsts))[codes]

    def select(self, columns: Iterable[int]) -> "Table":
        kept = list(columns)
        target = None if self.header.target is None else kept.index(self.header.target)
        header = Header(tuple(self.header.attributes[index] for index in kept), target)
        return replace(self, header=header, values=self.values[:, kept])

    def with_y(self, y: Floats | float) -> "Table":
        """A copy with other target values. NaN hides the class."""
        target = self.header.target
        assert target is not None
        if self.is_sparse:
            from scipy import sparse

            column = sparse.csr_array(np.broadcast_to(y, len(self))[:, None])
            values = sparse.hstack([self.values[:, :target], column, self.values[:, target + 1 :]], format="csr")
        else:
            values = self.values.copy()
            values[:, target] = y
        return replace(self, values=values)

    @cached_property
    def digest(self) -> str:
        """SHA-256 of everything that a learner can see."""
        columns = [[a.name, a.kind, a.labels, a.weight, [bag.digest for bag in a.bags]] for a in self.header.attributes]
        digest = hashlib.sha256(json.dumps([columns, self.header.target, self.is_sparse]).encode())
        arrays = [self.values.indptr, self.values.indices, self.values.data] if self.is_sparse else [self.values]
        for array in [*arrays, self.weights]:
            # NaN has many bit patterns, and all mean missing.
            digest.update(np.where(np.isnan(array), np.nan, array).astype("<f8", copy=False).ravel().data)
        return digest.hexdigest()
