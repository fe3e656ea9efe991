"""A study's charts. Each function draws on ``ax``, or else on a new figure, and returns the axes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import MaxNLocator

from wekabench.analysis import tests
from wekabench.analysis.ranking import Ranking
from wekabench.analysis.tables import CELL, FACTS
from wekabench.errors import UsageError, suggest
from wekabench.measures.names import Measure, method_name
from wekabench.report import style
from wekabench.report.bars import grouped_bars
from wekabench.report.heatmap import full_colour
from wekabench.report.style import literal, new_axes, styled, text_inches
from wekabench.study.records import Manifest

DATASETS_A_CHART = 10
ENSEMBLES_A_CHART = 4
MOST_RANKED = 30


@dataclass(frozen=True)
class Panel:
    """What one chart of changes shows."""

    classifier: str
    score: str
    datasets: Sequence[str]
    ensembles: Sequence[str]


def panels(manifest: Manifest, changes: pd.DataFrame) -> Iterator[Panel]:
    """For each classifier, the changes in TPR and ROC area, or in a regression in relative error and correlation.

    Of a sweep over an ensemble's options, only the last is drawn.
    """
    last = {
        cell.ensemble_sweep.family if cell.ensemble_sweep else cell.ensemble: cell.ensemble for cell in manifest.cells
    }
    ensembles = list(last.values())[1:]
    for classifier in dict.fromkeys(cell.names["classifier"] for cell in manifest.cells):
        for nominal, scores in ((True, ("tpr_macro", "auc_macro")), (False, ("rrse", "correlation"))):
            names = [info.name for info in manifest.datasets if bool(info.labels) == nominal]
            for some in _pieces(ensembles, ENSEMBLES_A_CHART):
                for datasets in _pieces(names, DATASETS_A_CHART):
                    yield from (Panel(classifier, score, datasets, some) for score in scores if score in changes)


def _pieces(names: list[str], size: int) -> list[list[str]]:
    return [names[start : start + size] for start in range(0, len(names), size)]


def plot_changes(
    changes: pd.DataFrame,
    classifier: str,
    score: str = "tpr_macro",
    *,
    datasets: Sequence[str] | None = None,
    ensembles: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """What each ensemble did to one classifier's score, side by side for each dataset, from ``Results.changes``.

    A 1 marks an ensemble with only one member.
    """
    if changes.empty:
        raise UsageError("The study has no ensemble, so there are no changes to draw.")
    tests.check_score(score, changes.columns.drop(CELL + FACTS, errors="ignore"))
    _check([classifier], changes["classifier"], "classifier")
    own = changes.loc[changes["classifier"] == classifier, [*CELL, score, "members_mean"]]
    rows, columns = _check(datasets, own["dataset"], "dataset"), _check(ensembles, own["ensemble"], "ensemble")
    # Looked up by name, since pivoting would take as long as drawing.
    found = {(dataset, ensemble): pair for dataset, _, ensemble, *pair in own.itertuples(index=False, name=None)}
    values, members = np.array([[found[row, column] for row in rows] for column in columns], dtype=float).T
    measure = Measure(score)
    return grouped_bars(
        pd.DataFrame(values * measure.scale, rows, columns),
        ax=ax,
        title=f"{classifier}: {measure.title}",
        label=measure.change_heading + ", less is better" * (measure.sign < 0),
        notes=pd.DataFrame(np.where(members == 1, "1", ""), dtype=object),
    )


def _check(asked: Sequence[str] | None, known: "pd.Series[str]", noun: str) -> list[str]:
    names = known.unique().tolist()
    for name in [] if asked is None else asked:
        if name not in names:
            raise UsageError(f"The study has no {noun} named {name!r}; {suggest(name, names)}")
    return names if asked is None else list(asked)


@styled()
def plot_heatmap(comparison: tests.Tests, *, ax: Axes | None = None) -> Axes:
    """Each cell's change from its baseline: blue where better, orange where worse, with a star where significant."""
    rows, measure = comparison.by_dataset, comparison.measure
    if rows.empty:
        raise UsageError("The study has one method, so there are no changes to draw.")
    methods = pd.Series(map(method_name, rows["classifier"], rows["ensemble"]))
    (down, datasets), (across, names) = rows["dataset"].factorize(), methods.factorize()
    gains = np.full((len(datasets), len(names)), np.nan)
    gains[down, across] = rows["change"] * measure.sign
    left, below = ([literal(name, most=32) for name in some] for some in (datasets, names))
    if ax is None:
        slant = text_inches(below) * 0.72
        margins = max(text_inches(left), slant) + 0.2, slant + 0.3, 0.15, 0.4
        ax = new_axes(
            margins[0] + 0.15 + 0.62 * max(len(names), 6), margins[1] + 0.4 + 0.27 * len(left), margins=margins
        )
    shades = LinearSegmentedColormap.from_list("changes", ["#ee8f3f", style.PAPER, "#56b4e9"])
    reach = full_colour(comparison)
    ax.pcolormesh(np.arange(len(names)), np.arange(len(left)), gains, cmap=shades, vmin=-reach, vmax=reach)
    for x, y, change, verdict in zip(across, down, rows["change"], rows["verdict"], strict=True):
        text = "n/a" if np.isnan(change) else measure.show(change, signed=True).replace("-", "−")
        marked = verdict in (tests.BETTER, tests.WORSE)
        ax.text(x, y, text + "*" * marked, ha="center", va="center", size=8, weight="bold" if marked else "normal")
    ax.set_xticks(range(len(names)), below, rotation=45, ha="right", rotation_mode="anchor")
    ax.set_yticks(range(len(left)), left)
    ax.set(xlim=(-0.5, len(names) - 0.5), ylim=(len(left) - 0.5, -0.5), frame_on=False)
    ax.tick_params(length=0)
    ax.set_title(literal(measure.change_heading))
    return ax


