"""Parsing the text that Weka's Explorer and command line print."""

import re
from dataclasses import dataclass, replace
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from wekabench.analysis.printed_predictions import read_predictions
from wekabench.data.faults import Fault, blaming
from wekabench.data.source import load_text
from wekabench.errors import DataError

_SUMMARY = {
    "Correctly Classified Instances": ("correct", "accuracy"),
    "Incorrectly Classified Instances": ("incorrect", "error_rate"),
    "UnClassified Instances": ("unclassified",),
    "Kappa statistic": ("kappa",),
    "Total Cost": ("total_cost",),
    "Average Cost": ("average_cost",),
    "Correlation coefficient": ("correlation",),
    "Mean absolute error": ("mae",),
    "Root mean squared error": ("rmse",),
    "Relative absolute error": ("rae",),
    "Root relative squared error": ("rrse",),
    "Total Number of Instances": ("instances",),
    "Ignored Class Unknown Instances": ("ignored",),
}
_BY_CLASS = {
    "TP Rate": "tpr",
    "FP Rate": "fpr",
    "Precision": "precision",
    "Recall": "recall",
    "F-Measure": "f_measure",
    "MCC": "mcc",
    "ROC Area": "auc",
    "PRC Area": "prc",
}
#: Weka prints a decimal comma in some locales.
_NUMBER = r"(?:-?(?:\d+(?:[.,]\d+)?(?:E-?\d+)?|Infinity)|NaN|\?)"
_HEADING = re.compile(r"^=== (.+?) ===[ \t]*$", re.MULTILINE)
_TRAINING = "Error on training data"
_EVALUATION = re.compile(r"Error on |Evaluation on |Re-evaluation on |(Stratified c|C)ross-validation")


@dataclass(frozen=True, eq=False)
class WekaOutput:
    """One evaluation, with the names and units of ``Evaluation`` and only the digits that Weka printed."""

    #: Weka's heading, such as ``Stratified cross-validation``.
    method: str
    #: Empty if Weka printed only predictions.
    summary: "pd.Series[float]"
    #: Empty if Weka did not print them, as in a regression.
    per_class: pd.DataFrame
    confusion: pd.DataFrame
    #: The Explorer's run information, such as ``Scheme`` and ``Relation``.
    run: dict[str, str]
    model: str
    #: The cost matrix, with actual classes down; empty if Weka printed none.
    costs: pd.DataFrame
    #: The table of ``-p`` or "Output predictions", or else empty: ``fold``, ``instance``, ``actual``, ``predicted``,
    #: the predicted class's ``probability`` or a ``p_`` column a class, and the attributes that were asked for.
    predictions: pd.DataFrame
    #: The evaluation on the training data, where the command line printed it beside a held-out one.
    training: "WekaOutput | None" = None
    #: If this is a re-evaluation, the evaluation above it in the same text.
    earlier: "WekaOutput | None" = None


class _Part(NamedTuple):
    heading: str
    body: str
    line: int


def parse_weka_output(text: str | Path) -> WekaOutput:
    """Parse one run of a classifier, given as the text itself or as the path of a file that holds it.

    Where the Explorer has added re-evaluations below the run, the result is the last, and ``earlier`` leads back.

    >>> parse_weka_output("j48.txt").summary["accuracy"]
    """
    is_path = isinstance(text, Path) or "\n" not in text
    if is_path and not Path(text).is_file():
        raise DataError(f"{text} is no file, nor the text of a Weka run.")
    with blaming(Path(text if is_path else "The text")):
        return _parse(load_text(Path(text), None).decode() if is_path else re.sub("\r\n?", "\n", str(text)))


