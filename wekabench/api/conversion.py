"""Files and folders from one format to another."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial, reduce
from typing import Any

import pandas as pd

from wekabench.api.batch import Job, keeping_target, map_jobs, plan_jobs, report_progress, run_jobs
from wekabench.data import files
from wekabench.data.blocks import read_blocks, write_blocks
from wekabench.data.common_header import ColumnOutline, Outline, merge, outline, under_header
from wekabench.data.faults import blaming
from wekabench.data.options import check_options

#: Python's share of the work, in seconds, from which worker processes repay their start.
_WORTH_PROCESSES = 3
#: More different numbers than this are not the labels of another file.
_MOST_VALUES = 10_000


def convert(
    sources: files.StrPath | Iterable[files.StrPath],
    *,
    to: str,
    out: files.StrPath,
    common_header: bool = False,
    sparse: bool | None = None,
    keep_endings: bool = False,
    overwrite: bool = False,
    read: Mapping[str, Any] | None = None,
    jobs: int | None = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Convert files, and the data files in folders, without starting Java.

    Each file keeps its stem and its sub-folder. Two files that would share an output, or an output that would replace
    an input, are refused before anything is written. A file that fails stops no other. ARFF, Parquet, CSV and
    TSV are read and written block by block, so they need not fit in memory.

    Args:
        to: ``arff``, ``csv``, ``tsv``, ``xlsx``, ``parquet``, ``xrff``, ``json``, ``libsvm`` or ``svmlight``, with
            ``.gz`` if wished.
        out: The folder to write to.
        common_header: Give all the files the same columns, types and labels, matched by name, so that Weka takes one
            as a test set for another. Labels keep the order of the first file that has them.
        sparse: Whether ARFF rows leave out zeros. By default they do if the input's did.
        keep_endings: Write ``a.data`` to ``a.data.arff``, so that it does not clash with ``a.test``.
        overwrite: Replace files that are already there, even a file's own source. Without it, an output that would
            change such a file fails.
        read: Options of ``read``, such as ``{"sheet": "2024"}``.
        jobs: Files at a time. By default one for each core.
        progress: Show a bar on a terminal.

    Returns:
        A row for each file: ``source``, ``output``, ``status`` (``ok`` or ``failed``), ``rows``, ``columns``,
        ``error`` and ``notes``.

    Example:
        >>> convert("arff/iris.arff", to="csv", out="tables")["status"].tolist()
        ['ok']
    """
    options = check_options(read or {})
    planned = plan_jobs(sources, out, to=to, keep_endings=keep_endings, overwrite=overwrite)
    pace: dict[str, Any] = {"jobs": jobs, "progress": progress}
    pace["processes"] = sum(map(_python_seconds, planned)) > _WORTH_PROCESSES
    header = None
    if common_header:
        # Each file is read twice, so that only a few are in memory at once. One that fails here fails again below.
        outcomes = map_jobs(planned, partial(_outline, options=options), label="Reading headers", **pace)
        header = merge([found for found, _, _ in outcomes if found])
    return run_jobs(
        planned, partial(_convert, options=options, header=header, sparse=sparse), label="Converting", **pace
    )


def _python_seconds(job: Job) -> float:
    """A rough guess. Arrow does the bulk of every format but Excel outside the GIL, where threads are enough."""
    endings = files.ending(job.source), files.ending(job.output)
    size = job.source.stat().st_size if ".xlsx" in endings and job.source.exists() else 0
    return (0.007 if endings[0] == ".arff" else 0.02) + size / 1e6


def _outline(job: Job, options: dict[str, Any]) -> Outline:
    return reduce(with_block, map(outline, read_blocks(job.source, advance=report_progress, **options)))


def with_block(above: Outline, block: Outline) -> Outline:
    """The outline of a file's rows so far. Its blocks differ only in their counts and their distinct values."""

    def both(old: ColumnOutline, new: ColumnOutline) -> ColumnOutline:
        values = None if old.values is None or new.values is None else list(dict.fromkeys(old.values + new.values))
        many = old.kind != "nominal" and len(values or ()) > _MOST_VALUES
        return replace(old, known=old.known + new.known, values=None if many else values)

    return {name: both(column, block[name]) for name, column in above.items()}


def _convert(job: Job, options: dict[str, Any], header: Outline | None, sparse: bool | None) -> tuple[int, int]:
    def conformed(frame: pd.DataFrame) -> pd.DataFrame:
        with blaming(job.source):
            return keeping_target(frame if header is None else under_header(frame, header), job.output)

    frames = read_blocks(job.source, advance=report_progress, **options)
    return write_blocks(map(conformed, frames), job.output, sparse=sparse)
