"""The remedies for unbalanced classes."""

from importlib.util import find_spec
from typing import Any

import pandas as pd

from wekabench.experiments.balance.tables import balance_summary, class_table
from wekabench.experiments.kind import Kind, Plot, charts_of
from wekabench.learners.registry import COST_SENSITIVE
from wekabench.learners.sampling import SAMPLERS
from wekabench.report.page import HtmlTable, Section
from wekabench.study.definition import Study
from wekabench.study.records import Manifest
from wekabench.study.stored import StoredStudy

_RATES = ("accuracy", "tpr_macro", "recall", "precision", "f_measure")


class Balance(Kind):
    name = "balance"

    def adjust(self, study: Study) -> dict[str, Any]:
        if "ensembles" in study.model_fields_set:
            return {}
        costed = all(entry.costs or study.costs for entry in study.datasets)
        smote = ["SMOTE"] * (find_spec("imblearn") is not None)
        return {"ensembles": [*SAMPLERS, *smote, *[COST_SENSITIVE, f"{COST_SENSITIVE} -M"] * costed]}

    def held_by(self, manifest: Manifest) -> bool:
        return any(cell.balances for cell in manifest.cells)

    def tables(self, stored: StoredStudy) -> tuple[pd.DataFrame, pd.DataFrame]:
        return balance_summary(stored, table := class_table(stored)), table

    def chart(self, summary: pd.DataFrame, table: pd.DataFrame) -> tuple[Plot, pd.DataFrame]:
        from wekabench.experiments.balance.chart import plot_balance

        return plot_balance, summary

    def section(self, summary: pd.DataFrame, table: pd.DataFrame) -> Section:
        from wekabench.experiments.balance.chart import plot_balance

        formats = dict.fromkeys(_RATES, ".1%") | dict.fromkeys(["total_cost", "instances"], ".6g")
        return Section(
            "Unbalanced classes",
            [
                "Only training rows were sampled or reweighted, so these scores are for the true mix of classes.",
                *charts_of(plot_balance, summary.dropna(subset="rarest"), "The rarest class's recall and precision"),
                HtmlTable(summary, formats=formats),
                Section("Every class", [HtmlTable(table, formats=formats)], folded=True),
            ],
        )
