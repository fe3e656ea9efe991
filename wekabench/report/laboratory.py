"""The report's sections on curves, noise, diagnostics and unbalanced classes. An ordinary study has none."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import pandas as pd

from wekabench.experiments.balance.tables import balance_summary, class_table
from wekabench.experiments.curve.tables import curve_summary, curve_table, on_curve
from wekabench.experiments.diagnose.tables import diagnosis_table, pair_table
from wekabench.experiments.means import MEAN, overall
from wekabench.experiments.noise.tables import noise_summary, noise_table
from wekabench.report.page import Block, Chart, HtmlTable, Section
from wekabench.study.stored import StoredStudy

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_CHARTS = 12
_RATES = ("accuracy", "tpr_macro", "recall", "precision", "f_measure")


def sections(evidence: StoredStudy) -> list[Section]:
    """A section for each kind of experiment that the study holds."""
    cells = evidence.manifest.cells
    tags = {tag for cell in cells for tag in cell.tags}
    wanted = {
        _curves: any(map(on_curve, cells)),
        _noise: "noise" in tags,
        _diagnostics: "store" in tags,
        _balance: "balance" in tags,
    }
    return [section(evidence) for section, present in wanted.items() if present]


def _charts(plot: Callable[[pd.DataFrame], "Figure"], table: pd.DataFrame, caption: str) -> list[Block]:
    """A chart for each dataset and classifier, so that they flow with the page. The means come first."""
    ordered = table.sort_values("dataset", key=lambda names: names != MEAN, kind="stable")
    groups = [rows for _, rows in ordered.groupby(["dataset", "classifier"], sort=False)]
    charts: list[Block] = [Chart(plot(rows), caption) for rows in groups[:_MOST_CHARTS]]
    return charts + [f"These are the first {_MOST_CHARTS} of {len(groups)} charts."] * (len(groups) > _MOST_CHARTS)


def _curves(evidence: StoredStudy) -> Section:
    from wekabench.report.laboratory_charts import plot_curves

    table = curve_table(evidence)
    return Section(
        "Number of members",
        [
            "A curve levels off at the first size that has 90% of its best gain over the plain classifier. It "
            "overfits if, from its best size to its last, the test error rises by more than two standard errors "
            "while the training error does not rise. The best size was picked on the test rows, so its score "
            "flatters it.",
            *_charts(plot_curves, table, "Error against the number of members"),
            HtmlTable(curve_summary(table), formats=dict.fromkeys(["plain", "best", "last"], ".2%")),
        ],
    )


def _noise(evidence: StoredStudy) -> Section:
    from wekabench.report.laboratory_charts import plot_noise

    table = noise_table(evidence)
    summary = noise_summary(table).drop(columns="score")
    return Section(
        "Noise",
        [
            "Training values were changed at random; test rows never were. A reduction is the plain classifier's "
            "error minus the ensemble's at the same level, so below zero the ensemble does harm.",
            *_charts(plot_noise, overall(table), "Reduction in error against noise"),
            HtmlTable(summary, formats=dict.fromkeys(summary.select_dtypes("number"), "z.2%")),
        ],
    )


def _diagnostics(evidence: StoredStudy) -> Section:
    from wekabench.report.laboratory_charts import plot_bias_variance, plot_kappa_error

    summary = diagnosis_table(evidence)
    return Section(
        "Why the ensembles help",
        [
            "Bias is the part of the error that models make whichever rows they learn from, and variance the part "
            "that changes with the rows (Kohavi and Wolpert). Both need two repeats or more.",
            *_charts(plot_bias_variance, summary.dropna(subset="bias"), "Bias and variance"),
            "A vote gains most from members that are accurate and yet disagree: the lower left of a kappa-error "
            "diagram. The gap between vote_error and independent_error is what members lose by erring together.",
            *_charts(plot_kappa_error, pair_table(evidence), "A point for each pair of members"),
            HtmlTable(summary.dropna(axis="columns", how="all"), formats={"members": ".3g"}),
        ],
    )


def _balance(evidence: StoredStudy) -> Section:
    from wekabench.report.laboratory_charts import plot_balance

    classes = class_table(evidence)
    summary = balance_summary(evidence, classes)
    formats = dict.fromkeys(_RATES, ".1%") | dict.fromkeys(["total_cost", "instances"], ".6g")
    return Section(
        "Unbalanced classes",
        [
            "Only training rows were sampled or reweighted, so these scores are for the classes as they really occur.",
            *_charts(plot_balance, summary.dropna(subset="rarest"), "The rarest class's recall and precision"),
            HtmlTable(summary, formats=formats),
            Section("Every class", [HtmlTable(classes, formats=formats)], folded=True),
        ],
    )
