"""The charts of the experiments. Each takes a table, and draws a panel for each dataset and classifier in it."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from wekabench.experiments.listing import PLAIN
from wekabench.experiments.means import MEAN, panel_rows
from wekabench.measures.names import NONE
from wekabench.report.page import Block, Chart
from wekabench.report.style import MUTED, colour, literal, new_figure

#: A figure shows no more panels than this, and a page no more charts of one kind; the tables hold the rest.
MOST_PANELS = 12
MARKERS = "osD^vP"


def charts_of(plot: Callable[[pd.DataFrame], Figure], table: pd.DataFrame, value: str) -> list[Block]:
    """A chart for each dataset and classifier that has a ``value``, so that they flow with the page."""
    groups = panel_rows(_numbered(table).dropna(subset=value))
    charts: list[Block] = [Chart(plot(rows)) for rows in groups[:MOST_PANELS]]
    return charts + [f"These are the first {MOST_PANELS} of {len(groups)} charts."] * (len(groups) > MOST_PANELS)


def panels_for(
    table: pd.DataFrame, subject: str | Callable[[pd.DataFrame], str], height: float = 3.1
) -> tuple[Figure, list[tuple[Axes, pd.DataFrame]]]:
    """Each panel's title says the ``subject``, and under it the classifier and the dataset."""
    groups = panel_rows(table)[:MOST_PANELS]
    across = 2 if len(groups) > 1 else 1
    down = max(-(-len(groups) // across), 1)
    figure, panels = new_figure(4.6 * across, height * down + 0.4), []
    for number, rows in enumerate(groups, 1):
        ax = figure.add_subplot(down, across, number)
        dataset, classifier = rows[["dataset", "classifier"]].iloc[0]
        place = ", mean over the datasets" if dataset == MEAN else f" on {literal(dataset, most=20)}"
        ax.set_title(subject if isinstance(subject, str) else subject(rows), pad=18)
        under = {"xycoords": "axes fraction", "textcoords": "offset points", "color": MUTED}
        ax.annotate(literal(classifier, most=26) + place, (0, 1), (0, 6), **under)  # type: ignore[arg-type]
        panels.append((ax, rows))
    if not groups:
        figure.text(0.5, 0.5, "Nothing to draw", ha="center", color=MUTED)
    return figure, panels


def _numbered(table: pd.DataFrame) -> pd.DataFrame:
    """With a number for each ensemble, which any part of the table keeps."""
    if "series" in table:
        return table
    return table.assign(series=table["ensemble"].mask(table["ensemble"] == NONE).factorize()[0])


def looks_of(table: pd.DataFrame) -> dict[str, dict[str, Any]]:
    """Each ensemble's colour and marker, the same in every panel and in every chart of a page."""
    series = _numbered(table)[["ensemble", "series"]].drop_duplicates().itertuples(index=False)
    return {name: {"color": colour(n), "marker": MARKERS[n % len(MARKERS)]} for name, n in series if name != NONE}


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
    ax.set_yticks(places, [literal(name, most=26) for name in rows["ensemble"].replace(NONE, PLAIN)])
    ax.set_ylim(len(rows) - 0.5, -0.5)
    ax.tick_params(left=False)
    ax.grid(axis="x")
    return places


def height_for(table: pd.DataFrame) -> float:
    return 1.1 + 0.27 * table["ensemble"].nunique()
