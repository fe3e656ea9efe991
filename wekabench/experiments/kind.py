"""What an experiment of the laboratory consists of."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar

import pandas as pd

from wekabench.experiments.means import MEAN
from wekabench.report.page import Block, Chart, Section
from wekabench.study.arguments import Variant
from wekabench.study.plan import Plan
from wekabench.study.records import Manifest
from wekabench.study.stored import StoredStudy

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Plot = Callable[[pd.DataFrame], "Figure"]
_MOST_CHARTS = 12


class Kind(Variant, ABC):
    defaults: ClassVar[dict[str, Any]] = {"classifiers": ["J48"]}

    def check(self, plan: Plan) -> None:
        """Raise before any fit if the plan cannot give what is asked."""

    @abstractmethod
    def held_by(self, manifest: Manifest) -> bool:
        """Whether a study, however it was started, holds this experiment."""

    @abstractmethod
    def tables(self, stored: StoredStudy) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The findings in short, and in detail."""

    @abstractmethod
    def chart(self, summary: pd.DataFrame, table: pd.DataFrame) -> tuple[Plot, pd.DataFrame]:
        """The main chart's function, and its rows."""

    @abstractmethod
    def section(self, summary: pd.DataFrame, table: pd.DataFrame) -> Section: ...


def charts_of(plot: Plot, table: pd.DataFrame, caption: str) -> list[Block]:
    """A chart for each dataset and classifier, so that they flow with the page. The means come first."""
    ordered = table.sort_values("dataset", key=lambda names: names != MEAN, kind="stable")
    groups = [rows for _, rows in ordered.groupby(["dataset", "classifier"], sort=False)]
    charts: list[Block] = [Chart(plot(rows), caption) for rows in groups[:_MOST_CHARTS]]
    return charts + [f"These are the first {_MOST_CHARTS} of {len(groups)} charts."] * (len(groups) > _MOST_CHARTS)
