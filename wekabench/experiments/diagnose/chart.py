import pandas as pd
from matplotlib.figure import Figure

from wekabench.experiments.panels import by_ensemble, height_for, looks_of, panels_for, series_of, with_key
from wekabench.report.style import colour, styled


@styled()
def plot_kappa_error(pairs: pd.DataFrame) -> Figure:
    """From ``pair_table``: a point for each pair of members. Lower left is accurate and diverse."""
    (figure, panels), looks = panels_for(pairs), looks_of(pairs)
    for ax, rows in panels:
        for points, look in series_of(rows, looks, "fold"):
            shown = points.iloc[:: len(points) // 600 + 1]
            ax.plot(shown["kappa"], shown["error"] * 100, linestyle="", markersize=3, alpha=0.55, mew=0, **look)
        ax.set(xlabel="Agreement of two members (kappa)", ylabel="Their mean error (%)")
        ax.grid()
    return with_key(figure, {name: {**look, "linestyle": ""} for name, look in looks.items()})


@styled()
def plot_bias_variance(summary: pd.DataFrame) -> Figure:
    """From ``diagnosis_table``: each error's two parts."""
    figure, panels = panels_for(summary.dropna(subset="bias"), height_for(summary))
    for ax, rows in panels:
        places = by_ensemble(ax, rows)
        ax.barh(places, rows["bias"], 0.6, color=colour(0))
        ax.barh(places, rows["variance"], 0.6, left=rows["bias"], color=colour(1))
        ax.set_xlabel("Error")
    return with_key(
        figure, {name: {"color": colour(n), "linewidth": 6} for n, name in enumerate(["bias²", "variance"])}
    )
