"""A cross-check's charts and page."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from wekabench.experiments.crosscheck.agreement import mean_causes, overview
from wekabench.report.page import Block, Chart, HtmlTable, Section, render
from wekabench.report.style import BETTER, INK, MUTED, WORSE, legend, literal, new_axes, new_figure, styled

#: The page lists this many differing rows for each pair.
_SHOWN = 200
_SHARE, _POINTS = ".2%", "+z.2%"
#: Each column's heading and format.
_COLUMNS = {
    "classifier": ("Classifier", None),
    "dataset": ("Dataset", None),
    "datasets": ("Datasets", None),
    "step": ("Step", None),
    "median_agreement": ("Median agreement", _SHARE),
    "lowest_agreement": ("Lowest", _SHARE),
    "median_seed_agreement": ("Weka between seeds", _SHARE),
    "median_accuracy_gap": ("Median accuracy gap", _POINTS),
    "agreement": ("Agreement", _SHARE),
    "seed_agreement": ("Weka between seeds", _SHARE),
    "differing": ("Rows that differ", None),
    "probability_gap": ("Largest probability gap", ".2g"),
    "accuracy_gap": ("Accuracy gap", _POINTS),
    "gap_low": ("95% from", _POINTS),
    "gap_high": ("to", _POINTS),
    "seed_accuracy_gap": ("Gap between seeds", _POINTS),
}


def _height(rows: int) -> float:
    return 1.3 + 0.21 * max(rows, 2)


def _frame(ax: Axes, names: "pd.Series[str]", shares: np.ndarray, title: str, room: float) -> None:
    """Names down the side, and an axis of percentages that ends at 100."""
    low = min(np.nanmin(shares, initial=100), 99)
    span = 100 - low
    ticks = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low - 0.05 * span, 100)
    ax.set_xticks([tick for tick in ticks if 0 <= tick <= 100])
    ax.set_yticks(range(len(names)), [literal(name, most=24) for name in names])
    ax.set(xlim=(low - 0.08 * span, 100 + room * span), ylim=(max(len(names), 1) - 0.4, -0.6))
    ax.set_xlabel("Predictions that agree with Weka (%)")
    ax.set_title(literal(title, most=40), pad=16)
    ax.tick_params(left=False)
    ax.grid()


@styled()
def plot_agreement(summary: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """One pair's agreement on each dataset, beside Weka's agreement with itself under another seed."""
    ax = ax or new_axes(4.6, _height(len(summary)))
    shares, rows = 100 * summary[["agreement", "seed_agreement"]].to_numpy(float), np.arange(len(summary))
    marks = ax.plot(shares[:, 0], rows, "o", color=BETTER, markersize=5)
    if np.isfinite(shares[:, 1]).any():
        marks += ax.plot(shares[:, 1], rows, "D", color=WORSE, fillstyle="none", markersize=7)
    for row, status in enumerate(summary["status"]):
        if status != "ok":
            ax.text(100, row, f"{status} ", ha="right", va="center", color=MUTED)
    _frame(ax, summary["dataset"], shares, summary["classifier"].iloc[0], 0.05)
    names = ["Port", "Weka with another seed"][: len(marks)]
    legend(ax, marks, names, loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0, borderpad=0.1)
    return ax


@styled()
def plot_causes(steps: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """One pair's way from scikit-learn's default to the port: each bar is what that step buys."""
    ax = ax or new_axes(4.6, _height(len(steps)))
    shares, gains = (100 * steps[name].to_numpy(float) for name in ("agreement", "gain"))
    rows = np.arange(len(steps))
    colours = [WORSE if gain < 0 else BETTER for gain in gains]
    ax.barh(rows, np.nan_to_num(gains), 0.6, np.nan_to_num(shares - gains, nan=100), color=colours)
    ax.plot(shares, rows, "|", color=INK, markersize=11, markeredgewidth=1.5)
    for row, (share, gain) in enumerate(zip(shares, gains, strict=True)):
        text = "failed" if np.isnan(share) else f"{share:.1f}%" if np.isnan(gain) else f"{gain:+z.1f}"
        ax.text(np.nan_to_num(np.fmax(share, share - gain), nan=100), row, f"\xa0\xa0{text}", va="center", size=8)
    _frame(ax, steps["step"], shares, "What each difference buys", 0.2)
    return ax


@styled()
def plot_crosscheck(summary: pd.DataFrame, causes: pd.DataFrame) -> Figure:
    """A row of charts for each pair."""
    pairs, means = dict(list(summary.groupby("classifier", sort=False))), mean_causes(causes)
    columns = 2 if len(means) else 1
    rows = max([summary["dataset"].nunique(), *means["classifier"].value_counts()])
    figure = new_figure(4.6 * columns, _height(rows) * len(pairs))
    grid = figure.subplots(len(pairs), columns, squeeze=False, gridspec_kw={"hspace": 0.1})
    for axes, (name, own) in zip(grid, pairs.items(), strict=True):
        plot_agreement(own, ax=axes[0])
        if columns == 2:
            plot_causes(means[means["classifier"] == name], ax=axes[1])
    return figure


def _table(frame: pd.DataFrame) -> HtmlTable:
    shown = frame.dropna(axis=1, how="all")
    shown = shown[[name for name in _COLUMNS if name in shown]].rename(columns=lambda name: _COLUMNS[name][0])
    return HtmlTable(shown, formats={heading: form for heading, form in _COLUMNS.values() if form})


def crosscheck_page(summary: pd.DataFrame, causes: pd.DataFrame, differences: pd.DataFrame, method: str) -> str:
    """``differences`` is shown as it is, so its rows should be counted from 1."""
    about = (
        "Agreement is the share of test rows on which the port and Weka predict the same class, on the same folds. "
        "A gap is the port's score minus Weka's. Between seeds, Weka is compared with itself under a distant seed, "
        "which is as near as a port with other random numbers can be expected to come."
    )
    sections, means = [Section("Agreement", [_table(overview(summary)), about], highlighted=True)], mean_causes(causes)
    for name, own in summary.groupby("classifier", sort=False):
        steps, each, rows = (
            t[t["classifier"] == name].drop(columns="classifier") for t in (means, causes, differences)
        )
        blocks: list[Block] = [Chart(plot_agreement(own), "Agreement on each dataset.")]
        if len(steps):
            caption = "Each step keeps those above it. Points of agreement, as a mean over the datasets."
            blocks.append(Chart(plot_causes(steps), caption))
        blocks.append(_table(own.drop(columns="classifier")))
        blocks += [f"{row['dataset']}: {row['reason']}" for row in own.to_dict("records") if row["reason"]]
        if len(steps):
            blocks.append(Section("Steps on each dataset", [_table(each)], folded=True))
        if len(rows):
            caption = f"The first {_SHOWN} of {len(rows):,}; differences.csv has all." if len(rows) > _SHOWN else ""
            blocks.append(Section("Rows that differ", [HtmlTable(rows.head(_SHOWN), caption)], folded=True))
        sections.append(Section(str(name), blocks))
    return render("Weka and scikit-learn", sections, subtitle=method)
