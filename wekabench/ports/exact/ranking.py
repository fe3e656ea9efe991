"""A table with its columns ranked once, for all the members of an ensemble."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from wekabench.data.table import Floats, Header, Rows
from wekabench.ports.exact.spelling import spell
from wekabench.ports.kernels.records import Bags, Data, Spelling

#: How many cells are ranked together, which bounds the memory.
_BLOCK = 1 << 18
_NO_ALIASES = np.empty(0), np.empty(0, np.int32)


def flat(array: Any, dtype: type) -> Any:
    """As a kernel needs it. Any other layout, or a read-only array, would be compiled for afresh."""
    array = np.ascontiguousarray(array, dtype).reshape(-1)
    return array if array.flags.writeable else array.copy()


@dataclass(frozen=True, eq=False)
class Ranked:
    #: With the target, and with no infinity.
    values: Floats
    header: Header
    data: Data
    #: For a row's text: the target's place, if it is not its place in ``values``, and whether the row is sparse.
    target_position: int | None = None
    sparse: bool = False

    @classmethod
    def of(cls, values: Floats, header: Header) -> Self:
        (size, width), target = values.shape, header.target
        assert target is not None
        nominal = np.array([attribute.kind == "nominal" for attribute in header.attributes])
        levels = np.array([len(attribute.labels) for attribute in header.attributes], np.int32)
        ranks, gappy, distinct = np.empty((width, size), np.int32), np.zeros(size, bool), [np.empty(0)] * width
        step = _BLOCK // size + 1
        for labelled in (True, False):
            columns = np.flatnonzero(nominal == labelled)
            for some in (columns[start : start + step] for start in range(0, len(columns), step)):
                block = np.ascontiguousarray(values.T[some])
                gaps = np.isnan(block)
                gappy |= gaps[~gaps.all(axis=1) & (some != target)].any(axis=0)
                if labelled:
                    ranks[some] = np.where(gaps, levels[some, None], block)
                    found = [np.arange(count, dtype=np.float64) for count in levels[some].tolist()]
                else:
                    block[gaps] = np.inf  # NumPy sorts much more slowly if there is a NaN.
                    ranks[some], found = _ranks(block)
                for column, numbers in zip(some.tolist(), found, strict=True):
                    distinct[column] = numbers
        # A gap's rank leads to a NaN after its column's numbers.
        levels[:] = [len(numbers) for numbers in distinct]
        gap, starts = np.full(1, np.nan), np.cumsum(levels + 1, dtype=np.int64) - levels - 1
        joined = np.concatenate([part for numbers in distinct for part in (numbers, gap)])
        features = np.delete(np.arange(width, dtype=np.int64), target)
        data = Data(
            size, ranks.ravel(), levels, nominal, joined, starts, features, width - 1, target, len(header.labels), gappy
        )
        return cls(values, header, data)

    @cached_property
    def spelling(self) -> Spelling:
        position = self.data.target if self.target_position is None else self.target_position
        order = np.insert(self.data.features, min(position, self.data.width), self.data.target)
        return Spelling(flat(self.values, np.float64), order, *spell(self.header, self.data), self.sparse)


def _ranks(block: Floats) -> tuple[Any, list[Floats]]:
    """For each line, its numbers' ranks and its distinct numbers but for infinity."""
    order = block.argsort(axis=1)
    order += np.arange(0, block.size, block.shape[1])[:, None]
    ordered, new = block.take(order), np.ones(block.shape, bool)
    np.not_equal(ordered[:, 1:], ordered[:, :-1], out=new[:, 1:])
    ranks = np.empty(block.size, np.int32)
    ranks[order] = new.cumsum(axis=1, dtype=np.int32) - 1
    new &= ordered < np.inf
    return ranks.reshape(block.shape), [line[kept] for line, kept in zip(ordered, new, strict=True)]


@dataclass(frozen=True, eq=False)
class Sample:
    """Training rows, in order, with their weights. A row may come several times, and may lack its class."""

    ranked: Ranked
    rows: Rows
    weights: Floats

    @classmethod
    def of(cls, values: Floats, header: Header, weights: Floats, **text: Any) -> Self:
        return cls(replace(Ranked.of(values, header), **text), np.arange(len(weights)), weights)

    def take(self, places: Rows, weights: Floats | None = None) -> "Sample":
        return Sample(self.ranked, self.rows[places], self.weights[places] if weights is None else weights)

    @property
    def classes(self) -> Floats:
        return np.asarray(self.ranked.values[self.rows, self.ranked.data.target])

    def labelled(self) -> "Sample":
        return self.take(np.flatnonzero(~np.isnan(self.classes)))

    def whole(self, seed: int = 0) -> Bags:
        """All the rows, as a kernel takes them."""
        return Bags(len(self.rows), flat(self.rows, np.int32), flat(self.weights, np.float64), *_NO_ALIASES, -1, seed)
