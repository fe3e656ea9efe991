"""Each cell's details, as compact data that the page draws when the cell is chosen."""

import base64
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from wekabench.analysis.answer import one_member
from wekabench.analysis.tables import members_asked
from wekabench.data.table import Floats
from wekabench.measures.names import NONE, Measure
from wekabench.measures.scores import PER_CLASS, Pooled
from wekabench.report.look import PALETTE
from wekabench.report.method import ENGINES
from wekabench.report.page import template
from wekabench.study.stored import StoredCell, StoredStudy

#: The steps that all of a page's curves share, which bounds its size. One curve gets from 8 to 50 along each axis.
_STEPS_A_PAGE = 100_000
#: Beyond this many classes, only the largest get curves and only the commonest mistakes are listed.
_MOST_CLASSES = 40
_SUMMARY = {True: ("accuracy", "kappa", "tpr_macro", "auc_macro"), False: ("rrse", "rmse", "mae", "correlation")}


def rates(pooled: Pooled, label: int) -> Floats:
    """One class's false positive rate, true positive rate and precision, in rows, as the threshold falls."""
    true, false = pooled.counts_by_threshold(label)
    with np.errstate(all="ignore"):
        precision = true / (true + false)
        return np.nan_to_num([false / false[-1], true / true[-1], np.append(precision[1], precision[1:])])


def cell_viewer(evidence: StoredStudy, scores: pd.DataFrame, noun: str) -> Markup:
    """``noun`` is what the page calls an ensemble."""
    manifest = evidence.manifest
    curves = {info.name: min(len(info.labels), _MOST_CLASSES) or 2 for info in manifest.datasets}
    steps = int(np.clip(_STEPS_A_PAGE / sum(curves[cell.dataset] for cell in manifest.cells), 8, 50))
    rows = scores.assign(single=one_member(scores)).to_dict("records")
    data = {
        "labels": [[info.name, info.labels] for info in manifest.datasets],
        "columns": [Measure(name).heading.removesuffix(" (%)") for name in PER_CLASS],
        "mostClasses": _MOST_CLASSES,
        "palette": PALETTE,
        "cells": [_cell(found, row, steps) for found, row in zip(evidence.cells(), rows, strict=True)],
    }
    return Markup(template("cells.html").render(data=data, noun=noun * bool((scores["ensemble"] != NONE).any())))


def _cell(found: StoredCell, row: dict[Any, Any], steps: int) -> dict[str, Any]:
    cell, nominal = found.cell, bool(found.dataset.labels)
    entry: dict[str, Any] = {"names": list(cell.names.values()), "spec": cell.spec}
    if row["status"] != "ok" or found.status != "ok":
        return entry | {"warning": f"No score ({row['status']}): {row['reason']}"}
    facts = [
        (m.heading, m.show(row[m.name]) if pd.notna(row[m.name]) else "–") for m in map(Measure, _SUMMARY[nominal])
    ]
    if pd.notna(row["members_max"]):
        least, most = row["members_min"], row["members_max"]
        built = str(most) if least == most else f"{least} to {most}"
        facts.append(("Members built", built + (f" of {cell.size}" if cell.size else "")))
        if row["single"]:
            entry["warning"] = "It stopped at one member in every fold, so this cell is no ensemble."
        elif single := sum(fold.members == 1 and members_asked(cell, fold) != 1 for fold in found.folds):
            entry["warning"] = f"It stopped at one member in {single} of {len(found.folds)} folds."
    for title, name in (("Time to fit a fold", "fit_seconds"), ("Time to test a fold", "predict_seconds")):
        seconds = sum(getattr(fold, name) for fold in found.folds) / len(found.folds)
        facts.append((title, f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.1f} s"))
    facts.append(("Fitted by", ENGINES.get(cell.engine, cell.engine)))
    pooled = Pooled.of([fold.test for fold in found.repeats[0]], nominal=nominal)
    return entry | {"facts": facts} | (_classification(pooled, steps) if nominal else _regression(pooled, steps))


def _classification(pooled: Pooled, steps: int) -> dict[str, Any]:
    matrix = pooled.confusion
    support, filled = matrix.sum(axis=1), np.flatnonzero(matrix)
    if len(matrix) > _MOST_CLASSES:
        mistakes = filled[filled % (len(matrix) + 1) > 0]
        filled = mistakes[np.argsort(-matrix.ravel()[mistakes], kind="stable")[:_MOST_CLASSES]]
    thousandths = np.column_stack([pooled.per_class[name] for name in PER_CLASS]) * 1000
    largest = np.sort(np.argsort(-support, kind="stable")[:_MOST_CLASSES])
    return {
        "confusion": [filled.tolist(), _short(matrix.ravel()[filled])],
        "support": _short(support),
        "classes": [[round(x) if np.isfinite(x) else None for x in row] for row in thousandths.tolist()],
        "curves": [[label, _curve(rates(pooled, label), steps)] for label in largest.tolist() if support[label]],
    }


def _short(weights: Floats) -> list[float]:
    return [int(weight) if weight.is_integer() else weight for weight in weights.round(2).tolist()]


def _curve(points: Floats, steps: int) -> str:
    """Only the points on both sides of where the curve enters another square of a grid."""
    crossing = np.diff(np.floor(points[:2] * steps)).any(axis=0)
    return _packed(points[:, np.append(True, crossing) | np.append(crossing, True)])


def _regression(pooled: Pooled, steps: int) -> dict[str, Any]:
    pairs = np.array([pooled.actual, pooled.decided])
    pairs = pairs[:, np.isfinite(pairs).all(axis=0)]
    if not pairs.size:
        return {}
    low, high = pairs.min(), pairs.max()
    sample = np.linspace(0, pairs.shape[1] - 1, min(pairs.shape[1], 8 * steps)).astype(int)
    return {"scatter": _packed((pairs[:, sample] - low) / (high - low or 1)), "range": [f"{low:.4g}", f"{high:.4g}"]}


def _packed(points: Floats) -> str:
    """Columns of coordinates from 0 to 1, a byte each."""
    return base64.b64encode(np.rint(points.T * 255).astype(np.uint8).tobytes()).decode()
