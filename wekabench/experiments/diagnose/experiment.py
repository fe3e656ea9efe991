"""Why an ensemble helps."""

from typing import Any

import pandas as pd

from wekabench.experiments.diagnose.tables import diagnosis_table, pair_table
from wekabench.experiments.kind import Kind, Plot, charts_of
from wekabench.report.page import HtmlTable, Section
from wekabench.study.definition import Study
from wekabench.study.records import Manifest
from wekabench.study.stored import StoredStudy


class Diagnose(Kind):
    name = "diagnose"
    defaults = Kind.defaults | {"folds": 2, "repeats": 10}

    def adjust(self, study: Study) -> dict[str, Any]:
        return {"store": {"training": study.store.training, "members": True}}

    def held_by(self, manifest: Manifest) -> bool:
        return manifest.keep.members

    def tables(self, stored: StoredStudy) -> tuple[pd.DataFrame, pd.DataFrame]:
        return diagnosis_table(stored), pair_table(stored)

    def chart(self, summary: pd.DataFrame, table: pd.DataFrame) -> tuple[Plot, pd.DataFrame]:
        from wekabench.experiments.diagnose.chart import plot_bias_variance, plot_kappa_error

        return (plot_bias_variance, summary) if table.empty else (plot_kappa_error, table)

    def section(self, summary: pd.DataFrame, table: pd.DataFrame) -> Section:
        from wekabench.experiments.diagnose.chart import plot_bias_variance, plot_kappa_error

        return Section(
            "Why the ensembles help",
            [
                "Bias is the part of the error that models make whichever rows they learn from, and variance the part "
                "that changes with the rows (Kohavi and Wolpert). Both need two repeats or more.",
                *charts_of(plot_bias_variance, summary.dropna(subset="bias"), "Bias and variance"),
                "A vote gains most from members that are accurate and yet disagree: the lower left of a kappa-error "
                "diagram. The gap between vote_error and independent_error is what members lose by erring together.",
                *charts_of(plot_kappa_error, table, "A point for each pair of members"),
                HtmlTable(summary.dropna(axis="columns", how="all"), formats={"members": ".3g"}),
            ],
        )
