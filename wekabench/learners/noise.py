"""Noise in the training rows, as in Opitz and Maclin (1999)."""

import zlib
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, get_args

import numpy as np

from wekabench.data.table import Floats, Table
from wekabench.learners.base import Model
from wekabench.learners.flags import SEED, Flag, FlaggedWrapper

NoiseIn = Literal["all", "target", "features"]


@dataclass(frozen=True)
class Noise(FlaggedWrapper):
    """Each training value has a ``percent`` chance of becoming another value that its column has in training.

    Missing values stay missing. Each fold gets noise of its own, which is the same for every learner, and the
    values that change at one level also change at every higher one.
    """

    percent: float = 10.0
    seed: int = 1
    columns: NoiseIn = "all"

    FLAGS: ClassVar[dict[str, Flag]] = {
        "-P": Flag("percent", float, 0, 100),
        "-S": Flag(SEED.field, int, -(2**31)),
        "-in": Flag("columns", str, choices=get_args(NoiseIn)),
    }

    def fit(self, train: Table) -> Model:
        return self.base.fit(self.corrupt(train))

    def corrupt(self, train: Table) -> Table:
        # The order of the targets tells one fold from another, whichever columns a learner is shown.
        fold = zlib.crc32(np.nan_to_num(train.y, nan=-1).astype("<f8").tobytes())
        header = train.header
        if self.columns == "target":
            return train.with_y(self._changed(train.y, header.target_attribute.name, fold))
        source = train.values.tocsc() if train.is_sparse else train.values
        columns = []
        for index, name in enumerate(header.names):
            column = source[:, [index]].toarray()[:, 0] if train.is_sparse else source[:, index]
            column = self._changed(column, name, fold) if self.columns == "all" or index != header.target else column
            columns.append(type(source)(column[:, None]) if train.is_sparse else column)
        if not train.is_sparse:
            return replace(train, values=np.column_stack(columns))
        from scipy import sparse

        return replace(train, values=sparse.hstack(columns, format="csr"))

    def _changed(self, column: Floats, name: str, fold: int) -> Floats:
        column, known = column.copy(), np.flatnonzero(~np.isnan(column))
        seen, positions = np.unique(column[known], return_inverse=True)
        if len(seen) > 1:
            random = np.random.RandomState([self.seed % 2**32, fold, zlib.crc32(name.encode("utf-8", "replace"))])
            hit = random.random_sample(len(known)) < self.percent / 100
            others = (positions + random.randint(1, len(seen), len(known))) % len(seen)
            column[known[hit]] = seen[others[hit]]
        return column
