"""Weka against scikit-learn, prediction by prediction."""

import tempfile
import warnings
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from wekabench.errors import DataError, UsageError
from wekabench.experiments.crosscheck.agreement import agreement_tables, mean_causes, overview
from wekabench.experiments.crosscheck.pairs import Pair, PairPlan
from wekabench.learners.registry import is_estimator, learner_for
from wekabench.measures.names import NONE
from wekabench.report.files import write_csv, write_output
from wekabench.study.arguments import Variant, each_of, make_plan
from wekabench.study.definition import CLASSIFIERS
from wekabench.study.folder import completed
from wekabench.study.options import StudyOptions, takes_study_options
from wekabench.study.records import Manifest
from wekabench.study.sweeps import Choice, classifier_choices, ensemble_choices

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PAGE = "crosscheck.html"


@dataclass(frozen=True, eq=False, repr=False)
class Crosscheck:
    """What ``crosscheck`` found. Shares and gaps are fractions, and a gap is the port's score minus Weka's."""

    #: A row for each dataset and classifier: ``agreement``, the ``differing`` among the ``predictions``, the largest
    #: ``probability_gap``, and ``accuracy_gap`` with its 95% interval (corrected resampled t) from ``gap_low`` to
    #: ``gap_high``. The ``seed_`` columns compare Weka with itself under another seed.
    summary: pd.DataFrame
    #: A row for each dataset, classifier and ``step``: the ``agreement`` reached, the step's ``gain``, and its
    #: ``definition`` in plain words.
    causes: pd.DataFrame
    #: Each prediction that differs. ``row`` is a position in the data, from 0; each side's probability is that of
    #: its own answer.
    differences: pd.DataFrame
    min_agreement: float | None = None

    @property
    def overview(self) -> pd.DataFrame:
        """A row for each classifier, with its medians across the datasets."""
        return overview(self.summary)

    @property
    def mean_causes(self) -> pd.DataFrame:
        """``causes`` as means over the datasets."""
        return mean_causes(self.causes)

    @property
    def shortfalls(self) -> pd.DataFrame:
        """The rows of ``summary`` in which a side failed, or the agreement is below ``min_agreement``."""
        return self.summary[~(self.summary["agreement"] >= (self.min_agreement or 0))]

    @property
    def passed(self) -> bool:
        return self.shortfalls.empty

    def plot(self) -> "Figure":
        """For each classifier, its agreement on each dataset and what each step buys."""
        from wekabench.experiments.crosscheck.page import plot_crosscheck

        return plot_crosscheck(self.summary, self.causes)

    def __repr__(self) -> str:
        medians = (f"{row.classifier} {row.median_agreement:.2%}" for row in self.overview.itertuples())
        return f"<Crosscheck, median agreement: {', '.join(medians)}>"


@dataclass(frozen=True)
class _Asked(Variant):
    """Spells the command that the page shows."""

    explain: bool
    least: float | None
    name = "crosscheck"

    @property
    def words(self) -> list[object]:
        return [*["--no-explain"] * (not self.explain), *["--min-agreement", self.least] * (self.least is not None)]


