"""How much of an ensemble's gain survives noise in the training rows."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from wekabench.experiments.kind import Findings, Kind, Plot
from wekabench.experiments.listing import Listing, blocks_of
from wekabench.experiments.means import MEAN, overall
from wekabench.experiments.noise.tables import noise_summary, noise_table
from wekabench.experiments.noise.words import noise_answer, noise_listings
from wekabench.measures.names import NONE
from wekabench.study.definition import Study
from wekabench.study.records import Manifest
from wekabench.study.stored import StoredStudy

if TYPE_CHECKING:
    from wekabench.report.page import Section

LEVELS = (5, 10, 20, 30)


class Noise(Kind):
    name = "noise"
    title = "What noise in the training rows does"

    def adjust(self, study: Study) -> dict[str, Any]:
        return {"noise": study.noise or LEVELS}

    def held_by(self, manifest: Manifest) -> bool:
        return any(cell.noise is not None for cell in manifest.cells)

    def findings(self, stored: StoredStudy) -> Findings:
        return Findings(stored, noise_summary(table := noise_table(stored)), table)

    def answer(self, found: Findings) -> list[str]:
        return noise_answer(found.stored, found.table)

    def listings(self, found: Findings) -> list[Listing]:
        return noise_listings(overall(found.table))

    def chart(self, found: Findings) -> tuple[Plot, pd.DataFrame]:
        from wekabench.experiments.noise.chart import plot_errors, plot_noise

        return plot_noise if found.table["ensemble"].nunique() > 1 else plot_errors, found.table

    def sections(self, found: Findings) -> list["Section"]:
        from wekabench.experiments.noise.chart import plot_errors, plot_noise
        from wekabench.experiments.panels import charts_of
        from wekabench.report.page import Section

        # Where a failed cell leaves no mean, the datasets speak for themselves.
        rows = overall(found.table.dropna(subset="reduction"))
        blocks = [
            *charts_of(plot_errors, rows, "error"),
            *charts_of(plot_noise, rows[rows["ensemble"] != NONE], "reduction"),
            "X% noise gives a training value an X% chance of becoming another; test rows are never changed. An "
            "ensemble's gain is the plain classifier's error minus its own at the same level, so below zero it does "
            "harm.",
            *blocks_of(self.listings(found)),
        ]
        if (found.table["dataset"] == MEAN).any():
            each = noise_listings(found.table[found.table["dataset"] != MEAN])
            blocks.append(Section("Each dataset", blocks_of(each), folded=True))
        return [Section("Error and gain at each level", blocks)]
