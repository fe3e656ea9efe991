"""From a stored study to its comparisons."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import pandas as pd

from wekabench.analysis.comparison import Comparison
from wekabench.analysis.selection import Method, method_of
from wekabench.analysis.tables import CELL, FACTS, FOLD, some_scores
from wekabench.analysis.tests import Setting, check_score
from wekabench.measures.names import method_name
from wekabench.measures.scores import BY_FOLD, fold_scores
from wekabench.study.records import DatasetInfo, FoldResult, Manifest
from wekabench.study.stored import StoredCell, StoredStudy

#: What is tested unless a score is asked for, by whether the target is nominal. The first is the main score.
_USUAL_SCORES = {True: list(BY_FOLD), False: ["rrse", "rae", "correlation"]}
_TOTALS = ("correct", "incorrect", "unclassified", "total_cost")
_TIMES = ["fit_seconds", "predict_seconds"]


def fold_values(cells: Iterable[StoredCell], *scores: str) -> pd.DataFrame:
    """Some scores of each fold: columns of ``fold_table``, for a fraction of its time and memory."""

    def values(folds: Sequence[FoldResult], info: DatasetInfo) -> list[list[float]]:
        if scores[0] in _TIMES:
            return [[getattr(fold, name) for name in scores] for fold in folds]
        if set(scores) <= set(BY_FOLD) and info.labels:
            return list(fold_scores([fold.test for fold in folds])[:, list(map(BY_FOLD.index, scores))].tolist())
        return [some_scores([fold.test], info, scores) for fold in folds]

    rows = [
        (*found.cell.names.values(), repeat, number, *row)
        for found in cells
        for repeat, folds in enumerate(found.repeats, 1)
        for number, row in enumerate(values(folds, found.dataset), 1)
    ]
    return pd.DataFrame(rows, columns=[*CELL, *FOLD, *scores]).astype(dict.fromkeys(scores, float))


def comparisons(
    evidence: StoredStudy,
    scores: pd.DataFrame,
    labels: Mapping[Method, str],
    *,
    score: str | None,
    baseline: str | None,
    alpha: float,
    rope: float | None,
    usual: bool,
) -> Iterator[list[Comparison]]:
    """Of the score that is asked for; or else for each task, of its main score or of all its ``usual`` ones.

    ``scores`` is the study's score table, and ``labels`` has the methods that the user renamed.
    """
    manifest = evidence.manifest
    if score is not None:
        check_score(score, [*scores.columns.drop(CELL + FACTS), *_TIMES])
    setting = Setting({info.name: info.design for info in manifest.datasets}, _swept(manifest), labels)
    everywhere = _baselines(scores, labels)
    for names, datasets in _chosen(manifest.datasets, scores, score):
        names = names if usual else names[:1]
        rows = scores[scores["dataset"].isin(datasets)].reindex(columns=[*CELL, *names])
        folds = fold_values(evidence.cells(manifest.cells[number] for number in rows.index), *names)
        # The two tasks have methods of their own, so one may lack the baseline.
        against = None if score is None and baseline in everywhere - _baselines(rows, labels) else baseline
        if score in _TOTALS:  # A fold's part of the total is scaled up, so that intervals and the rope suit the whole.
            folds[score] *= folds["dataset"].map({name: design.folds for name, design in setting.designs.items()})
        if score in _TIMES:
            rows = rows[CELL].join(folds.groupby(CELL)[score].mean(), on=CELL)
        # A rope is in the units of the score that it was given for.
        yield [Comparison.of(folds, n, against, alpha, rope if n == names[0] else None, rows, setting) for n in names]


def _baselines(cells: pd.DataFrame, labels: Mapping[Method, str]) -> set[str]:
    methods = set(zip(cells["classifier"], cells["ensemble"], strict=True))
    return {name for method in methods for name in (method[1], labels.get(method, method_name(*method)))}


def _swept(manifest: Manifest) -> dict[Method, str]:
    """The methods that are one of several settings, each with the name of what was swept."""
    settings: dict[str, set[str]] = defaultdict(set)
    sweeps = [(cell, s) for cell in manifest.cells for s in (cell.classifier_sweep, cell.ensemble_sweep) if s]
    for _, sweep in sweeps:
        settings[sweep.family].add(repr(sweep.values))
    return {method_of(cell): sweep.family for cell, sweep in sweeps if len(settings[sweep.family]) > 1}


def _chosen(
    datasets: Sequence[DatasetInfo], scores: pd.DataFrame, score: str | None
) -> list[tuple[list[str], list[str]]]:
    """The scores to test, with the datasets whose task has them."""
    if score is not None:
        return [([score], having(datasets, scores, score))]
    costed = ["average_cost"] * any(info.costs is not None for info in datasets)
    return [(_USUAL_SCORES[nominal] + costed * nominal, names) for nominal, names in _tasks(datasets).items() if names]


def _tasks(datasets: Sequence[DatasetInfo]) -> dict[bool, list[str]]:
    return {nominal: [info.name for info in datasets if bool(info.labels) == nominal] for nominal in _USUAL_SCORES}


def having(datasets: Sequence[DatasetInfo], scores: pd.DataFrame, score: str) -> list[str]:
    """The datasets whose task has a score; all of them, if none has."""
    scored = set(scores.loc[scores[score].notna(), "dataset"]) if score in scores else set()
    found = [name for names in _tasks(datasets).values() if scored.intersection(names) for name in names]
    return found or [info.name for info in datasets]
