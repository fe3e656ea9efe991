import pandas as pd
from matplotlib.figure import Figure

from wekabench.experiments.panels import by_ensemble, height_for, looks_of, panels_for, series_of, with_key
from wekabench.experiments.sentences import shown
from wekabench.measures.names import Measure
from wekabench.report.style import INK, styled

#: It stands out from both the ink and the paper, in light and in dark.
_GREY = "#8c939b"


@styled()
def plot_kappa_error(pairs: pd.DataFrame) -> Figure:
    """From ``pair_table``: a point for each pair of members. Lower left is accurate and diverse."""
    (figure, panels), looks = panels_for(pairs, "Pairs of members"), looks_of(pairs)
    for ax, rows in panels:
        for points, look in series_of(rows, looks, "fold"):
            shown = points.iloc[:: len(points) // 600 + 1]
            ax.plot(shown["kappa"], shown["error"] * 100, linestyle="", markersize=3, alpha=0.55, mew=0, **look)
        ax.set(xlabel="Agreement of two members (kappa)", ylabel="Their mean error (%)")
        ax.grid()
    return with_key(figure, {name: {**look, "linestyle": ""} for name, look in looks.items()})


@styled()
def plot_bias_variance(parts: pd.DataFrame) -> Figure:
    """From ``error_parts``. The colours are neutral, since the page's other charts give theirs to the ensembles."""
    figure, panels = panels_for(parts.dropna(subset="bias"), "Bias and variance", height_for(parts))
    shades = {"bias": INK, "variance": _GREY}
    for ax, rows in panels:
        places, measure = by_ensemble(ax, rows), Measure(rows["score"].iloc[0])
        bias, variance = (rows[name] * measure.scale for name in shades)
        ax.barh(places, bias, 0.6, color=shades["bias"])
        bars = ax.barh(places, variance, 0.6, left=bias, color=shades["variance"])
        ax.bar_label(bars, [shown(measure, error) for error in rows["error"]], padding=3)
        ax.margins(x=0.18)
        ax.set_xlabel(measure.heading)
    return with_key(figure, {name: {"color": shade, "linewidth": 6} for name, shade in shades.items()})
