"""The curves' answer and tables, in words."""

from functools import partial
from typing import Any

import pandas as pd

from wekabench.analysis.tables import CELL
from wekabench.experiments.curve.tables import LEVEL
from wekabench.experiments.listing import Column, Listing, cell_columns
from wekabench.experiments.sentences import MOST_NAMED, form_of, opening, others, paragraphs, shown
from wekabench.measures.names import Measure
from wekabench.wording import counted


def curve_answer(summary: pd.DataFrame, table: pd.DataFrame) -> list[str]:
    ends = table.dropna(subset="test").sort_values("members").drop_duplicates([*CELL, "score"], keep="last")
    curves = summary.merge(ends[[*CELL, "score", "members", "built"]], how="left")
    flatters = (
        "Each best size was picked on the test rows, so its score flatters it. To choose a size fairly, tune it "
        "inside the training rows, as 'run --tune Bagging.I=5,10,25' does."
    )
    return paragraphs(curves, "best", _paragraph) + [flatters] * bool(len(curves))


def _paragraph(curves: pd.DataFrame) -> str:
    first = curves.iloc[0]
    measure = Measure(first["score"])
    plain = " has no score" if pd.isna(first["plain"]) else f"'s {measure.title} is {shown(measure, first['plain'])}"
    each = map(partial(_sentences, measure), curves.head(MOST_NAMED).itertuples())
    return " ".join([f"{opening(curves)}, plain {first['classifier']}{plain}.", *each, *others(len(curves))])


def _sentences(measure: Measure, curve: Any) -> str:
    best = f"{shown(measure, curve.best)} with {counted(curve.best_at, 'member')}"
    if pd.isna(curve.plain):
        text = f"{curve.ensemble}'s best {measure.title} is {best}."
    elif pd.isna(curve.levels_off_at):
        text = f"{curve.ensemble} never does better: its best is {best}."
    elif curve.levels_off_at == curve.members:
        text = f"{curve.ensemble} reaches {best}, the most that were tried, and has not levelled off."
    elif curve.levels_off_at == curve.best_at:
        text = f"{curve.ensemble} reaches {best}, and gains nothing from more."
    else:
        text = f"{curve.ensemble} reaches {best}, and has {LEVEL:.0%} of that gain with {curve.levels_off_at:,}."
    if pd.notna(curve.overfits) and curve.overfits:
        text += f" It then overfits, and ends at {shown(measure, curve.last)} with {curve.members:,}."
    if curve.built < curve.members:
        text += f" It stopped early, with a mean of {curve.built:.3g} of the {curve.members:,} members asked for."
    return text


def curve_listings(summary: pd.DataFrame) -> list[Listing]:
    """A table for each score."""
    return [_listing(Measure(str(score)), rows) for score, rows in summary.groupby("score", sort=False)]


def _listing(measure: Measure, rows: pd.DataFrame) -> Listing:
    score = partial(Column, form=form_of(measure), scale=measure.scale)
    columns = cell_columns() | {
        "plain": score("Plain", meaning="the test score of the classifier alone."),
        "best": score(
            "Best", meaning="the best test score of any size. It was picked on the test rows, so it flatters."
        ),
        "best_at": Column("Best size", ",.0f"),
        "last": score("Largest", meaning="the test score with the most members."),
        "levels_off_at": Column(
            "Levels off at",
            ",.0f",
            f"the first size with {LEVEL:.0%} of the best gain over the plain classifier; a dash if there is no gain.",
        ),
        "overfits": Column(
            "Overfits",
            meaning="from the best size to the largest, the test score worsens by over two standard errors and the "
            "training score does not worsen; a dash if this study cannot tell.",
        ),
    }
    return Listing(rows, columns, measure.heading)
