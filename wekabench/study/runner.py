"""Running the folds that a store lacks: long ones first, none twice, and a failure costs only its cell."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field

from wekabench.errors import OutOfMemory, TimeLimit, WekabenchError
from wekabench.study.definition import Study
from wekabench.study.fold import Fit, Outcome
from wekabench.study.plan import PlannedCell
from wekabench.study.pool import Pool
from wekabench.study.store import COMMIT_SECONDS, Failure, Place, Store

#: Folds queued for each slot, so that no core waits while results are stored.
_QUEUED = 3


def missing_folds(store: Store, study: Study, key: str, folds: int, *, retry: bool = False) -> list[Place]:
    """The folds that a cell still needs. A failed cell needs none, unless its time limit has since been raised."""
    failure = store.failure(key, study.repeats)
    if failure and not retry and (failure.time_limit or math.inf) >= (study.limits.seconds or math.inf):
        return []
    finished = store.finished(key, study.store)
    return [place for place in itertools.product(range(study.repeats), range(folds)) if place not in finished]


@dataclass(eq=False)
class _Family:
    """Cells that differ only in their number of members, so that one fit a fold serves all. Most have one cell."""

    cells: list[PlannedCell] = field(default_factory=list)
    #: The last fold's time. Until one has finished, the family may be the longest of all.
    seconds: float = math.inf
    #: A fold failed. The rest wait for the next pass, which sees what is still worth fitting.
    halted: bool = False
    #: It ran out of memory, perhaps through no fault of its own, since the heap is shared.
    alone: bool = False


@dataclass(frozen=True, eq=False)
class _Job:
    family: _Family
    place: Place
    #: The cells that lack this fold, largest first.
    cells: list[PlannedCell]


class Runner:
    def __init__(self, study: Study, work: Sequence[PlannedCell], store: Store, *, retry: bool = False) -> None:
        self._study, self._store = study, store
        families: dict[object, _Family] = {}
        for one in {one.cell.key: one for one in work}.values():
            if missing_folds(store, study, one.cell.key, one.resampling.folds, retry=retry):
                store.forget_failures(one.cell.key)
                sizeless = one.learner.resized(1) if one.learner.size else one.learner
                shared = one.table.digest, repr(one.resampling.identity), sizeless.identity
                families.setdefault(shared, _Family()).cells.append(one)
        self._families = sorted(families.values(), key=lambda family: -math.prod(family.cells[0].table.values.shape))
        for family in self._families:
            family.cells.sort(key=lambda one: -(one.learner.size or 0))

    def count(self) -> int:
        """The number of fits to come, if none fails."""
        return sum(len(self._jobs(family)) for family in self._families)

    def run(self, pool: Pool, advance: Callable[[float], None]) -> None:
        while waiting := [family for family in self._families if self._jobs(family)]:
            for family in waiting:
                family.halted = False
            together = [family for family in waiting if not family.alone]
            self._pass(self._long_first(together or waiting), pool, advance, alone=not together)

    def _jobs(self, family: _Family) -> list[_Job]:
        lacking: dict[Place, list[PlannedCell]] = {}
        for one in family.cells:
            for place in missing_folds(self._store, self._study, one.cell.key, one.resampling.folds):
                lacking.setdefault(place, []).append(one)
        return [_Job(family, place, cells) for place, cells in sorted(lacking.items())]

    def _long_first(self, families: list[_Family]) -> Iterator[_Job]:
        """One fold of each family, to learn how long it takes; then the rest, the longest first."""
        tried = {}
        for family in families:
            first = self._jobs(family)[0]
            tried[family] = first.place
            yield first
        for family in sorted(families, key=lambda family: -family.seconds):
            yield from (job for job in self._jobs(family) if job.place != tried[family] and not family.halted)

    def _pass(self, jobs: Iterator[_Job], pool: Pool, advance: Callable[[float], None], *, alone: bool) -> None:
        running: dict[Future[Outcome], _Job] = {}
        while True:
            room = 1 if alone else max(pool.slots(), 1) * _QUEUED
            for job in itertools.islice(jobs, max(room - len(running), 0)):
                running[pool.submit(job.cells[0].table, self._fit(job))] = job
            if not running:
                return
            for future in wait(running, COMMIT_SECONDS, FIRST_COMPLETED).done:
                self._record(running.pop(future), future.result(), alone)
                advance(1)
            running = {f: job for f, job in running.items() if not (job.family.halted and f.cancel())}
            self._store.commit_if_due()

    def _fit(self, job: _Job) -> Fit:
        largest = job.cells[0]
        fold = largest.resampling.fold(*job.place)
        sizes = tuple(one.learner.size for one in job.cells)
        return Fit(largest.learner, fold, sizes, self._study.store, self._study.limits.seconds)

    def _record(self, job: _Job, outcome: Outcome, alone: bool) -> None:
        if not isinstance(outcome, WekabenchError):
            job.family.seconds = outcome[0].fit_seconds + outcome[0].predict_seconds
            for one, result in zip(job.cells, outcome, strict=True):
                self._store.add_result(one.cell.key, job.place, result)
            return
        job.family.halted = True
        if isinstance(outcome, OutOfMemory) and not alone:
            job.family.alone = True
            return
        # Only the largest size is to blame: a smaller one might have been fitted by itself.
        late = isinstance(outcome, TimeLimit)
        failure = (
            Failure("timeout", str(outcome), self._study.limits.seconds) if late else Failure("failed", str(outcome))
        )
        self._store.add_failure(job.cells[0].cell.key, job.place, failure)
