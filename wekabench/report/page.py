"""One HTML page that works offline, in light and dark, on a phone and on paper.

All text is escaped, so pass names and labels as they are::

    html = render("Noise", [Section("Result", ["Text.", HtmlTable(frame, formats={"accuracy": ".1%"}), Chart(ax)])])

``render`` only returns text. In a results folder, write it with ``wekabench.report.files.write_output``.
"""

import itertools
import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cache
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

import jinja2
import pandas as pd
from markupsafe import Markup

from wekabench.measures.names import Measure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False)
class HtmlTable:
    """A frame as a table that sorts by a click on a heading. Missing values show as a dash."""

    frame: pd.DataFrame
    caption: str = ""
    _: KW_ONLY
    #: Format specs by column, such as ``"+.2f"`` or ``".1%"``. Other floats get ``digits`` decimals.
    formats: Mapping[Any, str] = field(default_factory=dict)
    digits: int = 3
    #: Whether to show the index as the first columns.
    index: bool = False
    #: How many columns name a row, and so stay in view on a phone. Unless given, the first and those after it that are
    #: headed Dataset, Classifier, Ensemble or Method.
    names: int | None = None


@dataclass(frozen=True, eq=False)
class Chart:
    """A matplotlib figure, or its axes, embedded as SVG. Charts that follow each other sit side by side if they fit."""

    figure: "Figure | Axes"
    #: Shown under the chart, and read out by screen readers.
    caption: str = ""


@dataclass(frozen=True)
class Code:
    """A command or other text in a fixed-width box."""

    text: str


@dataclass(frozen=True)
class Note:
    """A paragraph in small print, such as the key to a table."""

    text: str


@dataclass(frozen=True, eq=False)
class Views:
    """Blocks for each of some scores, under a switch that chooses the score for the whole page."""

    blocks: Mapping[Measure, Sequence["Block"]]


@dataclass(frozen=True, eq=False)
class Section:
    """A title and what stands under it, in order.

    A block is a ``str`` (a paragraph), a ``HtmlTable`` or a bare frame, a ``Chart``, ``Code``, a ``Note``,
    ``Views``, a ``Section`` (a sub-section) or ``markupsafe.Markup`` (HTML that the caller has escaped).
    """

    title: str
    blocks: Sequence["Block"] = ()
    _: KW_ONLY
    #: Closed until it is clicked, or printed.
    folded: bool = False
    #: Set off in a box, as the page's conclusion is.
    highlighted: bool = False


Block = str | pd.DataFrame | HtmlTable | Chart | Code | Note | Views | Section
_ROLES = {"dataset", "classifier", "ensemble", "method"}


def render(title: str, sections: Sequence[Section], *, subtitle: str = "", description: str = "") -> str:
    """The whole page, with links to its sections. Write it as UTF-8. ``description`` is for link previews."""
    named: dict[str, Section] = {}
    for number, section in enumerate(sections, 1):
        name = "-".join(re.findall("[a-z0-9]+", section.title.lower()))
        named[name if name and name not in named else f"section-{number}"] = section
    return template("page.html").render(title=title, subtitle=subtitle, description=description, sections=named)


def template(name: str) -> jinja2.Template:
    """One of the templates in ``assets``, with escaping on."""
    return _environment().get_template(name)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("wekabench.report", "assets"),
        autoescape=jinja2.select_autoescape(),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.globals |= {"runs": _runs, "columns": _columns, "names": _names, "svg": _svg, "zip": zip}
    return environment


def _runs(blocks: Sequence[Block]) -> list[tuple[str, list[Block]]]:
    """Neighbouring blocks of one kind, with the kind's name."""
    tidy = (HtmlTable(block) if isinstance(block, pd.DataFrame) else block for block in blocks)
    return [(kind.__name__, list(run)) for kind, run in itertools.groupby(tidy, type)]


def _columns(table: HtmlTable) -> list[dict[str, Any]]:
    """Each column's heading and its ``<td>`` elements."""
    frame = table.frame.reset_index(allow_duplicates=True) if table.index else table.frame
    found = []
    for name, column in frame.items():
        numeric = column.dtype.kind in "iuf"
        cells = [_cell(value, table.formats.get(name), table.digits) for value in column]
        heading = " ".join(map(str, name)) if isinstance(name, tuple) else name
        found.append({"name": heading, "numeric": numeric, "cells": cells})
    return found


def _names(table: HtmlTable, columns: Sequence[dict[str, Any]]) -> int:
    following = itertools.takewhile(lambda column: str(column["name"]).lower() in _ROLES, columns[1:])
    return table.names or 1 + len(list(following))


def _cell(value: Any, form: str | None, digits: int) -> Markup:
    if pd.isna(value) is True:
        return Markup("<td class=n>–")
    if isinstance(value, bool) or not isinstance(value, Real):
        return Markup("<td class=long>{}" if len(str(value)) > 32 else "<td>{}").format(value)
    text = format(value, form or ("d" if isinstance(value, Integral) else f"z.{digits}f"))
    text = text.lstrip("+-") if value == 0 else text  # A tie is neither a gain nor a loss.
    return Markup("<td class=n>{}").format(text.replace("-", "−"))


def _svg(chart: Chart) -> dict[str, Any]:
    from wekabench.report.style import figure_of, inline_svg

    return {"markup": Markup(inline_svg(chart.figure)), "inches": figure_of(chart.figure).get_figwidth()}
