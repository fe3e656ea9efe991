"""How much memory Java may ask for. It ends the whole process, Python included, if it cannot have what it asks."""

import ctypes
import os
import sys
from functools import cache
from pathlib import Path

from wekabench.errors import UsageError, WekaError

_MB = 1 << 20
#: Weka builds trees by recursion, and a degenerate tree is as deep as its data is long. Windows wants under 256 MiB.
_STACK = 256 * _MB - 4096
#: The addresses that Java needs beside its heap, for classes, compiled code and its own threads.
_BESIDE_HEAP = 600 * _MB
_SMALLEST_HEAP = 32 * _MB
#: A heap may be larger than the memory, as it fills only when needed, but Java claims a share of it at the start.
_OVERBOOKING = 8
_M_ARENA_MAX = -8


def bytes_of(heap: str) -> int:
    return int(heap[:-1]) * _MB * (1024 if heap.endswith("g") else 1)


def machine_bytes() -> int:
    """Windows does not say, and is taken to have much."""
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") if hasattr(os, "sysconf") else 1 << 37


def _address_limit() -> int | None:
    """What ``ulimit -v`` allows, which batch systems set. Only Linux enforces it."""
    if sys.platform != "linux":
        return None
    import resource

    limit = resource.getrlimit(resource.RLIMIT_AS)[0]
    return None if limit == resource.RLIM_INFINITY else limit


@cache
def stack_bytes() -> int:
    """For each thread that fits. There is one for each core, and under a limit they share an eighth of it."""
    limit = _address_limit()
    return _STACK if limit is None else min(_STACK, max(limit // 8 // ((os.cpu_count() or 1) + 2) // _MB, 8) * _MB)


def heap_options(heap: str | None) -> list[str]:
    """Java's options for a heap such as ``4g``, or for the default one."""
    memory = machine_bytes()
    if heap and bytes_of(heap) > _OVERBOOKING * memory:
        raise UsageError(f"A heap of {heap} is far more than this machine's memory; choose a smaller one.")
    chosen = f"-Xmx{heap}" if heap else "-XX:MaxRAMPercentage=50"
    if (limit := _address_limit()) is None:
        return [chosen]
    room = limit - int(Path("/proc/self/statm").read_text().split()[0]) * os.sysconf("SC_PAGE_SIZE") - _BESIDE_HEAP
    allowed = f"the limit of {limit // _MB:,} MB on this process's memory (ulimit -v)"
    if room < 3 * _SMALLEST_HEAP:
        raise WekaError(f"Java cannot start within {allowed}; raise it by 1,000 MB or more.")
    if heap and bytes_of(heap) > (most := room * 3 // 4):
        raise UsageError(f"A heap of {heap} does not fit within {allowed}; choose at most {most // _MB}m.")
    if set_option := getattr(ctypes.CDLL(None), "mallopt", None):
        set_option(_M_ARENA_MAX, 2)  # Or glibc reserves 64 MB for each of Java's threads.
    size = chosen if heap or room // 2 > memory // 2 else f"-Xmx{room // 2 // _MB}m"
    return [size, "-XX:CompressedClassSpaceSize=64m", "-XX:ReservedCodeCacheSize=96m"]
