"""A study's charts. Each function draws on ``ax``, or else on a new figure, and returns the axes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap

from wekabench.analysis import tests
from wekabench.analysis.answer import rival
from wekabench.analysis.tables import CELL, FACTS
from wekabench.errors import UsageError, suggest
from wekabench.measures.names import NONE, Measure
from wekabench.report import style
from wekabench.report.bars import grouped_bars
from wekabench.report.heatmap import full_colour
from wekabench.report.look import PALE_BETTER, PALE_WORSE
from wekabench.report.ranks import diagram
from wekabench.report.style import literal, new_axes, styled, text_inches
from wekabench.study.records import Manifest
from wekabench.wording import counted

DATASETS_A_CHART = 10
ENSEMBLES_A_CHART = 4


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
    nominal = {info.name: bool(info.labels) for info in manifest.datasets}
    # The two tasks may have classifiers and ensembles of their own.
    found: dict[tuple[str, bool], tuple[dict[str, None], dict[str, str]]] = {}
    for cell in (cell for cell in manifest.cells if cell.ensemble != NONE):
        names, last = found.setdefault((cell.names["classifier"], nominal[cell.dataset]), ({}, {}))
        names[cell.dataset] = None
        last[cell.ensemble_sweep.family if cell.ensemble_sweep else cell.ensemble] = cell.ensemble
    for (classifier, classifies), (names, last) in found.items():
        scores = ("tpr_macro", "auc_macro") if classifies else ("rrse", "correlation")
        for some in _pieces(list(last.values()), ENSEMBLES_A_CHART):
            for datasets in _pieces(list(names), DATASETS_A_CHART):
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
    values, members = np.array([[found.get((r, c), [np.nan] * 2) for r in rows] for c in columns], dtype=float).T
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
    methods = pd.Series(comparison.methods(rows))
    (down, datasets), (across, names) = rows["dataset"].factorize(), methods.factorize()
    changes = np.full((len(datasets), len(names)), np.nan)
    changes[down, across] = rows["change"] * measure.scale
    left, below = ([literal(name, most=32) for name in some] for some in (datasets, names))
    if ax is None:
        slant = text_inches(below) * 0.72
        margins = max(text_inches(left), slant) + 0.2, slant + 0.3, 1.1, 0.62
        width, height = 0.62 * max(len(names), 7), max(0.27 * len(left), 1.2)
        ax = new_axes(margins[0] + width + margins[2], margins[1] + height + margins[3], margins=margins)
    # The colour bar is in the score's own direction, so for an error its blue end is the lower.
    shades = LinearSegmentedColormap.from_list("changes", [PALE_WORSE, style.PAPER, PALE_BETTER][:: measure.sign])
    reach = full_colour(comparison) * measure.scale
    mesh = ax.pcolormesh(np.arange(len(names)), np.arange(len(left)), changes, cmap=shades, vmin=-reach, vmax=reach)
    bar = ax.figure.colorbar(mesh, cax=ax.inset_axes((1.02, 0, 0.025, 1)), extend="both")
    bar.set_ticks([-reach, 0, reach], labels=_ends(comparison))
    for x, y, change, verdict in zip(across, down, rows["change"], rows["verdict"], strict=True):
        text = "n/a" if np.isnan(change) else measure.show(change, signed=change != 0).replace("-", "−")
        marked = verdict in (tests.BETTER, tests.WORSE)
        ax.text(x, y, text + "*" * marked, ha="center", va="center", size=8, weight="bold" if marked else "normal")
    ax.set_xticks(range(len(names)), below, rotation=45, ha="right", rotation_mode="anchor")
    ax.set_yticks(range(len(left)), left)
    ax.set(xlim=(-0.5, len(names) - 0.5), ylim=(len(left) - 0.5, -0.5), frame_on=False)
    ax.tick_params(length=0)
    ax.set_title(literal(f"{measure.change_heading} from {rival(comparison)}"), pad=20)
    key = f"* significant on that dataset (corrected t-test, level {comparison.alpha:g})"
    ax.annotate(key, (0, 1), (0, 6), xycoords="axes fraction", textcoords="offset points", color=style.MUTED, size=8)
    return ax


def _ends(comparison: tests.Tests) -> list[str]:
    measure, reach = comparison.measure, full_colour(comparison)
    low, high = (tests.WORSE, tests.BETTER)[:: measure.sign]
    return [f"−{measure.show(reach)} {low}", "0", f"+{measure.show(reach)} {high}"]


@styled()
def plot_ranks(comparison: tests.Tests, *, ax: Axes | None = None) -> Axes:
    """The critical-difference diagram of the best 30 methods. A thick bar joins those that do not differ significantly.

    With too few datasets for the tests, it shows the mean ranks alone.
    """
    laid = diagram(comparison.ranking)
    if ax is None:
        left, right = (text_inches(text for _, text in side) + 0.15 for side in (laid.left, laid.right))
        ax = new_axes(left + 3.2 + right, 0.85 + 0.19 * laid.depth, margins=(left, 0.05, right, 0.8))
    ax.add_collection(LineCollection(laid.elbows, colors=style.MUTED, linewidths=0.7, clip_on=False))
    ax.add_collection(LineCollection(laid.bars, colors=style.INK, linewidths=3, capstyle="round", clip_on=False))
    if laid.ruler:
        ax.plot(*zip(*laid.ruler, strict=True), color=style.INK, marker="|", linewidth=1, clip_on=False)
    for labels, x, shift, side in ((laid.left, 1, -4, "right"), (laid.right, laid.most, 4, "left")):
        for y, text in labels:
            ax.annotate(literal(text), (x, y), (shift, 0), textcoords="offset points", ha=side, va="center")
    ax.set(xlim=(1, laid.most), ylim=(laid.depth, 0), xticks=laid.ticks, yticks=[], xlabel="Mean rank (1 is best)")
    ax.xaxis.tick_top()
    ax.xaxis.set_label_position("top")
    ax.spines[["left", "bottom"]].set_visible(False)
    ax.spines["top"].set_visible(True)
    datasets = counted(len(comparison.ranking.ranks), "dataset")
    ax.set_title(literal(f"Ranks by {comparison.measure.title} on {datasets}"), loc="center", pad=38)
    return ax
