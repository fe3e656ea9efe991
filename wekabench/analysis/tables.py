"""Predictions and scores as DataFrames."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from wekabench.data.frame_tables import decode_column
from wekabench.data.table import Attribute
from wekabench.measures.costs import cost_scores
from wekabench.measures.names import NONE, Measure
from wekabench.measures.predictions import Predictions
from wekabench.measures.scores import Pooled, PooledWithoutClasses
from wekabench.spec import Spec
from wekabench.study.records import Cell, DatasetInfo, FoldResult
from wekabench.study.stored import StoredCell

CELL = ["dataset", "classifier", "ensemble"]
FOLD = ["repeat", "fold"]
HEADLINE = ["accuracy", "tpr_macro", "auc_macro", "tpr_weighted", "auc_weighted"]
_MEMBERS = ["members_mean", "members_min", "members_max"]
#: Columns of the score table that describe a cell and do not score it.
FACTS = ["status", "instances", "ignored", "members_asked", *_MEMBERS, "reason", "engine", "spec"]


def pooled_repeats(evidence: StoredCell) -> list[Pooled]:
    """A cell's test predictions, pooled over the folds of each repeat."""
    nominal = bool(evidence.dataset.labels)
    return [Pooled.of([fold.test for fold in repeat], nominal=nominal) for repeat in evidence.repeats]


def scores_of(pooled: Pooled, dataset: DatasetInfo) -> dict[str, float]:
    return pooled.summary if dataset.costs is None else pooled.summary | cost_scores(pooled, np.array(dataset.costs))


def some_scores(folds: Sequence[Predictions], dataset: DatasetInfo, scores: Sequence[str]) -> list[float]:
    """Scores of some folds together; NaN where the dataset's task has no such score."""
    kind = Pooled if any(Measure(name).by_class for name in scores) else PooledWithoutClasses
    found = scores_of(kind.of(folds, nominal=bool(dataset.labels)), dataset)
    return [found.get(name, np.nan) for name in scores]


def score_of(folds: Sequence[Predictions], dataset: DatasetInfo, score: str) -> float:
    return some_scores(folds, dataset, [score])[0]


def repeat_scores(evidence: StoredCell, score: str) -> list[float]:
    return [score_of([fold.test for fold in repeat], evidence.dataset, score) for repeat in evidence.repeats]


def members_asked(cell: Cell, fold: FoldResult) -> int | None:
    """A cell that is no part of a larger fit has no ``size``. Its spec has the number, unless the fold tuned it."""
    if cell.size or fold.members is None or "scikit-learn" in cell.engine:
        return cell.size
    ensemble = Spec.parse(cell.spec).chain[-1]
    path, asked = f"{ensemble.short_name}.I", ensemble.get("I")
    if f"{path}=" in cell.spec:
        asked = fold.chosen.get(path, fold.chosen.get("I"))
    return int(str(asked)) if str(asked).isdecimal() else None


def _most_asked(evidence: StoredCell) -> int | None:
    cell = evidence.cell
    swept = str(cell.ensemble_sweep.values.get("I")) if cell.ensemble_sweep else ""
    asked = (members_asked(cell, fold) for fold in evidence.folds)
    return cell.size or (int(swept) if swept.isdecimal() else max(filter(None, asked), default=None))


def score_table(cells: Iterable[StoredCell]) -> pd.DataFrame:
    """A row for each cell. Scores are pooled over folds and averaged over repeats."""

    def row(evidence: StoredCell) -> dict[str, Any]:
        summaries = [scores_of(pooled, evidence.dataset) for pooled in pooled_repeats(evidence)]
        scores = {
            name: sum(s[name] for s in summaries) / len(summaries) for name in (summaries[0] if summaries else ())
        }
        built = [fold.members for fold in evidence.folds if fold.members is not None]
        members = dict(zip(_MEMBERS, (np.mean(built), min(built), max(built)), strict=True)) if built else {}
        facts = {"status": evidence.status, "members_asked": _most_asked(evidence), "reason": evidence.reason}
        return {
            **evidence.cell.names,
            **scores,
            **members,
            **facts,
            "engine": evidence.cell.engine,
            "spec": evidence.cell.spec,
        }

    table = pd.DataFrame(map(row, cells))
    first = [*CELL, FACTS[0], *HEADLINE]
    table = table.reindex(columns=[*first, *(c for c in table.columns if c not in first + FACTS), *FACTS[1:]])
    return table.astype(dict.fromkeys(["members_asked", "members_min", "members_max"], "Int64"))


