"""One job done to many files: plan every output first, then work on all cores and report each failure."""

import os
import threading
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, as_completed, wait
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from wekabench.cores import usable_cores
from wekabench.data.atomic import keeping, remove_scratch
from wekabench.data.attrs import label_columns
from wekabench.data.faults import caution, collecting, shown
from wekabench.data.files import WRITTEN_FORMATS, StrPath, ending, find_files, stem
from wekabench.data.frames import STRINGS, TARGET, WEIGHT
from wekabench.data.threads import stop_signal
from wekabench.errors import UsageError, WekabenchError, suggest
from wekabench.progress import progress_bar
from wekabench.wording import listed

Result = TypeVar("Result")

#: Seconds that a stopped batch waits for its threads, which look up between blocks but not inside Java or a workbook.
_PATIENCE = 1.0
_advance: ContextVar[Callable[[float], None]] = ContextVar("advance")


@dataclass(frozen=True)
class Job:
    source: Path
    output: Path
    #: Whether the output may change a file that is already there.
    overwrite: bool = False


def plan_jobs(
    sources: StrPath | Iterable[StrPath],
    out: StrPath,
    *,
    to: str | None = None,
    keep_endings: bool = False,
    overwrite: bool = False,
    protect: Iterable[StrPath] = (),
) -> list[Job]:
    """An output in ``out`` for each file, with the sub-folders of each folder mirrored. Nothing is written yet.

    Args:
        to: A format, with ``.gz`` if wished. By default a file keeps its own, or becomes ARFF if that is only read
            or holds no names.
        keep_endings: Add the new ending to the whole name, so that ``a.data`` and ``a.test`` do not clash.
        overwrite: Let an output replace its own source, or a file of its name with other content.
        protect: Other inputs, which no output may replace unless they are that output's own source.
    """
    out = Path(out)
    if out.exists() and not out.is_dir():
        raise UsageError(f"{out} is a file, and the outputs need a folder.")
    if to is not None and (to := to.lower().lstrip(".")).removesuffix(".gz") not in WRITTEN_FORMATS:
        raise UsageError(f"Files cannot be written as {to!r}; {suggest(to, WRITTEN_FORMATS)}")
    jobs: dict[Path, Job] = {}
    for given in map(Path, [sources] if isinstance(sources, str | os.PathLike) else sources):
        folder = given if given.is_dir() else given.parent
        # Outputs kept inside the input folder must not become the next run's inputs.
        earlier = out.resolve() if given.is_dir() and given.resolve() in out.resolve().parents else None
        for source in find_files(given):
            if earlier not in (real := source.resolve()).parents:
                name = _output_name(source, to, keep_endings=keep_endings)
                # A folder of texts is one dataset.
                below = Path() if source == given else source.parent.relative_to(folder)
                jobs.setdefault(real, Job(source, out / below / name, overwrite))
    if not jobs:
        raise UsageError("There are no input files outside the output folder.")
    _check_outputs(list(jobs.values()), overwrite=overwrite, protect=map(Path, protect))
    return list(jobs.values())


def _output_name(source: Path, to: str | None, *, keep_endings: bool) -> str:
    if source.is_dir():
        return f"{source.resolve().name}.{to or 'arff'}"
    if to is None and ending(source)[1:] in set(WRITTEN_FORMATS) - {"libsvm", "svmlight"}:
        return source.name
    return f"{source.name if keep_endings else stem(source)}.{to or 'arff'}"


def _check_outputs(jobs: list[Job], *, overwrite: bool, protect: Iterable[Path]) -> None:
    inputs = {_identity(path) for path in (*protect, *(job.source for job in jobs))} - {None}
    taken: dict[str, Job] = {}
    for job in jobs:
        # On Windows and macOS, names that differ only in case are one file.
        if (other := taken.setdefault(str(job.output).casefold(), job)) is not job:
            same_name = other.source.name.casefold() == job.source.name.casefold()
            advice = "name a folder that holds both" if same_name else "--keep-endings tells them apart"
            raise UsageError(f"{other.source} and {job.source} would both be written to {job.output}; {advice}.")
        if (replaced := _identity(job.output)) in inputs and not (overwrite and replaced == _identity(job.source)):
            advice = ", or pass --overwrite" if replaced == _identity(job.source) else ""
            raise UsageError(f"{job.output} is an input and would be overwritten; choose another folder{advice}.")


def _identity(path: Path) -> object:
    """What is the same for every name and link of one file, or None if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if status.st_ino else path.resolve()


def keeping_target(frame: pd.DataFrame, output: Path) -> pd.DataFrame:
    """The frame with its target last, if the output's format has no other way to mark it."""
    names = [name for name in frame.columns if name != WEIGHT]
    if ending(output) not in (".csv", ".tsv", ".xlsx"):
        return frame
    if len(labels := label_columns(frame)) > 1:
        caution(
            f"{output.name} cannot mark {listed(list(map(shown, labels)), most=4)} as targets, so a model of one would "
            "learn from the others; ARFF and Parquet keep the mark"
        )
    if (target := frame.attrs.get(TARGET, labels[0] if len(labels) == 1 else None)) not in names[:-1]:
        return frame
    return frame[[*(name for name in frame.columns if name != target), target]]


