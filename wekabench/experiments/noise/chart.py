import pandas as pd
from matplotlib.figure import Figure

from wekabench.experiments.panels import looks_of, panels_for, series_of, with_key
from wekabench.report.style import MUTED, styled


@styled()
def plot_noise(table: pd.DataFrame) -> Figure:
    """From ``noise_table``: each ensemble's reduction in error against the noise."""
    (figure, panels), looks = panels_for(table), looks_of(table)
    for ax, rows in panels:
        rows = rows[rows["score"] == rows["score"].iloc[0]]
        for points, look in series_of(rows, looks, "noise"):
            ax.plot(points["noise"], points["reduction"] * 100, markersize=4, **look)
        ax.axhline(0, color=MUTED, linewidth=0.8)
        ax.set(xlabel="Noise in the training rows (%)", ylabel="Reduction in error (points)")
        ax.set_xticks(rows["noise"].unique())
        ax.grid(axis="y")
    return with_key(figure, looks)
