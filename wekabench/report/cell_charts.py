"""One cell's charts. Each function draws on ``ax``, or else on a new figure, and returns the axes."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from wekabench.measures.scores import Pooled
from wekabench.report.cells import rates
from wekabench.report.style import INK, PALETTE, PAPER, RULE, colour, legend, literal, new_axes, styled, text_inches

_DASHES = ("solid", "dashed", "dotted", "dashdot")


@styled()
def plot_curves(pooled: Pooled, labels: Sequence[str], kind: Literal["auc", "prc"], *, ax: Axes | None = None) -> Axes:
    """The ROC (``auc``) or precision-recall (``prc``) curve of each class that occurs, with its area."""
    areas = pooled.per_class[kind]
    drawn = np.flatnonzero(np.isfinite(areas)).tolist()
    names = [f"{labels[label]} ({areas[label]:.3f})" for label in drawn]
    ax = ax or new_axes(4.3 + min(text_inches(names), 3.3), max(3.6, 0.6 + 0.19 * len(drawn)))
    lines = []
    for number, label in enumerate(drawn):
        fpr, tpr, precision = rates(pooled, label)
        # Weka's area is that under the steps.
        points, steps = ((fpr, tpr), "default") if kind == "auc" else ((tpr, precision), "steps-pre")
        dashes = _DASHES[number // len(PALETTE) % len(_DASHES)]
        lines += ax.plot(*points, color=colour(number), linestyle=dashes, drawstyle=steps)
    if kind == "auc":
        ax.plot([0, 1], [0, 1], color=RULE, zorder=1)
    x, y = ("False positive rate", "True positive rate") if kind == "auc" else ("Recall", "Precision")
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xlabel=x, ylabel=y)
    legend(ax, lines, names, loc="upper left", bbox_to_anchor=(1, 1))
    return ax


@styled()
def plot_confusion(confusion: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """A confusion matrix, shaded by each count's share of its actual class."""
    names = [literal(label, most=24) for label in confusion.index]
    side = 1.0 + text_inches(names) + max(2, 0.36 * len(names))
    ax = ax or new_axes(side, side - 0.3 * text_inches(names))
    counts, places = confusion.to_numpy(dtype=float), np.arange(len(names))
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), np.finfo(float).tiny)
    ax.pcolormesh(places, places, shares, cmap="Blues", vmin=0, vmax=1)
    for y, x in zip(*np.nonzero(counts), strict=True):
        text = f"{counts[y, x]:.2f}".rstrip("0").rstrip(".")
        ax.text(x, y, text, ha="center", va="center", size=8, color=PAPER if shares[y, x] > 0.55 else INK)
    ax.set_xticks(places, names, rotation=45, ha="right", rotation_mode="anchor")
    ax.set_yticks(places, names)
    ax.set(xlabel="Predicted", ylabel="Actual", ylim=(len(names) - 0.5, -0.5), frame_on=False)
    ax.tick_params(length=0)
    return ax
