from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from wekabench.experiments.panels import MARKERS, by_ensemble, height_for, panels_for, with_key
from wekabench.report.style import colour, literal, styled


@styled()
def plot_balance(summary: pd.DataFrame) -> Figure:
    """From ``balance_summary``: what the rarest class gains, and what that costs."""
    figure, panels = panels_for(summary.dropna(subset="rarest"), height_for(summary))
    names = {"recall": "recall", "precision": "precision", "accuracy": "overall accuracy"}
    looks: dict[str, dict[str, Any]] = {
        name: {"color": colour(n), "marker": MARKERS[n], "linestyle": ""} for n, name in enumerate(names.values())
    }
    for ax, rows in panels:
        places = by_ensemble(ax, rows)
        for column, name in names.items():
            ax.plot(rows[column] * 100, places, markersize=5, **looks[name])
        ax.grid(axis="y")
        ax.set_xlabel(f"Percent, for {literal(rows['rarest'].iloc[0], most=20)}")
    return with_key(figure, looks)
