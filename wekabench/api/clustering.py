"""Groups of similar rows, as in the Explorer's tab Cluster."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from wekabench.api.exploring import Chain, Columns, table_of, without_target
from wekabench.data.dataset import column_name
from wekabench.data.frame_tables import decode
from wekabench.data.matching import conform
from wekabench.data.table import Rows, Table
from wekabench.errors import UsageError
from wekabench.report.display import Shown
from wekabench.spec import shorten
from wekabench.study.inputs import Data, as_frame, refuse_swapped, target_of
from wekabench.weka.clusterers import FittedClusterer
from wekabench.weka.filters import FittedFilter, apply_chain, fit_filters
from wekabench.weka.registry import has, works_on_rows
from wekabench.weka.requirements import needs_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class Clustering(Shown):
    """What ``cluster`` found. Clusters are numbered from 0, as in Weka.

    Attributes:
        assignments: Each row's cluster, under the data's index; -1 for a row that the scheme leaves in none.
        spec: The clusterer with all of its options, after any filters.
        left_out: The columns that the clusterer did not see, each with the reason.
    """

    assignments: "pd.Series[int]"
    spec: str
    left_out: dict[str, str]
    _fitted: FittedClusterer
    _filters: Sequence[FittedFilter]
    #: The data before the filters and with any class, and as the clusterer saw it.
    _given: Table
    _seen: Table

    @cached_property
    def centres(self) -> pd.DataFrame:
        """A row a cluster, in the columns that the clusterer saw.

        These are Weka's own for SimpleKMeans, EM, FarthestFirst and Canopy. For a scheme that has no centres, they are
        the mean or the commonest label of each cluster's rows.
        """
        centres = self._fitted.centres(self._seen, self._numbers)
        return decode(without_target(centres, list(self.left_out))).rename_axis("cluster")

    @cached_property
    def sizes(self) -> "pd.Series[int]":
        """How many rows each cluster has."""
        counts = np.bincount(self._numbers[self._numbers >= 0], minlength=self._fitted.count)
        return pd.Series(counts, name="rows").rename_axis("cluster")

    @cached_property
    def classes_to_clusters(self) -> pd.DataFrame:
        """The count of rows for each class (down) and cluster (across). It needs ``target``."""
        if self._given.header.target is None:
            raise UsageError("To compare the clusters with classes, name the column of classes with target=.")
        attribute, y = self._given.header.target_attribute, self._given.y
        counts, known = np.zeros((len(attribute.labels), len(self.sizes)), int), ~np.isnan(y) & (self._numbers >= 0)
        np.add.at(counts, (y[known].astype(np.intp), self._numbers[known]), 1)
        return pd.DataFrame(counts, pd.Index(attribute.values, name=attribute.name), self.sizes.index)

    @cached_property
    def classes(self) -> "pd.Series[Any]":
        """The class that each cluster stands for, or None. No class is used twice, and the fewest rows are wrong."""
        from scipy.optimize import linear_sum_assignment

        counts, names = self.classes_to_clusters, np.full(len(self.sizes), None, dtype=object)
        for label, number in zip(*linear_sum_assignment(counts, maximize=True), strict=True):
            names[number] = counts.index[label] if counts.iat[label, number] else None
        return pd.Series(names, self.sizes.index, dtype=object, name="class")

    @cached_property
    def summary(self) -> "pd.Series[float]":
        """``clusters`` and, where they apply, ``squared_error``, ``log_likelihood``, ``incorrect``, ``error_rate``."""
        figures = {
            "clusters": len(self.sizes),
            "squared_error": self._fitted.squared_error,
            "log_likelihood": self._fitted.log_likelihood(self._seen),
        }
        if self._given.header.target is not None:
            counts = self.classes_to_clusters
            right = sum(counts[number][name] for number, name in enumerate(self.classes) if name is not None)
            compared = int(counts.to_numpy().sum())
            figures |= {"incorrect": compared - right, "error_rate": 1 - right / compared if compared else np.nan}
        return pd.Series(
            {name: value for name, value in figures.items() if value is not None}, dtype=float, name="score"
        )

    @property
    def model(self) -> str:
        """The fitted model as the Explorer shows it."""
        return self._fitted.describe()

    def predict(self, data: Data, *, read: dict[str, Any] | None = None) -> "pd.Series[int]":
        """The cluster of each new row. Columns and labels are matched by name."""
        frame = as_frame(data, read)
        table = apply_chain(self._filters, conform(frame, self._given.header, hide_target=True))
        seen = without_target(table, [name for name in self.left_out if name not in self._seen.header.names])
        return pd.Series(self._fitted.assign(seen), frame.index, name="cluster")

    def plot(self, x: str | int | None = None, y: str | int | None = None, *, ax: "Axes | None" = None) -> "Axes":
        """The rows by cluster, on two columns: unless named, the two that best tell the clusters apart."""
        from wekabench.report.explorer_charts import plot_clusters

        rows = decode(without_target(self._seen, list(self.left_out)))
        named = [None if axis is None else column_name(rows, axis) for axis in (x, y)]
        return plot_clusters(rows[self.centres.columns], self._numbers, self.centres, named, ax=ax)

    @property
    def _numbers(self) -> Rows:
        return np.asarray(self.assignments, dtype=np.intp)

    def _sections(self) -> list[tuple[str, Any]]:
        compared = self._given.header.target is not None
        clusters = pd.concat([self.sizes, *([self.classes] if compared else [])], axis=1)
        return [
            ("", shorten(self.spec)),
            ("Summary", self.summary),
            ("Clusters", clusters),
            ("Centres", self.centres.T),
            *([("Classes to clusters", self.classes_to_clusters)] if compared else []),
        ]


def cluster(
    clusterer: Any,
    data: Data,
    *,
    target: str | int | None = None,
    ignore: Columns = (),
    filters: Any = (),
    keep_identifiers: bool | None = None,
    read: dict[str, Any] | None = None,
) -> Clustering:
    """Put similar rows together.

    Args:
        clusterer: A spec such as ``"SimpleKMeans -N 3"``; ``schemes("clusterer")`` lists them. Its ``-S`` is the seed.
        data: A frame, a path or the wrapper's ``Instances``. As in Weka, the last column is used like any other.
        target: A column of known classes. It is hidden from the clusterer, and compared with the clusters afterwards.
        ignore: Columns to leave out, by name or by number from 1.
        filters: Weka filters on columns, applied first.
        keep_identifiers: Let the clusterer see columns that only count or name the rows.
        read: Options of ``wekabench.read``, for a path.

    >>> cluster("SimpleKMeans -N 3", wekabench.bundled("iris"), target="class").sizes.tolist()
    [61, 50, 39]
    """
    refuse_swapped(clusterer, data, "cluster(clusterer, data)")
    chain = Chain.of(clusterer, "clusterer", filters)
    for part in (part for spec in chain.filters for part in spec.walk()):
        if works_on_rows(part) or has(part, "supervision"):
            does = "changes the rows" if works_on_rows(part) else "would show the classes to the clusterer"
            raise UsageError(f"{part.short_name} {does}; if you mean that, use apply_filters (wekabench filter) first.")
    frame = as_frame(data, read)
    given, left_out = table_of(frame, chain.needs, target_of(data, target), ignore, keep_identifiers)
    steps, filtered = fit_filters(chain.filters, given)
    seen = without_target(filtered, [] if needs_of(chain.scheme).positions else list(left_out))
    fitted, numbers = FittedClusterer.fit(chain.scheme, seen)
    return Clustering(pd.Series(numbers, frame.index, name="cluster"), str(chain), left_out, fitted, steps, given, seen)
