"""Comparing each cell with a baseline, dataset by dataset and across datasets."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from wekabench.analysis.ranking import Ranking
from wekabench.analysis.significance import CorrectedT, differences, holm, wilcoxon
from wekabench.analysis.tables import CELL
from wekabench.data.table import Floats
from wekabench.errors import DataError, UsageError, suggest
from wekabench.measures.names import NONE, Measure, method_name

FEWEST_FOLDS = 5
BETTER, WORSE, NOT_SIGNIFICANT = "better", "worse", "not significant"
TOO_FEW_FOLDS, TOO_FEW_DATASETS, LEFT_OUT = "too few folds", "too few datasets", "left out"
METHOD = CELL[1:]
FOLD = ["repeat", "fold"]


def check_score(score: str, known: Iterable[str]) -> None:
    if score not in (known := list(known)):
        raise UsageError(f"There is no score named {score!r}; {suggest(score, known)}")


@dataclass(frozen=True, eq=False, repr=False)
class Tests:
    """The significance tests of one score. A difference is always a cell's score minus its baseline's."""

    TABLES: ClassVar = ("by_dataset", "across_datasets", "ranks")

    measure: Measure
    #: A row for each cell: ``dataset``, ``classifier``, ``ensemble``, ``method`` and its score as ``value``.
    cells: pd.DataFrame
    _folds: pd.DataFrame
    #: An ensemble (``none`` for the plain classifiers), within each classifier; or else one method for all.
    baseline: str
    alpha: float
    #: Half the width of the region of practical equivalence. None stands for 1% of the baseline's score.
    rope: float | None

    @classmethod
    def of(
        cls,
        folds: pd.DataFrame,
        score: str,
        baseline: str | None,
        alpha: float,
        rope: float | None,
        scores: pd.DataFrame | None,
    ) -> Self:
        if not 0 < alpha < 1:
            raise UsageError(f"alpha must lie between 0 and 1, not at {alpha}.")
        if rope is not None and not 0 <= rope < np.inf:
            raise UsageError(f"rope must be a number from 0 up, not {rope}.")
        if missing := [name for name in CELL + FOLD if name not in folds]:
            raise DataError(f"The table of folds has no column {missing[0]!r}.")
        if (twice := folds.duplicated(CELL + FOLD)).any():
            raise DataError(f"The table of folds has {folds[twice].iloc[0][CELL + FOLD].to_dict()} more than once.")
        if scores is None:
            check_score(score, folds.select_dtypes("number").columns.difference(FOLD, sort=False))
            scores = folds.groupby(CELL, sort=False)[score].mean().reset_index()
        if scores.empty:
            raise DataError("There are no scores to compare.")
        cells = scores[CELL].assign(
            method=list(map(method_name, scores["classifier"], scores["ensemble"])),
            value=scores[score].astype(float).replace([np.inf, -np.inf], np.nan),
        )
        # A classifier may have been given the very name that another has in an ensemble.
        clash = cells.duplicated(["dataset", "method"], keep=False) & (cells["ensemble"] != NONE)
        cells["method"] = cells["method"].mask(clash, cells["classifier"] + " in " + cells["ensemble"])
        measure = Measure(score)
        rope = 0.01 if rope is None and measure.unit_free else rope
        return cls(measure, cells.reset_index(drop=True), folds, _baseline(cells, baseline), alpha, rope)

    @property
    def within_classifier(self) -> bool:
        return self.baseline in set(self.cells["ensemble"])

    @cached_property
    def _pairs(self) -> pd.DataFrame:
        """Each cell that is no baseline, beside its baseline's name, value and row number (-1 if it has none)."""
        cells = self.cells
        inside = self.within_classifier
        names = [method_name(name, self.baseline) if inside else self.baseline for name in cells["classifier"]]
        rows = pd.MultiIndex.from_frame(cells[["dataset", "method"]]).get_indexer(
            pd.MultiIndex.from_arrays([cells["dataset"], names])
        )
        values = np.append(cells["value"].to_numpy(), np.nan)[rows]
        return cells.assign(baseline=names, baseline_row=rows, baseline_value=values).query("method != baseline")

    def _by_fold(self, column: str) -> Floats:
        """Cells down and folds across, with a last row of NaN for a baseline that is not there."""
        rows = pd.MultiIndex.from_frame(self.cells[CELL]).get_indexer(pd.MultiIndex.from_frame(self._folds[CELL]))
        places = self._folds.groupby(FOLD).ngroup().to_numpy(dtype=int)
        matrix = np.full((len(self.cells) + 1, places.max(initial=0) + 1), np.nan)
        matrix[rows, places] = self._folds[column].to_numpy(dtype=float, na_value=np.nan)
        matrix[-1] = np.nan
        return matrix

    def _test_to_training(self, rows: Any) -> Floats:
        """From the sizes if they are given, since the Experimenter can also split at random."""
        with np.errstate(all="ignore"):
            if "training_instances" not in self._folds:
                return np.ones(len(rows)) / (self._folds["fold"].nunique() - 1)
            test, training = (np.nansum(self._by_fold(name)[rows], 1) for name in ("instances", "training_instances"))
            return np.asarray(test / training)

    @cached_property
    def by_dataset(self) -> pd.DataFrame:
        """A row for each cell that has a baseline, with both t-tests on the folds in which both have a score.

        ``change`` is the difference of the cells' scores, and ``difference`` the mean over the ``folds``, with its
        confidence interval from ``low`` to ``high``. ``verdict`` follows from ``p``. The Bayesian test gives
        ``p_better``, ``p_equivalent`` and ``p_worse``.
        """
        pairs, values, sign = self._pairs, self._by_fold(self.measure.name), self.measure.sign
        rows, own, other = pairs.index.to_numpy(), pairs["value"].to_numpy(), pairs["baseline_value"].to_numpy()
        gaps = differences(values[rows], values[pairs["baseline_row"].to_numpy()])
        test, change = CorrectedT.of(gaps, self._test_to_training(rows)), differences(own, other)
        low, high = test.interval(self.alpha)
        worse, better = test.beyond(np.abs(other) / 100 if self.rope is None else np.full(len(rows), self.rope))[::sign]
        figures = {"low": low, "high": high, "t": test.t, "p": test.p}
        figures |= {"p_better": better, "p_equivalent": np.maximum(1 - better - worse, 0), "p_worse": worse}
        enough = (test.count >= FEWEST_FOLDS) & ~np.isnan(change)
        verdict = np.select(
            [np.isnan(change), ~enough, test.p > self.alpha, test.mean * sign > 0],
            [LEFT_OUT, TOO_FEW_FOLDS, NOT_SIGNIFICANT, BETTER],
            WORSE,
        )
        table = pairs[[*CELL, "baseline"]].assign(
            verdict=verdict, change=change, folds=test.count, difference=test.mean
        )
        return table.assign(**{k: np.where(enough, v, np.nan) for k, v in figures.items()}).reset_index(drop=True)

    @cached_property
    def datasets_needed(self) -> int:
        """With fewer, even a win on every dataset would not pass Wilcoxon's test and Holm's correction."""
        family = len(self.by_dataset.dropna(subset="change").drop_duplicates(METHOD))
        return int(np.ceil(np.log2(2 * max(family, 1) / self.alpha)))

    @cached_property
    def across_datasets(self) -> pd.DataFrame:
        """A row for each method that has a baseline, with Wilcoxon's test of its changes.

        ``wins``, ``ties`` and ``losses`` count datasets by the change alone; ``significant_wins`` and
        ``significant_losses`` by the t-test. ``verdict`` follows from ``p_holm``, which corrects ``p`` for all rows.
        """
        rows = []
        for names, found in self.by_dataset.groupby([*METHOD, "baseline"], sort=False):
            changes, verdicts = found["change"].dropna().to_numpy(), found["verdict"].to_numpy()
            gains = changes * self.measure.sign
            direction, p = wilcoxon(gains) if len(gains) else (0, np.nan)
            counts = gains > 0, gains == 0, gains < 0, verdicts == BETTER, verdicts == WORSE
            sizes = len(gains), len(found) - len(gains), changes.mean() if len(changes) else np.nan
            rows.append((*names, BETTER if direction > 0 else WORSE, *sizes, *map(np.sum, counts), p))
        columns = [*METHOD, "baseline", "verdict", "datasets", "left_out", "mean_change", "wins", "ties", "losses"]
        table = pd.DataFrame(rows, columns=[*columns, "significant_wins", "significant_losses", "p"])
        table["p_holm"] = holm(table["p"].to_numpy(dtype=float))
        undecided = np.where(table["datasets"] < self.datasets_needed, TOO_FEW_DATASETS, NOT_SIGNIFICANT)
        decided = (table["p_holm"] <= self.alpha) & (table["datasets"] >= self.datasets_needed)
        return table.assign(verdict=np.where(decided, table["verdict"], undecided))

    @cached_property
    def values(self) -> pd.DataFrame:
        """The scores, with datasets down and methods across."""
        table = self.cells.pivot(index="dataset", columns="method", values="value")
        return table.reindex(index=self.cells["dataset"].unique(), columns=self.cells["method"].unique())

    @cached_property
    def ranking(self) -> Ranking:
        """All the methods' mean ranks, with Friedman's and Nemenyi's tests."""
        return Ranking.of(self.values * self.measure.sign, self.alpha)

    @property
    def ranks(self) -> pd.DataFrame:
        """Each method's mean rank, best first."""
        return self.ranking.mean_ranks.reset_index()


def _baseline(cells: pd.DataFrame, asked: str | None) -> str:
    ensembles, methods = list(cells["ensemble"].unique()), list(cells["method"].unique())
    if asked is None:
        return NONE if NONE in ensembles and len(ensembles) > 1 else str(methods[0])
    if asked not in ensembles + methods:
        raise UsageError(f"No method or ensemble is named {asked!r}; {suggest(asked, methods + ensembles)}")
    return asked
