"""A stored study's tables and tests."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from wekabench.analysis.tables import change_table, fold_table, score_table
from wekabench.study.stored import StoredStudy

if TYPE_CHECKING:
    from wekabench.analysis.comparison import Comparison


class StudyTables:
    def __init__(self, evidence: StoredStudy) -> None:
        self.evidence = evidence
        self._compared: dict[object, list[Comparison]] = {}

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

    def compare(
        self, score: str | None = None, *, baseline: str | None = None, alpha: float = 0.05, rope: float | None = None
    ) -> "Comparison":
        """The significance tests of a score: ``by_dataset``, ``across_datasets``, ``ranking`` and their ``answer``.

        Args:
            score: A score in ``fold_scores``, times included. Accuracy unless given, or in a regression study
                ``rrse``. Datasets whose task has no such score are passed over.
            baseline, alpha, rope: As in ``wekabench.compare``. Unless given, each ensemble meets its plain classifier
                at the 0.05 level, and a difference within 0.01 is practically none.

        >>> results.compare("auc_macro", baseline="J48").across_datasets
        """
        return self.comparisons(score=score, baseline=baseline, alpha=alpha, rope=rope)[0]

    def comparisons(
        self, *, score: str | None = None, baseline: str | None = None, alpha: float = 0.05, rope: float | None = None
    ) -> list["Comparison"]:
        """As ``compare``, but with no score given, a study of both tasks has one for each."""
        from wekabench.analysis.study_comparisons import comparisons

        if (key := (score, baseline, alpha, rope)) not in self._compared:
            found = comparisons(self.evidence, self.scores, score, baseline=baseline, alpha=alpha, rope=rope)
            self._compared[key] = list(found)
        return self._compared[key]

    def answer_of(self, comparisons: Sequence["Comparison"]) -> str:
        """What some comparisons found, and what a reader must know of the study's cells, a paragraph a line."""
        from wekabench.analysis.answer import caveats, findings

        return "\n".join(
            [*(line for found in comparisons for line in findings(found, self.scores)), *caveats(self.scores)]
        )

    @cached_property
    def answer(self) -> str:
        """Whether the ensembles helped, in the few sentences that open the report, a paragraph a line."""
        return self.answer_of(self.comparisons())
