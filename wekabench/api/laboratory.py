"""Experiments on why and when an ensemble helps. Each is a study, stored and resumed as ``run``'s are."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import pandas as pd

from wekabench.api.results import Results
from wekabench.api.running import run_plan
from wekabench.errors import UsageError, suggest
from wekabench.experiments.balance.experiment import Balance
from wekabench.experiments.curve.experiment import Curve
from wekabench.experiments.diagnose.experiment import Diagnose
from wekabench.experiments.kind import Findings, Kind
from wekabench.experiments.means import overall
from wekabench.experiments.noise.experiment import Noise
from wekabench.report.files import write_csv, write_output
from wekabench.study.arguments import make_plan
from wekabench.study.options import StudyOptions, takes_study_options

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Experiment:
    """What ``curve``, ``noise``, ``diagnose`` or ``balance`` found."""

    _kind: Kind
    _found: Findings
    #: The study underneath, with its ``scores``, ``changes`` and ``failures``.
    results: Results

    @property
    def name(self) -> str:
        return self._kind.name

    @property
    def answer(self) -> str:
        """What the experiment found, in the few sentences that open its report, a paragraph a line."""
        return self.results.answer

    @property
    def summary(self) -> pd.DataFrame:
        """The findings in short."""
        return self._found.summary

    @property
    def table(self) -> pd.DataFrame:
        """The detail: a row for each point, pair of members or class."""
        return self._found.table

    def in_words(self) -> list[tuple[str, pd.DataFrame]]:
        """The summary as the report shows it: tables of text with headings in words, each after its caption."""
        return [(one.caption, one.text()) for one in self._kind.listings(self._found) if len(one.rows)]

    def chart(self, dataset: str | None = None) -> "Figure":
        """A panel for each classifier on one dataset; unless named, on the mean over all, or else on each."""
        plot, rows = self._kind.chart(self._found)
        if dataset is not None and dataset not in (names := set(self.summary["dataset"]) | set(rows["dataset"])):
            raise UsageError(f"There is no dataset {dataset!r}; {suggest(dataset, sorted(names))}")
        return plot(overall(rows) if dataset is None else rows[rows["dataset"] == dataset])

    def __repr__(self) -> str:
        return f"{self.answer}\n\n{self.summary!r}"

    def _repr_html_(self) -> str:
        paragraphs = "".join(f"<p>{html.escape(line)}</p>" for line in self.answer.split("\n"))
        return f'<div class="tex2jax_ignore mathjax_ignore">{paragraphs}{self.summary.to_html(index=False)}</div>'


def _run(kind: Kind, data: Any, study: dict[str, Any]) -> Experiment:
    options = StudyOptions.of(study)
    kind.check(plan := make_plan(data, options, kind))
    results = run_plan(plan, options)
    found = Experiment(kind, kind.findings(results.evidence), results)
    if options.out is not None:
        from wekabench.report.style import save

        write = partial(write_output, results.folder, force=True)
        write(f"{kind.name}.csv", partial(write_csv, found.table))
        write(f"{kind.name}_summary.csv", partial(write_csv, found.summary))
        write(f"{kind.name}.png", partial(save, found.chart()))
    return found


@takes_study_options
def curve(
    data: Any = None, *, members: int | Sequence[int] | None = None, score: str | None = None, **study: Any
) -> Experiment:
    """Training and test score against the number of members, for each dataset and for their mean.

    Only the largest ensemble is fitted, where its first members are the smaller ones.

    Args:
        members: The sizes, or just the largest. Unless given, up to an ensemble's own ``-I``, or else to 50.
        score: A column of ``scores.csv``. The error rate unless given, or ``rrse`` in a regression.
        study: Any argument of ``run``. The classifier is J48 unless given.

    ``summary`` says where each curve levels off and whether it overfits; ``table`` has the points.

    >>> curve(wekabench.bundled("glass"), members=25).summary
    """
    return _run(Curve(members, score), data, study)


@takes_study_options
def noise(data: Any = None, **study: Any) -> Experiment:
    """Each ensemble's reduction in error as the training rows get noisier, after Opitz and Maclin (1999).

    Args:
        noise: Percentages: each training value's chance of becoming another. 5, 10, 20 and 30 unless given.
        study: Any argument of ``run``, such as ``noise_in="target"``. The classifier is J48 unless given. Each repeat
            draws new noise.

    ``summary`` has a column for each level; ``table`` has a row for each dataset, ensemble and level.
    """
    return _run(Noise(), data, study)


@takes_study_options
def diagnose(data: Any = None, **study: Any) -> Experiment:
    """Bias and variance of each classifier and ensemble, and the members' errors and disagreement.

    It takes ``run``'s arguments. Unless told otherwise it runs J48 with 10 repeats of 2 folds: training sets that
    overlap more than halves do would hide much of the variance. Every row must be tested once in a repeat, so it
    refuses ``split``, ``rolling`` and ``test``. Your own ``cv`` runs once, which gives no bias and variance.

    ``summary`` has a row for each cell; ``table`` has the pairs of members in the kappa-error diagram.
    """
    return _run(Diagnose(), data, study)


@takes_study_options
def balance(data: Any = None, **study: Any) -> Experiment:
    """Compare the remedies for unbalanced classes.

    It takes ``run``'s arguments. Unless told otherwise it runs J48 with SpreadSubsample, Resample and ClassBalancer;
    with SMOTE, if imbalanced-learn is installed; and, given ``costs``, with both kinds of CostSensitiveClassifier.

    ``summary`` has the rarest class's recall and precision beside accuracy and cost; ``table`` has every class.

    >>> balance(wekabench.bundled("labor"), costs={"bad": {"good": 5}}).summary
    """
    return _run(Balance(), data, study)
