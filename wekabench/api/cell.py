"""One cell of a study."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import pandas as pd

from wekabench.analysis.predictions import repeat_predictions
from wekabench.analysis.tables import CELL, confusion_table, per_class_table
from wekabench.errors import DataError, UsageError, suggest
from wekabench.measures.names import method_name
from wekabench.measures.scores import Pooled
from wekabench.study.stored import StoredCell, StoredStudy

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class CellResults:
    """One classifier and ensemble on one dataset, in one repeat. The tables are those of an ``Evaluation``."""

    _found: StoredCell
    repeat: int

    @classmethod
    def find(cls, evidence: StoredStudy, names: tuple[str, str, str], repeat: int) -> "CellResults":
        cells = list(evidence.manifest.cells)
        for role, name in zip(CELL, names, strict=True):
            known = [getattr(cell, role) for cell in cells]
            if not (cells := [cell for cell in cells if getattr(cell, role) == name]):
                raise UsageError(f"The study has no {role} named {name!r}; {suggest(name, known)}")
        if not 1 <= repeat <= evidence.manifest.repeats:
            raise UsageError(f"The study's repeats run from 1 to {evidence.manifest.repeats}, so there is no {repeat}.")
        (found,) = evidence.cells(cells)
        if found.status != "ok":
            raise DataError(f"{method_name(*names[1:])} has no results on {names[0]} ({found.status}): {found.reason}")
        return cls(found, repeat)

    @cached_property
    def _pooled(self) -> Pooled:
        folds = self._found.repeats[self.repeat - 1]
        return Pooled.of([fold.test for fold in folds], nominal=bool(self._found.dataset.labels))

    @property
    def _labels(self) -> tuple[str, ...]:
        if not self._found.dataset.labels:
            raise UsageError(f"{self._found.dataset.name} is a regression, which has no classes.")
        return self._found.dataset.labels

    @property
    def summary(self) -> "pd.Series[float]":
        return pd.Series(self._pooled.summary, name="score")

    @property
    def per_class(self) -> pd.DataFrame:
        """A row for each class; empty in a regression."""
        return per_class_table(self._pooled, self._labels) if self._pooled.nominal else pd.DataFrame()

    @property
    def confusion(self) -> pd.DataFrame:
        """Actual classes down, predicted ones across; empty in a regression."""
        return confusion_table(self._pooled, self._labels) if self._pooled.nominal else pd.DataFrame()

    @property
    def predictions(self) -> pd.DataFrame:
        """Each row under its position in the data: ``fold``, ``actual``, ``predicted`` and a ``p_`` column a class."""
        return repeat_predictions(self._found, self.repeat)

    def plot_roc(self, *, ax: "Axes | None" = None) -> "Axes":
        """Each class's ROC curve, with its area."""
        from wekabench.report.cell_charts import plot_curves

        return plot_curves(self._pooled, self._labels, "auc", ax=ax)

    def plot_precision_recall(self, *, ax: "Axes | None" = None) -> "Axes":
        """Each class's precision-recall curve, with its area."""
        from wekabench.report.cell_charts import plot_curves

        return plot_curves(self._pooled, self._labels, "prc", ax=ax)

    def plot_confusion(self, *, ax: "Axes | None" = None) -> "Axes":
        from wekabench.report.cell_charts import plot_confusion

        return plot_confusion(confusion_table(self._pooled, self._labels), ax=ax)

    def __repr__(self) -> str:
        cell = self._found.cell
        return f"{method_name(cell.classifier, cell.ensemble)} on {cell.dataset}\n{self.summary.head(3).to_string()}"
