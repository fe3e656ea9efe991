"""Scratch space for a kernel, and running one so that it can be stopped."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

import numpy as np

from wekabench.data.table import Floats
from wekabench.ports.kernels.compiler import LANES
from wekabench.ports.kernels.logarithms import fill_logs
from wekabench.ports.kernels.nodes import FRAME
from wekabench.ports.kernels.records import DIGIT, FEW, Data, Desk

T = TypeVar("T")

#: Called again and again while work goes on. It raises to stop the work.
watchdog: ContextVar[Callable[[], None]] = ContextVar("watchdog", default=lambda: None)

#: Work on up to this many cells ends too soon to be worth a thread.
_BRIEF = 4_000_000
_POLL_SECONDS = 0.05


def stoppable(work: Callable[[], T], stop: Any, cells: float) -> T:
    """Python sees no Ctrl-C while its thread is in a kernel, so long work gets another, which watches ``stop[0]``."""
    check = watchdog.get()
    check()
    if cells <= _BRIEF:
        return work()
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    try:
        threading.Thread(target=run, name="wekabench-kernel", daemon=True).start()
        while not wait([future], _POLL_SECONDS).done:
            check()
    except BaseException:
        stop[0] = True
        wait([future], 1)
        raise
    return future.result()


def tree_cells(data: Data, size: int, trees: int = 1) -> float:
    """The cells that growing trees may touch. A tree can be as deep as it has rows."""
    return size * (data.width * trees + size / 10)


@cache
def _whole_terms(bits: int) -> Floats:
    numbers = np.arange(1 << bits, dtype=np.float64)
    logs = np.maximum(numbers, 1)
    fill_logs(logs)
    return numbers * logs


def desk_for(data: Data, size: int, room: int | None = None, frames: int = 0) -> Desk:
    """For nodes of up to ``size`` rows. Memory that is never written costs nothing, so the sizes are generous."""
    room, ways = size if room is None else room, most_branches(data) + 2
    terms = _whole_terms(max(size.bit_length(), 12))

    def arrays(names: str, length: int, dtype: type = np.float64) -> dict[str, Any]:
        return {name: np.empty(length + 2, dtype) for name in names.split()}

    return Desk(
        stop=np.zeros(1, bool),
        room=room,
        whole_terms=terms,
        tabled=len(terms),
        **arrays("stacked_rows", room, np.int32),
        **arrays("stacked_weights", room),
        **arrays("waiting", FRAME * (frames + ways), np.int64),
        **arrays("rows classes units order highs", size, np.int32),
        **arrays("weights before gains", size),
        **arrays("keys spare", size, np.int64),
        **arrays("lows", max(size, FEW + LANES, 1 << DIGIT, ways), np.int32),
        **arrays("present numbering known_units left_units", data.classes, np.int32),
        **arrays("totals known left terms", data.classes),
        **arrays("table running best", ways * data.classes),
        **arrays("shares best_shares", ways),
        **arrays("counts bounds", ways, np.int64),
    )


def most_branches(data: Data) -> int:
    return int(data.levels[data.features].max(initial=2, where=data.nominal[data.features]))
