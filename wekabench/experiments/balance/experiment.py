"""The remedies for unbalanced classes."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import pandas as pd

from wekabench.experiments.balance.tables import balance_tables
from wekabench.experiments.balance.words import NOUN, balance_answer, balance_listing, class_listing
from wekabench.experiments.kind import Findings, Kind, Plot
from wekabench.experiments.listing import Listing
from wekabench.learners.registry import COST_SENSITIVE
from wekabench.learners.sampling import SAMPLERS
from wekabench.study.definition import Study
from wekabench.study.records import Manifest
from wekabench.study.stored import StoredStudy

if TYPE_CHECKING:
    from wekabench.report.page import Section


class Balance(Kind):
    name = "balance"
    title = "Finding the rare class"
    noun = NOUN

    def adjust(self, study: Study) -> dict[str, Any]:
        if "ensembles" in study.model_fields_set:
            return {}
        costed = all(entry.costs or study.costs for entry in study.datasets)
        smote = ["SMOTE"] * (find_spec("imblearn") is not None)
        return {"ensembles": [*SAMPLERS, *smote, *[COST_SENSITIVE, f"{COST_SENSITIVE} -M"] * costed]}

    def held_by(self, manifest: Manifest) -> bool:
        return any(cell.balances for cell in manifest.cells)

    def findings(self, stored: StoredStudy) -> Findings:
        return Findings(stored, *balance_tables(stored))

    def answer(self, found: Findings) -> list[str]:
        return balance_answer(found.stored, found.summary, found.table)

    def listings(self, found: Findings) -> list[Listing]:
        return [balance_listing(found.summary)]

    def chart(self, found: Findings) -> tuple[Plot, pd.DataFrame]:
        from wekabench.experiments.balance.chart import plot_balance

        return plot_balance, found.summary.dropna(subset="rarest")

    def sections(self, found: Findings) -> list["Section"]:
        from wekabench.experiments.panels import charts_of
        from wekabench.report.page import Section

        blocks = [
            *charts_of(*self.chart(found), "recall"),
            "No test row was sampled or reweighted, so these scores are for the true mix of classes.",
            *balance_listing(found.summary).blocks(),
            Section("Every class", class_listing(found.table).blocks(), folded=True),
        ]
        return [Section("The rare class", blocks)]
