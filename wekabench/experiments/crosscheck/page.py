"""A cross-check's charts and page."""

from importlib.metadata import version

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from wekabench.analysis.outline import designs
from wekabench.experiments.crosscheck.agreement import mean_causes, overview
from wekabench.experiments.listing import Column, Listing
from wekabench.report.page import Block, Chart, Code, Note, Section, render
from wekabench.report.style import BETTER, INK, MUTED, WORSE, legend, literal, new_axes, new_figure, styled
from wekabench.study.records import Manifest
from wekabench.wording import counted, listed

#: The page lists this many differing rows for each pair.
_SHOWN = 200
_SHARE, _POINTS = ".2%", "+z.2%"
_SEEDS = Column(
    "Weka between seeds",
    _SHARE,
    "Weka's agreement with itself under a distant seed, which is as near as a port with other random numbers can be "
    "expected to come.",
)
_NAMES = {name: Column(name.capitalize()) for name in ("classifier", "dataset", "step")}
_OVERVIEW = _NAMES | {
    "datasets": Column("Datasets", ".0f"),
    "median_agreement": Column(
        "Median agreement", _SHARE, "the share of test rows on which the port and Weka predict the same class."
    ),
    "lowest_agreement": Column("Lowest", _SHARE),
    "median_seed_agreement": _SEEDS,
    "median_accuracy_gap": Column("Median accuracy gap", _POINTS, "the port's accuracy minus Weka's."),
}
_EACH = _NAMES | {
    "agreement": Column("Agreement", _SHARE),
    "seed_agreement": Column(_SEEDS.heading, _SHARE),
    "differing": Column("Rows that differ", ",.0f"),
    "probability_gap": Column("Largest probability gap", ".2g"),
    "accuracy_gap": Column("Accuracy gap", _POINTS),
    "gap_low": Column("95% interval from", _POINTS),
    "gap_high": Column("to", _POINTS),
    "seed_accuracy_gap": Column("Gap between seeds", _POINTS),
}
_STEPS = {"step": _NAMES["step"], "definition": Column("What changes"), "agreement": _EACH["agreement"]}
_DIFFERENCES = _NAMES | {
    "repeat": Column("Repeat", ".0f"),
    "row": Column("Row", ".0f"),
    "actual": Column("Actual class"),
    "weka": Column("Weka says"),
    "weka_probability": Column("Weka's probability", ".3f"),
    "port": Column("The port says"),
    "port_probability": Column("The port's probability", ".3f"),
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
    marks = ax.plot(shares[:, 0], rows, "o", color=INK, markersize=5)
    if np.isfinite(shares[:, 1]).any():
        marks += ax.plot(shares[:, 1], rows, "D", color=MUTED, fillstyle="none", markersize=8)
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
        text = text.replace("-", "−")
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


def _answer(summary: pd.DataFrame) -> list[str]:
    pairs = overview(summary).dropna(subset="median_agreement")
    exact = pairs["lowest_agreement"] == 1
    found = []
    if exact.any():
        found.append(f"For {listed(pairs['classifier'][exact].tolist())}, the port predicts as Weka does on every row.")
    if not exact.all():
        shares = [f"{row.classifier} ({row.lowest_agreement:.2%})" for row in pairs[~exact].itertuples()]
        found.append(f"Some predictions differ for {listed(shares)}. Each figure is the lowest agreement on a dataset.")
    if failed := int((summary["status"] != "ok").sum()):
        found.append(f"{failed:,} of {counted(len(summary), 'comparison')} could not be made; the reasons are below.")
    return found


def _pair(own: pd.DataFrame, steps: pd.DataFrame, each: pd.DataFrame, rows: pd.DataFrame, title: str) -> list[Block]:
    blocks: list[Block] = [Chart(plot_agreement(own.assign(classifier=title)), "Agreement on each dataset.")]
    if len(steps):
        caption = "Each step's gain (blue) or loss (orange) in points, as a mean over the datasets."
        blocks.append(Chart(plot_causes(steps), caption))
    blocks += Listing(own, _EACH, "The port against Weka. A gap in accuracy is the port's minus Weka's.").blocks()
    blocks += [f"{row['dataset']}: {row['reason']}" for row in own.to_dict("records") if row["reason"]]
    if len(steps):
        blocks += Listing(
            steps, _STEPS, "From scikit-learn's default to the port. Each step keeps those above it."
        ).blocks()
        blocks.append(Section("Steps on each dataset", Listing(each, _EACH).blocks(), folded=True))
    if len(rows):
        caption = f"The first {_SHOWN} of {len(rows):,}; differences.csv has all." if len(rows) > _SHOWN else ""
        blocks.append(
            Section("Rows that differ", Listing(rows.head(_SHOWN), _DIFFERENCES, caption).blocks(), folded=True)
        )
    return blocks


def _method(manifest: Manifest, design: str) -> Section:
    versions = {**manifest.versions, "scikit-learn": version("scikit-learn")}
    again: list[Block] = ["This command repeats the cross-check:", Code(manifest.command)]
    return Section(
        "Method",
        [
            f"Weka and the port were fitted and tested on the same rows: {design}, with seed {manifest.seed}.",
            *(again if manifest.command else ["It was given Python objects, so no command is shown."]),
            Note(f"Versions: {', '.join(f'{name} {number}' for name, number in versions.items())}."),
        ],
    )


def crosscheck_page(summary: pd.DataFrame, causes: pd.DataFrame, differences: pd.DataFrame, manifest: Manifest) -> str:
    """``differences`` is shown as it is, so its rows should be counted from 1."""
    answer, means = _answer(summary), mean_causes(causes)
    sections = [
        Section("The answer", answer, highlighted=True),
        Section("Agreement", Listing(overview(summary), _OVERVIEW).blocks()),
    ]
    for name in summary["classifier"].unique():
        own, steps, each, rows = (
            t[t["classifier"] == name].drop(columns="classifier") for t in (summary, means, causes, differences)
        )
        sections.append(Section(name, _pair(own, steps, each, rows, name)))
    design = " or ".join(designs(manifest))
    subtitle = f"{counted(len(manifest.datasets), 'dataset')} · {design}"
    return render(
        "Weka and scikit-learn", [*sections, _method(manifest, design)], subtitle=subtitle, description=" ".join(answer)
    )
