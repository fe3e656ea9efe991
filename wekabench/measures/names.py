"""How scores and methods are named and shown to people."""

from dataclasses import dataclass

from wekabench.measures.scores import LOSSES

#: The ensemble of a plain classifier.
NONE = "none"
_TITLES = {
    **{name: name.upper() for name in ("tpr", "fpr", "mcc", "mae", "rmse")},
    "auc": "ROC area",
    "prc": "PRC area",
    "f_measure": "F-measure",
    "rae": "relative absolute error",
    "rrse": "root relative squared error",
    "correct": "number correct",
    "incorrect": "number incorrect",
    "unclassified": "number unclassified",
}
_PERCENTAGES = {"accuracy", "error_rate", "tpr", "fpr", "precision", "recall", "rae", "rrse"}
_UNIT_FREE = {*_PERCENTAGES, "auc", "prc", "f_measure", "mcc", "kappa", "correlation"}


@dataclass(frozen=True)
class Measure:
    """A column of scores, such as ``tpr_macro``."""

    name: str

    @property
    def _stem(self) -> str:
        return self.name.removesuffix("_macro").removesuffix("_weighted")

    @property
    def by_class(self) -> bool:
        """Whether it is a mean over the classes."""
        return self._stem != self.name

    @property
    def title(self) -> str:
        """For the middle of a sentence: ``macro TPR``."""
        stem = _TITLES.get(self._stem, self._stem.replace("_", " "))
        return f"{self.name.rpartition('_')[2]} {stem}" if self.by_class else stem

    @property
    def heading(self) -> str:
        """With a capital and its unit: ``Macro TPR (%)``."""
        return f"{self.title[0].upper()}{self.title[1:]}{' (%)' if self.scale == 100 else ''}"

    @property
    def sign(self) -> int:
        """1 if more is better, and -1 if less is."""
        return -1 if self.name in LOSSES or self.name.endswith("_seconds") else 1

    @property
    def unit_free(self) -> bool:
        """Whether it means the same on every dataset, as an error in the target's units does not."""
        return self._stem in _UNIT_FREE

    @property
    def scale(self) -> int:
        """What it is multiplied by for show."""
        return 100 if self._stem in _PERCENTAGES else 1

    @property
    def form(self) -> str:
        """The format spec of a scaled value. Put ``+`` before it for a change."""
        return "z.2f" if self.scale == 100 else "z.3f" if self.unit_free else "z.4g"

    @property
    def change_heading(self) -> str:
        return f"Change in {self.title}{' (points)' if self.scale == 100 else ''}"

    def show(self, value: float, *, signed: bool = False) -> str:
        return format(value * self.scale, "+" * signed + self.form)

    def show_change(self, value: float) -> str:
        """For a sentence: ``+1.25 points``."""
        return self.show(value, signed=True) + " points" * (self.scale == 100)


def method_name(classifier: str, ensemble: str) -> str:
    """``J48`` or ``Bagging(J48)``."""
    return classifier if ensemble == NONE else f"{ensemble}{' ' * (' ' in ensemble)}({classifier})"
