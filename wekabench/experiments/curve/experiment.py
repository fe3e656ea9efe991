"""Training and test scores against the number of members."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from wekabench.errors import UsageError
from wekabench.experiments.curve.tables import curve_summary, curve_table, on_curve, require_score
from wekabench.experiments.curve.words import curve_answer, curve_listings
from wekabench.experiments.kind import Findings, Kind, Plot
from wekabench.experiments.listing import Listing, blocks_of
from wekabench.measures.names import NONE
from wekabench.spec import Spec
from wekabench.study.definition import EnsembleEntry, Study
from wekabench.study.plan import Plan
from wekabench.study.records import Manifest
from wekabench.study.stored import StoredStudy

if TYPE_CHECKING:
    from wekabench.report.page import Section

MOST_MEMBERS = 100_000
SIZES = (1, 2, 3, 5, 7, 10, 15, 20, 25, 30, 40, 50, 75, 100, 150, 200, 300, 500, 1000, 2000, 5000)


@dataclass(frozen=True)
class Curve(Kind):
    members: int | Sequence[int] | None = None
    score: str | None = None
    name = "curve"
    title = "How many members?"

    @property
    def record(self) -> dict[str, Any]:
        return super().record | {"score": self.score}

    @property
    def words(self) -> list[object]:
        asked = [] if self.members is None else [self.members] if isinstance(self.members, int) else self.members
        return [word for size in asked for word in ("--members", size)] + ["--score", self.score] * bool(self.score)

    def adjust(self, study: Study) -> dict[str, Any]:
        ensembles = [self._swept(entry) for entry in study.ensembles]
        if not any("I" in entry.sweep for entry in ensembles):
            raise UsageError("A curve needs an ensemble, such as Bagging.")
        for entry in ensembles:
            path = f"{Spec.parse(entry.spec).short_name}.I".lower()
            if "I" in entry.tune or path in map(str.lower, [*entry.tune, *study.tune]):
                raise UsageError(
                    "A curve tries every number of members, so that cannot be tuned too; tune it with run."
                )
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

    def findings(self, stored: StoredStudy) -> Findings:
        return Findings(stored, curve_summary(table := curve_table(stored, self.score)), table)

    def answer(self, found: Findings) -> list[str]:
        return curve_answer(found.summary, found.table)

    def listings(self, found: Findings) -> list[Listing]:
        return curve_listings(found.summary)

    def chart(self, found: Findings) -> tuple[Plot, pd.DataFrame]:
        from wekabench.experiments.curve.chart import plot_curves

        return plot_curves, found.table

    def sections(self, found: Findings) -> list["Section"]:
        from wekabench.experiments.panels import charts_of
        from wekabench.report.page import Section

        plot, rows = self.chart(found)
        key = "Solid lines are scores on the test rows, and the dotted line is the plain classifier's."
        key += " Dashed lines are scores on the rows that the ensemble learned from." * bool(rows["training"].count())
        tables = blocks_of(self.listings(found))
        return [Section("The curves", [*charts_of(plot, rows, "test"), key, *tables])]


def _sizes(members: int | Sequence[int]) -> list[int]:
    sizes = sorted({*(size for size in SIZES if size < members), members} if isinstance(members, int) else {*members})
    if not sizes or not 1 <= sizes[0] <= sizes[-1] <= MOST_MEMBERS or any(size != int(size) for size in sizes):
        raise UsageError(f"The numbers of members must be whole numbers from 1 to {MOST_MEMBERS:,}, not {members}.")
    return [int(size) for size in sizes]
