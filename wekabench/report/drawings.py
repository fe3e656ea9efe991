"""The study page's verdict, bars and ranks. They are plain HTML and SVG, which take a tenth of matplotlib's time."""

from collections.abc import Iterator
from typing import Any

from markupsafe import Markup

from wekabench.analysis.answer import rival
from wekabench.analysis.tables import CELL
from wekabench.analysis.tests import Tests
from wekabench.analysis.verdict import Verdict
from wekabench.report.look import colour, text_inches
from wekabench.report.page import Block, Note, template
from wekabench.report.ranks import diagram

#: The most datasets, classifiers and ensembles that get bars.
_MOST_BARS = {"dataset": 30, "classifier": 10, "ensemble": 6}
_PIXELS_AN_INCH, _LINE = 100, 19


def verdict_table(verdict: Verdict) -> list[Block]:
    # A phone has no room for the plain scores beside two ensembles.
    return [Markup(template("verdict.html").render(verdict=verdict, spare=len(verdict.groups) > 2)), Note(verdict.key)]


def bars(comparison: Tests) -> Iterator[Block]:
    """Each classifier's changes side by side, all on one scale."""
    rows, measure = comparison.by_dataset.dropna(subset="change"), comparison.measure
    names = {role: rows[role].unique().tolist() for role in CELL}
    if not comparison.within_classifier or rows.empty or len(names["ensemble"]) > _MOST_BARS["ensemble"]:
        return
    shown = {role: some[: _MOST_BARS[role]] for role, some in names.items()}
    rows = rows[rows[CELL].isin(shown).all(axis="columns")]
    low, high = min(rows["change"].min(), 0), max(rows["change"].max(), 0)

    def percent(size: float) -> float:
        return float(round(100 * size / (high - low or 1), 1))

    found = {
        tuple(cell): (percent(min(change, 0) - low), percent(abs(change)), measure.show_change(change))
        for *cell, change in rows[[*CELL, "change"]].itertuples(index=False)
    }
    cut = [f" Only the first {len(some)} {role}s are drawn." for role, some in shown.items() if some != names[role]]
    side = "right" if measure.sign > 0 else "left"
    yield Note(
        f"{measure.change_heading} from {rival(comparison)}, all on one scale. Bars to the {side} of the line are "
        f"gains.{''.join(cut)}"
    )
    yield Markup(
        template("bars.html").render(
            datasets=shown["dataset"],
            classifiers=shown["classifier"],
            colours={name: colour(number) for number, name in enumerate(shown["ensemble"])},
            bars=found,
            zero=percent(-low),
            ends=[measure.show(end, signed=True).replace("-", "−") if end else "0" for end in (low, high)],
        )
    )


def rank_diagram(comparison: Tests) -> Markup:
    """Twice: with labels on both sides, and on one for a phone."""

    def drawing(kind: str, sides: int, axis: int) -> tuple[Any, ...]:
        laid = diagram(comparison.ranking, sides=sides)
        left, right = (
            round(_PIXELS_AN_INCH * text_inches(text for _, text in labels)) + 12 for labels in (laid.left, laid.right)
        )

        def x(rank: float) -> float:
            return round(left + axis * (rank - 1) / (laid.most - 1), 1)

        return kind, laid, left + axis + right, x, lambda depth: round(42 + _LINE * depth, 1)

    drawings = drawing("wide", 2, 380), drawing("narrow", 1, 150)
    return Markup(template("ranks.html").render(drawings=drawings, title=f"Mean ranks by {comparison.measure.title}"))
