"""Our errors against those of Opitz and Maclin."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from wekabench.report.style import INK, MUTED, RULE, legend, literal, new_axes, styled


@styled()
def plot_against_published(comparison: pd.DataFrame, *, band: float) -> Axes:
    """A point for each error, by ``learner``, over a diagonal that reaches ``band`` points to either side."""
    ax = new_axes(4.6, 3.6)
    top = comparison[["published", "reproduced"]].to_numpy().max() * 1.06
    ax.fill_between([0, top], [-band, top - band], [band, top + band], color=RULE, linewidth=0)
    ax.plot([0, top], [0, top], color=MUTED, linewidth=0.8)
    groups = list(comparison.groupby("learner"))
    # Neutral, since the page's other charts give their colours to the ensembles.
    looks: list[dict[str, Any]] = [{"marker": "o"}, {"marker": "^", "fillstyle": "none"}]
    points = [
        ax.plot(rows["published"], rows["reproduced"], linestyle="", color=INK, markersize=4.5, alpha=0.8, **look)[0]
        for (_, rows), look in zip(groups, looks, strict=False)
    ]
    legend(ax, points, [literal(learner).replace("_", " ") for learner, _ in groups], loc="lower right")
    ax.set(xlim=(0, top), ylim=(0, top), xlabel="Published error (%)", ylabel="Our error (%)")
    ax.set_title("Our errors against the paper's")
    return ax
