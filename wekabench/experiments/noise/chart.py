from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wekabench.experiments.listing import PLAIN
from wekabench.experiments.panels import looks_of, panels_for, series_of, with_key
from wekabench.measures.names import NONE, Measure
from wekabench.report.style import MUTED, styled


def _lines(ax: Axes, rows: pd.DataFrame, looks: dict[str, Any], value: str, label: str) -> None:
    for points, look in series_of(rows, looks, "noise"):
        ax.plot(points["noise"], points[value] * 100, markersize=4, **look)
    ax.set(xlabel="Noise in the training rows (%)", ylabel=label)
    ax.set_xticks(rows["noise"].unique())
    ax.grid(axis="y")


@styled()
def plot_noise(table: pd.DataFrame) -> Figure:
    """From ``noise_table``: each ensemble's reduction in error against the noise."""
    (figure, panels), looks = panels_for(table, "Gain over the plain classifier"), looks_of(table)
    for ax, rows in panels:
        _lines(ax, rows, looks, "reduction", "Reduction in error (points)")
        ax.axhline(0, color=MUTED, linewidth=0.8)
    return with_key(figure, looks)


@styled()
def plot_errors(table: pd.DataFrame) -> Figure:
    """From ``noise_table``: the errors themselves, with the plain classifier's dotted."""
    (figure, panels), looks = panels_for(table, "Error as the noise grows"), looks_of(table)
    plain = {"color": MUTED, "linestyle": ":"}
    for ax, rows in panels:
        _lines(ax, rows, looks | {NONE: plain}, "error", Measure(rows["score"].iloc[0]).heading)
    return with_key(figure, looks | {f"{PLAIN} classifier": plain})
