"""What an experiment of the laboratory consists of."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import pandas as pd

from wekabench.experiments.listing import Listing
from wekabench.study.arguments import Variant
from wekabench.study.plan import Plan
from wekabench.study.records import Manifest
from wekabench.study.stored import StoredStudy

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from wekabench.report.page import Section

Plot = Callable[[pd.DataFrame], "Figure"]


@dataclass(frozen=True, eq=False)
class Findings:
    stored: StoredStudy
    #: In short, and in detail.
    summary: pd.DataFrame
    table: pd.DataFrame


@dataclass(frozen=True)
class Kind(Variant, ABC):
    """Its fields are the experiment's own options."""

    defaults: ClassVar[dict[str, Any]] = {"classifiers": ["J48"]}
    #: Of its page.
    title: ClassVar[str]
    #: What it calls the column ``ensemble``.
    noun: ClassVar[str] = "ensemble"

    @property
    def record(self) -> dict[str, Any]:
        """The options that the stored cells do not show."""
        return {"name": self.name}

    def check(self, plan: Plan) -> None:
        """Raise before any fit if the plan cannot give what is asked."""

    @abstractmethod
    def held_by(self, manifest: Manifest) -> bool:
        """Whether a study, however it was started, holds this experiment."""

    @abstractmethod
    def findings(self, stored: StoredStudy) -> Findings: ...

    @abstractmethod
    def answer(self, found: Findings) -> list[str]:
        """A few short paragraphs."""

    @abstractmethod
    def listings(self, found: Findings) -> list[Listing]:
        """The summary, for people."""

    @abstractmethod
    def chart(self, found: Findings) -> tuple[Plot, pd.DataFrame]:
        """The main chart's function, and its rows."""

    @abstractmethod
    def sections(self, found: Findings) -> list["Section"]:
        """Its part of the page, starting with a chart."""
