"""Our errors against those of Opitz and Maclin."""

import pandas as pd
from matplotlib.axes import Axes

from wekabench.report.style import MUTED, RULE, colour, legend, literal, new_axes, styled


@styled()
def plot_against_published(comparison: pd.DataFrame, *, band: float) -> Axes:
    """A point for each error, by ``learner``, over a diagonal that reaches ``band`` points to either side."""
    ax = new_axes(4.6, 3.6)
    top = comparison[["published", "reproduced"]].to_numpy().max() * 1.06
    ax.fill_between([0, top], [-band, top - band], [band, top + band], color=RULE, linewidth=0)
    ax.plot([0, top], [0, top], color=MUTED, linewidth=0.8)
    groups = list(comparison.groupby("learner"))
    points = [
        ax.plot(rows["published"], rows["reproduced"], marker, color=colour(number), markersize=4, alpha=0.8)[0]
        for number, ((_, rows), marker) in enumerate(zip(groups, "o^", strict=False))
    ]
    legend(ax, points, [literal(learner).replace("_", " ") for learner, _ in groups], loc="lower right")
    ax.set(xlim=(0, top), ylim=(0, top), xlabel="Published error (%)", ylabel="Our error (%)")
    return ax
