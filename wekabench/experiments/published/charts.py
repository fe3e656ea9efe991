"""Charts that lay reproduced values over published ones."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from wekabench.report.bars import bar_limits, grouped_bars
from wekabench.report.style import INK, PAPER, colour, legend, literal, new_axes, styled

#: For each status, a marker and its fill.
_MARKS = {"match": ("o", INK), "match-with-slip": ("D", PAPER), "differs": ("x", INK)}
MARKS_EXPLAINED = (
    "Bars are the published values and marks are ours: a dot for a match, a diamond for a match through a slip, and a "
    "cross for a value that differs. A bar with no mark could not be checked."
)


@styled()
def plot_over_bars(comparison: pd.DataFrame, *, title: str, label: str, ax: Axes | None = None) -> Axes:
    """A ``published`` bar for each ``dataset`` and ``series``, marked at the ``reproduced`` value by its ``status``."""
    order = {"index": comparison["dataset"].unique(), "columns": comparison["series"].unique()}
    published, reproduced, status = (
        comparison.pivot(index="dataset", columns="series", values=name).reindex(**order)
        for name in ("published", "reproduced", "status")
    )
    limits = bar_limits(comparison[["published", "reproduced"]])
    ax = grouped_bars(published, ax=ax, title=title, label=label, limits=limits)
    series = [bars for bars in ax.collections if isinstance(bars, PolyCollection)]
    middles = np.array([[bar.get_extents().intervaly.mean() for bar in bars.get_paths()] for bars in series]).T
    for name, (marker, fill) in _MARKS.items():
        chosen = status.to_numpy() == name
        ax.plot(reproduced.to_numpy()[chosen], middles[chosen], marker, ms=4, mec=INK, mfc=fill)
    return ax


@styled()
def plot_over_line(comparison: pd.DataFrame, x: str, *, title: str, label: str) -> Axes:
    """The ``published`` values as a line along column ``x``, with a dot at each ``reproduced`` one."""
    ax = new_axes(4.6, 3)
    (line,) = ax.plot(comparison[x], comparison["published"], color=colour(0))
    (dots,) = ax.plot(comparison[x], comparison["reproduced"], "o", ms=4, color=INK)
    legend(ax, [line, dots], ["published", "reproduced"])
    ax.set(title=literal(title), xlabel=literal(x.capitalize()), ylabel=literal(label))
    ax.grid(axis="y")
    return ax
