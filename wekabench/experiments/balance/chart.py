from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from wekabench.experiments.panels import by_ensemble, height_for, panels_for, with_key
from wekabench.report.style import INK, MUTED, literal, styled

#: Neutral, since the page's other charts give their colours to the remedies.
_LOOKS: dict[str, tuple[str, dict[str, Any]]] = {
    "recall": ("its recall", {"marker": "o", "color": INK, "markersize": 6}),
    "precision": ("its precision", {"marker": "D", "color": INK, "markersize": 6, "fillstyle": "none"}),
    "accuracy": ("accuracy on all rows", {"marker": "|", "color": MUTED, "markersize": 11, "markeredgewidth": 2}),
}


def _subject(rows: pd.DataFrame) -> str:
    return f"Rarest class: {literal(rows['rarest'].iloc[0], most=16)}"


@styled()
def plot_balance(summary: pd.DataFrame) -> Figure:
    """From ``balance_tables``: what the rarest class gains, and what that costs."""
    figure, panels = panels_for(summary, _subject, height_for(summary))
    for ax, rows in panels:
        places = by_ensemble(ax, rows)
        for column, (_, look) in _LOOKS.items():
            ax.plot(rows[column] * 100, places, linestyle="", **look)
        ax.grid(axis="y")
        ax.set_xlabel("Score on the test rows (%)")
    return with_key(figure, {name: {**look, "linestyle": ""} for name, look in _LOOKS.values()})
