"""Writing a file whole or not at all, and never over an input."""

import filecmp
import os
import shutil
import stat
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from wekabench.data.threads import check_stop
from wekabench.errors import UsageError

_rule: ContextVar[tuple[bool, str]] = ContextVar("rule", default=(False, ""))


def check_not_input(output: Path, inputs: Iterable[Path | None]) -> None:
    if output.exists() and any(path and path.exists() and output.samefile(path) for path in inputs):
        raise UsageError(f"{output} is an input, and would be overwritten; choose another name.")


@contextmanager
def keeping(keep: bool, *, mark: str = "") -> Iterator[None]:
    """If ``keep``, writing in this block refuses to change a file that is already there.

    Scratch files carry ``mark`` in their names, so that ``remove_scratch`` can find those of a worker that was killed.
    """
    token = _rule.set((keep, mark))
    try:
        yield
    finally:
        _rule.reset(token)


def remove_scratch(outputs: Iterable[Path], mark: str) -> None:
    for folder in {_destination(output).parent for output in outputs}:
        for scratch in folder.glob(f".{mark}*"):
            with suppress(OSError):
                scratch.unlink()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the ending of ``path``, whose content takes its place if the block succeeds.

    A file that was there keeps its permissions, its owner and the links to it.
    """
    keep, mark = _rule.get()
    check_stop()
    destination = _destination(path)
    destination.parent.mkdir(parents=True, exist_ok=True)
    scratch = destination.with_name(f".{mark}{uuid.uuid4().hex[:12]}{''.join(path.suffixes[-2:])}")
    try:
        if path.exists():
            # What replaces a private file must not be open to others while it is written.
            scratch.touch(0o600)
        yield scratch
        check_stop()
        if not path.exists():
            scratch.replace(destination)
        elif not keep:
            _replace(scratch, path, destination)
        elif not filecmp.cmp(scratch, path, shallow=False):
            raise UsageError(f"{path} is already there with other content; choose another place, or pass --overwrite.")
    finally:
        scratch.unlink(missing_ok=True)


def _destination(path: Path) -> Path:
    """The file that a link leads to. A device or a pipe has no folder for a scratch file."""
    return Path(os.path.realpath(path)) if path.is_symlink() and (path.is_file() or not path.exists()) else path


def _replace(scratch: Path, path: Path, destination: Path) -> None:
    old = path.stat()
    if old.st_nlink > 1 or not stat.S_ISREG(old.st_mode):
        # Renaming would part the file from its other names, or put a plain file in place of a pipe.
        with scratch.open("rb") as new, path.open("wb") as file:
            shutil.copyfileobj(new, file)
        return
    if hasattr(os, "chown"):
        # Only root may give a file away, but anyone may hand it to a group of their own.
        for owner in (-1, old.st_uid):
            with suppress(OSError):
                os.chown(scratch, owner, old.st_gid)
    # Some network drives and memory sticks have no permissions to set.
    with suppress(OSError):
        scratch.chmod(stat.S_IMODE(old.st_mode))
    scratch.replace(destination)
