"""Weka's filters on frames and files."""

from pathlib import Path
from typing import Any

import pandas as pd

from wekabench.api.batch import Job, keeping_target, plan_jobs, run_jobs
from wekabench.data.faults import blaming
from wekabench.data.files import write
from wekabench.data.options import check_options
from wekabench.errors import UsageError
from wekabench.learners.filtered import resolve_filters
from wekabench.learners.preparation import FrameFilters, Target
from wekabench.study.inputs import Data, as_frame, target_of
from wekabench.weka.garbage import brief_collections


def apply_filters(data: Data, filters: Any, *, target: Target = None, fit_on: Data = None) -> pd.DataFrame:
    """Run Weka filters in order and return the result as a new frame.

    This fits the filters on all the rows. To test a classifier, pass them to ``evaluate`` or ``run`` instead, which
    fit them on each training fold.

    Args:
        data: A frame, a path or the wrapper's ``Instances``.
        filters: A spec such as ``"NumericToNominal -R 1"``, or a list of them.
        target: The class, by name or by number from 1: the last column unless given, or False for none.
            Most filters leave the class alone, and a missing class is never filled in.
        fit_on: Fit the filters on this data instead, and apply them to ``data`` as to a test set.

    The index is kept unless a filter works on rows. If a filter moves the class from the last place, the frame
    remembers it as its default target.

    >>> apply_filters(wekabench.bundled("labor"), ["ReplaceMissingValues", "Normalize"]).dropna().shape
    (57, 17)
    """
    training = data if fit_on is None else fit_on
    fitted, filtered = FrameFilters.fit(as_frame(training), filters, target_of(training, target))
    return filtered if fit_on is None else fitted.apply(as_frame(data))


def filter_files(
    sources: Any,
    filters: Any,
    *,
    out: str | Path,
    to: str | None = None,
    target: Target = None,
    fit_on: str | Path | None = None,
    keep_endings: bool = False,
    overwrite: bool = False,
    read: dict[str, Any] | None = None,
    jobs: int | None = None,
    progress: bool = False,
) -> pd.DataFrame:
    """``apply_filters`` to files and folders, on all cores of one Java. Sub-folders are mirrored in ``out``.

    Each file fits the filters for itself, unless ``fit_on`` names one file to fit them on for all. The other options
    and the result, a row for each file with its status, are those of ``convert``.
    """
    read = check_options(read or {})
    protect = [] if fit_on is None else [fit_on]
    planned = plan_jobs(sources, out, to=to, keep_endings=keep_endings, overwrite=overwrite, protect=protect)
    full_specs = resolve_filters(filters)
    if not full_specs:
        raise UsageError("Name at least one filter.")
    fitted = None if fit_on is None else FrameFilters.fit(as_frame(fit_on, read), full_specs, target)

    def work(job: Job) -> tuple[int, int]:
        if fitted is None:
            frame = FrameFilters.fit(as_frame(job.source, read), full_specs, target)[1]
        elif fit_on is not None and job.source.samefile(fit_on):
            frame = fitted[1]  # As the training set: a sampler acts on it, but passes test sets through.
        else:
            with blaming(job.source):
                frame = fitted[0].apply(as_frame(job.source, read))
        write(keeping_target(frame, job.output), job.output)
        return frame.shape

    with brief_collections():
        return run_jobs(planned, work, label="Filtering", jobs=jobs, progress=progress)