def _parse(text: str) -> WekaOutput:
    first, *rest = _HEADING.split(text)
    bodies = [first, *rest[1::2]]
    lines = accumulate((body.count("\n") for body in bodies[:-1]), initial=1)
    parts = list(map(_Part, ["", *rest[::2]], bodies, lines))
    starts = [n for n, part in enumerate(parts) if re.search("^Total Number of Instances", part.body, re.MULTILINE)]
    tables = [n for n, part in enumerate(parts) if re.search("^ *inst#", part.body, re.MULTILINE)]
    if not starts and not tables:
        raise Fault("there is no evaluation by Weka, with its line 'Total Number of Instances', and no predictions")
    methods = [next((p.heading for p in parts[start::-1] if _EVALUATION.match(p.heading)), "") for start in starts]
    own = [method for method in methods if not method.startswith("Re-evaluation")]
    if len(own) > 1 + (own[:1] == [_TRAINING]) or (not starts and len(tables) > 1):
        raise Fault("there is more than one run; give one at a time")
    about = _part(parts, "Run information") or _part(parts, "Model information")
    run = dict(re.findall(r"^(\w[\w ]*): *(\S.*?)\s*$", about, re.MULTILINE))
    model = re.split("^Time taken", _part(parts, "Classifier model"), maxsplit=1, flags=re.MULTILINE)[0].strip()
    matrix = _part(parts, "Evaluation Cost Matrix") or about.partition("Evaluation cost matrix:")[2]
    found = None
    for method, above, start, end in zip(methods, [-1, *starts], starts, [*starts[1:], None], strict=False):
        per_class, averages = _per_class(_part(parts[start:end], "Detailed Accuracy"))
        summary = pd.Series(_summary(parts[start].body) | averages, name="score")
        confusion = _confusion(_part(parts[start:end], "Confusion"))
        # Predictions are printed above their scores.
        table = next((parts[n] for n in tables[::-1] if above < n <= start), _Part("", "", 0))
        predictions = read_predictions(table.body, table.line, confusion.index.tolist())
        costs = _costs(matrix, confusion) if "total_cost" in summary and method in own else pd.DataFrame()
        this = WekaOutput(method, summary, per_class, confusion, run, model, costs, predictions)
        found = replace(this, training=found) if method in own else replace(this, earlier=found)
    if found is None:
        table, nothing = parts[tables[0]], pd.DataFrame()
        predictions, summary = read_predictions(table.body, table.line, []), pd.Series(name="score", dtype=float)
        return WekaOutput(table.heading, summary, nothing, nothing.copy(), run, model, nothing.copy(), predictions)
    return found


def _part(parts: list[_Part], heading: str) -> str:
    return next((part.body for part in parts if part.heading.startswith(heading)), "")


def _number(text: str) -> float:
    return np.nan if text == "?" else float(text.replace(",", "."))


def _summary(text: str) -> dict[str, float]:
    found = {}
    for title, names in _SUMMARY.items():
        if line := re.search(f"^{title}(.*)", text, re.MULTILINE):
            for name, (number, percent) in zip(names, re.findall(rf"({_NUMBER})\s*(%?)", line[1]), strict=False):
                found[name] = _number(number) / (100 if percent else 1)
    return found


def _per_class(text: str) -> tuple[pd.DataFrame, dict[str, float]]:
    """The table by class, and its weighted means. Older versions of Weka print fewer columns."""
    header, _, body = text.strip().partition("\n")
    names = [_BY_CLASS[title] for title in re.findall("|".join(_BY_CLASS), header)]
    if not names:
        return pd.DataFrame(), {}
    row = re.compile(rf"^(Weighted Avg\.)?((?: +{_NUMBER}){{{len(names)}}})(?: +(.*?))? *$", re.MULTILINE)
    labels, rows, averages = [], [], {}
    for average, numbers, label in row.findall(body):
        values = list(map(_number, numbers.split()))
        if average:
            averages = {f"{name}_weighted": value for name, value in zip(names, values, strict=True)}
        else:
            labels.append(label)
            rows.append(values)
    return pd.DataFrame(rows, pd.Index(labels, name="class"), names), averages


def _costs(text: str, confusion: pd.DataFrame) -> pd.DataFrame:
    """Empty unless every cost is a number: Weka also allows formulas."""
    rows = [line.split() for line in text.strip().partition("\n\n")[0].splitlines()]
    if not rows or not all(len(row) == len(rows) and all(re.fullmatch(_NUMBER, c) for c in row) for row in rows):
        return pd.DataFrame()
    costs = pd.DataFrame([list(map(_number, row)) for row in rows])
    return costs.set_axis(confusion.index).set_axis(confusion.columns, axis=1) if len(confusion) == len(rows) else costs


def _confusion(text: str) -> pd.DataFrame:
    lines = re.findall(r"^([\d., ]+)\| +[a-z]+ = (.*?) *$", text, re.MULTILINE)
    if not lines:
        return pd.DataFrame()
    labels, rows = [label for _, label in lines], [list(map(_number, counts.split())) for counts, _ in lines]
    if any(len(row) != len(rows) for row in rows):
        raise Fault("the confusion matrix is not square; a part of it is missing")
    table = pd.DataFrame(rows, pd.Index(labels, name="actual"), pd.Index(labels, name="predicted"))
    return table.astype(int) if (table % 1 == 0).all(axis=None) else table
