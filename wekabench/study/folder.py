"""Bringing an output folder up to date with a plan."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
from filelock import FileLock

from wekabench.errors import UsageError
from wekabench.progress import progress_bar
from wekabench.study.options import StudyOptions
from wekabench.study.plan import Plan
from wekabench.study.pool import local_pool
from wekabench.study.records import Manifest
from wekabench.study.runner import Runner, missing_folds
from wekabench.study.store import FILE, OUTPUTS, Store, open_store
from wekabench.study.stored import StoredStudy
from wekabench.weka import jvm, settings


@contextmanager
def completed(plan: Plan, out: Path, options: StudyOptions) -> Iterator[StoredStudy]:
    """Run what the folder lacks, then yield the evidence while still holding the folder.

    A second run on the same folder waits here, and then finds that much done.
    """
    _apply_heap(plan)
    if out.exists() and not out.is_dir():
        raise UsageError(f"The output folder {out} is a file.")
    if not (out / FILE).exists():
        _ = plan.manifest  # A mistake in the study should leave no folder behind.
    out.mkdir(parents=True, exist_ok=True)
    with FileLock(out / f".{FILE}.lock"):
        with open_store(out, create=True) as store:
            store.claim(OUTPUTS)
            manifest = _manifest(plan, store)
            if manifest != store.manifest():
                store.set_manifest(manifest)
            folds = {info.name: info.design.folds for info in manifest.datasets}
            retry = options.retry_failed
            if any(missing_folds(store, plan.study, c.key, folds[c.dataset], retry=retry) for c in manifest.cells):
                _run(plan, store, options)
        yield StoredStudy.load(out)


def _apply_heap(plan: Plan) -> None:
    """The study's heap, unless the user has chosen one or Java already runs."""
    if plan.study.limits.heap and not settings.current().heap and not jvm.is_running():
        settings.configure(heap=plan.study.limits.heap)


def _manifest(plan: Plan, store: Store) -> Manifest:
    """The stored plan if nothing has changed, since making a plan starts Java."""
    stored = store.manifest()
    return stored if stored is not None and stored.digest == plan.digest else plan.manifest


def _run(plan: Plan, store: Store, options: StudyOptions) -> None:
    if plan.manifest != store.manifest():
        store.set_manifest(plan.manifest)
    runner = Runner(plan.study, plan.work, store, retry=options.retry_failed)
    if options.client is None:
        pool = local_pool(plan.study.limits.jobs)
    else:
        from wekabench.study.cluster import cluster_pool

        pool = cluster_pool(options.client)
    with pool as opened, progress_bar("Fitting folds", runner.count(), show=options.progress) as advance:
        runner.run(opened, advance)


def preview(plan: Plan, out: Path, *, retry: bool = False) -> pd.DataFrame:
    """A row for each cell with its folds, how many are done and how many a run would fit. Nothing is written."""
    _apply_heap(plan)
    study = plan.study
    if not (out / FILE).exists():
        folds = {info.name: info.design.folds for info in plan.manifest.datasets}
        counts = [(cell, 0, folds[cell.dataset] * study.repeats) for cell in plan.manifest.cells]
    else:
        with open_store(out) as store:
            manifest = _manifest(plan, store)
            folds = {info.name: info.design.folds for info in manifest.datasets}
            counts = [
                (
                    cell,
                    sum(repeat < study.repeats for repeat, _ in store.finished(cell.key, study.store)),
                    len(missing_folds(store, study, cell.key, folds[cell.dataset], retry=retry)),
                )
                for cell in manifest.cells
            ]
    rows = [
        (
            *c.names.values(),
            total := folds[c.dataset] * study.repeats,
            done,
            left,
            "to do" if left else "done" if done == total else "failed",
        )
        for c, done, left in counts
    ]
    return pd.DataFrame(rows, columns=["dataset", "classifier", "ensemble", "folds", "done", "to_do", "status"])
