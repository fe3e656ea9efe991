"""Running Java work so that Ctrl-C or a time limit can stop it."""

import atexit
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from contextlib import suppress
from functools import cache
from queue import SimpleQueue
from typing import Any, TypeVar

from wekabench.errors import OutOfMemory, TimeLimit, WekaError
from wekabench.weka import complaints
from wekabench.weka.jvm import EXITING, is_running, java, start, translated
from wekabench.weka.memory import stack_bytes

T = TypeVar("T")

_POLL_SECONDS = 0.05
#: How long an interrupted fit gets to end before it is left behind.
_GRACE_SECONDS = 1.0
_stack_lock = threading.Lock()


class _Worker(threading.Thread):
    """Kept between calls, since attaching a thread to Java takes longer than predicting a few rows."""

    def __init__(self) -> None:
        super().__init__(name="wekabench-java", daemon=True)
        self.calls: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        self._java_thread: Any = None
        self.stopped = False
        with _stack_lock:
            usual = threading.stack_size(stack_bytes())
            try:
                self.start()
            except RuntimeError as error:
                if not threading.main_thread().is_alive():
                    raise WekaError(EXITING) from error
                raise OutOfMemory("The system has no room for another thread; run fewer jobs.") from error
            finally:
                threading.stack_size(usual)

    def run(self) -> None:
        try:
            while call := self.calls.get():
                self._answer(*call)
                del call  # Or an idle thread would keep a model alive.
        finally:
            if is_running():
                with suppress(WekaError):  # Java has ended first.
                    java("java.lang.Thread").detach()

    def attach(self) -> None:
        if self._java_thread is None:
            java("java.lang.Thread").attachAsDaemon()
            self._java_thread = java("java.lang.Thread").currentThread()

    def _answer(self, work: Callable[[], Any], future: Future[Any]) -> None:
        try:
            with complaints.held(), translated():
                if is_running():
                    self.attach()
                result = work()
            future.set_result(result)
        except BaseException as error:
            future.set_exception(error)

    def end(self, future: Future[Any] | None = None) -> None:
        """Wait for the thread to end. Unfinished work is interrupted again and again, as Java may clear the flag."""
        self.stopped = True
        self.calls.put(None)
        deadline = time.monotonic() + _GRACE_SECONDS
        while self.is_alive() and time.monotonic() < deadline:
            if self._java_thread is not None and future is not None and not future.done():
                self._java_thread.interrupt()
            self.join(_POLL_SECONDS)


_idle: list[_Worker] = []


def check_stopped() -> None:
    """For work that is not in Java to call now and then. It raises once nobody waits for that work any more."""
    if getattr(threading.current_thread(), "stopped", False):
        raise CancelledError


@cache
def _end_idle_at_exit(java_runs: bool) -> None:
    """Registered again once Java runs: then after JPype's own handler, and so called while Java still lives."""

    def end_all() -> None:
        while _idle:
            _idle.pop().end()

    atexit.register(end_all)


def result_of(future: Future[T], *, seconds: float | None = None, stop: threading.Event | None = None) -> T:
    """Wait in a way that Ctrl-C can break. Raises ``TimeLimit`` after ``seconds``, ``CancelledError`` on ``stop``."""
    started = time.monotonic()
    while not wait([future], min(_POLL_SECONDS, seconds or _POLL_SECONDS)).done:
        if stop is not None and stop.is_set():
            raise CancelledError
        if seconds is not None and time.monotonic() - started >= seconds:
            raise TimeLimit(f"A fit ran past the time limit of {seconds:g} s.")
    return future.result()


def interruptible(work: Callable[[], T], *, seconds: float | None = None, stop: threading.Event | None = None) -> T:
    """Run ``work`` on a thread with a deep stack, and wait for it. Java exceptions arrive as ``WekaError``.

    Python sees no signal while its own thread is inside Java, so every long Java call goes through here.
    Java is not started for work that needs none.
    """
    if isinstance(current := threading.current_thread(), _Worker):
        with translated():
            current.attach()
            return work()
    if is_running():
        start()  # In a forked child or at exit, it says why Java is gone.
    _end_idle_at_exit(is_running())
    try:
        worker = _idle.pop()
    except IndexError:
        worker = _Worker()
    future: Future[T] = Future()
    try:
        worker.calls.put((work, future))
        result = result_of(future, seconds=seconds, stop=stop)
    except BaseException:
        worker.end(future)
        raise
    _idle.append(worker)
    complaints.pass_on()
    return result
