"""Comparing each cell with a baseline, dataset by dataset and across datasets."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from wekabench.analysis.ranking import Ranking
from wekabench.analysis.selection import Method
from wekabench.analysis.significance import CorrectedT, differences, holm, wilcoxon
from wekabench.analysis.tables import CELL, FOLD
from wekabench.data.table import Floats
from wekabench.errors import DataError, UsageError, suggest
from wekabench.measures.names import NONE, Measure, method_name
from wekabench.study.records import DesignInfo

FEWEST_FOLDS = 5
BETTER, WORSE, NOT_SIGNIFICANT = "better", "worse", "not significant"
TOO_FEW_FOLDS, TOO_FEW_DATASETS, LEFT_OUT = "too few folds", "too few datasets", "left out"
NO_VERDICT = "no verdict"
DECIDED = [BETTER, WORSE, NOT_SIGNIFICANT]
METHOD = CELL[1:]


def check_score(score: str, known: Iterable[str]) -> None:
    if score not in (known := list(known)):
        raise UsageError(f"There is no score named {score!r}; {suggest(score, known)}")


@dataclass(frozen=True)
class Setting:
    """What a study knows that a table of folds does not."""

    #: How each dataset was split.
    designs: Mapping[str, DesignInfo] = field(default_factory=dict)
    #: The methods that are one of several settings, each with the name of what was swept.
    swept: Mapping[Method, str] = field(default_factory=dict)
    #: Names that the user gave to methods.
    labels: Mapping[Method, str] = field(default_factory=dict)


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
    setting: Setting

    @classmethod
    def of(
        cls,
        folds: pd.DataFrame,
        score: str,
        baseline: str | None,
        alpha: float,
        rope: float | None,
        scores: pd.DataFrame | None,
        setting: Setting,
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
            method=[setting.labels.get(method) or method_name(*method) for method in _methods(scores)],
            value=scores[score].astype(float).replace([np.inf, -np.inf], np.nan),
        )
        # A classifier may have been given the very name that another has in an ensemble.
        plain = cells["ensemble"] == NONE
        clash = cells["method"].isin(cells.loc[plain, "method"]) & ~plain
        cells["method"] = cells["method"].mask(clash, cells["classifier"] + " in " + cells["ensemble"])
        measure = Measure(score)
        rope = 0.01 if rope is None and measure.unit_free else rope
        return cls(measure, cells.reset_index(drop=True), folds, _baseline(cells, baseline), alpha, rope, setting)

    @property
    def within_classifier(self) -> bool:
        return self.baseline in set(self.cells["ensemble"])

    @cached_property
    def names(self) -> dict[Method, str]:
        """Each method's name, by its classifier and ensemble."""
        return dict(zip(_methods(self.cells), self.cells["method"], strict=True))

    def methods(self, rows: pd.DataFrame) -> list[str]:
        """The names of the methods in some rows of a table."""
        return [self.names[method] for method in _methods(rows)]

    @cached_property
    def _pairs(self) -> pd.DataFrame:
        """Each cell that is no baseline, beside its baseline's name, value and row number (-1 if it has none)."""
        cells, names = self.cells, [self.baseline] * len(self.cells)
        if self.within_classifier:
            rivals = ((classifier, self.baseline) for classifier in cells["classifier"])
            names = [self.names.get(rival) or method_name(*rival) for rival in rivals]
        rows = pd.MultiIndex.from_frame(cells[["dataset", "method"]]).get_indexer(
            pd.MultiIndex.from_arrays([cells["dataset"], names])
        )
        values = np.append(cells["value"].to_numpy(), np.nan)[rows]
        return cells.assign(baseline=names, baseline_row=rows, baseline_value=values)[cells["method"] != names]

    def _by_fold(self, column: str) -> Floats:
        """Cells down and folds across, with a last row of NaN for a baseline that is not there."""
        rows = pd.MultiIndex.from_frame(self.cells[CELL]).get_indexer(pd.MultiIndex.from_frame(self._folds[CELL]))
        places = self._folds.groupby(FOLD).ngroup().to_numpy(dtype=int)
        matrix = np.full((len(self.cells) + 1, places.max(initial=0) + 1), np.nan)
        matrix[rows, places] = self._folds[column].to_numpy(dtype=float, na_value=np.nan)
        matrix[-1] = np.nan
        return matrix

    def _test_to_training(self, rows: Any) -> Floats:
        """A study's own; else from the sizes if they are given, since the Experimenter can also split at random."""
        datasets = self.cells["dataset"].iloc[rows]
        if self.setting.designs:
            return np.array([self.setting.designs[name].test_to_training for name in datasets], dtype=float)
        with np.errstate(all="ignore"):
            if "training_instances" not in self._folds:
                folds = self._folds.groupby("dataset", observed=True)["fold"].nunique().reindex(datasets)
                return np.asarray(1 / (folds.to_numpy(dtype=float) - 1))
            test, training = (np.nansum(self._by_fold(name)[rows], 1) for name in ("instances", "training_instances"))
            return np.asarray(test / training)

    @cached_property
    def by_dataset(self) -> pd.DataFrame:
        """A row for each cell that has a baseline, with both t-tests on the folds in which both have a score.

        ``change`` is the difference of the cells' scores, and ``difference`` the mean over the ``folds``, with its
        confidence interval from ``low`` to ``high``. ``verdict`` follows from ``p``. The Bayesian test gives
        ``p_better``, ``p_equivalent`` and ``p_worse``. Where the splits allow no verdict, ``reason`` says why.
        """
        pairs, values, sign = self._pairs, self._by_fold(self.measure.name), self.measure.sign
        rows, own, other = pairs.index.to_numpy(), pairs["value"].to_numpy(), pairs["baseline_value"].to_numpy()
        gaps = differences(values[rows], values[pairs["baseline_row"].to_numpy()])
        test, change = CorrectedT.of(gaps, self._test_to_training(rows)), differences(own, other)
        low, high = test.interval(self.alpha)
        worse, better = test.beyond(np.abs(other) / 100 if self.rope is None else np.full(len(rows), self.rope))[::sign]
        figures = {"low": low, "high": high, "t": test.t, "p": test.p}
        figures |= {"p_better": better, "p_equivalent": np.maximum(1 - better - worse, 0), "p_worse": worse}
        designs = self.setting.designs
        reasons = np.array([designs[name].no_verdict if designs else "" for name in pairs["dataset"]], dtype=object)
        verdict = np.select(
            [np.isnan(change), reasons != "", test.count < FEWEST_FOLDS, test.p > self.alpha, test.mean * sign > 0],
            [LEFT_OUT, NO_VERDICT, TOO_FEW_FOLDS, NOT_SIGNIFICANT, BETTER],
            WORSE,
        )
        table = pairs[[*CELL, "baseline"]].assign(
            verdict=verdict, change=change, folds=test.count, difference=test.mean
        )
        decided = np.isin(verdict, DECIDED)
        table = table.assign(**{name: np.where(decided, values, np.nan) for name, values in figures.items()})
        return table.assign(reason=np.where(verdict == NO_VERDICT, reasons, "")).reset_index(drop=True)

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
        rows, cells = [], self.by_dataset
        all_changes, all_verdicts = cells["change"].to_numpy(), cells["verdict"].to_numpy()
        places: dict[tuple[str, ...], list[int]] = {}
        for place, names in enumerate(zip(*(cells[name].tolist() for name in [*METHOD, "baseline"]), strict=True)):
            places.setdefault(names, []).append(place)
        for names, found in places.items():
            changes, verdicts = all_changes[found][~np.isnan(all_changes[found])], all_verdicts[found]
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
    def overall(self) -> pd.DataFrame:
        """Each method's ``change``, ``p`` and ``verdict``: across the datasets, or on the only one."""
        if len(self.values) == 1:
            return self.by_dataset
        return self.across_datasets.drop(columns="p").rename(columns={"mean_change": "change", "p_holm": "p"})

    @cached_property
    def spreads(self) -> Floats:
        """For each of ``cells``, the standard deviation of its folds' scores."""
        return pd.DataFrame(self._by_fold(self.measure.name)[:-1]).std(axis="columns").to_numpy()

    @cached_property
    def means(self) -> "pd.Series[float]":
        """Each method's mean score. NaN for one that lacks a dataset, since it could gain by failing on a hard one."""
        return self.values.dropna(how="all").mean(skipna=False)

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


def _methods(rows: pd.DataFrame) -> Iterable[Method]:
    return zip(rows["classifier"].tolist(), rows["ensemble"].tolist(), strict=True)


def _baseline(cells: pd.DataFrame, asked: str | None) -> str:
    ensembles, methods = list(cells["ensemble"].unique()), list(cells["method"].unique())
    if asked is None:
        plain = cells["ensemble"] == NONE
        return NONE if cells.loc[~plain, "classifier"].isin(cells.loc[plain, "classifier"]).any() else str(methods[0])
    if asked not in ensembles + methods:
        raise UsageError(f"No method or ensemble is named {asked!r}; {suggest(asked, methods + ensembles)}")
    return asked
