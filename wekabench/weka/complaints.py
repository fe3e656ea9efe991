"""What Weka prints while it works. Each complaint becomes one Python warning; its other output is dropped."""

import re
import threading
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from wekabench.errors import WekaError

#: With its debugging options a scheme prints without end.
_MOST_AT_ONCE = 5
_LONGEST = 400
_STACK_FRAME = re.compile(r"\s+(at |\.\.\. \d+ more)")
_NO_STEMMER = re.compile(r"Stemmer '(.*)' unknown!")


class WekaWarning(UserWarning):
    """Weka complained, but went on. Each complaint is shown once in a process.

    >>> import warnings
    >>> with warnings.catch_warnings(action="ignore", category=WekaWarning):
    ...     result = evaluate("J48 -C 0.7", bundled("iris"))
    """


class _Thread(threading.local):
    unfinished = b""
    #: A complaint after which Weka goes on to a wrong result.
    fatal = ""
    holds = False


_thread = _Thread()
_lock = threading.Lock()
#: By their gist, so that a complaint with other numbers in it counts as the same.
_pending: dict[str, str] = {}
_shown: set[str] = set()


class Listener:
    """The Python side of a Java channel. Java calls it on the thread that prints."""

    def __init__(self, only_warnings: bool) -> None:
        self._only_warnings = only_warnings

    def write(self, buffer: Any) -> int:
        start, end = buffer.position(), buffer.limit()
        printed = _thread.unfinished + bytes(memoryview(buffer.array()))[start:end]
        buffer.position(end)
        _thread.unfinished = b"" if printed.endswith(b"\n") else printed[: _LONGEST * 4]
        text = printed.decode(errors="replace")
        if unknown := _NO_STEMMER.match(text):
            _thread.fatal = (
                f"Weka lacks the Snowball stemmer {unknown[1]!r}, and would leave the words as they are; "
                "use LovinsStemmer, or load the add-on snowball-stemmers with --packages."
            )
        elif not (
            _thread.unfinished or _STACK_FRAME.match(text) or (self._only_warnings and "warn" not in text.lower())
        ):
            hear([" ".join(text.split())[:_LONGEST]])
        return int(end - start)

    def isOpen(self) -> bool:
        return True

    def close(self) -> None:
        pass


def hear(complaints: Iterable[str]) -> None:
    with _lock:
        for text in filter(None, complaints):
            if (gist := re.sub(r"[\d.]+", "", text)) not in _shown and len(_pending) < _MOST_AT_ONCE:
                _pending.setdefault(gist, text)


def take() -> list[str]:
    """The complaints not yet shown, for another process to show."""
    with _lock:
        taken = list(_pending.values())
        _pending.clear()
    return taken


def forget(message: str) -> None:
    """Drop what an error is about to say anyway."""
    _thread.fatal = ""
    hear(text for text in take() if message not in text)


@contextmanager
def held() -> Iterator[None]:
    """Leave complaints to the thread that waits for this one, so that a filter on warnings cannot fail a fold."""
    before, _thread.holds = _thread.holds, True
    try:
        yield
    finally:
        _thread.holds = before


def pass_on() -> None:
    """Warn of what Weka has complained about since the last call."""
    if fatal := _thread.fatal:
        _thread.fatal = ""
        raise WekaError(fatal)
    if _pending and not _thread.holds:
        with _lock:
            new = dict(_pending)
            _pending.clear()
            _shown.update(new)
        for text in new.values():
            warnings.warn(f"Weka says: {text}", WekaWarning, stacklevel=2)
