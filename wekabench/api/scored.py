"""The scores, tables and charts of some test predictions."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from wekabench.analysis.tables import confusion_table, per_class_table
from wekabench.errors import UsageError
from wekabench.measures.scores import Pooled

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Scored(ABC):
    @cached_property
    @abstractmethod
    def _pooled(self) -> Pooled: ...

    @property
    @abstractmethod
    def _labels(self) -> list[Any]:
        """Empty in a regression."""

    @property
    def _classes(self) -> list[Any]:
        if not self._labels:
            raise UsageError("This is a regression, which has no classes.")
        return self._labels

    @cached_property
    def summary(self) -> "pd.Series[float]":
        """The scores over all test rows: ``accuracy``, ``kappa``, ``mae``, ``tpr_macro``, ``auc_weighted`` and more."""
        return pd.Series(self._pooled.summary, name="score")

    @cached_property
    def per_class(self) -> pd.DataFrame:
        """A row for each class; empty in a regression."""
        return per_class_table(self._pooled, self._labels) if self._labels else pd.DataFrame()

    @cached_property
    def confusion(self) -> pd.DataFrame:
        """Actual classes down, predicted ones across; empty in a regression."""
        return confusion_table(self._pooled, self._labels) if self._labels else pd.DataFrame()

    def plot_roc(self, *, ax: "Axes | None" = None) -> "Axes":
        """Each class's ROC curve, with its area."""
        from wekabench.report.cell_charts import plot_curves

        return plot_curves(self._pooled, self._classes, "auc", ax=ax)

    def plot_precision_recall(self, *, ax: "Axes | None" = None) -> "Axes":
        """Each class's precision-recall curve, with its area."""
        from wekabench.report.cell_charts import plot_curves

        return plot_curves(self._pooled, self._classes, "prc", ax=ax)

    def plot_confusion(self, *, ax: "Axes | None" = None) -> "Axes":
        from wekabench.report.cell_charts import plot_confusion

        return plot_confusion(confusion_table(self._pooled, self._classes), ax=ax)
