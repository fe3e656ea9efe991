"""The charts of the experiments. Each takes a table, and draws a panel for each dataset and classifier in it."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from wekabench.experiments.means import MEAN
from wekabench.measures.names import NONE
from wekabench.report.style import MUTED, colour, literal, new_figure

#: A figure shows no more panels than this; the tables hold the rest.
MOST_PANELS = 12
MARKERS = "osD^vP"


def panels_for(table: pd.DataFrame, height: float = 2.9) -> tuple[Figure, list[tuple[Axes, pd.DataFrame]]]:
    groups = list(itertools.islice(table.groupby(["dataset", "classifier"], sort=False), MOST_PANELS))
    across = 2 if len(groups) > 1 else 1
    down = max(-(-len(groups) // across), 1)
    figure, panels = new_figure(4.6 * across, height * down + 0.4), []
    for number, ((dataset, classifier), rows) in enumerate(groups, 1):
        ax = figure.add_subplot(down, across, number)
        place = "mean over datasets" if dataset == MEAN else literal(dataset, most=20)
        ax.set_title(f"{literal(classifier, most=26)}, {place}")
        panels.append((ax, rows))
    if not groups:
        figure.text(0.5, 0.5, "Nothing to draw", ha="center", color=MUTED)
    return figure, panels


def looks_of(table: pd.DataFrame) -> dict[str, dict[str, Any]]:
    """Each ensemble's colour and marker, the same in every panel."""
    names = [name for name in table["ensemble"].unique() if name != NONE]
    return {name: {"color": colour(n), "marker": MARKERS[n % len(MARKERS)]} for n, name in enumerate(names)}


def series_of(rows: pd.DataFrame, looks: dict[str, Any], along: str) -> Iterator[tuple[pd.DataFrame, dict[str, Any]]]:
    return ((rows[rows["ensemble"] == name].sort_values(along), look) for name, look in looks.items())


def with_key(figure: Figure, looks: dict[str, dict[str, Any]]) -> Figure:
    if looks:
        handles = [Line2D([], [], **{"markersize": 4, **look}) for look in looks.values()]
        names = [literal(name, most=30) for name in looks]
        across = max(1, int(figure.get_figwidth() / (0.7 + 0.07 * max(map(len, names)))))
        figure.legend(handles, names, loc="outside lower center", ncols=across, columnspacing=1.2)
    return figure


def by_ensemble(ax: Axes, rows: pd.DataFrame) -> Any:
    """Name the rows down the axis, and give their places."""
    places = np.arange(len(rows))
    ax.set_yticks(places, [literal(name, most=26) for name in rows["ensemble"].replace(NONE, "plain")])
    ax.set_ylim(len(rows) - 0.5, -0.5)
    ax.tick_params(left=False)
    ax.grid(axis="x")
    return places


def height_for(table: pd.DataFrame) -> float:
    return 0.9 + 0.27 * table["ensemble"].nunique()
