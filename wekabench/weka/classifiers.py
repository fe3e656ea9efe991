"""A fitted Weka classifier."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from wekabench.data.table import Floats, Header, Table
from wekabench.errors import WekaError
from wekabench.spec import Spec
from wekabench.weka.handles import field
from wekabench.weka.instances import matrix_of, to_java
from wekabench.weka.jvm import java, translated
from wekabench.weka.objects import rewinder
from wekabench.weka.registry import has
from wekabench.weka.specs import build, spec_of
from wekabench.weka.threads import interruptible

T = TypeVar("T")

_META = "weka.classifiers.meta."
_ITERATED = "weka.classifiers.IteratedSingleClassifierEnhancer"
_BOOSTED = (_META + "AdaBoostM1", "m_NumIterationsPerformed")
#: Work shorter than this, in seconds, needs no stopping, and handing it to another thread would take longer than it.
_MOMENT = 0.002
_CONVERTERS = {"date": "DateToNumeric", "string": "StringToWordVector"}

#: Schemes whose first k members are, bit for bit, the model that ``-I k`` builds.
TRUNCATABLE = ("AdaBoostM1", "Bagging", "RandomForest", "RandomCommittee", "RandomSubSpace")
#: Where each kind of ensemble keeps its members.
_MEMBER_FIELDS = (
    (_META + "LogitBoost", "m_Classifiers"),
    (_META + "AdditiveRegression", "m_Classifiers"),
    (_META + "MultiClassClassifier", "m_Classifiers"),
    (_ITERATED, "m_Classifiers"),
    ("weka.classifiers.MultipleClassifiersCombiner", "m_Classifiers"),
)


class FittedClassifier:
    """Holds the Java model. Safe to share between threads."""

    def __init__(self, model: Any, spec: Spec | None = None) -> None:
        self.model, self._spec = model, spec
        # Some models, Logistic among them, give wrong answers when two threads predict at once.
        self._lock = threading.Lock()
        #: How long a row took when the model last predicted.
        self._seconds_a_row = np.inf
        #: The header of the last lone row, and Java's copy of it.
        self._last_header: tuple[Header | None, Any] = None, None

    @classmethod
    def fit(cls, spec: Spec, train: Table) -> "FittedClassifier":
        def work() -> Any:
            model = build(spec)
            model.buildClassifier(to_java(train))
            return model

        try:
            return cls(interruptible(work), spec)
        except WekaError as error:
            error.args = (f"{error}{_hint(str(error), train)}",)
            raise

    def predict(self, test: Table, size: int | None = None) -> Floats:
        """A row of class probabilities, or one number, for each row. ``size`` uses only the first members."""

        def work() -> Floats:
            started = time.perf_counter()
            with self._as_fitted(), self._first(size):
                found = _distributions(self.model, _unlabelled(test))
            self._seconds_a_row = (time.perf_counter() - started) / len(test) if size is None else np.inf
            return found

        if not len(test):
            return np.empty((0, len(test.header.labels) or 1))
        if self._seconds_a_row * len(test) < _MOMENT:
            with suppress(WekaError), translated():  # This thread's stack may be too shallow for a degenerate tree.
                alone = len(test) == 1 and size is None and not test.is_sparse and not self._in_batches
                return self._one_row(test) if alone else work()
        return interruptible(work)

    def _one_row(self, test: Table) -> Floats:
        """Without making a dataset of it, which would take longer than predicting."""
        cells = test.values[0].copy()
        cells[test.header.target] = np.nan
        with self._as_fitted():
            if self._last_header[0] is not test.header:
                self._last_header = test.header, to_java(test.take(np.arange(0)))
            row = java("weka.core.DenseInstance")(float(test.weights[0]), cells)
            row.setDataset(self._last_header[1])
            return np.array(memoryview(self.model.distributionForInstance(row)))[None]

    @cached_property
    def _in_batches(self) -> bool:
        return _predicts_in_batches(self.model)

    def member_distributions(self, test: Table) -> list[Floats]:
        """What each member predicts, where members are complete classifiers of the same data."""
        whole = isinstance(self.model, java(_ITERATED)) and not any(
            isinstance(self.model, java(owner)) for owner, _ in _MEMBER_FIELDS[:2]
        )
        if not (whole or isinstance(self.model, java(_MEMBER_FIELDS[-1][0]))):
            return []

        def work() -> list[Floats]:
            data = _unlabelled(test)
            with self._as_fitted():
                return [_distributions(member, data) for member in self._members() or []]

        return interruptible(work)

    @property
    def members(self) -> int | None:
        """How many members were really built; None if this is no ensemble."""
        members = self._members()
        return None if members is None else len(members)

    def describe(self) -> str:
        return interruptible(lambda: self.read(lambda model: str(model.toString())))

    def read(self, reader: Callable[[Any], T]) -> T:
        """What ``reader`` finds in the Java model, while nothing else uses it. It must not stay long inside Java."""
        with self._lock, translated():
            return reader(self.model)

    def part(self, model: Any) -> "FittedClassifier":
        """A classifier inside this one. It keeps the lock, since the two predict with the same objects."""
        part = FittedClassifier(model)
        part._lock = self._lock
        return part

    def _members(self) -> Any:
        for owner, name in _MEMBER_FIELDS:
            if isinstance(self.model, java(owner)):
                members = field(owner, name).get(self.model) or []
                boosted = isinstance(self.model, java(_BOOSTED[0]))
                return list(members)[: field(*_BOOSTED).getInt(self.model)] if boosted else members
        return None

    @cached_property
    def _rewind(self) -> Callable[[], None]:
        # Looking through a large forest for nothing would take as long as predicting.
        remembers = any(has(part, "memory") for part in (self._spec or spec_of(self.model)).walk())
        return rewinder(self.model) if remembers else lambda: None

    @contextmanager
    def _as_fitted(self) -> Iterator[None]:
        """Hold the model, and leave it as it was, so that no prediction depends on an earlier one."""
        with self._lock:
            rewind = self._rewind
            try:
                yield
            finally:
                rewind()

    @contextmanager
    def _first(self, size: int | None) -> Iterator[None]:
        """Hide all members after the first ``size`` for a while."""
        if size is None or size >= (self.members or 0):
            yield
            return
        boosted = isinstance(self.model, java(_BOOSTED[0]))
        count, members = field(*_BOOSTED) if boosted else field(_ITERATED, "m_NumIterations"), field(*_MEMBER_FIELDS[3])
        all_count, all_members = count.getInt(self.model), members.get(self.model)
        count.setInt(self.model, size)
        members.set(self.model, java("java.util.Arrays").copyOf(all_members, size))
        try:
            yield
        finally:
            count.setInt(self.model, all_count)
            members.set(self.model, all_members)


def _hint(message: str, train: Table) -> str:
    """The column behind one of Weka's complaints, which name none."""
    for attribute in train.header.attributes:
        if attribute.kind in ("date", "string", "relational") and f"handle {attribute.kind} attributes" in message:
            # By type, since the column's number here is not the user's if an identifier was left out.
            drop, converter = f'"RemoveType -T {attribute.kind}"', _CONVERTERS.get(attribute.kind)
            convert = f", or convert it with --filter {converter}" if converter else ""
            return f" Drop the column {attribute.name!r} with --filter {drop}{convert} (filters= in Python)."
    if not train.is_sparse and (infinite := np.isinf(train.values).any(axis=0)).any():
        return f" (The column {train.header.names[infinite.argmax()]!r} holds infinity.)"
    return ""


def _unlabelled(test: Table) -> Any:
    return to_java(test.with_y(np.nan))


def _predicts_in_batches(model: Any) -> bool:
    return isinstance(model, java("weka.core.BatchPredictor")) and bool(model.implementsMoreEfficientBatchPrediction())


def _distributions(model: Any, data: Any) -> Floats:
    """Predict by the route that Weka's evaluation takes, since the routes add up in different orders."""
    plain = java("weka.classifiers.AbstractClassifier")
    if _predicts_in_batches(model):
        return matrix_of(model.distributionsForInstances(data))
    if isinstance(model, plain):
        # Called on the class, this is Weka's row-by-row loop even where the model overrides it.
        return matrix_of(plain.distributionsForInstances(model, data))
    return np.array([model.distributionForInstance(row) for row in data], dtype=np.float64)
