"""A stored study's tables and tests."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from wekabench.analysis.choices import chosen_table
from wekabench.analysis.selection import Method, Selection, method_of
from wekabench.analysis.tables import change_table, fold_table, score_table
from wekabench.measures.names import method_name
from wekabench.study.stored import StoredStudy

if TYPE_CHECKING:
    from wekabench.analysis.comparison import Comparison


class StudyTables:
    def __init__(self, evidence: StoredStudy) -> None:
        self.evidence = evidence
        self._compared: dict[object, list[list[Comparison]]] = {}
        self._parts: dict[str, Self] = {}
        #: In a part of a study: the methods that have names of their own, and how many cells the whole has.
        self._labels: Mapping[Method, str] = {}
        self.is_part = False
        self.cells_in_all = len(evidence.manifest.cells)

    @property
    def folder(self) -> Path:
        return self.evidence.folder

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row for each cell. Scores are pooled over the folds, as in the Explorer, and averaged over repeats."""
        return score_table(self.evidence.cells())

    @cached_property
    def changes(self) -> pd.DataFrame:
        """Each ensemble's scores minus its plain classifier's."""
        return change_table(self.scores)

    @cached_property
    def fold_scores(self) -> pd.DataFrame:
        """A row for each fold, scored by itself as in the Experimenter, with its members and times."""
        return fold_table(self.evidence.cells())

    @cached_property
    def chosen(self) -> pd.DataFrame:
        """What tuning chose: a row for each fold and a column for each option. Empty if nothing was chosen.

        ``selected`` lists the columns that a selection inside the fold kept.

        >>> tuned = wekabench.Tuned("IBk", {"K": [1, 5]})
        >>> wekabench.run(wekabench.bundled("iris"), classifiers=[tuned], ensembles="none").chosen["K"].mode()
        """
        return chosen_table(self.evidence.cells())

    @property
    def failures(self) -> pd.DataFrame:
        """Each distinct cause of failure once, with the number of cells that it cost."""
        failed = self.scores[self.scores["status"] != "ok"]
        return failed.groupby(["status", "reason"], sort=False).size().rename("cells").reset_index()

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """Every prediction of every cell, with a ``p_`` column for each label. ``cell`` gives those of one."""
        import pyarrow as pa

        from wekabench.analysis.predictions import prediction_pieces

        table: pd.DataFrame = pa.concat_tables(prediction_pieces(self.evidence)).to_pandas()
        return table

    def narrowed(self, options: Mapping[str, Any]) -> tuple[Self, dict[str, Any]]:
        """The part of the study that some options choose and rename, with the options that are left."""
        rest = dict(options)
        if not (selection := Selection.taken_from(rest)):
            return self, rest
        whole = self.evidence.manifest
        if (key := repr(selection)) not in self._parts:
            manifest, labels = selection.applied_to(whole)
            part = self._parts[key] = type(self)(replace(self.evidence, manifest=manifest))
            part.is_part, part._labels, part.cells_in_all = True, labels, self.cells_in_all
        if (baseline := rest.get("baseline")) is not None:
            same = (selection.new_name(cell) for cell in whole.cells if method_name(*method_of(cell)) == baseline)
            rest["baseline"] = next(same, selection.rename.get(baseline, baseline))
        return self._parts[key], rest

    def compare(
        self,
        score: str | None = None,
        *,
        baseline: str | None = None,
        alpha: float = 0.05,
        rope: float | None = None,
        **choice: Any,
    ) -> "Comparison":
        """The significance tests of a score: ``by_dataset``, ``across_datasets``, ``ranking`` and their ``answer``.

        Args:
            score: A score in ``fold_scores``, times included. Accuracy unless given, or in a regression study
                ``rrse``. Datasets whose task has no such score are passed over.
            baseline, alpha, rope: As in ``wekabench.compare``. Unless given, each ensemble is compared with its plain
                classifier at the 0.05 level, and a difference within 0.01 is practically none.
            choice: ``datasets``, ``classifiers``, ``ensembles`` and ``methods`` list those to keep, in the order to
                show them. Ranks and Holm's correction are then among those alone. ``rename`` maps any of the study's
                names to new ones.

        >>> results.compare("auc_macro", baseline="J48").across_datasets
        >>> results.compare(methods=["J48", "Bagging(J48)"], rename={"J48": "C4.5"}).ranks
        """
        return self.comparisons(score=score, baseline=baseline, alpha=alpha, rope=rope, **choice)[0]

    def comparisons(self, **options: Any) -> list["Comparison"]:
        """As ``compare``, but with no score given, a study of both tasks has one for each."""
        part, rest = self.narrowed(options)
        return [scores[0] for scores in part._tested(usual=False, **rest)]

    def usual_comparisons(self, **options: Any) -> list[list["Comparison"]]:
        """For each task, those of the three scores that a report shows, the main one first; or that of ``score``."""
        part, rest = self.narrowed(options)
        return part._tested(usual=True, **rest)

    def _tested(
        self,
        *,
        usual: bool,
        score: str | None = None,
        baseline: str | None = None,
        alpha: float = 0.05,
        rope: float | None = None,
    ) -> list[list["Comparison"]]:
        from wekabench.analysis.study_comparisons import comparisons

        options: dict[str, Any] = {"score": score, "baseline": baseline, "alpha": alpha, "rope": rope}
        if (key := (True, *options.values())) not in self._compared:
            key = (usual or score is not None, *options.values())
        if key not in self._compared:
            self._compared[key] = list(comparisons(self.evidence, self.scores, self._labels, usual=usual, **options))
        return self._compared[key]

    def answer_of(self, **options: Any) -> list[str]:
        """What the tests found: a short paragraph for each task. Takes the options of ``compare``."""
        from wekabench.analysis.brief import brief

        tasks = self.usual_comparisons(**options)
        nouns = ["dataset"] if len(tasks) == 1 else ["classification dataset", "regression dataset"]
        return list(map(brief, tasks, nouns))
