"""Nested cross-validation: a learner's options, chosen on its training rows alone."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any, TypeVar

import numpy as np

from wekabench.cores import shared_cores
from wekabench.data.table import Floats, Table
from wekabench.errors import UsageError, suggest
from wekabench.learners.base import Answer, Learner, Model, Wrapper
from wekabench.learners.costs import cost_matrix
from wekabench.learners.search import Search, is_threshold
from wekabench.measures.costs import cost_scores
from wekabench.measures.names import Measure
from wekabench.measures.predictions import Predictions, prior_of
from wekabench.measures.scores import Pooled, PooledWithoutClasses
from wekabench.ports.portable.base import decided
from wekabench.resampling.folds import Fold, inner_folds
from wekabench.weka.classifiers import FittedClassifier
from wekabench.weka.threads import check_stopped, interruptible

T = TypeVar("T")
#: A class's label, or "" for the second class, and the probability from which it is predicted.
Threshold = tuple[str, float]


@dataclass(frozen=True, eq=False)
class _Candidate:
    chosen: dict[str, Any]
    learner: Learner
    threshold: Threshold | None


@dataclass(frozen=True, eq=False)
class Tuning(Wrapper):
    search: Search
    #: Gives the base with other values of some options, by path.
    vary: Callable[[Learner, dict[str, Any]], Learner]
    STAYS_OUTSIDE = True

    @property
    def step(self) -> str:
        return str(self.search.spec)

    @property
    def identity(self) -> str:
        return repr((self.step, [(list(one.chosen), one.learner.identity) for one in self._candidates]))

    @property
    def size(self) -> None:
        """A smaller ensemble might choose another setting."""

    @cached_property
    def _candidates(self) -> list[_Candidate]:
        found, learners = [], {}
        for setting in self.search.settings():
            values = {one.path: value for one, value in setting.items()}
            cuts = [(path.partition(".")[2], values.pop(path)) for path in list(values) if is_threshold(path)]
            if len(cuts) > 1 or not all(isinstance(cut, int | float) and 0 <= cut <= 1 for _, cut in cuts):
                raise UsageError("One threshold can be tuned, and its values are probabilities from 0 to 1.")
            if repr(values) not in learners:
                learners[repr(values)] = self.vary(self.base, values) if values else self.base
            chosen = {one.name: _storable(setting[one]) for one in self.search.dimensions}
            found.append(_Candidate(chosen, learners[repr(values)], cuts[0] if cuts else None))
        return found

    def check(self, table: Table) -> None:
        for learner in {id(one.learner): one.learner for one in self._candidates}.values():
            learner.for_data(table).check(table)
        answer = np.ones((1, len(table.header.labels) or 1))
        self._score(self._candidates[0], table.take(np.arange(1)), (answer, None), answer[0])

    def fit(self, train: Table) -> "TunedModel":
        folds = inner_folds(train, self.search.folds or 5, 1 if self.search.seed is None else self.search.seed)
        # Those that differ only in their size or their threshold are read off one fit.
        families: dict[str, list[_Candidate]] = {}
        for one in self._candidates:
            families.setdefault((one.learner.resized(1) if one.learner.size else one.learner).identity, []).append(one)
        jobs = [partial(self._try, family, train, fold) for family in families.values() for fold in folds]
        scores: dict[_Candidate, list[float]] = {one: [] for one in self._candidates}
        for found in _on_all_cores(jobs):
            for one, score in found.items():
                scores[one] += [score] * (not np.isnan(score))
        if not any(scores.values()):
            raise UsageError(f"No setting has a score for {self._measure(train).title} in any inner fold.")
        sign = self._measure(train).sign
        best = max(scores, key=lambda one: sign * np.mean(scores[one]) if scores[one] else -np.inf)
        cut = best.threshold and (_position(best.threshold[0], train), best.threshold[1])
        return TunedModel(best.learner.for_data(train).fit(train), best.chosen, cut)

    def _try(self, family: list[_Candidate], table: Table, fold: Fold) -> dict[_Candidate, float]:
        train, test = table.take(fold.train), table.take(fold.test)
        largest = max((one.learner for one in family), key=lambda learner: learner.size or 0)
        model, prior = largest.for_data(train).fit(train), prior_of(train)
        answers = {size: model.answer(test, size) for size in {one.learner.size for one in family}}
        return {one: self._score(one, test, answers[one.learner.size], prior) for one in family}

    def _measure(self, table: Table) -> Measure:
        return Measure(self.search.score or ("accuracy" if table.header.labels else "rmse"))

    def _score(self, candidate: _Candidate, test: Table, answer: Answer, prior: Floats) -> float:
        (predicted, moved), measure, labels = answer, self._measure(test), test.header.labels
        if candidate.threshold:
            moved = _cut(predicted, _position(candidate.threshold[0], test), candidate.threshold[1])
        found = [Predictions(np.arange(len(test)), test.y, test.weights, predicted, prior, moved)]
        pooled = (Pooled if measure.by_class else PooledWithoutClasses).of(found, nominal=bool(labels))
        scores = pooled.summary
        if "cost" in measure.name:
            if not self.search.costs:
                raise UsageError(f"Tuning for {measure.name} needs costs.")
            scores = cost_scores(pooled, cost_matrix(self.search.costs, labels))
        if measure.name not in scores:
            known = Pooled.of(found, nominal=bool(labels)).summary
            raise UsageError(f"There is no score {measure.name!r} to tune for; {suggest(measure.name, known)}")
        return scores[measure.name]


def _storable(value: Any) -> Any:
    return value if isinstance(value, str | int | float | None) else repr(value)


def _position(label: str, table: Table) -> int:
    labels = table.header.labels
    if not labels:
        raise UsageError("A threshold is for classes, so it cannot be tuned in a regression.")
    if not label and len(labels) > 2:
        raise UsageError(f"With {len(labels)} classes, say whose threshold to tune, as in threshold.{labels[0]}.")
    if label and label not in labels:
        raise UsageError(f"The threshold is for the class {label!r}, which the data lacks; {suggest(label, labels)}")
    return labels.index(label) if label else len(labels) - 1


def _cut(predicted: Floats, position: int, threshold: float) -> Floats:
    found = decided(predicted, (position, threshold))
    return np.where(found < 0, np.nan, found)


_turns = cache(threading.Semaphore)
_inside = threading.local()


def _on_all_cores(jobs: Sequence[Callable[[], T]]) -> list[T]:
    """All folds that are tuning share the cores, so one that is left over, or alone, gets them all."""
    if (cores := shared_cores()) == 1 or getattr(_inside, "job", False):
        return [check_stopped() or job() for job in jobs]  # type: ignore[func-returns-value]
    stop = threading.Event()

    def flagged(job: Callable[[], T]) -> T:
        _inside.job = True
        try:
            return job()
        finally:
            _inside.job = False

    def in_turn(job: Callable[[], T]) -> T:
        with _turns(cores):
            return interruptible(partial(flagged, job), stop=stop)

    pool = ThreadPoolExecutor(cores, "wekabench-tuning")
    try:
        futures = [pool.submit(in_turn, job) for job in jobs]
        for future in futures:
            while not wait([future], 0.05).done:
                check_stopped()
            future.result()
        return [future.result() for future in futures]
    finally:
        stop.set()
        pool.shutdown(wait=False, cancel_futures=True)


@dataclass(frozen=True, eq=False)
class TunedModel(Model):
    base: Model
    setting: dict[str, Any]
    #: A class's position, and the probability from which it is predicted.
    threshold: tuple[int, float] | None = None

    def predict(self, test: Table, size: int | None = None) -> Floats:
        return self.base.predict(test, size)

    def answer(self, test: Table, size: int | None = None) -> Answer:
        predicted, moved = self.base.answer(test, size)
        return predicted, _cut(predicted, *self.threshold) if self.threshold else moved

    def member_distributions(self, test: Table) -> list[Floats]:
        return self.base.member_distributions(test)

    @property
    def members(self) -> int | None:
        return self.base.members

    @property
    def chosen(self) -> dict[str, Any]:
        return self.setting | self.base.chosen

    def describe(self) -> str:
        setting = ", ".join(f"{name} = {value}" for name, value in self.setting.items())
        return f"Tuning chose {setting}.\n\n{self.base.describe()}"

    def as_weka(self) -> FittedClassifier | None:
        return None if self.threshold else self.base.as_weka()
