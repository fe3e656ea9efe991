"""Charts of selected attributes and of clusters."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from wekabench.data.table import Floats, Rows
from wekabench.report.style import INK, MUTED, PALETTE, PAPER, legend, literal, new_axes, styled, text_inches

_MARKERS = "o^sDv<>p"
#: Points mingle, so the palette's most unlike colours come first, and its grey last.
_COLOURS = [PALETTE[place] for place in (0, 1, 4, 3, 7, 6, 5, 2)]
#: More points than this hide one another, so an even sample of them is drawn.
_MOST_POINTS = 5000
_MOST_NAMED = 24


@styled()
def plot_selection(table: pd.DataFrame, folds: int | None, *, ax: Axes | None = None) -> Axes:
    """A bar for each row of a selection's table."""
    names = [literal(name, most=36) for name in table["attribute"]]
    ax = ax or new_axes(3.8 + text_inches(names), 1.0 + 0.2 * len(names))
    counted = folds is not None and "merit_sd" not in table
    lengths = table["folds_selected" if counted else "merit"].fillna(0)
    colours = np.where(table["selected"], PALETTE[0], PALETTE[-1])
    places = np.arange(len(names))
    bars = ax.barh(places, lengths, xerr=table.get("merit_sd"), color=colours, error_kw={"ecolor": INK, "lw": 0.8})
    ax.set_yticks(places, names)
    label = f"Folds that chose it, of {folds}" if counted else "Merit, mean and SD over folds" if folds else "Merit"
    ax.set(xlabel=label, ylim=(len(names) - 0.4, -0.6))
    ax.tick_params(axis="y", length=0)
    if table["selected"].nunique() == 2:
        examples = [bars[int(table["selected"].argmax())], bars[int(table["selected"].argmin())]]
        legend(ax, examples, ["selected", "not selected"], loc="lower left", bbox_to_anchor=(0, 1), ncols=2)
    return ax


@styled()
def plot_clusters(
    rows: pd.DataFrame, numbers: Rows, centres: pd.DataFrame, axes: Sequence[str | None], *, ax: Axes | None = None
) -> Axes:
    """Rows coloured by cluster, with its number at each centre. An axis of None gets the most telling column left."""
    step = -(-len(rows) // _MOST_POINTS)
    rows, numbers = rows.iloc[::step], numbers[::step]
    best = sorted(
        (name for name in rows.columns if name not in axes), key=lambda name: -_separation(rows[str(name)], numbers)
    )
    x, y = (str(name or (best.pop(0) if best else rows.columns[0])) for name in axes)
    ax = ax or new_axes(5.4, 3.8)
    random = np.random.default_rng(1)
    across, up = (_places(rows[name], random) for name in (x, y))
    found, dots = np.unique(numbers).tolist(), []
    for number in found:
        # The shapes shift by one each time that the colours repeat.
        shape = _MARKERS[(number + number // len(PALETTE)) % len(_MARKERS)]
        look: dict[str, Any] = {"color": _colour(number), "marker": shape if number >= 0 else "."}
        dots.append(ax.scatter(across[numbers == number], up[numbers == number], s=18, alpha=0.85, lw=0, **look))
    at: dict[tuple[Any, Any], list[int]] = {}  # On labels, centres often fall together.
    for number, *place in zip(centres.index, _places(centres[x]), _places(centres[y]), strict=True):
        at.setdefault((place[0], place[1]), []).append(number)
    for spot, here in at.items():
        ring = {"boxstyle": "round,pad=0.3", "fc": PAPER, "ec": INK if here[1:] else _colour(here[0]), "lw": 2}
        ax.annotate(",".join(map(str, here)), spot, ha="center", va="center", weight="bold", bbox=ring)
    rings = ax.scatter([], [], s=60, marker="s", color=PAPER, edgecolors=INK)
    for name, axis in ((x, ax.xaxis), (y, ax.yaxis)):
        axis.set_label_text(literal(name, most=50))
        if (
            isinstance(rows[name].dtype, pd.CategoricalDtype)
            and len(labels := rows[name].cat.categories) <= _MOST_NAMED
        ):
            axis.set_ticks(range(len(labels)), [literal(label, most=16) for label in labels])
    names = [f"cluster {number}" if number >= 0 else "in none" for number in found[:_MOST_NAMED]]
    legend(ax, [*dots[:_MOST_NAMED], rings], [*names, "centre"], loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def _colour(number: int) -> str:
    return _COLOURS[number % len(_COLOURS)] if number >= 0 else MUTED


def _places(column: "pd.Series[Any]", random: np.random.Generator | None = None) -> Any:
    """Labels stand at 0, 1, 2 and so on, shaken a little so that rows do not hide one another."""
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return np.asarray(column)
    places: Floats = np.where(column.isna(), np.nan, column.cat.codes)
    return places if random is None else places + random.uniform(-0.25, 0.25, len(places))


def _separation(column: "pd.Series[Any]", numbers: Rows) -> float:
    """The share of a column's variance that lies between the clusters. Numbers draw better, so they get a start."""
    is_number = pd.api.types.is_numeric_dtype(column.dtype)
    if not (is_number or isinstance(column.dtype, pd.CategoricalDtype)):
        return -1.0
    values = pd.Series(_places(column), dtype=float)
    spread = values.var()
    between = values.groupby(numbers).transform("mean")[values.notna()].var()
    return 0.25 * is_number + between / spread if spread > 0 else -1.0
