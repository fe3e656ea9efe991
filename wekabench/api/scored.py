"""The scores, tables and charts of some test predictions."""

from abc import abstractmethod
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from wekabench.analysis.tables import confusion_table, per_class_table
from wekabench.analysis.thresholds import classes_to_show, threshold_table
from wekabench.data.table import Floats
from wekabench.errors import DataError, UsageError
from wekabench.measures.costs import cost_scores
from wekabench.measures.scores import Pooled
from wekabench.report import explorer_text
from wekabench.report.display import Shown, as_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from wekabench.report.cell_charts import Curve


class Scored(Shown):
    @cached_property
    @abstractmethod
    def _pooled(self) -> Pooled: ...

    @property
    @abstractmethod
    def _labels(self) -> list[Any]:
        """Empty in a regression."""

    @property
    @abstractmethod
    def _name(self) -> str:
        """The classifier in a few words, for a legend."""

    @property
    @abstractmethod
    def _heading(self) -> str:
        """What was tested, and how."""

    @property
    @abstractmethod
    def _costs(self) -> Floats | None:
        """Actual classes down, predicted ones across."""

    @property
    def _classes(self) -> list[Any]:
        if not self._labels:
            raise UsageError("This is a regression, which has no classes.")
        return self._labels

    @cached_property
    def summary(self) -> "pd.Series[float]":
        """The scores over all test rows: ``accuracy``, ``kappa``, ``mae``, ``tpr_macro``, ``auc_weighted`` and more."""
        costs = {} if self._costs is None else cost_scores(self._pooled, self._costs)
        return pd.Series(self._pooled.summary | costs, name="score")

    @cached_property
    def per_class(self) -> pd.DataFrame:
        """A row for each class; empty in a regression."""
        return per_class_table(self._pooled, self._labels) if self._labels else pd.DataFrame()

    @cached_property
    def confusion(self) -> pd.DataFrame:
        """Actual classes down, predicted ones across; empty in a regression."""
        return confusion_table(self._pooled, self._labels) if self._labels else pd.DataFrame()

    def thresholds(self, positive: Any = None) -> pd.DataFrame:
        """What would come of calling a row ``positive`` whenever that class's probability is at least ``threshold``.

        A row for each distinct probability, from the highest down: the ``class``, the counts ``tp``, ``fp``, ``fn``
        and ``tn``, and ``tpr``, ``fpr``, ``precision``, ``f_measure``, ``accuracy`` and ``lift``. Unless named, the
        class is that of ``plot_roc``; with more than two, each has its rows. Two classes with costs add ``total_cost``.
        """
        shown = self._shown(positive).items()
        tables = [threshold_table(self._pooled, place, self._costs).assign(**{"class": name}) for place, name in shown]
        return pd.concat(tables, ignore_index=True)[["class", *tables[0].columns[:-1]]]

    def plot_roc(self, positive: Any = None, *, name: str | None = None, ax: "Axes | None" = None) -> "Axes":
        """The ROC curve of each class, with its area.

        Args:
            positive: Draw only this class. Of two, only one is drawn: that which is called 1, true or yes, or else
                the rarer.
            name: For the legend. The classifier's, unless given.
            ax: Axes to draw on, such as those that another evaluation's call returned.
        """
        return self._plot("auc", positive, name, ax)

    def plot_precision_recall(
        self, positive: Any = None, *, name: str | None = None, ax: "Axes | None" = None
    ) -> "Axes":
        """The precision-recall curve of each class, with its area. The arguments are those of ``plot_roc``."""
        return self._plot("prc", positive, name, ax)

    def plot_calibration(
        self, positive: Any = None, *, bins: int = 10, name: str | None = None, ax: "Axes | None" = None
    ) -> "Axes":
        """How often the class is right against the probability given to it, in ``bins`` equal ranges of probability.

        Probabilities that can be believed lie on the diagonal. The other arguments are those of ``plot_roc``.
        """
        return self._plot("calibration", positive, name, ax, bins)

    def plot_confusion(self, *, ax: "Axes | None" = None) -> "Axes":
        """The confusion matrix, shaded by each count's share of its actual class."""
        from wekabench.report.cell_charts import plot_confusion

        return plot_confusion(confusion_table(self._pooled, self._classes), ax=ax)

    def plot_errors(self, *, name: str | None = None, ax: "Axes | None" = None) -> "Axes":
        """A regression's predictions against the actual values."""
        from wekabench.report.cell_charts import plot_errors

        if self._labels:
            raise UsageError("This is a classification, whose errors plot_confusion shows.")
        return plot_errors(self._pooled, self._name if name is None else name, ax=ax)

    def _shown(self, positive: Any) -> dict[int, Any]:
        if not (places := classes_to_show(self._pooled, self._classes, positive)):
            raise DataError("No test row has a class, so there is nothing to show.")
        return {place: self._labels[place] for place in places}

    def _plot(self, kind: "Curve", positive: Any, name: str | None, ax: "Axes | None", bins: int = 10) -> "Axes":
        from wekabench.report.cell_charts import plot_curves

        name = self._name if name is None else name
        return plot_curves(self._pooled, self._shown(positive), kind, name, bins=bins, ax=ax)

    def _sections(self) -> list[tuple[str, Any]]:
        sections: list[tuple[str, Any]] = [("", self._heading), ("Summary", explorer_text.summary_lines(self.summary))]
        if self._labels:
            by_class = explorer_text.by_class(self.per_class, self.summary)
            sections += [("Detailed Accuracy By Class", by_class), ("Confusion Matrix", self.confusion)]
        return sections

    def __str__(self) -> str:
        """As the Explorer prints it."""
        layouts: list[Any] = [
            str,
            explorer_text.summary_text,
            explorer_text.by_class_text,
            explorer_text.confusion_text,
        ]
        return as_text([(title, lay(part)) for (title, part), lay in zip(self._sections(), layouts, strict=False)])
