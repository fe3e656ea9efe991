"""Facts about the running Java."""

import hashlib
from functools import cache

from wekabench.weka.jvm import java

#: What ``arithmetic`` gives on Intel's and AMD's processors.
X86 = "6d8211dd8178b97e"


@cache
def arithmetic() -> str:
    """A checksum of Java's logarithms, powers and angles, whose last bit depends on the processor and steers trees."""
    math, values = java("java.lang.Math"), [step / 37 for step in range(1, 400)]
    answers = [float(one(x)) for one in (math.log, math.log10, math.exp, math.sin, math.cos, math.tan) for x in values]
    return hashlib.sha256(repr([*answers, *(float(math.pow(x, x)) for x in values)]).encode()).hexdigest()[:16]


def java_cores() -> int:
    """Java's count, which heeds a container's quota."""
    return int(java("java.lang.Runtime").getRuntime().availableProcessors())


def java_facts() -> dict[str, str]:
    system, runtime = java("java.lang.System"), java("java.lang.Runtime").getRuntime()
    return {
        "java running": f"{system.getProperty('java.vm.name')} {system.getProperty('java.version')}",
        "java heap": f"{runtime.maxMemory() / 2**30:.1f} GiB",
        "java cores": str(java_cores()),
        "java arithmetic": arithmetic() + " (as on x86)" * (arithmetic() == X86),
        "memory": f"{_memory() / 2**30:.1f} GiB",
        "weka running": str(java("weka.core.Version").VERSION),
        "weka home": str(java("weka.core.WekaPackageManager").WEKA_HOME),
    }


def _memory() -> int:
    """The machine's memory, or the container's limit."""
    bean = java("java.lang.management.ManagementFactory").getOperatingSystemMXBean()
    return int(bean.getTotalMemorySize())
