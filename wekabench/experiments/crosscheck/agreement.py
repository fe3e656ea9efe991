"""How far two classifiers' stored predictions agree, row by row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from wekabench.analysis.significance import CorrectedT, differences
from wekabench.analysis.tables import repeat_scores, score_of
from wekabench.data.frames import STRINGS
from wekabench.data.table import Floats, Rows
from wekabench.study.stored import StoredCell, StoredStudy

if TYPE_CHECKING:
    from wekabench.experiments.crosscheck.pairs import Pair

ALPHA = 0.05
_KEY = ["dataset", "classifier"]
_FIGURES = ["agreement", "differing", "predictions", "probability_gap", "weka_accuracy", "port_accuracy"]
_FIGURES += ["accuracy_gap", "gap_low", "gap_high", "seed_agreement", "seed_probability_gap", "seed_accuracy_gap"]
_CAUSES = [*_KEY, "step", "agreement", "gain", "accuracy_gap", "definition"]
_DIFFERENCES = [*_KEY, "repeat", "row", "actual", "weka", "port", "weka_probability", "port_probability"]


@dataclass(frozen=True, eq=False)
class _Answers:
    """A finished cell's predictions in the data's order, one repeat after another."""

    evidence: StoredCell

    @cached_property
    def _places(self) -> Rows:
        """Each prediction's repeat and row, as they are stored."""
        repeats = enumerate(self.evidence.repeats)
        return np.hstack([np.stack(np.broadcast_arrays(n, f.test.rows)) for n, folds in repeats for f in folds])

    @cached_property
    def _order(self) -> Rows:
        return np.lexsort(self._places[::-1])

    def _joined(self, name: str) -> Floats:
        return np.asarray(np.concatenate([getattr(fold.test, name) for fold in self.evidence.folds])[self._order])

    @cached_property
    def probabilities(self) -> Floats:
        return self._joined("predicted")

    @cached_property
    def classes(self) -> Floats:
        """-1 where a row is unclassified."""
        return np.nan_to_num(
            np.concatenate([fold.test.decided(True) for fold in self.evidence.folds])[self._order], nan=-1
        )

    @cached_property
    def accuracy(self) -> float:
        return float(np.mean(repeat_scores(self.evidence, "accuracy")))

    @property
    def fold_accuracies(self) -> Floats:
        return np.array([score_of([fold.test], self.evidence.dataset, "accuracy") for fold in self.evidence.folds])

    def against(self, weka: "_Answers") -> dict[str, float]:
        return {
            "agreement": float(np.mean(self.classes == weka.classes)),
            "probability_gap": float(np.abs(self.probabilities - weka.probabilities).max()),
            "accuracy_gap": self.accuracy - weka.accuracy,
        }

    def differing(self, weka: "_Answers") -> pd.DataFrame:
        where = np.flatnonzero(self.classes != weka.classes)
        repeat, row = self._places[:, self._order[where]]
        labels = pd.Index(self.evidence.dataset.labels)
        found: dict[str, Any] = {"repeat": repeat + 1, "row": row}
        actual = np.nan_to_num(weka._joined("actual"), nan=-1)
        for name, codes in (("actual", actual), ("weka", weka.classes), ("port", self.classes)):
            found[name] = pd.Categorical.from_codes(codes[where].astype(np.intp), labels).astype(STRINGS)
        for name, side in (("weka_probability", weka), ("port_probability", self)):
            found[name] = side.probabilities[where].max(axis=1)
        return pd.DataFrame(found)


def agreement_tables(evidence: StoredStudy, pairs: Sequence["Pair"]) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """A row for each dataset and pair; a row for each of their steps; and a row for each prediction that differs."""
    cells = {(cell.dataset, cell.classifier): cell for cell in evidence.manifest.cells}
    summaries, causes, differing = [], [], []
    for dataset in evidence.manifest.datasets:
        for pair in pairs:
            key = {"dataset": dataset.name, "classifier": pair.name}
            found = {c.cell.classifier: c for c in evidence.cells(cells[dataset.name, n] for n in pair.classifiers)}
            if failed := [role for role in ("Weka", "port") if found[pair.cell(role)].status != "ok"]:
                first = found[pair.cell(failed[0])]
                summaries.append({**key, "status": first.status, "reason": f"{failed[0]}: {first.reason}"})
                continue
            answers = {name: _Answers(cell) for name, cell in found.items() if cell.status == "ok"}
            weka, port = answers[pair.cell("Weka")], answers[pair.cell("port")]
            summaries.append(key | _summary(weka, port, answers.get(pair.cell("second seed"))))
            causes += [key | step for step in _steps(pair, weka, answers)]
            differing.append(port.differing(weka).assign(**key)[_DIFFERENCES])
    summary = pd.DataFrame(summaries, columns=[*_KEY, "status", *_FIGURES, "reason"])
    return (
        summary.astype(dict.fromkeys(_FIGURES, float) | dict.fromkeys(["differing", "predictions"], "Int64")),
        pd.DataFrame(causes, columns=_CAUSES),
        pd.concat(differing, ignore_index=True) if differing else pd.DataFrame(columns=_DIFFERENCES),
    )


def _summary(weka: _Answers, port: _Answers, second_seed: _Answers | None) -> dict[str, Any]:
    gaps = differences(port.fold_accuracies, weka.fold_accuracies)
    low, high = CorrectedT.of(gaps[None], np.array([weka.evidence.dataset.design.test_to_training])).interval(ALPHA)
    seeds = {} if second_seed is None else second_seed.against(weka)
    return {
        "status": "ok",
        **port.against(weka),
        "differing": int((port.classes != weka.classes).sum()),
        "predictions": len(weka.classes),
        "weka_accuracy": weka.accuracy,
        "port_accuracy": port.accuracy,
        "gap_low": low[0],
        "gap_high": high[0],
        **{f"seed_{name}": value for name, value in seeds.items()},
        "reason": "",
    }


def _steps(pair: "Pair", weka: _Answers, answers: dict[str, _Answers]) -> Iterator[dict[str, Any]]:
    """A step that failed has no figures, and the next one no gain."""
    before = np.nan
    for step, name in zip(pair.steps, pair.step_cells, strict=True):
        figures = answers[name].against(weka) if name in answers else {"agreement": np.nan}
        yield {"step": step.name, **figures, "gain": figures["agreement"] - before, "definition": step.definition}
        before = figures["agreement"]


def overview(summary: pd.DataFrame) -> pd.DataFrame:
    """A row for each pair, across the datasets on which both sides finished."""
    figures = summary.groupby("classifier", sort=False).agg(
        datasets=("agreement", "count"),
        median_agreement=("agreement", "median"),
        lowest_agreement=("agreement", "min"),
        median_seed_agreement=("seed_agreement", "median"),
        median_accuracy_gap=("accuracy_gap", "median"),
    )
    return figures.reset_index()


def mean_causes(causes: pd.DataFrame) -> pd.DataFrame:
    """Each step's mean over the datasets on which all of a pair's steps finished, so that the gains add up."""
    whole = causes["agreement"].notna().groupby([causes[name] for name in _KEY]).transform("all").astype(bool)
    # If some step failed everywhere, the others are still worth showing.
    kept = causes[whole | ~whole.groupby(causes["classifier"]).transform("any").astype(bool)]
    numbered = kept.assign(number=kept.groupby(_KEY).cumcount())
    means = numbered.groupby(["classifier", "number", "step", "definition"], sort=False)[_CAUSES[3:-1]].mean()
    return means.reset_index().reindex(columns=_CAUSES[1:])
