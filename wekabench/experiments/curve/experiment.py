"""Training and test scores against the number of members."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from wekabench.errors import UsageError
from wekabench.experiments.curve.tables import curve_summary, curve_table, on_curve, require_score
from wekabench.experiments.kind import Kind, Plot, charts_of
from wekabench.measures.names import NONE
from wekabench.report.page import HtmlTable, Section
from wekabench.spec import Spec
from wekabench.study.definition import EnsembleEntry, Study
from wekabench.study.plan import Plan
from wekabench.study.records import Manifest
from wekabench.study.stored import StoredStudy

MOST_MEMBERS = 100_000
SIZES = (1, 2, 3, 5, 7, 10, 15, 20, 25, 30, 40, 50, 75, 100, 150, 200, 300, 500, 1000, 2000, 5000)


@dataclass(frozen=True)
class Curve(Kind):
    members: int | Sequence[int] | None = None
    score: str | None = None
    name = "curve"

    @property
    def words(self) -> list[object]:
        asked = [] if self.members is None else [self.members] if isinstance(self.members, int) else self.members
        return [word for size in asked for word in ("--members", size)] + ["--score", self.score] * bool(self.score)

    def adjust(self, study: Study) -> dict[str, Any]:
        ensembles = [self._swept(entry) for entry in study.ensembles]
        if not any("I" in entry.sweep for entry in ensembles):
            raise UsageError("A curve needs an ensemble, such as Bagging.")
        return {"ensembles": ensembles, "store": {"training": True, "members": study.store.members}}

    def _swept(self, entry: EnsembleEntry) -> EnsembleEntry:
        spec = Spec.parse(entry.spec)
        if spec.name.lower() == NONE or (self.members is None and "I" in entry.sweep):
            return entry
        if not (own := spec.get("I") or "50").isdecimal():
            raise UsageError(f"The number of members must be a whole number, not {own!r}.")
        sweep = {**entry.sweep, "I": _sizes(int(own) if self.members is None else self.members)}
        return entry.model_copy(update={"spec": str(spec.set("I", None)), "sweep": sweep})

    def check(self, plan: Plan) -> None:
        if self.score:
            require_score(self.score, plan.manifest.datasets)

    def held_by(self, manifest: Manifest) -> bool:
        return any(map(on_curve, manifest.cells))

    def tables(self, stored: StoredStudy) -> tuple[pd.DataFrame, pd.DataFrame]:
        return curve_summary(table := curve_table(stored, self.score)), table

    def chart(self, summary: pd.DataFrame, table: pd.DataFrame) -> tuple[Plot, pd.DataFrame]:
        from wekabench.experiments.curve.chart import plot_curves

        return plot_curves, table

    def section(self, summary: pd.DataFrame, table: pd.DataFrame) -> Section:
        from wekabench.experiments.curve.chart import plot_curves

        return Section(
            "Number of members",
            [
                "A curve levels off at the first size that has 90% of its best gain over the plain classifier. It "
                "overfits if, from its best size to its last, the test error rises by more than two standard errors "
                "while the training error does not rise. The best size was picked on the test rows, so its score "
                "flatters it.",
                *charts_of(plot_curves, table, "Error against the number of members"),
                HtmlTable(summary, formats=dict.fromkeys(["plain", "best", "last"], ".2%")),
            ],
        )


def _sizes(members: int | Sequence[int]) -> list[int]:
    sizes = sorted({*(size for size in SIZES if size < members), members} if isinstance(members, int) else {*members})
    if not sizes or not 1 <= sizes[0] <= sizes[-1] <= MOST_MEMBERS or any(size != int(size) for size in sizes):
        raise UsageError(f"The numbers of members must be whole numbers from 1 to {MOST_MEMBERS:,}, not {members}.")
    return [int(size) for size in sizes]