@styled()
def plot_ranks(ranking: Ranking, *, ax: Axes | None = None) -> Axes:
    """The critical-difference diagram of the best 30 methods. A thick bar joins those that do not differ significantly.

    With too few datasets for the tests, it shows the mean ranks alone.
    """
    means = ranking.mean_ranks.head(MOST_RANKED)
    if len(means) < 2:
        raise UsageError("Ranks need two methods that have scores on the same datasets.")
    groups = [shown for group in ranking.groups if len(shown := [name for name in group if name in means.index]) > 1]
    ends = list({group[-1]: group for group in reversed(groups)}.values())[::-1]
    names = [f"{literal(name, most=32)} ({rank:.1f})" for name, rank in means.items()]
    first = 0.9 + 0.42 * len(ends)
    depth, most = first + len(means) - 0.4, max(np.ceil(means.max()), 2)
    if ranking.tested:
        most = max(most, np.ceil(1 + ranking.critical_difference))
    if ax is None:
        left = text_inches(names) + 0.15
        ax = new_axes(max(4.6, left + 2.5), 0.6 + 0.19 * (depth + 1), margins=(left, 0.05, 0.15, 0.55))
    rows = first + np.arange(len(means))
    elbows = [[(rank, 0), (rank, y), (1, y)] for rank, y in zip(means, rows, strict=True)]
    ax.add_collection(LineCollection(elbows, colors=style.MUTED, linewidths=0.7, clip_on=False))
    bars = [[(means[name], 0.55 + 0.42 * n) for name in (group[0], group[-1])] for n, group in enumerate(ends)]
    ax.add_collection(LineCollection(bars, colors=style.BETTER, linewidths=3, capstyle="round", clip_on=False))
    if ranking.tested:
        reach, y = 1 + ranking.critical_difference, depth + 0.5
        ax.plot([1, reach], [y, y], color=style.INK, marker="|", linewidth=1, clip_on=False)
        names, rows = [*names, f"Critical difference ({reach - 1:.1f})"], np.append(rows, y)
    ax.set_yticks(rows, names)
    ax.set(xlim=(1, most), ylim=(depth + 1, 0), xlabel="Mean rank (1 is best)")
    ticks = np.array(MaxNLocator(8, integer=True).tick_values(0, most))
    ax.set_xticks([1, *ticks[(ticks > 1) & (ticks <= most)]])
    ax.xaxis.tick_top()
    ax.xaxis.set_label_position("top")
    ax.tick_params(left=False)
    ax.spines[["left", "bottom"]].set_visible(False)
    ax.spines["top"].set_visible(True)
    return ax
