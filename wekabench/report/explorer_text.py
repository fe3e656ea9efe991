"""Scores in the words and the layout of Weka's Explorer."""

from string import ascii_lowercase
from typing import Any

import numpy as np
import pandas as pd

from wekabench.measures.scores import PER_CLASS
from wekabench.report.display import number

_COLUMNS = ("TP Rate", "FP Rate", "Precision", "Recall", "F-Measure", "MCC", "ROC Area", "PRC Area")
_LINES = {
    "correct": "Correctly Classified Instances",
    "incorrect": "Incorrectly Classified Instances",
    "kappa": "Kappa statistic",
    "correlation": "Correlation coefficient",
    "total_cost": "Total Cost",
    "average_cost": "Average Cost",
    "mae": "Mean absolute error",
    "rmse": "Root mean squared error",
    "rae": "Relative absolute error",
    "rrse": "Root relative squared error",
    "unclassified": "UnClassified Instances",
    "instances": "Total Number of Instances",
    "ignored": "Ignored Class Unknown Instances",
}


def summary_lines(summary: "pd.Series[float]") -> pd.DataFrame:
    """Each line's figures under its title. As in Weka, a line with nothing to say is left out."""
    lines = {}
    for name, title in _LINES.items():
        value = summary.get(name, np.nan)
        if np.isnan(value) or (not value and name in ("unclassified", "ignored")):
            continue
        if name in ("correct", "incorrect", "unclassified"):
            lines[title] = number(value), f"{number(round(100 * value / summary['instances'], 4))} %"
        else:
            lines[title] = f"{number(100 * value)} %" if name in ("rae", "rrse") else number(value), ""
    return pd.DataFrame(list(lines.values()), list(lines), ["", "Share"])


def by_class(per_class: pd.DataFrame, summary: "pd.Series[float]") -> pd.DataFrame:
    """A row for each class, and then for the two means."""
    means = [[summary[f"{name}_{mean}"] for name in PER_CLASS] for mean in ("weighted", "macro")]
    names = [*map(str, per_class.index), "Weighted Avg.", "Macro Avg."]
    return pd.DataFrame(np.vstack([per_class[list(PER_CLASS)], means]), names, list(_COLUMNS))


def summary_text(lines: pd.DataFrame) -> str:
    return "\n".join(f"{title:<37}{figure:<13}{share}".rstrip() for title, figure, share in lines.itertuples())


def by_class_text(table: pd.DataFrame) -> str:
    def line(start: str, cells: Any, end: str) -> str:
        return (
            f"{start:<17}" + "".join(f"{c:<{max(len(h), 7) + 2}}" for c, h in zip(cells, _COLUMNS, strict=True)) + end
        ).rstrip()

    lines = [line("", _COLUMNS, "Class")]
    for place, (name, row) in enumerate(zip(table.index, table.to_numpy(), strict=True)):
        cells = ["?" if np.isnan(value) else f"{value:.3f}" for value in row]
        lines.append(line("", cells, name) if place < len(table) - 2 else line(name, cells, ""))
    return "\n".join(lines)


def confusion_text(confusion: pd.DataFrame) -> str:
    """Letters stand for the classes, so that many long names still fit a screen."""
    letters = list(map(_letters, range(len(confusion))))
    cells = [[number(round(float(count), 2)) for count in row] for row in confusion.to_numpy()]
    width = 1 + max(len(cell) for row in [letters, *cells] for cell in row)
    head, *rows = ("".join(cell.rjust(width) for cell in row) for row in [letters, *cells])
    named = (
        f"{row} |{letter:>{width}} = {name}" for row, letter, name in zip(rows, letters, confusion.index, strict=True)
    )
    return "\n".join([f"{head}   <-- classified as", *named])


def _letters(place: int) -> str:
    return (_letters(place // 26 - 1) if place >= 26 else "") + ascii_lowercase[place % 26]
