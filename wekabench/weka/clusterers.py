"""A fitted Weka clusterer."""

import threading
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from wekabench.data.table import Floats, Header, Rows, Table
from wekabench.errors import DataError
from wekabench.spec import Spec
from wekabench.weka import handles
from wekabench.weka.capabilities import naming_columns, refuse_infinity
from wekabench.weka.instances import from_java, matrix_of, to_java
from wekabench.weka.jvm import java
from wekabench.weka.registry import has
from wekabench.weka.serialisation import load
from wekabench.weka.specs import build, dump
from wekabench.weka.threads import interruptible
from wekabench.wording import counted

_CLUSTERER = "weka.clusterers.Clusterer"
#: Schemes whose ``-N`` is a number of clusters that must be reached.
_COUNTED = ("SimpleKMeans", "EM", "FarthestFirst", "HierarchicalClusterer")


@dataclass(eq=False)
class FittedClusterer:
    """Holds the Java model. Safe to share between threads."""

    spec: Spec
    model: Any
    _lock: threading.Lock = field(default_factory=threading.Lock, repr=False)

    @classmethod
    def fit(cls, spec: Spec, table: Table) -> tuple["FittedClusterer", Rows]:
        """The model of a table that has no target, and each row's cluster."""
        refuse_infinity(table)
        if spec.short_name in _COUNTED and int(spec.get("N") or 0) > len(table):
            raise DataError(
                f"{spec.short_name} cannot make {spec.get('N')} clusters of {counted(len(table), 'sample')}."
            )

        def work() -> tuple["FittedClusterer", Rows]:
            model, data = build(spec), to_java(table)
            model.buildClusterer(data)
            return cls(spec, model), _assignments(model, data)

        with naming_columns(spec, table):
            return interruptible(work)

    def assign(self, table: Table) -> Rows:
        """Each row's cluster, counted from 0; -1 for a row that the model leaves in none."""
        return self._ask(_assignments, table)  # type: ignore[no-any-return]

    def memberships(self, table: Table) -> Floats:
        """Each row's probability of each cluster."""

        def rows(model: Any, data: Any) -> Floats:
            each = _for_each_row("Function", model, "distributionForInstance")
            return matrix_of(data.stream().map(each).toList().toArray(java("[[D")(0)))

        return self._ask(rows, table)  # type: ignore[no-any-return]

    def log_likelihood(self, table: Table) -> float | None:
        """The rows' mean, if the model is a density."""
        if not has(self.spec, "density"):
            return None

        def mean(model: Any, data: Any) -> float:
            each = _for_each_row("ToDoubleFunction", model, "logDensityForInstance", "DensityBasedClusterer")
            return float(np.mean(np.array(data.stream().mapToDouble(each).toArray())))

        return self._ask(mean, table)  # type: ignore[no-any-return]

    @property
    def count(self) -> int:
        return interruptible(lambda: int(self.model.numberOfClusters()))

    @property
    def squared_error(self) -> float | None:
        """What k-means minimises, unless ``-fast`` spared the sum."""
        known = self.spec.short_name == "SimpleKMeans" and self.spec.get("fast") is None
        return float(self.model.getSquaredError()) if known else None

    def describe(self) -> str:
        return interruptible(lambda: str(self.model.toString()))

    def centres(self, table: Table, assignments: Rows) -> Table:
        """Weka's own centres or, for a scheme that has none, the mean or commonest label of each cluster's rows."""

        def work() -> Any:
            for getter in ("getClusterCentroids", "getCanopies"):
                if hasattr(self.model, getter):
                    return from_java(getattr(self.model, getter)(), table.header).values
            if self.spec.short_name == "EM":
                return _mixture_centres(self.model, table.header)
            return np.array([_middle(table.take(np.flatnonzero(assignments == n))) for n in range(self.count)])

        values = interruptible(work)
        return Table(table.header, values if isinstance(values, np.ndarray) else values.toarray(), np.ones(self.count))

    def _ask(self, question: Any, table: Table) -> Any:
        refuse_infinity(table)

        def work() -> Any:
            with self._lock:
                # FarthestFirst widens its ranges with each row that it meets, which would change later answers.
                forgetful = any(part.short_name == "FarthestFirst" for part in self.spec.walk())
                model = java("weka.clusterers.AbstractClusterer").makeCopy(self.model) if forgetful else self.model
                return question(model, to_java(table))

        return interruptible(work)

    def __reduce__(self) -> tuple[Any, ...]:
        with self._lock:
            return _unpickled, (self.spec, dump(self.model))


def _unpickled(spec: Spec, data: bytes) -> FittedClusterer:
    return FittedClusterer(spec, load(data, "The pickled clusterer")[0])


def _for_each_row(interface: str, model: Any, name: str, owner: str = "Clusterer") -> Any:
    return handles.function(
        interface, handles.method(f"weka.clusterers.{owner}", name, "weka.core.Instance").bindTo(model)
    )


def _assignments(model: Any, data: Any) -> Rows:
    each = handles.function("ToIntFunction", _cluster_or_none().bindTo(model))
    return np.array(data.stream().mapToInt(each).toArray(), dtype=np.intp)


@cache
def _cluster_or_none() -> Any:
    """A clusterer says that a row is noise by throwing an exception."""
    make, failure = handles.handles(), java("java.lang.Exception").class_
    none = make.dropArguments(make.constant(java("java.lang.Integer").TYPE, java("java.lang.Integer")(-1)), 0, failure)
    return make.catchException(handles.method(_CLUSTERER, "clusterInstance", "weka.core.Instance"), failure, none)


def _mixture_centres(model: Any, header: Header) -> Floats:
    centres: Floats = np.array([np.array(one)[:, 0] for one in model.getClusterModelsNumericAtts()])
    estimators = handles.field("weka.clusterers.EM", "m_model").get(model)
    for place, attribute in enumerate(header.attributes):
        for number in range(len(centres) if attribute.labels else 0):
            counts = [estimators[number][place].getCount(label) for label in range(len(attribute.labels))]
            centres[number, place] = np.argmax(counts)
    return centres


def _middle(rows: Table) -> Floats:
    middle = np.full(len(rows.header.attributes), np.nan)
    for place, attribute in enumerate(rows.header.attributes):
        known = ~np.isnan(column := rows.column(place))
        values, weights = column[known], rows.weights[known]
        if weights.any():
            amounts = attribute.kind in ("numeric", "date")
            middle[place] = (
                values @ weights / weights.sum() if amounts else np.bincount(values.astype(int), weights).argmax()
            )
    return middle
