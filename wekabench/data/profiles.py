"""Each column's counts and range. Columns are worked on together, and sparse ones are never spread out."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wekabench.data.frame_tables import arrays_by_name, doubles_of
from wekabench.data.frames import Kind, kind_of
from wekabench.data.sparse import stored_cells
from wekabench.data.table import Floats, Rows

_BLOCK_CELLS = 1 << 18


class Columns:
    """A frame's attributes, sorted by how they are held. Each is known by its place."""

    def __init__(self, frame: pd.DataFrame) -> None:
        self.length = len(frame)
        self.by_name = arrays_by_name(frame)
        self.names = list(self.by_name)
        self.kinds: list[Kind] = ["numeric"] * len(self.names)
        self.numbers: dict[int, Floats] = {}
        #: The stored values and their rows. A label is its code.
        self.sparse: dict[int, tuple[NDArray[Any], Rows]] = {}
        self.others: dict[int, pd.Series[Any]] = {}
        for place, column in enumerate(self.by_name.values()):
            if isinstance(column, np.ndarray):
                self.numbers[place] = column
                continue
            kind = self.kinds[place] = kind_of(column)
            if stored := stored_cells(column):
                self.sparse[place] = stored
            elif kind == "numeric":
                self.numbers[place] = np.asarray(doubles_of(column), np.float64)
            else:
                self.others[place] = column

    def blocks(self) -> Iterator[tuple[Rows, Floats]]:
        """Some places of dense numbers at a time, and an array with a row for each."""
        places, arrays = np.array(list(self.numbers), np.intp), list(self.numbers.values())
        step = _BLOCK_CELLS // max(self.length, 1) + 1
        for start in range(0, len(places), step):
            yield places[start : start + step], np.array(arrays[start : start + step])

    def cells(self) -> tuple[Rows, Floats, Rows]:
        """The place, value and row of every cell that a sparse column stores."""
        values, rows = zip(*self.sparse.values(), strict=True)
        places = np.repeat(list(self.sparse), list(map(len, rows)))
        numbers = np.concatenate(values, dtype=np.float64)
        numbers[(numbers < 0) & np.array([kind == "nominal" for kind in self.kinds])[places]] = np.nan
        return places, numbers, np.concatenate(rows)


def profile(columns: Columns) -> pd.DataFrame:
    """A row for each column: ``name``, ``type``, ``missing``, ``distinct``, ``min``, ``mean`` and ``max``."""
    facts = np.full((5, len(columns.names)), np.nan)
    facts[:2] = 0
    if columns.length:
        with np.errstate(invalid="ignore", over="ignore"):
            for places, block in columns.blocks():
                facts[:, places] = _of_block(block)
            if columns.sparse:
                facts[:, list(columns.sparse)] = _of_sparse(columns)
        for place, column in columns.others.items():
            facts[:2, place] = _of_other(column, columns.kinds[place])
    facts[2:, [kind != "numeric" for kind in columns.kinds]] = np.nan
    counts = dict(zip(("missing", "distinct"), facts[:2].astype(np.int64), strict=True))
    ranges = dict(zip(("min", "mean", "max"), facts[2:], strict=True))
    return pd.DataFrame({"name": columns.names, "type": columns.kinds, **counts, **ranges})


def _of_block(block: Floats) -> list[NDArray[Any]]:
    gaps = np.isnan(block)
    known = block.shape[1] - gaps.sum(axis=1)
    means = block.sum(axis=1, where=~gaps if gaps.any() else True) / known
    block.sort(axis=1)
    distinct = (block[:, 1:] > block[:, :-1]).sum(axis=1) + (known > 0)
    return [block.shape[1] - known, distinct, block[:, 0], means, block[np.arange(len(block)), known - 1]]


def _of_sparse(columns: Columns) -> list[Any]:
    places, values, _ = columns.cells()
    # One zero stands for all that a column leaves out.
    zeros = np.array([place for place, (_, rows) in columns.sparse.items() if len(rows) < columns.length], np.intp)
    groups = pd.Series(np.append(values, np.zeros(len(zeros)))).groupby(np.append(places, zeros))
    missing = groups.size() - groups.count()
    return [missing, groups.nunique(), groups.min(), groups.sum() / (columns.length - missing), groups.max()]


def _of_other(column: "pd.Series[Any]", kind: Kind) -> tuple[int, int]:
    if isinstance(array := column.array, pd.Categorical):
        sizes = np.bincount(array.codes.astype(np.intp) + 1)
        return int(sizes[0]), int(np.count_nonzero(sizes[1:]))
    known = int(column.count())
    return len(column) - known, known if kind == "relational" else column.nunique()
