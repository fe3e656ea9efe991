"""One cell's charts. Each function draws on ``ax``, or else on a new figure, and returns the axes."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from wekabench.analysis.thresholds import calibration_table
from wekabench.measures.scores import Pooled
from wekabench.report.cells import rates
from wekabench.report.style import INK, PALETTE, PAPER, RULE, colour, literal, new_axes, styled, text_inches

Curve = Literal["auc", "prc", "calibration"]
_DASHES = ("solid", "dashed", "dotted", "dashdot")
#: Marks our lines, so that a later call on the same axes goes on with the next colour and keeps them in the legend.
_OURS = "wekabench-curve"
_AXES: dict[Curve, tuple[str, str, Any]] = {
    "auc": ("False positive rate", "True positive rate", "lower right"),
    "prc": ("Recall", "Precision", "lower left"),
    "calibration": ("Predicted probability", "Share of rows that have the class", "upper left"),
}
#: A longer legend, or one of classes, goes beside the axes.
_MOST_INSIDE = 5
_MOST_POINTS = 20_000


@styled()
def plot_curves(
    pooled: Pooled, classes: Mapping[int, Any], kind: Curve, name: str, *, bins: int = 10, ax: Axes | None = None
) -> Axes:
    """The ROC (``auc``), precision-recall (``prc``) or calibration curve of some classes, given by position."""
    names = [
        literal(name, most=36) if len(classes) == 1 else f"{literal(name, most=24)}: {literal(label, most=28)}"
        for label in classes.values()
    ]
    beside = len(names) > 1
    ax = ax or new_axes(4.2 + beside * (0.9 + text_inches(names)), max(3.9, 0.6 + 0.19 * len(names)))
    lines = [line for line in ax.lines if line.get_gid() == _OURS]
    is_first = not lines
    for label, text in zip(classes, names, strict=True):
        line = _curve(ax, pooled, label, kind, bins)
        area = "" if kind == "calibration" else f" ({pooled.per_class[kind][label]:.3f})".replace("nan", "?")
        dashes = _DASHES[len(lines) // len(PALETTE) % len(_DASHES)]
        line.set(color=colour(len(lines)), linestyle=dashes, gid=_OURS, label=text + area)
        lines.append(line)
    if is_first and kind != "prc":
        ax.plot([0, 1], [0, 1], color=RULE, zorder=1)
    x, y, corner = _AXES[kind]
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xlabel=x, ylabel=y)
    title = f"Class {literal(*classes.values(), most=40)}" if len(classes) == 1 else ""
    ax.set_title(title if is_first or ax.get_title("left") == title else "")
    place: dict[str, Any] = (
        {"loc": "upper left", "bbox_to_anchor": (1, 1)} if beside or len(lines) > _MOST_INSIDE else {"loc": corner}
    )
    ax.legend(lines, [str(line.get_label()) for line in lines], **place)
    return ax


def _curve(ax: Axes, pooled: Pooled, label: int, kind: Curve, bins: int) -> Line2D:
    if kind == "calibration":
        table = calibration_table(pooled, label, bins)
        return ax.plot(table["predicted"], table["observed"], marker="o", markersize=3.5)[0]
    fpr, tpr, precision = rates(pooled, label)
    # Weka's precision-recall area is that under the steps.
    return (ax.plot(fpr, tpr) if kind == "auc" else ax.plot(tpr, precision, drawstyle="steps-pre"))[0]


@styled()
def plot_errors(pooled: Pooled, name: str, *, ax: Axes | None = None) -> Axes:
    """A regression's predictions against the truth. Of very many rows, an even sample is drawn."""
    ax = ax or new_axes(4.2, 3.9)
    earlier, step = [dots for dots in ax.collections if dots.get_gid() == _OURS], -(-len(pooled.actual) // _MOST_POINTS)
    look: dict[str, Any] = {"color": colour(len(earlier)), "gid": _OURS, "label": literal(name, most=36)}
    every = [*earlier, ax.scatter(pooled.actual[::step], pooled.decided[::step], s=10, alpha=0.6, lw=0, **look)]
    if not earlier:
        ends = [pooled.actual.min(), pooled.actual.max()]
        ax.plot(ends, ends, color=RULE, zorder=0)
    ax.set(xlabel="Actual", ylabel="Predicted")
    ax.legend(every, [str(dots.get_label()) for dots in every], loc="lower left", bbox_to_anchor=(0, 1), ncols=2)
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
