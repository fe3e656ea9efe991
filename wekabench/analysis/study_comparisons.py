"""From a stored study to its comparisons."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pandas as pd

from wekabench.analysis.comparison import Comparison, compare
from wekabench.analysis.tables import CELL, FACTS, score_of
from wekabench.analysis.tests import FOLD, check_score
from wekabench.study.records import DatasetInfo, FoldResult
from wekabench.study.stored import StoredCell, StoredStudy

#: What is tested unless a score is asked for, by whether the target is nominal. Neither has units.
_MAIN_SCORES = {True: "accuracy", False: "rrse"}
_TOTALS = ("correct", "incorrect", "unclassified", "total_cost")
_TIMES = ["fit_seconds", "predict_seconds"]


def fold_values(cells: Iterable[StoredCell], score: str) -> pd.DataFrame:
    """One score of each fold: a column of ``fold_table``, for a fraction of its time and memory."""

    def value(fold: FoldResult, info: DatasetInfo) -> float:
        return float(getattr(fold, score)) if score in _TIMES else score_of([fold.test], info, score)

    rows = [
        (*found.cell.names.values(), repeat, number, value(fold, found.dataset))
        for found in cells
        for repeat, folds in enumerate(found.repeats, 1)
        for number, fold in enumerate(folds, 1)
    ]
    return pd.DataFrame(rows, columns=[*CELL, *FOLD, score]).astype({score: float})


def comparisons(
    evidence: StoredStudy, scores: pd.DataFrame, score: str | None = None, **options: Any
) -> Iterator[Comparison]:
    """Of the score that is asked for, or else of each task's main score. ``scores`` is the study's score table."""
    if score is not None:
        check_score(score, [*scores.columns.drop(CELL + FACTS), *_TIMES])
    for name, datasets in _chosen(evidence.manifest.datasets, scores, score):
        rows = scores[scores["dataset"].isin(datasets)].reindex(columns=[*CELL, name])
        folds = fold_values(evidence.cells(evidence.manifest.cells[number] for number in rows.index), name)
        if name in _TOTALS:  # A fold's part of the total is scaled up, so that intervals and the rope suit the whole.
            folds[name] *= evidence.manifest.folds
        if name in _TIMES:
            rows = rows[CELL].join(folds.groupby(CELL)[name].mean(), on=CELL)
        yield compare(folds, name, scores=rows, **options)


def _chosen(datasets: Sequence[DatasetInfo], scores: pd.DataFrame, score: str | None) -> list[tuple[str, list[str]]]:
    """Each score to test, with the datasets whose task has it."""
    tasks = {nominal: [info.name for info in datasets if bool(info.labels) == nominal] for nominal in _MAIN_SCORES}
    if score is None:
        return [(_MAIN_SCORES[nominal], names) for nominal, names in tasks.items() if names]
    scored = set(scores.loc[scores[score].notna(), "dataset"]) if score in scores else set()
    having = [name for names in tasks.values() if scored.intersection(names) for name in names]
    return [(score, having or [info.name for info in datasets])]
