"""Training and test scores against the number of members."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from wekabench.analysis.tables import CELL, score_of, scores_of
from wekabench.errors import UsageError, suggest
from wekabench.experiments.means import MEAN, loss_of, with_means
from wekabench.measures.names import NONE
from wekabench.measures.predictions import Predictions
from wekabench.measures.scores import LOSSES, Pooled
from wekabench.study.records import Cell, DatasetInfo
from wekabench.study.stored import StoredCell, StoredStudy

#: A curve has levelled off once it has this share of its best gain over the plain classifier.
LEVEL = 0.9


def on_curve(cell: Cell) -> bool:
    return cell.ensemble_sweep is not None and "I" in cell.ensemble_sweep.values


def require_score(score: str, datasets: Sequence[DatasetInfo]) -> None:
    """Refuse a score that a dataset does not have, by scoring one made-up row."""
    for dataset in datasets:
        answer = np.ones((1, len(dataset.labels) or 1))
        row = Predictions(np.zeros(1, np.intp), np.zeros(1), np.ones(1), answer, answer[0])
        if score not in (scores := scores_of(Pooled.of([row], nominal=bool(dataset.labels)), dataset)):
            raise UsageError(f"{dataset.name} has no score {score!r}; {suggest(score, scores)}")


def curve_table(evidence: StoredStudy, score: str | None = None) -> pd.DataFrame:
    """A row for each point of each size sweep; with several datasets, also for their mean.

    ``test`` and ``plain`` are as in ``scores.csv``, and ``test_se`` is the standard error over one repeat's folds,
    where the design allows one.
    ``training`` scores each fold's model on its own training rows, if the study kept those predictions.
    ``built`` falls below ``members`` where boosting stopped early.
    """
    cells = evidence.manifest.cells
    plain = {
        (found.cell.dataset, found.cell.classifier, found.cell.noise): _scored(
            found, score, "test", found.repeats
        ).mean()
        for found in evidence.cells(cell for cell in cells if cell.ensemble == NONE)
        if found.repeats
    }

    def row(found: StoredCell) -> dict[str, Any]:
        cell, sweep = found.cell, found.cell.ensemble_sweep
        assert sweep is not None
        others = (f"{option}={value}" for option, value in sweep.values.items() if option != "I")
        point = {
            **cell.names,
            "ensemble": " ".join([sweep.family, *others]),
            "score": score or loss_of(found.dataset),
            "members": int(sweep.values["I"]),
            "plain": plain.get((cell.dataset, cell.classifier, cell.noise), np.nan),
        }
        if not found.repeats:
            return point
        by_fold, design = _scored(found, score, "test", [[fold] for fold in found.folds]), found.dataset.design
        return point | {
            "built": np.mean([fold.members or np.nan for fold in found.folds]),
            "training": _scored(found, score, "training", found.repeats).mean(),
            "test": _scored(found, score, "test", found.repeats).mean(),
            "variance": np.nan if design.no_verdict else pd.Series(by_fold).var() / design.folds,
        }

    columns = [*CELL, "score", "members", "built", "training", "test", "variance", "plain"]
    points = pd.DataFrame(map(row, evidence.cells(filter(on_curve, cells))), columns=columns)
    table = with_means(points, keys := [*CELL[1:], "score", "members"])
    averaged = table.groupby(keys)["dataset"].transform("size").sub(1).where(table["dataset"] == MEAN, 1)
    table["variance"] = np.sqrt(table["variance"].astype(float) / averaged)
    return table.rename(columns={"variance": "test_se"})


def _scored(found: StoredCell, score: str | None, part: str, groups: Sequence[Sequence[Any]]) -> Any:
    """One score for each group of folds."""
    name, values = score or loss_of(found.dataset), []
    for folds in groups:
        predictions: list[Predictions] = [getattr(fold, part) for fold in folds]
        if None in predictions:
            return np.array([np.nan])
        values.append(score_of(predictions, found.dataset, name))
    return np.array(values)


def curve_summary(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each curve, with its ``best`` and ``last`` test scores.

    ``levels_off_at`` is the first size with 90% of the best gain over the plain classifier, and missing if there is
    no gain. A curve ``overfits`` if, from its best size to its last, the test score worsens by more than two standard
    errors while the training score does not worsen. That is missing if the study cannot tell.
    """

    def row(names: Any, points: pd.DataFrame) -> dict[str, Any]:
        points = points.sort_values("members")
        sign = -1 if names[-1] in LOSSES else 1
        best, last = points.iloc[int((sign * points["test"]).argmax())], points.iloc[-1]
        gains = sign * (points["test"] - points["plain"])
        # A comparison with NaN is false: there is no standard error, or no training scores were stored.
        loss, better_fit = sign * (best["test"] - last["test"]), sign * (last["training"] - best["training"])
        ruled_out = loss <= np.nan_to_num(2 * last["test_se"]) or better_fit < 0
        return dict(zip(keys, names, strict=True)) | {
            "plain": last["plain"],
            "best": best["test"],
            "best_at": best["members"],
            "last": last["test"],
            "levels_off_at": points["members"][(gains > 0) & (gains >= LEVEL * gains.max())].min(),
            "overfits": False if ruled_out else None if np.isnan(last["test_se"] + better_fit) else True,
        }

    keys = [*CELL, "score"]
    rows = [row(names, points) for names, points in table.dropna(subset="test").groupby(keys, sort=False)]
    columns = [*keys, "plain", "best", "best_at", "last", "levels_off_at", "overfits"]
    return pd.DataFrame(rows, columns=columns).astype({"levels_off_at": "Int64", "overfits": "boolean"})