@takes_study_options
def crosscheck(
    data: Any = None,
    *,
    classifiers: Any = None,
    estimator: Any = None,
    ensembles: Any = None,
    explain: bool = True,
    min_agreement: float | None = None,
    **study: Any,
) -> Crosscheck:
    """Run Weka's classifiers and their scikit-learn ports on the same folds, and measure why they differ.

    Args:
        data: Paths, folders, frames or a study file, as for ``run``; None for ten bundled datasets.
        classifiers: One Weka spec or several. NaiveBayes, Logistic, OneR, J48 and RandomForest unless given.
        estimator: Your own classifier, to check in place of the built-in port. The specs may then be any.
        ensembles: Bagging or AdaBoostM1, with options, to check around each classifier as well.
        explain: Also go from scikit-learn's default estimator to the built-in port, one known difference at a time.
            It takes up to twelve more cross-validations for each pair.
        min_agreement: The share, from 0 to 1, that each pair must reach on each dataset for ``passed`` to be true.
        out: A folder for the store, the tables, a chart and ``crosscheck.html``. Running again fits only what has
            changed.

    The other arguments are those of ``run``.

    >>> crosscheck(wekabench.bundled("iris"), classifiers="NaiveBayes", min_agreement=0.999).passed
    True
    """
    if min_agreement is not None and not 0 <= min_agreement <= 1:
        raise UsageError(f"The least agreement is a share from 0 to 1, such as 0.99, not {min_agreement:g}.")
    data = list(data) if isinstance(data, Iterator) else data
    options = StudyOptions.of(study)
    if options.noise or options.costs:
        raise UsageError("A cross-check takes no noise and no costs.")
    out, declared = options.out, make_plan(data, StudyOptions()).study
    if classifiers is None and "classifiers" in declared.model_fields_set:
        classifiers = _specs(classifier_choices(declared))
    if ensembles is None and "ensembles" in declared.model_fields_set:
        ensembles = _specs(ensemble_choices(declared))
    pairs = _pairs(classifiers, estimator, ensembles, explain)
    sides = {name: side for pair in pairs for name, side in pair.classifiers.items()}
    asked = make_plan(
        data, replace(options, classifiers=classifiers, ensembles=ensembles), _Asked(explain, min_agreement)
    )
    command = asked.command if estimator is None else ""
    plan = PairPlan(make_plan(data, replace(options, classifiers=sides, ensembles=[])).study, pairs, command)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="wekabench-")) if out is None else out)
        # Folds already fill the cores. scikit-learn's default Logistic not converging is part of what is measured.
        stack.enter_context(threadpool_limits(1))
        stack.enter_context(warnings.catch_warnings(action="ignore", category=ConvergenceWarning))
        evidence = stack.enter_context(completed(plan, folder, options))
        if numeric := [info.name for info in evidence.manifest.datasets if not info.labels]:
            raise DataError(f"{numeric[0]} has a numeric target, and a cross-check compares classes.")
        found = Crosscheck(*agreement_tables(evidence, pairs), min_agreement)
        if out is not None:
            _save(found, folder, evidence.manifest)
    return found


def _specs(choices: list[Choice]) -> list[str]:
    for choice in choices:
        if choice.filters or is_estimator(choice.value):
            raise UsageError(f"{choice.field}: a cross-check takes Weka specs, with no filters of their own.")
    return [str(choice.value) for choice in choices]


def _pairs(classifiers: Any, estimator: Any, ensembles: Any, explain: bool) -> list[Pair]:
    if estimator is not None:
        if not is_estimator(estimator) or "classification" not in learner_for(estimator).needs.tasks:
            raise UsageError(f"The estimator must be a scikit-learn classifier, not a {type(estimator).__name__}.")
        if classifiers is None:
            raise UsageError("Name the Weka classifier to check the estimator against.")
    specs = each_of(CLASSIFIERS if classifiers is None else classifiers)
    around = [None, *(spec for spec in each_of(ensembles) if spec.strip().lower() != NONE)]
    pairs = (Pair.of(spec, estimator, ensemble, explain=explain) for spec in specs for ensemble in around)
    return list({pair.name: pair for pair in pairs}.values())


def _save(found: Crosscheck, folder: Path, manifest: Manifest) -> None:
    numbered = found.differences.assign(row=found.differences["row"] + 1)
    for name, table in (("agreement", found.summary), ("causes", found.causes), ("differences", numbered)):
        write_output(folder, f"{name}.csv", partial(write_csv, table))

    def page(path: Path) -> None:
        from wekabench.experiments.crosscheck.page import crosscheck_page

        path.write_text(crosscheck_page(found.summary, found.causes, numbered, manifest), encoding="utf-8")

    def chart(path: Path) -> None:
        from wekabench.report.style import save

        save(found.plot(), path, dpi=110)

    write_output(folder, PAGE, page)
    write_output(folder, "crosscheck.png", chart)
