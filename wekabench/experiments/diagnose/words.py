"""The diagnosis's answer and tables, in words."""

from functools import partial
from typing import Any

import pandas as pd

from wekabench.experiments.diagnose.tables import SQUARED, error_parts
from wekabench.experiments.listing import Column, Listing, cell_columns
from wekabench.experiments.sentences import MOST_NAMED, form_of, opening, others, paragraphs, shown, size_of
from wekabench.measures.names import NONE, Measure

_percent = partial(Column, form=".1f", scale=100)


def _rounded_parts(summary: pd.DataFrame) -> pd.DataFrame:
    """Error rates to the digits shown, so that the parts add up on the page too."""
    parts = error_parts(summary)
    error, bias = (parts[name].where(parts["score"] == SQUARED, parts[name].round(3)) for name in ("error", "bias"))
    return parts.assign(error=error, bias=bias, variance=error - bias)


def diagnosis_answer(summary: pd.DataFrame) -> list[str]:
    if summary["bias"].count():
        end = "Bias is the error that stays whichever rows a model learns from; variance comes and goes with the rows."
    else:
        end = "Telling bias from variance takes two or more repeats that each test every row."
    return [*paragraphs(_rounded_parts(summary), "error", _paragraph), end]


def _paragraph(rows: pd.DataFrame) -> str:
    ensembles, measure = rows[rows["ensemble"] != NONE], Measure(rows["score"].iloc[0])
    plain = next(rows[rows["ensemble"] == NONE].itertuples(), None)
    start = f"{opening(rows)}, plain {rows['classifier'].iloc[0]}"
    first = f"{start} has no score." if plain is None else f"{start}'s {measure.title} is {_in_parts(measure, plain)}."
    each = (_against(measure, row, plain) for row in ensembles.head(MOST_NAMED).itertuples())
    return " ".join([first, *each, *others(len(ensembles))])


def _in_parts(measure: Measure, row: Any) -> str:
    parts = f": {size_of(measure, row.bias)} of bias and {size_of(measure, row.variance)} of variance"
    return shown(measure, row.error) + parts * bool(pd.notna(row.bias))


def _against(measure: Measure, row: Any, plain: Any) -> str:
    if plain is None or pd.isna(row.bias):
        return f"{row.ensemble}'s {measure.title} is {_in_parts(measure, row)}."
    changes = {"bias": row.bias - plain.bias, "variance": row.variance - plain.variance}
    moves = (
        f"{size_of(measure, change)} {'less' if change < 0 else 'more'} {part}"
        if abs(change) > 1e-12 * plain.error
        else f"the same {part}"
        for part, change in sorted(changes.items(), key=lambda item: -abs(item[1]))
    )
    same = shown(measure, row.error) == shown(measure, plain.error)
    verb = "leaves it at" if same else "lowers it to" if row.error < plain.error else "raises it to"
    return f"{row.ensemble} {verb} {shown(measure, row.error)}, with {' and '.join(moves)}."


def part_listings(summary: pd.DataFrame) -> list[Listing]:
    """A table for each kind of error."""
    return [_parts(Measure(str(score)), rows) for score, rows in _rounded_parts(summary).groupby("score", sort=False)]


def _parts(measure: Measure, rows: pd.DataFrame) -> Listing:
    part = partial(Column, form=form_of(measure), scale=measure.scale)
    columns = cell_columns() | {
        "error": part("Error"),
        "bias": part(
            "Bias",
            meaning="the part of the error that models make whichever rows they learn from, the data's own noise "
            "included (Kohavi and Wolpert's squared bias).",
        ),
        "variance": part(
            "Variance",
            meaning="the rest, which changes with the training rows. Weka's BVDecompose and diagnose_summary.csv give "
            "(n − 1) / n of this for n repeats.",
        ),
    }
    return Listing(rows, columns, measure.heading)


def member_listing(summary: pd.DataFrame) -> Listing:
    columns = cell_columns() | {
        "members": Column("Members", ",.6g", "the mean number built in a fold."),
        "member_error": _percent("Member error", meaning="the mean test error of one member."),
        "disagreement": _percent("Disagreement", meaning="the share of test rows on which two members differ."),
        "vote_error": _percent(
            "Vote error",
            meaning="the error of one vote for each member. An ensemble's own error differs from it if it weighs its "
            "members or averages their probabilities.",
        ),
        "independent_error": _percent(
            "If independent",
            meaning="how often most members would be wrong if each erred independently. It is a yardstick and no "
            "limit. A vote does worse if its members err on the same rows. It can do better if they err on different "
            "rows, as boosting makes them, or if wrong votes scatter over several classes.",
        ),
        "distinct_rows": _percent("Rows in a bag", meaning="the expected share of the training rows in one bag."),
    }
    return Listing(
        summary.dropna(subset="members").round({"members": 1}), columns, "The members, with errors and shares in %"
    )
