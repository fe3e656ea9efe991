"""Folds on a dask.distributed cluster."""

import math
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from wekabench.cores import sharing
from wekabench.data.table import Table
from wekabench.errors import UsageError, WekabenchError
from wekabench.study.fold import Fit, Outcome, attempt
from wekabench.study.keys import machinery
from wekabench.study.locking import say
from wekabench.study.pool import Pool, WorkerDied
from wekabench.weka import complaints
from wekabench.weka.settings import weka_identity

try:
    from distributed import Client, KilledWorker, WorkerPlugin, get_worker
except ImportError:
    raise UsageError("A cluster needs Dask; install wekabench with its 'cluster' extra.") from None

_CONNECT_SECONDS = 15
#: Dask restarts a worker that died within about this time, which is not worth a word.
_QUIET_SECONDS = 5


class _Holder(WorkerPlugin):  # type: ignore[misc]
    """Carries a table to each worker once, also to those that join later. Dask would drop and resend plain data."""

    def __init__(self, table: Table) -> None:
        self.table = table


def _refuse_other(worker: str, theirs: dict[str, str], ours: dict[str, str]) -> None:
    differing = sorted(name for name in theirs.keys() | ours.keys() if theirs.get(name) != ours.get(name))
    if differing == ["arithmetic"]:
        raise UsageError(
            f"Worker {worker} has another arithmetic in Java than this machine, so its numbers could differ; "
            "start the study and its workers on one kind of processor."
        )
    if differing:
        what = "wekabench" if {"wekabench", "code"} & set(differing) else "Weka"
        raise UsageError(
            f"Worker {worker} has another {what} ({theirs[what.lower()]}; {', '.join(differing)} differs from ours), "
            "so its numbers could differ; install the same wekabench and add-ons there."
        )


def _attempt_on_worker(holder: str, fit: Fit, ours: dict[str, str]) -> tuple[Outcome, list[str]]:
    """The fold's outcome, and Weka's complaints for the user to see."""
    worker: Any = get_worker()
    with complaints.held(), sharing(worker.state.nthreads):
        # Workers may join after the start, so each fold checks again.
        _refuse_other(worker.address, machinery(fit.learner), ours)
        return attempt(worker.plugins[holder].table, fit), complaints.take()


def _connect(address: str) -> Any:
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(f"No Dask scheduler answers at {address}.") from error


def _pass_on(remote: Any, local: Future[Outcome]) -> None:
    if not local.set_running_or_notify_cancel():
        return
    try:
        outcome, heard = remote.result()
        complaints.hear(heard)
        local.set_result(outcome)
    except KilledWorker:
        local.set_result(WorkerDied("Every worker that tried this fold died."))
    except WekabenchError as error:
        local.set_exception(error)
    except BaseException as error:
        local.set_exception(WekabenchError(f"The cluster failed ({error!r}); finished folds are kept."))


@contextmanager
def cluster_pool(client: Any) -> Iterator[Pool]:
    """A pool on a ``distributed.Client``, or on the scheduler at an address."""
    with ExitStack() as stack:
        if isinstance(client, str):
            client = stack.enter_context(_connect(client))
        waiting = f"Waiting for a worker to join the cluster at {client.scheduler.address}."
        if not client.nthreads():
            say(waiting)
            client.wait_for_workers(1)
        identity = weka_identity()
        for worker, theirs in client.run(weka_identity).items():
            _refuse_other(worker, theirs, identity)
        holders: set[str] = set()
        running: dict[Future[Outcome], Any] = {}
        run = uuid.uuid4().hex

        def submit(table: Table, fit: Fit) -> Future[Outcome]:
            if (holder := f"wekabench-{run}-{table.digest}") not in holders:
                client.register_plugin(_Holder(table), name=holder)
                holders.add(holder)
            local: Future[Outcome] = Future()
            running[local] = remote = client.submit(_attempt_on_worker, holder, fit, machinery(fit.learner), pure=False)
            local.add_done_callback(running.pop)  # Dask frees a result once nothing refers to it.
            remote.add_done_callback(lambda finished: _pass_on(finished, local))
            return local

        last_seen = time.monotonic()

        def slots() -> int:
            nonlocal last_seen
            if threads := int(sum(client.nthreads().values())):
                last_seen = time.monotonic()
            elif time.monotonic() - last_seen > _QUIET_SECONDS:
                say(waiting)
                last_seen = math.inf
            return threads

        try:
            # The next run's workers may have more memory, which only they could tell.
            yield Pool(submit, slots, "a cluster's")
        finally:
            with suppress(OSError):
                client.cancel(list(running.values()))
                for holder in holders:
                    client.unregister_worker_plugin(holder)
