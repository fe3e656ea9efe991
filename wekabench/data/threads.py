"""Work on the parts of one large file on all cores. numpy and pyarrow release the GIL."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from itertools import chain, islice
from typing import TypeVar

Part = TypeVar("Part")
Result = TypeVar("Result")

#: A signal reaches only the main thread, which sets this event of the threads that work for it.
stop_signal: ContextVar[threading.Event | None] = ContextVar("stop_signal", default=None)


class Stopped(BaseException):
    """This thread's work is no longer wanted."""


def check_stop() -> None:
    if (signal := stop_signal.get()) and signal.is_set():
        raise Stopped


def in_order(work: Callable[[Part], Result], parts: Iterable[Part]) -> Iterator[Result]:
    """Like ``map``. Only a few results wait at a time, so a slow consumer does not fill the memory."""
    parts = iter(parts)
    if len(first := list(islice(parts, 2))) < 2:
        yield from map(work, first)
        return
    import pyarrow as pa

    # Arrow's count is at hand without another import. More than eight threads only queue for the GIL.
    cores = min(pa.cpu_count(), 8)
    with ThreadPoolExecutor(cores) as pool:
        waiting: deque[Future[Result]] = deque()
        for part in chain(first, parts):
            check_stop()
            waiting.append(pool.submit(work, part))
            if len(waiting) > 2 * cores:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
