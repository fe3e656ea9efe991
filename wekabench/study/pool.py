"""Where folds run."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent import futures
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass

from wekabench.cores import sharing, usable_cores
from wekabench.data.table import Table
from wekabench.errors import OutOfMemory, WekabenchError, WekaError
from wekabench.progress import progress_bar
from wekabench.study.fold import Fit, Outcome, attempt
from wekabench.study.records import FoldResult
from wekabench.weka import complaints, settings
from wekabench.weka.diagnosis import java_cores
from wekabench.weka.garbage import brief_collections
from wekabench.weka.jvm import EXITING, is_running
from wekabench.weka.memory import machine_bytes
from wekabench.weka.threads import result_of


class WorkerDied(WekabenchError):
    """A fold was on a cluster's worker each time that one died, perhaps through another fold's fault."""


@dataclass(frozen=True)
class Pool:
    submit: Callable[[Table, Fit], Future[Outcome]]
    #: How many folds can run at once. A cluster may grow during a study.
    slots: Callable[[], int]
    #: Describes the memory that folds have. One that ran out of it is tried again once that has changed.
    heap: str


def local_heap() -> str:
    return f"{settings.current().heap or 'half'} of {machine_bytes() >> 30} GB"


@contextmanager
def local_pool(jobs: int | None) -> Iterator[Pool]:
    """Threads that share one Java. Leaving the block stops whatever still runs."""
    slots, stop = usable_cores(jobs, java_cores if is_running() else None), threading.Event()
    if not threading.main_thread().is_alive():  # Python then gives a pool no work.
        raise WekaError(EXITING)
    executor = futures.ThreadPoolExecutor(slots, "wekabench-fold")
    try:
        with brief_collections(), sharing(slots):
            yield Pool(lambda table, fit: executor.submit(attempt, table, fit, stop), lambda: slots, local_heap())
    finally:
        stop.set()
        executor.shutdown(cancel_futures=True)


def run_fits(table: Table, fits: Sequence[Fit], jobs: int | None, progress: bool) -> list[FoldResult]:
    """Run folds with no store, and raise the first failure."""
    outcomes = []
    with local_pool(jobs) as pool, progress_bar("Fitting folds", len(fits), show=progress) as advance:
        for future in [pool.submit(table, fit) for fit in fits]:
            outcomes.append(result_of(future))
            if isinstance(outcomes[-1], WekabenchError) and not isinstance(outcomes[-1], OutOfMemory):
                raise outcomes[-1]
            complaints.pass_on()
            advance(1)
    results = []
    for fit, outcome in zip(fits, outcomes, strict=True):
        if isinstance(outcome, OutOfMemory):  # The heap was shared, so the fold may fit by itself.
            outcome = attempt(table, fit)
        if isinstance(outcome, WekabenchError):
            raise outcome
        results.extend(outcome)
    complaints.pass_on()
    return results
