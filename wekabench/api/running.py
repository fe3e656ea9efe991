"""Running a study."""

import shutil
import tempfile
import weakref
from pathlib import Path
from typing import Any

import pandas as pd

from wekabench.api.results import Results
from wekabench.report.warm import warm_up
from wekabench.study.arguments import make_plan
from wekabench.study.folder import completed, preview
from wekabench.study.options import StudyOptions, takes_study_options
from wekabench.study.plan import Plan


@takes_study_options
def run(data: Any = None, **options: Any) -> Results:
    """Cross-validate each classifier, alone and in each ensemble, on each dataset.

    Args:
        data: A path, a folder, a frame or a list of them; a dict of them by name; a TOML study file; or None for ten
            bundled datasets. The arguments below override a study file's fields.
        out: The folder for the store, ``scores.csv``, ``changes.csv`` and ``report.html``. Running again does only
            what is missing there. With no folder, no report is drawn and the results last as long as the object.
        classifiers: Weka specs or scikit-learn estimators, in a list or in a dict by name. NaiveBayes, Logistic,
            OneR, J48 and RandomForest unless given.
        ensembles: Specs without a base classifier. Bagging and AdaBoostM1 unless given. The plain classifier always
            runs; ``"none"`` runs it alone. Besides Weka's there are Arcing, AdaBoosting, CrossValidatedCommittee and
            the samplers SpreadSubsample, Resample, ClassBalancer and SMOTE. Vote, Stacking and Blending combine all
            the classifiers.
        filters: Weka filters, fitted on each training fold.
        target, task, group, keep_identifiers, read: As in ``evaluate``, for every dataset.
        noise: Percentages of the training values to corrupt. Every cell runs at each, and without noise.
        noise_in: The columns that noise changes: ``"all"`` unless ``"target"`` or ``"features"`` is given.
        costs: The cost of each mistake, as ``{actual: {predicted: cost}}``; any other costs 1. A matrix
            or the path of a ``.cost`` file will do too. They give the scores
            ``total_cost`` and ``average_cost``, and are what CostSensitiveClassifier learns by.
        folds, repeats, seed: 10, 1 and 1 unless given. Repeats use the Experimenter's folds.
        cv, split, preserve_order, rolling, order_by: Other splits in place of folds, as in ``evaluate``.
        test: Test data in place of folds: one for each dataset, in their order or in a dict by their names.
        tune: Options to choose inside each training fold, as for ``Tuned``. They are each classifier's, unless the
            path starts with the name of a scheme or filter, as ``"Bagging.I"`` does.
        engine: With ``"ports"``, each cell that has an exact port is fitted by it, and the others by Weka.
        time_limit: Seconds for one fold. A cell that needs longer gets the status ``timeout``.
        jobs: Folds to fit at once; all cores unless given.
        client: A ``dask.distributed.Client``, or a scheduler's address, to run the folds on.
        retry_failed: Try the cells that failed before once more.
        progress: Show a progress bar in a terminal or a notebook.

    A cell that fails gets a row with its reason, and the study goes on.

    >>> run([wekabench.bundled("iris")], classifiers=["J48"]).changes[["ensemble", "accuracy"]]
    """
    chosen = StudyOptions.of(options)
    return run_plan(make_plan(data, chosen), chosen)


def run_plan(plan: Plan, options: StudyOptions) -> Results:
    out = options.out
    folder = Path(tempfile.mkdtemp(prefix="wekabench-") if out is None else out)
    if out is None:
        # Tied to the plan until there are results to tie it to, so that a failed run leaves nothing behind.
        cleanup = weakref.finalize(plan, shutil.rmtree, folder, ignore_errors=True)
    with completed(plan, folder, options, None if out is None else warm_up) as evidence:
        results = Results(evidence)
        if out is None:
            cleanup.detach()
            weakref.finalize(evidence, shutil.rmtree, folder, ignore_errors=True)
        else:
            results.save()
    return results


@takes_study_options
def dry_run(data: Any = None, *, out: str | Path, **options: Any) -> pd.DataFrame:
    """The plan of ``run`` with the same arguments: a row for each cell, with its folds ``done`` and ``to_do``."""
    chosen = StudyOptions.of(options)
    return preview(make_plan(data, chosen), Path(out), retry=chosen.retry_failed)
