"""The noise experiment's answer and tables, in words."""

from functools import partial

import pandas as pd

from wekabench.analysis.tables import CELL
from wekabench.experiments.listing import Column, Listing, cell_columns
from wekabench.experiments.means import loss_of
from wekabench.experiments.noise.tables import errors_by_fold
from wekabench.experiments.sentences import (
    MOST_NAMED,
    chance,
    opening,
    others,
    paragraphs,
    shown,
    significant_signs,
    size_of,
)
from wekabench.measures.names import NONE, Measure
from wekabench.study.stored import StoredStudy


def noise_answer(stored: StoredStudy, table: pd.DataFrame) -> list[str]:
    """It sets the highest level of noise against none."""
    keys = [*CELL, "score"]
    noisy, clean = (table[table["noise"] == level] for level in (table["noise"].max(), 0))
    both = noisy.merge(clean[[*keys, "error", "reduction"]], on=keys, suffixes=("", "_clean"))
    return paragraphs(both.dropna(subset="reduction_clean"), "reduction", partial(_paragraph, stored))


def _paragraph(stored: StoredStudy, rows: pd.DataFrame) -> str:
    plain, ensembles = rows[rows["ensemble"] == NONE].iloc[0], rows[rows["ensemble"] != NONE]
    measure, level, classifier = Measure(plain["score"]), plain["noise"], plain["classifier"]
    datasets = {info.name for info in stored.manifest.datasets if loss_of(info) == measure.name}
    cells = [
        c for c in stored.manifest.cells if (c.classifier, c.noise) == (classifier, level) and c.dataset in datasets
    ]
    sentences = [
        f"{opening(rows)}, plain {classifier}'s {measure.title} goes from {shown(measure, plain['error_clean'])} "
        f"without noise to {shown(measure, plain['error'])} with {level:g}% noise."
    ]
    for row in ensembles.head(MOST_NAMED).to_dict("records"):
        signs = significant_signs(stored, (c for c in cells if c.ensemble in (NONE, row["ensemble"])), errors_by_fold)
        sentences.append(
            f"{row['ensemble']} is {_gain(measure, row['reduction_clean'])} without noise and "
            f"{_gain(measure, row['reduction'])} with it{chance(signs, row['dataset'], -row['reduction'])}."
        )
    return " ".join([*sentences, *others(len(ensembles))])


def _gain(measure: Measure, reduction: float) -> str:
    return f"{size_of(measure, reduction)} {'better' if reduction > 0 else 'worse'}" if reduction else "no different"


def noise_listings(table: pd.DataFrame) -> list[Listing]:
    """For each score, a table of errors and one of gains, with a column for each level."""
    found = []
    for score, rows in table.groupby("score", sort=False):
        for value, own, form, title in (
            ("error", rows, "z.1f", f"{Measure(str(score)).heading} by level of noise"),
            ("reduction", rows[rows["ensemble"] != NONE], "+z.1f", "Gain over the plain classifier (points)"),
        ):
            wide = own.pivot(index=CELL, columns="noise", values=value).rename(columns="{:g}%".format)
            levels = {name: Column("No noise" if name == "0%" else name, form, scale=100) for name in wide.columns}
            if len(wide):
                found.append(Listing(own[CELL].drop_duplicates().join(wide, on=CELL), cell_columns() | levels, title))
    return found
