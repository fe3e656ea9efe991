"""What every chart shares: colours, figures that leave pyplot alone, literal text and saving.

A chart function looks like this::

    @styled()
    def plot_thing(table, *, ax=None):
        ax = ax or new_axes(4.6, 3)
        lines = [ax.plot(table.index, table[name], color=colour(n))[0] for n, name in enumerate(table)]
        legend(ax, lines, table.columns)
        ax.set_title(literal(table.index.name))
        return ax

On a page, a chart up to 4.6 inches wide fits a phone, and two of them sit side by side on a desktop.
"""

import io
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import matplotlib
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from wekabench.data.atomic import replacing
from wekabench.errors import UsageError
from wekabench.report.look import BETTER as BETTER
from wekabench.report.look import FONT_POINTS as FONT_POINTS
from wekabench.report.look import INK as INK
from wekabench.report.look import MUTED as MUTED
from wekabench.report.look import PALETTE as PALETTE
from wekabench.report.look import PAPER as PAPER
from wekabench.report.look import RULE as RULE
from wekabench.report.look import WORSE as WORSE
from wekabench.report.look import colour as colour
from wekabench.report.look import shortened
from wekabench.report.look import text_inches as text_inches

FORMATS = ("png", "svg", "pdf")

_SETTINGS: dict[Any, Any] = {
    **{key: value for key, value in matplotlib.rcParamsDefault.items() if not key.startswith(("backend", "interact"))},
    **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"], INK),
    **dict.fromkeys(["axes.edgecolor", "xtick.color", "ytick.color"], MUTED),
    **dict.fromkeys(["axes.spines.top", "axes.spines.right", "legend.frameon"], False),
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.axisbelow": True,
    "axes.titlesize": FONT_POINTS + 1,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    # A fixed place spares each draw a search for one.
    "axes.titley": 1.0,
    "font.size": FONT_POINTS,
    "grid.color": RULE,
    # Text stays text, and the same chart gives the same bytes.
    "svg.fonttype": "none",
    "svg.hashsalt": "wekabench",
    "pdf.fonttype": 42,
}


@contextmanager
def styled() -> Iterator[None]:
    """Draw in our style, as a ``with`` block or a decorator. The user's rcParams are as they were afterwards."""
    with matplotlib.rc_context(_SETTINGS):
        yield


def literal(text: object, *, most: int | None = None) -> str:
    """A user's text for a title, label or tick: never read as mathtext, and cut in the middle to ``most`` letters."""
    return shortened(text, most).replace("$", r"\$")


class _NotebookAxes(Axes):
    """Shows its figure as a notebook cell's value, which pyplot would otherwise see to."""

    def _repr_png_(self) -> bytes:
        return _rendered(self, "png", dpi=110)


def new_figure(width: float, height: float) -> Figure:
    """An empty figure, in inches, that pyplot does not know of. Use ``.subplots()`` on it for several panels."""
    return Figure(figsize=(width, height), layout="constrained")


def new_axes(width: float, height: float, *, margins: tuple[float, float, float, float] | None = None) -> Axes:
    """The axes of a new figure. ``margins`` (left, bottom, right, top, in inches) make it draw about twice as fast."""
    if margins is None:
        return new_figure(width, height).add_subplot(axes_class=_NotebookAxes)
    left, bottom, right, top = margins
    box = left / width, bottom / height, 1 - (left + right) / width, 1 - (bottom + top) / height
    return Figure(figsize=(width, height)).add_axes(box, axes_class=_NotebookAxes)


def legend(ax: Axes, handles: Sequence[Artist], names: Iterable[object], **options: Any) -> None:
    """A legend of users' names. ``Axes.legend()`` alone would drop those that begin with an underscore."""
    ax.legend(handles, [literal(name, most=44) for name in names], **options)


def figure_of(chart: Axes | Figure) -> Figure:
    return cast(Figure, chart.get_figure(root=True))


@styled()
def _rendered(chart: Axes | Figure, kind: str, **options: Any) -> bytes:
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        if kind == "svg":  # The viewer's fonts draw the letters, so it is no matter that matplotlib's lack one.
            warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure_of(chart).savefig(buffer, format=kind, **options)
    return buffer.getvalue()


def save(chart: Axes | Figure, path: str | Path, *, dpi: int = 200) -> Path:
    """Write a chart as PNG, SVG or PDF, by the path's ending, whole or not at all."""
    path = Path(path)
    if (kind := path.suffix.lower().removeprefix(".")) not in FORMATS:
        raise UsageError(f"A chart is saved as .png, .svg or .pdf, not as {path.name}.")
    with replacing(path) as scratch:
        scratch.write_bytes(_rendered(chart, kind, dpi=dpi, bbox_inches="tight"))
    return path


_ON_A_PAGE = {INK: "var(--ink)", MUTED: "var(--muted)", RULE: "var(--rule)", PAPER: "var(--paper)"}
_ON_A_PAGE["#000000"] = _ON_A_PAGE[INK]


def inline_svg(chart: Axes | Figure) -> str:
    """A chart as an ``<svg>`` element that takes its neutral colours from the page."""
    bare = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    text = _rendered(chart, "svg", metadata=bare, transparent=True).decode()
    text = re.sub(r"<style.*?</style>", "", text[text.index("<svg") :], count=1, flags=re.DOTALL)

    def tag(found: re.Match[str]) -> str:
        # Groups are numbered afresh in each figure, so their ids would clash on a page.
        kept = re.sub(r'(?<=<g) id="[^"]*"| xmlns[^=]*="[^"]*"', "", found[1])
        return re.sub("(?<=: )#[0-9a-f]{6}", lambda shade: _ON_A_PAGE.get(shade[0], shade[0]), kept)

    return re.sub(r"(<[^>]*>)(?:\n *)?", tag, text)
