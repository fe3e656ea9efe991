"""Why an ensemble helps."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from wekabench.errors import UsageError
from wekabench.experiments.diagnose.tables import diagnosis_table, error_parts, pair_table
from wekabench.experiments.diagnose.words import diagnosis_answer, member_listing, part_listings
from wekabench.experiments.kind import Findings, Kind, Plot
from wekabench.experiments.listing import Listing, blocks_of
from wekabench.study.definition import Study
from wekabench.study.plan import Plan
from wekabench.study.records import Manifest
from wekabench.study.stored import StoredStudy

if TYPE_CHECKING:
    from wekabench.report.page import Section

_REPEATS = 10


def _refusal(design: str) -> UsageError:
    return UsageError(f"diagnose needs every row tested once in each repeat, which {design} does not do; use folds.")


class Diagnose(Kind):
    name = "diagnose"
    title = "Where the error comes from"
    defaults = Kind.defaults | {"folds": 2}

    def adjust(self, study: Study) -> dict[str, Any]:
        partial = [way for way in ("split", "rolling") if getattr(study, way) is not None]
        if partial := partial + ["test" for entry in study.datasets if entry.test is not None]:
            raise _refusal(f"the option {partial[0]}")
        # The user's own folds would be the same in every repeat.
        once = "repeats" in study.model_fields_set or not isinstance(study.cv, int | None)
        return {"store": {"training": study.store.training, "members": True}} | ({} if once else {"repeats": _REPEATS})

    def check(self, plan: Plan) -> None:
        for info in plan.manifest.datasets if plan.study.cv is not None else ():  # The manifest would start Java.
            if not info.design.tests_every_row:
                raise _refusal(f"the cv of {info.name}")

    def held_by(self, manifest: Manifest) -> bool:
        return manifest.keep.members

    def findings(self, stored: StoredStudy) -> Findings:
        return Findings(stored, diagnosis_table(stored), pair_table(stored))

    def answer(self, found: Findings) -> list[str]:
        return diagnosis_answer(found.summary)

    def listings(self, found: Findings) -> list[Listing]:
        return [*part_listings(found.summary), member_listing(found.summary)]

    def chart(self, found: Findings) -> tuple[Plot, pd.DataFrame]:
        from wekabench.experiments.diagnose.chart import plot_bias_variance, plot_kappa_error

        return (
            (plot_bias_variance, error_parts(found.summary)) if found.table.empty else (plot_kappa_error, found.table)
        )

    def sections(self, found: Findings) -> list["Section"]:
        from wekabench.experiments.diagnose.chart import plot_bias_variance, plot_kappa_error
        from wekabench.experiments.panels import charts_of
        from wekabench.report.page import Section

        *parts, members = self.listings(found)
        bars = charts_of(plot_bias_variance, error_parts(found.summary), "bias")
        sections = [Section("Bias and variance", [*bars, *blocks_of(parts)])]
        if len(members.rows):
            key = (
                "Each point is a pair of members. Kappa is 1 if they always agree, and 0 if they agree only by chance. "
                "A vote gains most from members that are accurate and yet disagree: the lower left."
            )
            pairs = charts_of(plot_kappa_error, found.table, "kappa")
            sections.append(Section("The members", [*pairs, *[key] * bool(pairs), *members.blocks()]))
        return sections
