"""JPype runs Python's whole collector after each of Java's. That takes longer than Java's own, and holds the GIL."""

import gc
import time
from collections.abc import Iterator
from contextlib import contextmanager

#: One full collection takes about a tenth of a second, which a block this long can afford.
_SECONDS = 2
#: When the first block began, and then when each full collection did. A loop of short blocks makes garbage too.
_swept: list[float] = []


@contextmanager
def brief_collections() -> Iterator[None]:
    """Pass over what the block did not make, mostly imported modules. It is collected once if that is due."""
    _swept[:] = _swept or [time.monotonic()]
    due, sweeping = _swept[0] + _SECONDS, False

    def sweep_once(phase: str, facts: dict[str, int]) -> None:
        nonlocal due, sweeping
        if sweeping:
            sweeping = False
            gc.freeze()
        elif phase == "start" and facts["generation"] == 2 and time.monotonic() > due:
            due, sweeping = float("inf"), True
            _swept[0] = time.monotonic()
            gc.unfreeze()

    gc.freeze()
    gc.callbacks.append(sweep_once)
    try:
        yield
    finally:
        gc.callbacks.remove(sweep_once)
        gc.unfreeze()
