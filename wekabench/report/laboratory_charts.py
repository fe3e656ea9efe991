"""The charts of the experiments. Each takes a table, and draws a panel for each dataset and classifier in it."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator

from wekabench.experiments.means import MEAN
from wekabench.learners.ensembles import NONE
from wekabench.measures.names import Measure
from wekabench.report.style import MUTED, colour, literal, new_figure, styled

#: A figure shows no more panels than this; the tables hold the rest.
MOST_PANELS = 12
_MARKERS = "osD^vP"


def _panels(table: pd.DataFrame, height: float = 2.9) -> tuple[Figure, list[tuple[Axes, pd.DataFrame]]]:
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


def _looks(table: pd.DataFrame) -> dict[str, dict[str, Any]]:
    """Each ensemble's colour and marker, the same in every panel."""
    names = [name for name in table["ensemble"].unique() if name != NONE]
    return {name: {"color": colour(n), "marker": _MARKERS[n % len(_MARKERS)]} for n, name in enumerate(names)}


def _series(rows: pd.DataFrame, looks: dict[str, Any], along: str) -> Iterator[tuple[pd.DataFrame, dict[str, Any]]]:
    return ((rows[rows["ensemble"] == name].sort_values(along), look) for name, look in looks.items())


def _key(figure: Figure, looks: dict[str, dict[str, Any]]) -> Figure:
    if looks:
        handles = [Line2D([], [], **{"markersize": 4, **look}) for look in looks.values()]
        names = [literal(name, most=30) for name in looks]
        across = max(1, int(figure.get_figwidth() / (0.7 + 0.07 * max(map(len, names)))))
        figure.legend(handles, names, loc="outside lower center", ncols=across, columnspacing=1.2)
    return figure


@styled()
def plot_curves(table: pd.DataFrame) -> Figure:
    """From ``curve_table``: test scores as solid lines, training scores dashed, and the plain classifier dotted."""
    (figure, panels), looks = _panels(table), _looks(table)
    for ax, rows in panels:
        measure = Measure(rows["score"].iloc[0])
        rows = rows[rows["score"] == measure.name]
        for points, look in _series(rows, looks, "members"):
            ax.plot(points["members"], points["test"] * measure.scale, markersize=3.5, **look)
            ax.plot(points["members"], points["training"] * measure.scale, "--", color=look["color"], linewidth=1)
        ax.axhline(rows["plain"].iloc[0] * measure.scale, color=MUTED, linestyle=":")
        if rows["members"].max() > 100:
            ax.set_xscale("log")
            ax.xaxis.set_major_formatter("{x:g}")
            ax.xaxis.set_minor_locator(NullLocator())
        else:
            ax.locator_params(axis="x", integer=True)
        ax.set(xlabel="Members", ylabel=measure.heading)
        ax.grid(axis="y")
    training = {"training rows": {"color": MUTED, "linestyle": "--"}} if table["training"].notna().any() else {}
    return _key(figure, {**looks, **training, "plain": {"color": MUTED, "linestyle": ":"}})


@styled()
def plot_noise(table: pd.DataFrame) -> Figure:
    """From ``noise_table``: each ensemble's reduction in error against the noise."""
    (figure, panels), looks = _panels(table), _looks(table)
    for ax, rows in panels:
        rows = rows[rows["score"] == rows["score"].iloc[0]]
        for points, look in _series(rows, looks, "noise"):
            ax.plot(points["noise"], points["reduction"] * 100, markersize=4, **look)
        ax.axhline(0, color=MUTED, linewidth=0.8)
        ax.set(xlabel="Noise in the training rows (%)", ylabel="Reduction in error (points)")
        ax.set_xticks(rows["noise"].unique())
        ax.grid(axis="y")
    return _key(figure, looks)


@styled()
def plot_kappa_error(pairs: pd.DataFrame) -> Figure:
    """From ``pair_table``: a point for each pair of members. Lower left is accurate and diverse."""
    (figure, panels), looks = _panels(pairs), _looks(pairs)
    for ax, rows in panels:
        for points, look in _series(rows, looks, "fold"):
            shown = points.iloc[:: len(points) // 600 + 1]
            ax.plot(shown["kappa"], shown["error"] * 100, linestyle="", markersize=3, alpha=0.55, mew=0, **look)
        ax.set(xlabel="Agreement of two members (kappa)", ylabel="Their mean error (%)")
        ax.grid()
    return _key(figure, {name: {**look, "linestyle": ""} for name, look in looks.items()})


def _by_ensemble(ax: Axes, rows: pd.DataFrame) -> Any:
    """Name the rows down the axis, and give their places."""
    places = np.arange(len(rows))
    ax.set_yticks(places, [literal(name, most=26) for name in rows["ensemble"].replace(NONE, "plain")])
    ax.set_ylim(len(rows) - 0.5, -0.5)
    ax.tick_params(left=False)
    ax.grid(axis="x")
    return places


def _height(table: pd.DataFrame) -> float:
    return 0.9 + 0.27 * table["ensemble"].nunique()


@styled()
def plot_bias_variance(summary: pd.DataFrame) -> Figure:
    """From ``diagnosis_table``: each error's two parts."""
    figure, panels = _panels(summary.dropna(subset="bias"), _height(summary))
    for ax, rows in panels:
        places = _by_ensemble(ax, rows)
        ax.barh(places, rows["bias"], 0.6, color=colour(0))
        ax.barh(places, rows["variance"], 0.6, left=rows["bias"], color=colour(1))
        ax.set_xlabel("Error")
    return _key(figure, {name: {"color": colour(n), "linewidth": 6} for n, name in enumerate(["bias²", "variance"])})


@styled()
def plot_balance(summary: pd.DataFrame) -> Figure:
    """From ``balance_summary``: what the rarest class gains, and what that costs."""
    figure, panels = _panels(summary.dropna(subset="rarest"), _height(summary))
    names = {"recall": "recall", "precision": "precision", "accuracy": "overall accuracy"}
    looks: dict[str, dict[str, Any]] = {
        name: {"color": colour(n), "marker": _MARKERS[n], "linestyle": ""} for n, name in enumerate(names.values())
    }
    for ax, rows in panels:
        places = _by_ensemble(ax, rows)
        for column, name in names.items():
            ax.plot(rows[column] * 100, places, markersize=5, **looks[name])
        ax.grid(axis="y")
        ax.set_xlabel(f"Percent, for {literal(rows['rarest'].iloc[0], most=20)}")
    return _key(figure, looks)
