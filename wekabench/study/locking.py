"""One run at a time in a folder."""

import errno
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import filelock

from wekabench.study.store import FILE

#: Without the system's locks, a run holds the folder for as long as it renews a file this often.
LEASE_SECONDS = 15


def say(message: str) -> None:
    """Tell the person who waits, in a script or a notebook too."""
    print(message, file=sys.stderr, flush=True)


@contextmanager
def holding(folder: Path) -> Iterator[None]:
    lock: filelock.BaseFileLock
    if _has_locks(path := folder / f".{FILE}.lock"):
        lock, more = filelock.FileLock(path), ""
    else:
        lock = filelock.SoftFileLease(path.with_suffix(".lease"), lease_duration=LEASE_SECONDS)
        more = f" If that run was killed, this one goes on in {LEASE_SECONDS} seconds."
    with ExitStack() as stack:
        try:
            stack.enter_context(lock.acquire(timeout=0.5))
        except filelock.Timeout:
            say(f"Waiting for another run to finish in {folder}.{more}")
            stack.enter_context(lock.acquire())
        yield


def _has_locks(path: Path) -> bool:
    """The system frees its lock when a run is killed. Some clusters' file systems, such as Lustre, have none."""
    if sys.platform == "win32":
        return True
    import fcntl

    with path.open("a+b") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError as error:
            return error.errno not in (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP)
    return True