def change_table(scores: pd.DataFrame) -> pd.DataFrame:
    """Each ensemble's scores minus its plain classifier's. If either cell failed, the status says so."""
    measures = [name for name in scores.columns if name not in CELL + FACTS]
    ensembles = scores[scores["ensemble"] != NONE].reset_index(drop=True)
    plain = ensembles[CELL[:2]].merge(scores[scores["ensemble"] == NONE], on=CELL[:2], how="left")
    status = ensembles["status"].where(ensembles["status"] != "ok", plain["status"])
    return pd.concat(
        [ensembles[CELL], status, ensembles[measures] - plain[measures], ensembles["members_mean"]], axis=1
    )


def fold_table(cells: Iterable[StoredCell]) -> pd.DataFrame:
    """A row for each fold of each finished cell, scored by itself as the Experimenter does."""

    def rows(evidence: StoredCell) -> Iterator[dict[str, Any]]:
        for repeat, folds in enumerate(evidence.repeats, 1):
            for number, fold in enumerate(folds, 1):
                yield {
                    **evidence.cell.names,
                    "repeat": repeat,
                    "fold": number,
                    **scores_of(Pooled.of([fold.test], nominal=bool(evidence.dataset.labels)), evidence.dataset),
                    "members": fold.members,
                    "fit_seconds": fold.fit_seconds,
                    "predict_seconds": fold.predict_seconds,
                }

    table = pd.DataFrame(row for evidence in cells for row in rows(evidence))
    return table if len(table) else pd.DataFrame(columns=[*CELL, "repeat", "fold"])


def per_class_table(pooled: Pooled, labels: Sequence[Any]) -> pd.DataFrame:
    support = np.bincount(pooled.actual.astype(np.intp), pooled.weights, len(labels))
    return pd.DataFrame({**pooled.per_class, "instances": _counts(support)}, index=pd.Index(labels, name="class"))


def confusion_table(pooled: Pooled, labels: Sequence[Any]) -> pd.DataFrame:
    axes = pd.Index(labels, name="actual"), pd.Index(labels, name="predicted")
    return pd.DataFrame(_counts(pooled.confusion), *axes)


def _counts(weights: Any) -> Any:
    return weights.astype(np.int64) if (weights == np.round(weights)).all() else weights


def prediction_table(folds: Sequence[Predictions], target: Attribute) -> pd.DataFrame:
    """A row for each prediction, indexed by position in the data and in that order."""
    rows, actual, weights, predicted = (
        np.concatenate([getattr(fold, name) for fold in folds]) for name in ("rows", "actual", "weights", "predicted")
    )
    decided = np.concatenate([fold.decided(bool(target.labels)) for fold in folds])
    columns = {
        "fold": np.repeat(np.arange(1, len(folds) + 1), [len(fold.rows) for fold in folds]),
        "actual": decode_column(actual, target),
        "predicted": decode_column(decided, target),
    }
    if target.labels:
        columns["correct"] = pd.arrays.BooleanArray(actual == decided, np.isnan(actual))
        columns |= {f"p_{label}": predicted[:, index] for index, label in enumerate(target.labels)}
    else:
        columns["error"] = decided - actual
    if (weights != 1).any():
        columns["weight"] = weights
    return pd.DataFrame(columns, index=pd.Index(rows, name="row")).sort_index()
