"""The Java virtual machine: started once, on first use, quietly and offline."""

import atexit
import locale
import os
import re
import sys
import tempfile
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from wekabench.errors import OutOfMemory, WekaError
from wekabench.spec import shorten
from wekabench.weka import complaints, settings
from wekabench.weka.memory import heap_options
from wekabench.weka.settings import java_version as java_version

EXITING = "Python is exiting, so Weka cannot run any more; do this work before the program ends, not in atexit."

_OPTIONS = (
    "-Xrs",  # Signals stay Python's: otherwise Ctrl-C or SIGTERM takes the process down.
    "-Xss8m",  # For Java's own threads, and the most that Python's main thread has. Ours have more.
    "-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:+UseParallelGC",
    "-XX:+UseTransparentHugePages",
    "-XX:+UseCompactObjectHeaders",
    # Java would let garbage fill a third of the heap, which costs gigabytes and gains nothing.
    f"-XX:MaxNewSize={256 * (os.cpu_count() or 1)}m",
    "-XX:NewSize=64m",
    "-XX:GCTimeRatio=32",
    # The compiler competes with the folds for cores. With less inlining it is done sooner.
    "-XX:InlineSmallCode=1000",
    "-XX:FreqInlineSize=120",
    "-XX:Tier4BackEdgeThreshold=2000000",  # Or it compiles most methods twice, the first time in mid-loop.
    "-XX:-UsePerfData",
    "-Xlog:disable",
    "--enable-native-access=ALL-UNNAMED",
    "--add-opens=java.base/java.lang=ALL-UNNAMED",  # Weka's package loader needs it.
    "-Djava.awt.headless=true",
    "-Dfile.encoding=UTF-8",
    "-Duser.language=en",  # Weka formats and parses numbers by the locale.
    "-Duser.country=US",
    "-Duser.timezone=UTC",
    "-Dweka.packageManager.offline=true",
)

_lock = threading.Lock()
_started_in: list[int] = []
_closed = threading.Event()
# Java holds loggers weakly, and a collected one would forget its level.
_kept: list[Any] = []


def is_running() -> bool:
    return bool(_started_in)


def start() -> None:
    """Start Java, or join the one that the user has started."""
    if not _started_in:
        with _lock:
            if not _started_in:
                _start()
                settings.freeze()
                _started_in.append(os.getpid())
                atexit.register(_closed.set)  # JPype's own handler comes next, and ends Java.
    if _closed.is_set():
        raise WekaError(EXITING)
    if _started_in[0] != os.getpid():
        raise WekaError(
            "Java does not survive a fork; start worker processes with 'spawn', "
            "as in multiprocessing.get_context('spawn'), or use joblib."
        )


def java(name: str) -> Any:
    """A Java class by its full name."""
    start()
    return _load(name)


@cache
def _load(name: str) -> Any:
    import jpype

    return jpype.JClass(name)


def _start() -> None:
    import jpype.config

    if jpype.isJVMStarted():
        try:
            _load("weka.core.Version")
        except TypeError:
            raise WekaError("Java was started without Weka on its class path; let wekabench start it.") from None
        return
    chosen = settings.current()
    options = [
        *_OPTIONS,
        *heap_options(chosen.heap),
        f"-DWEKA_HOME={chosen.packages or _own_weka_home()}",
        f"-Dweka.packageManager.loadPackages={str(chosen.packages is not None).lower()}",
    ]
    library, jars = settings.java_library(settings.java_home()), [str(jar) for jar in settings.class_path()]
    with _same_file_names():
        jpype.startJVM(str(library), *options, classpath=jars, convertStrings=True, interrupt=False)
    _listen()
    if hasattr(os, "register_at_fork"):  # A forked child has none of Java's threads, and would wait for them at exit.
        os.register_at_fork(after_in_child=lambda: setattr(jpype.config, "onexit", False))
    if chosen.packages:
        _load("weka.core.WekaPackageManager").loadPackages(False, False, False)
    if wrapper := sys.modules.get("weka.core.jvm"):
        wrapper.started = True  # type: ignore[attr-defined]
    if threading.current_thread() is not threading.main_thread():
        _load("java.lang.Thread").detach()  # Or the process hangs at exit.


@contextmanager
def _same_file_names() -> Iterator[None]:
    """In the C locale Python reads file names as UTF-8, but Java as ASCII, and then cannot find its own files."""
    differ = os.name == "posix" and sys.getfilesystemencoding() == "utf-8" and locale.getencoding() != "UTF-8"
    before = os.environ.get("LC_ALL")
    if differ:
        os.environ["LC_ALL"] = "C.UTF-8"
    try:
        yield
    finally:
        if before is None:
            os.environ.pop("LC_ALL", None)
        else:
            os.environ["LC_ALL"] = before


def _own_weka_home() -> Path:
    """Weka makes folders in its home, which would otherwise be the user's ``~/wekafiles``."""
    home = settings.cache_folder() / "weka-home"
    try:
        home.mkdir(parents=True, exist_ok=True)
    except OSError:  # Compute nodes and containers often have a read-only home.
        return Path(tempfile.mkdtemp(prefix="wekabench-"))
    return home


def _listen() -> None:
    import jpype

    _kept.append(_load("java.util.logging.Logger").getLogger("com.github.fommil"))
    _kept[0].setLevel(_load("java.util.logging.Level").OFF)
    if not os.environ.get("WEKABENCH_JAVA_OUTPUT"):
        system = _load("java.lang.System")
        for redirect, only_warnings in ((system.setOut, True), (system.setErr, False)):
            _kept.append(jpype.JProxy("java.nio.channels.WritableByteChannel", inst=complaints.Listener(only_warnings)))
            stream = _load("java.nio.channels.Channels").newOutputStream(_kept[-1])
            redirect(_load("java.io.PrintStream")(stream))


@contextmanager
def translated(prefix: str = "") -> Iterator[None]:
    """Turn a Java exception into a one-line ``WekaError`` that holds no Java object, and pass on complaints."""
    import jpype

    try:
        yield
    except jpype.JException as thrown:
        traceback.clear_frames(thrown.__traceback__)  # They hold the half-built model, which may fill the heap.
        error = _our_error(thrown, prefix)
    else:
        complaints.pass_on()
        return
    raise error from None


def _our_error(thrown: Any, prefix: str) -> WekaError:
    trace = str(thrown.stacktrace())
    while thrown.getCause() is not None:
        thrown = thrown.getCause()
    kind = str(thrown.getClass().getSimpleName())
    if kind == "OutOfMemoryError":
        return OutOfMemory("Java ran out of memory (OutOfMemoryError); give it a larger heap with --heap.", trace)
    message = str(thrown.getMessage() or "")
    complaints.forget(" ".join(message.split()) or kind)
    # Without the scheme's name, a classifier and the ensembles around it fail for one cause.
    message = re.sub(r"^\w+: Cannot handle", "The scheme cannot handle", " ".join(shorten(message).split()))
    if clash := re.match(r"Attribute names are not unique! Causes: ('.*')", message):
        message = (
            f"Two columns would be named {clash[1]}; if that is a word, give StringToWordVector a prefix: -P word_"
        )
    if not message or not (kind == "Exception" or kind.startswith(("Illegal", "Unsupported", "Weka", "NoSupport"))):
        message = f"{kind}: {message}".removesuffix(": ")
    return WekaError(prefix + message, trace)
