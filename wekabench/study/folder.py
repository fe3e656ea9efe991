"""Bringing an output folder up to date with a plan."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path

import pandas as pd

from wekabench.errors import UsageError
from wekabench.progress import progress_bar
from wekabench.study.keys import format_1_key, uses_java
from wekabench.study.locking import holding, say
from wekabench.study.options import StudyOptions
from wekabench.study.plan import Plan
from wekabench.study.pool import Pool, local_pool
from wekabench.study.records import Manifest
from wekabench.study.repair import repair
from wekabench.study.reuse import OldFolds
from wekabench.study.runner import Runner, missing_folds
from wekabench.study.store import FILE, OUTPUTS, Store, open_store
from wekabench.study.stored import StoredStudy
from wekabench.weka import jvm, settings
from wekabench.weka.diagnosis import arithmetic


@contextmanager
def completed(
    plan: Plan, out: Path, options: StudyOptions, meanwhile: Callable[[], None] | None = None
) -> Iterator[StoredStudy]:
    """Run what the folder lacks, then yield the evidence while still holding the folder.

    A second run on the same folder waits here, and then finds that much done. ``meanwhile`` may be called while
    long folds are fitted, to get ready for what comes after them.
    """
    _apply_heap(plan)
    if out.exists() and not out.is_dir():
        raise UsageError(f"The output folder {out} is a file.")
    if not (out / FILE).exists():
        _ = plan.manifest  # A mistake in the study should leave no folder behind.
    out.mkdir(parents=True, exist_ok=True)
    with holding(out):
        repair(out)
        with open_store(out, create=True) as store:
            store.claim(OUTPUTS)
            if not _is_done(plan, store, options.retry_failed):
                _run(plan, store, options, meanwhile)
            if removed := store.remove_stale():
                say(f"Removed what was written from earlier results in {out}: {', '.join(removed)}.")
        yield StoredStudy.load(out)


def _apply_heap(plan: Plan) -> None:
    """The study's heap, unless the user has chosen one or Java already runs."""
    if plan.study.limits.heap and not settings.current().heap and not jvm.is_running():
        settings.configure(heap=plan.study.limits.heap)


def _is_done(plan: Plan, store: Store, retry: bool) -> bool:
    """Judged by the stored plan, since making one starts Java."""
    if (stored := store.manifest()) is None or stored.digest != plan.digest:
        return False
    folds = {info.name: info.design.folds for info in stored.datasets}
    return not any(missing_folds(store, plan.study, one.key, folds[one.dataset], retry=retry) for one in stored.cells)


def _run(plan: Plan, store: Store, options: StudyOptions, meanwhile: Callable[[], None] | None) -> None:
    manifest, before = plan.manifest, store.manifest()
    if any(uses_java(one.learner) for one in plan.work):
        manifest = replace(manifest, versions={**manifest.versions, "arithmetic": arithmetic()})
    if manifest != before:
        store.set_manifest(manifest, same_scores=before is not None and _same_cells(plan, before))
    if old := OldFolds(store, plan.study, plan.work):
        with _pool(plan, options) as pool:
            old.take_over(pool, options.progress)
    runner = Runner(plan.study, plan.work, store, retry=options.retry_failed)
    if count := runner.count():
        with _pool(plan, options) as pool, progress_bar("Fitting folds", count, show=options.progress) as advance:
            runner.run(pool, advance, meanwhile)


def _same_cells(plan: Plan, before: Manifest) -> bool:
    """Whether the plan would score the folds that the earlier one scored, under the same names."""
    now = plan.manifest
    if (now.repeats, [info.costs for info in now.datasets]) != (before.repeats, [i.costs for i in before.datasets]):
        return False
    return len(now.cells) == len(before.cells) and all(
        old.names == one.cell.names
        and (old.key == one.cell.key or old.key == format_1_key(one.table, one.learner, one.resampling))
        for old, one in zip(before.cells, plan.work, strict=True)
    )


def _pool(plan: Plan, options: StudyOptions) -> AbstractContextManager[Pool]:
    if options.client is None:
        return local_pool(plan.study.limits.jobs)
    from wekabench.study.cluster import cluster_pool

    return cluster_pool(options.client)


def preview(plan: Plan, out: Path, *, retry: bool = False) -> pd.DataFrame:
    """A row for each cell with its folds, how many are done and how many a run would fit. Nothing is written."""
    _apply_heap(plan)
    if (out / FILE).exists():
        with open_store(out) as store:
            manifest, counts = _progress(plan, store, retry)
    else:
        manifest, counts = plan.manifest, {}
    totals = {info.name: info.design.folds * manifest.repeats for info in manifest.datasets}
    rows = []
    for cell in manifest.cells:
        done, left = counts.get(cell.key, (0, total := totals[cell.dataset]))
        status = "to do" if left else "done" if done == total else "failed"
        rows.append((*cell.names.values(), total, done, left, status))
    return pd.DataFrame(rows, columns=["dataset", "classifier", "ensemble", "folds", "done", "to_do", "status"])


def _progress(plan: Plan, store: Store, retry: bool) -> tuple[Manifest, dict[str, tuple[int, int]]]:
    """The plan, and the folds that are done and that are left for each key of which the store knows."""
    study, manifest, old = plan.study, store.manifest(), {}
    if manifest is None or not _is_done(plan, store, retry):
        manifest, old = plan.manifest, OldFolds(store, study, plan.work).places
    folds, known = {info.name: info.design.folds for info in manifest.datasets}, store.keys() | old.keys()
    counts = {}
    for cell in (cell for cell in manifest.cells if cell.key in known):
        done = store.finished(cell.key, study.store).union(old.get(cell.key, ()))
        left = set(missing_folds(store, study, cell.key, folds[cell.dataset], retry=retry)) - done
        counts[cell.key] = sum(repeat < study.repeats for repeat, _ in done), len(left)
    return manifest, counts