def run_jobs(
    planned: Sequence[Job],
    work: Callable[[Job], tuple[int, int]],
    *,
    label: str,
    jobs: int | None = None,
    processes: bool = False,
    progress: bool = False,
) -> pd.DataFrame:
    """Call ``work``, which writes a job's output and returns its rows and columns, for every job.

    Returns:
        A row for each job, in order: ``source``, ``output``, ``status`` (``ok`` or ``failed``), ``rows``,
        ``columns``, ``error``, and ``notes`` on what was guessed or cut. One file's failure stops no other.
    """
    outcomes = map_jobs(planned, work, label=label, jobs=jobs, processes=processes, progress=progress)
    rows = [
        (str(job.source), str(job.output), "failed" if error else "ok", *(shape or (None, None)), error, notes)
        for job, (shape, error, notes) in zip(planned, outcomes, strict=True)
    ]
    report = pd.DataFrame(rows, columns=["source", "output", "status", "rows", "columns", "error", "notes"])
    return report.astype({"rows": "Int64", "columns": "Int64", "error": STRINGS, "notes": STRINGS})


def map_jobs(
    planned: Sequence[Job],
    work: Callable[[Job], Result],
    *,
    label: str,
    jobs: int | None,
    processes: bool,
    progress: bool,
) -> list[tuple[Result | None, str | None, str | None]]:
    """Each job's result, error and notes. Threads share one JVM; ``processes`` suits work that holds the GIL."""
    workers = 1 if len(planned) == 1 and jobs is None else min(usable_cores(jobs), len(planned))
    mark, stop, futures = uuid.uuid4().hex[:8], threading.Event(), []
    pool = _processes(workers) if processes and workers > 1 else None
    # One file alone fills the bar from 0 to 100.
    scale = 100 if len(planned) == 1 else 1
    with progress_bar(label, scale * len(planned), show=progress) as advance:
        try:
            if pool:
                futures = [pool.submit(_attempt, work, job, mark) for job in planned]
            else:
                attempt = partial(_attempt, work, mark=mark, advance=lambda share: advance(share * scale))
                futures = _in_threads(attempt, planned, workers, stop)
            for _ in as_completed(futures):
                advance(1 if pool else 0)
        except BaseException:
            stop.set()
            if pool:
                pool.shutdown(kill_workers=True)
            else:
                wait([future for future in futures if future.running()], _PATIENCE)
            remove_scratch((job.output for job in planned), mark)
            raise
    if pool:
        pool.shutdown()
    return [
        (None, _describe(error, job), None) if (error := future.exception()) else future.result()
        for job, future in zip(planned, futures, strict=True)
    ]


def report_progress(share: float) -> None:
    """Say that this thread's job has done a further share of its file."""
    _advance.get(lambda share: None)(share)


def _processes(workers: int) -> Any:
    # Unlike the standard pool, loky's does not run the caller's script again in each worker.
    from joblib.externals.loky import ProcessPoolExecutor

    return ProcessPoolExecutor(workers)


def _in_threads(work: Callable[[Job], Any], planned: Sequence[Job], workers: int, stop: threading.Event) -> list[Any]:
    """A future for each job. The standard pool would make the program wait for its threads even after Ctrl-C."""
    futures: list[Future[Any]] = [Future() for _ in planned]
    waiting = deque(zip(planned, futures, strict=True))

    def serve() -> None:
        stop_signal.set(stop)
        while not stop.is_set():
            try:
                job, future = waiting.popleft()
            except IndexError:
                return
            future.set_running_or_notify_cancel()
            try:
                future.set_result(work(job))
            except BaseException as error:
                future.set_exception(error)

    for _ in range(workers):
        threading.Thread(target=serve, daemon=True).start()
    return futures


def _attempt(
    work: Callable[[Job], Result], job: Job, mark: str, advance: Callable[[float], None] = lambda share: None
) -> tuple[Result | None, str | None, str | None]:
    shares: list[float] = []

    def record(share: float) -> None:
        shares.append(share)
        advance(share)

    _advance.set(record)
    with collecting() as notes, keeping(not job.overwrite, mark=mark):
        try:
            return work(job), None, "\n".join(dict.fromkeys(notes)) or None
        except Exception as error:
            # Only the message is kept: a traceback would hold the file's whole frame until the batch ends.
            return None, _describe(error, job), None
        finally:
            advance(1 - sum(shares))


def _describe(error: BaseException, job: Job) -> str:
    if isinstance(error, MemoryError):
        return f"{job.source}: the data does not fit in memory."
    message = str(error) if isinstance(error, WekabenchError | OSError) else f"{type(error).__name__}: {error}"
    return message if message.startswith(str(job.source)) else f"{job.source}: {message}"
