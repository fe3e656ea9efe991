"""Running the folds that a store lacks: long ones first, none twice, and a failure costs only its cell."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field

from wekabench.errors import OutOfMemory, TimeLimit, WekabenchError
from wekabench.learners.first_member import boosts_from
from wekabench.study.definition import Study
from wekabench.study.fold import PLAIN, Fit, Outcome
from wekabench.study.keys import data_key
from wekabench.study.plan import PlannedCell
from wekabench.study.pool import Pool, WorkerDied, local_heap
from wekabench.study.store import COMMIT_SECONDS, Failure, Place, Store
from wekabench.weka import complaints

#: Folds queued for each slot, so that no core waits while results are stored.
_QUEUED = 3


def missing_folds(store: Store, study: Study, key: str, folds: int, *, retry: bool = False) -> list[Place]:
    """The folds that a cell still needs. A failed cell needs none, unless the limit that it hit has since changed."""
    if not retry and (failure := store.failure(key, study.repeats)):
        more_time = (failure.time_limit or math.inf) < (study.limits.seconds or math.inf)
        if not more_time and (failure.heap is None or failure.heap == local_heap()):
            return []
    finished = store.finished(key, study.store)
    return [place for place in itertools.product(range(study.repeats), range(folds)) if place not in finished]


@dataclass(eq=False)
class _Family:
    """Cells that can all be read off the largest one's fit. Most families have one cell."""

    #: The folds that each cell lacks, the largest cell first.
    lacking: dict[PlannedCell, set[Place]] = field(default_factory=dict)
    #: The last fold's time. Until one has finished, the family may be the longest of all.
    seconds: float = math.inf
    #: A fold failed. The rest wait for the next pass, which sees what is still worth fitting.
    halted: bool = False
    #: Folds to fit with no other beside them, since they failed for want of something shared: the heap, or a worker.
    alone: set[Place] = field(default_factory=set)

    @property
    def places(self) -> set[Place]:
        return set().union(*self.lacking.values())

    def job(self, place: Place) -> "_Job":
        return _Job(self, place, [one for one, places in self.lacking.items() if place in places])


@dataclass(frozen=True, eq=False)
class _Job:
    family: _Family
    place: Place
    #: The cells that lack this fold, largest first.
    cells: list[PlannedCell]


class Runner:
    def __init__(self, study: Study, work: Sequence[PlannedCell], store: Store, *, retry: bool = False) -> None:
        self._study, self._store = study, store
        self._meanwhile: Callable[[], None] | None = None
        families: dict[object, _Family] = {}
        cells = {one.cell.key: one for one in work}.values()
        for one in sorted(cells, key=lambda one: (-math.prod(one.table.values.shape), -(one.learner.size or 0))):
            if missing := missing_folds(store, study, one.cell.key, one.resampling.folds, retry=retry):
                store.forget_failures(one.cell.key)
                sizeless = one.learner.resized(1) if one.learner.size else one.learner
                shared = data_key(one.table), repr(one.resampling.identity), one.learner.engine
                family = families.setdefault((shared, sizeless.identity), _Family())
                family.lacking[one] = set(missing)
                if base := boosts_from(one.learner, one.table):
                    families.setdefault((shared, base.identity), family)
        self._families = list(dict.fromkeys(families.values()))

    def count(self) -> int:
        """The number of fits to come, if none fails."""
        return sum(len(family.places) for family in self._families)

    def run(self, pool: Pool, advance: Callable[[float], None], meanwhile: Callable[[], None] | None = None) -> None:
        """``meanwhile`` is called at most once, when only long folds are running and this thread has nothing to do."""
        self._meanwhile = meanwhile
        while waiting := [family for family in self._families if family.places]:
            for family in waiting:
                family.halted = False
                family.alone &= family.places
            if together := [family for family in waiting if not family.alone]:
                self._pass(self._long_first(together), pool, advance, alone=False)
            else:
                jobs = (one.job(place) for one in waiting for place in sorted(one.alone) if not one.halted)
                self._pass(jobs, pool, advance, alone=True)

    def _long_first(self, families: list[_Family]) -> Iterator[_Job]:
        """One fold of each family, to learn how long it takes; then the rest, the longest first."""
        places = {family: sorted(family.places) for family in families}
        yield from (family.job(places[family][0]) for family in families)
        for family in sorted(families, key=lambda family: -family.seconds):
            yield from (family.job(place) for place in places[family][1:] if not family.halted)

    def _pass(self, jobs: Iterator[_Job], pool: Pool, advance: Callable[[float], None], *, alone: bool) -> None:
        running: dict[Future[Outcome], _Job] = {}
        while True:
            room = max(pool.slots(), 1) * _QUEUED
            for job in itertools.islice(jobs, max((1 if alone else room) - len(running), 0)):
                running[pool.submit(job.cells[0].table, self._fit(job))] = job
            if not running:
                return
            done = wait(running, COMMIT_SECONDS, FIRST_COMPLETED).done
            if not done and self._meanwhile:
                self._meanwhile()
                self._meanwhile = None
            for future in done:
                self._record(running.pop(future), future.result(), pool, alone)
                advance(1)
            running = {f: job for f, job in running.items() if not (job.family.halted and f.cancel())}
            self._store.commit_if_due()
            complaints.pass_on()

    def _fit(self, job: _Job) -> Fit:
        largest = job.cells[0]
        fold = largest.resampling.fold(*job.place)
        sizes = tuple(one.learner.size or (None if one is largest else PLAIN) for one in job.cells)
        return Fit(largest.learner, fold, sizes, self._study.store, self._study.limits.seconds)

    def _record(self, job: _Job, outcome: Outcome, pool: Pool, alone: bool) -> None:
        family = job.family
        if not isinstance(outcome, WekabenchError):
            family.seconds = outcome[0].fit_seconds + outcome[0].predict_seconds
            for one, result in zip(job.cells, outcome, strict=True):
                self._store.add_result(one.cell.key, job.place, result)
                family.lacking[one].discard(job.place)
            return
        family.halted = True
        if isinstance(outcome, OutOfMemory | WorkerDied) and not alone:
            family.alone |= family.places if isinstance(outcome, OutOfMemory) else {job.place}
            return
        if isinstance(outcome, TimeLimit):
            failure = Failure("timeout", str(outcome), self._study.limits.seconds)
        else:
            failure = Failure("failed", str(outcome), heap=pool.heap if isinstance(outcome, OutOfMemory) else None)
        # Only the largest size is to blame: a smaller one might have been fitted by itself.
        self._store.add_failure(job.cells[0].cell.key, job.place, failure)
        family.lacking[job.cells[0]].clear()
