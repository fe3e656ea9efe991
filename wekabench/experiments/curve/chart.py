import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from wekabench.experiments.panels import looks_of, panels_for, series_of, with_key
from wekabench.measures.names import Measure
from wekabench.report.style import MUTED, styled


@styled()
def plot_curves(table: pd.DataFrame) -> Figure:
    """From ``curve_table``: test scores as solid lines, training scores dashed, and the plain classifier dotted."""
    (figure, panels), looks = panels_for(table, "Score by number of members"), looks_of(table)
    for ax, rows in panels:
        measure = Measure(rows["score"].iloc[0])
        for points, look in series_of(rows, looks, "members"):
            ax.plot(points["members"], points["test"] * measure.scale, markersize=3.5, **look)
            ax.plot(points["members"], points["training"] * measure.scale, "--", color=look["color"], linewidth=1)
        ax.axhline(rows["plain"].iloc[0] * measure.scale, color=MUTED, linestyle=":")
        if rows["members"].max() > 100:
            ax.set_xscale("log")
            ax.xaxis.set_major_formatter("{x:g}")
            ax.xaxis.set_minor_locator(NullLocator())
        else:
            ax.locator_params(axis="x", integer=True)
        ax.set(xlabel="Number of members", ylabel=measure.heading)
        ax.grid(axis="y")
    training = {"training rows": {"color": MUTED, "linestyle": "--"}} if table["training"].notna().any() else {}
    return with_key(figure, {**looks, **training, "plain classifier": {"color": MUTED, "linestyle": ":"}})
