"""How many things to run at once."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from wekabench.errors import UsageError

_shares: list[int] = []


def usable_cores(jobs: int | None = None, count: Callable[[], int] | None = None) -> int:
    """``jobs`` if given, otherwise the cores that this process may use, within a container's CPU quota.

    ``count`` is a quicker way to that number than importing joblib, for a caller that has one.
    """
    if jobs is None or jobs == -1:
        if count is not None:
            return count()
        from joblib import cpu_count

        return int(cpu_count())
    if jobs < 1:
        raise UsageError(f"jobs must be at least 1, not {jobs}.")
    return jobs


@contextmanager
def sharing(slots: int) -> Iterator[None]:
    """Within the block, work that spreads over the cores by itself, such as tuning, has this many."""
    _shares.append(slots)
    try:
        yield
    finally:
        _shares.remove(slots)


def shared_cores() -> int:
    return min(_shares, default=0) or usable_cores()
