"""The answer and tables on the rare class, in words."""

from functools import partial
from typing import Any

import pandas as pd

from wekabench.analysis.tables import CELL
from wekabench.experiments.balance.tables import recall_by_fold
from wekabench.experiments.listing import Column, Listing, cell_columns
from wekabench.experiments.means import with_means
from wekabench.experiments.sentences import chance, opening, paragraphs, significant_signs
from wekabench.measures.names import NONE
from wekabench.study.stored import StoredStudy

NOUN = "remedy"
_percent = partial(Column, form=".1f", scale=100)


def balance_answer(stored: StoredStudy, summary: pd.DataFrame, classes: pd.DataFrame) -> list[str]:
    rarest: dict[str, str] = dict(summary.dropna(subset="rarest")[["dataset", "rarest"]].itertuples(index=False))
    table = with_means(summary[summary["dataset"].isin(rarest)].drop(columns="rarest"), CELL[1:])
    table = table.round({"total_cost": 3})
    found = paragraphs(table, "recall", partial(_paragraph, stored, rarest))
    if len(rarest) == 1:
        found.insert(0, _rarity(stored, classes.drop_duplicates("class"), *rarest.values()))
    if table.dropna(subset="recall")["ensemble"].nunique() > 2:
        found.append("The best remedy was picked on the test rows, so its score flatters it.")
    return found


def _rarity(stored: StoredStudy, classes: pd.DataFrame, label: str) -> str:
    sizes = classes[classes["instances"] > 0].set_index("class")["instances"]
    share = f"{100 * sizes[label] / sizes.sum():.3g}%"
    if not stored.manifest.dataset(classes["dataset"].iloc[0]).design.tests_every_row:
        return f"The rarest class in training is '{label}'. It has {share} of the test rows."
    if sizes.min() == sizes.max():
        return f"No class is rarer than another, so there is little to remedy. These figures are for '{label}'."
    return f"The rarest class is '{label}', with {share} of the rows."


def _paragraph(stored: StoredStudy, rarest: dict[str, str], rows: pd.DataFrame) -> str:
    dataset, classifier = rows[["dataset", "classifier"]].iloc[0]
    remedies, start = rows[rows["ensemble"] != NONE], f"{opening(rows)}, plain {classifier}"
    what = "that class's rows" if len(rarest) == 1 else "the rarest class's rows"
    best = remedies.iloc[int(remedies["recall"].argmax())] if len(remedies) else None
    if best is not None and len(remedies) == len(rows):
        return f"{start} has no score. With {best['ensemble']} it finds {best['recall']:.1%} of {what}."
    plain = rows[rows["ensemble"] == NONE].iloc[0]
    text = f"{start} finds {plain['recall']:.1%} of {what}."
    if best is None:
        return text
    if (gain := best["recall"] - plain["recall"]) <= 0:
        return f"{text} No remedy finds more.{_cheapest(plain, remedies)}"
    pair = {(classifier, NONE), (classifier, best["ensemble"])}
    cells = (c for c in stored.manifest.cells if (c.names["classifier"], c.ensemble) in pair and c.dataset in rarest)
    signs = significant_signs(stored, cells, lambda found: recall_by_fold(found, rarest[found.cell.dataset]))
    if len(remedies) > 1:
        better = int((remedies["recall"] > plain["recall"]).sum())
        some = f"Of the {len(remedies)} remedies, {better} find{'s' * (better == 1)}"
        text += f" {some if better < len(remedies) else 'Every remedy finds'} more."
    moves = [
        f"{name} goes from {plain[column]:.1%} to {best[column]:.1%}"
        for column, name in (("precision", "the class's precision"), ("accuracy", "accuracy"))
        if pd.notna(plain[column] + best[column])
    ]
    text += f" {best['ensemble']} finds {'the most, ' * (len(remedies) > 1)}{best['recall']:.1%}: a gain of "
    text += f"{100 * gain:.1f} points{chance(signs, dataset, gain)}. With it, {' and '.join(moves)}."
    return text + _cheapest(plain, remedies)


def _cheapest(plain: Any, remedies: pd.DataFrame) -> str:
    if pd.isna(cost := plain.get("total_cost")):
        return ""
    best = remedies.sort_values("total_cost", kind="stable").iloc[0]
    if best["total_cost"] >= cost:
        return f" No remedy lowers the total cost of {cost:,.12g}."
    return f" The total cost falls most with {best['ensemble']}, from {cost:,.12g} to {best['total_cost']:,.12g}."


def balance_listing(summary: pd.DataFrame) -> Listing:
    labels = summary["rarest"].dropna().unique()
    columns = {
        **cell_columns(NOUN),
        **({"rarest": Column("Rarest class")} if len(labels) > 1 else {}),
        "recall": _percent("Recall (%)", meaning="the share of the rarest class's rows that were found."),
        "precision": _percent("Precision (%)", meaning="of the rows given the rarest class, the share that have it."),
        "accuracy": _percent("Accuracy (%)", meaning="the share of all rows that were given the right class."),
        "tpr_macro": _percent("Mean recall (%)", meaning="over all the classes, each counting alike (macro TPR)."),
        "total_cost": Column("Total cost", ".12g", "the sum of the mistakes' costs."),
    }
    return Listing(
        summary.round({"total_cost": 3}),
        columns,
        f"The class '{labels[0]}'" if len(labels) == 1 else "The rarest class",
    )


def class_listing(classes: pd.DataFrame) -> Listing:
    columns = cell_columns(NOUN) | {
        "class": Column("Class"),
        "instances": Column("Test rows", ".7g"),
        "recall": _percent("Recall (%)"),
        "precision": _percent("Precision (%)"),
        "f_measure": Column("F-measure", ".3f", "the harmonic mean of recall and precision."),
    }
    return Listing(classes, columns)
