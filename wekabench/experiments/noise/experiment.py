"""How much of an ensemble's gain survives noise in the training rows."""

from typing import Any

import pandas as pd

from wekabench.experiments.kind import Kind, Plot, charts_of
from wekabench.experiments.means import overall
from wekabench.experiments.noise.tables import noise_summary, noise_table
from wekabench.report.page import HtmlTable, Section
from wekabench.study.definition import Study
from wekabench.study.records import Manifest
from wekabench.study.stored import StoredStudy

LEVELS = (5, 10, 20, 30)


class Noise(Kind):
    name = "noise"

    def adjust(self, study: Study) -> dict[str, Any]:
        return {"noise": study.noise or LEVELS}

    def held_by(self, manifest: Manifest) -> bool:
        return any(cell.noise is not None for cell in manifest.cells)

    def tables(self, stored: StoredStudy) -> tuple[pd.DataFrame, pd.DataFrame]:
        return noise_summary(table := noise_table(stored)), table

    def chart(self, summary: pd.DataFrame, table: pd.DataFrame) -> tuple[Plot, pd.DataFrame]:
        from wekabench.experiments.noise.chart import plot_noise

        return plot_noise, table

    def section(self, summary: pd.DataFrame, table: pd.DataFrame) -> Section:
        from wekabench.experiments.noise.chart import plot_noise

        summary = summary.drop(columns="score")
        return Section(
            "Noise",
            [
                "Training values were changed at random; test rows never were. A reduction is the plain classifier's "
                "error minus the ensemble's at the same level, so below zero the ensemble does harm.",
                *charts_of(plot_noise, overall(table), "Reduction in error against noise"),
                HtmlTable(summary, formats=dict.fromkeys(summary.select_dtypes("number"), "z.2%")),
            ],
        )
