"""The results of a study."""

import html
import re
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from wekabench.analysis.tables import CELL, HEADLINE, change_table, fold_table, score_table
from wekabench.errors import DataError
from wekabench.learners.ensembles import NONE
from wekabench.report.files import write_csv, write_output
from wekabench.study.store import open_store
from wekabench.study.stored import StoredStudy

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from wekabench.analysis.comparison import Comparison
    from wekabench.api.cell import CellResults

REPORT = "report.html"


class Results:
    """A study's tables, tests, charts and exports, computed from its stored predictions. Nothing here starts Java."""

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

    def cell(self, dataset: str, classifier: str, ensemble: str = NONE, *, repeat: int = 1) -> "CellResults":
        """One cell's ``summary``, ``confusion``, ``per_class``, ``predictions`` and charts.

        >>> results.cell("iris", "J48", "Bagging").confusion
        """
        from wekabench.api.cell import CellResults

        return CellResults.find(self.evidence, (dataset, classifier, ensemble), repeat)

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
        with open_store(self.folder) as store:
            current = store.is_current(REPORT) and store.manifest() == self.evidence.manifest
        if current:
            # Reading it back spares an unchanged study the tests and their imports.
            page = (self.folder / REPORT).read_text(encoding="utf-8", errors="replace")
            if stored := re.search('<meta name="description" content="([^"]*)">', page):
                return html.unescape(stored[1])
        return self.answer_of(self.comparisons())

    def plot_changes(self, classifier: str, score: str = "tpr_macro", **options: Any) -> "Axes":
        """Bars of what each ensemble did to a classifier's score. Options: ``datasets``, ``ensembles`` and ``ax``."""
        from wekabench.report.charts import plot_changes

        return plot_changes(self.changes, classifier, score, **options)

    def plot_heatmap(self, score: str | None = None, *, ax: "Axes | None" = None, **options: Any) -> "Axes":
        """Every cell's change from its baseline, starred where significant. Takes the options of ``compare``."""
        from wekabench.report.charts import plot_heatmap

        return plot_heatmap(self.compare(score, **options), ax=ax)

    def plot_ranks(self, score: str | None = None, *, ax: "Axes | None" = None, alpha: float = 0.05) -> "Axes":
        """The critical-difference diagram."""
        from wekabench.report.charts import plot_ranks

        return plot_ranks(self.compare(score, alpha=alpha).ranking, ax=ax)

    def save_charts(self, folder: str | Path | None = None, *, format: str = "png", **options: Any) -> list[Path]:
        """Save the heat map, the ranks and all charts of changes as ``png``, ``svg`` or ``pdf``.

        They go in the results' ``charts`` folder unless another is given. Takes the options of ``compare``.
        """
        from wekabench.api.exporting import save_charts

        return save_charts(self, self.compare(**options), Path(folder or self.folder / "charts"), format)

    def export(self, path: str | Path, *, table: str | None = None, **options: Any) -> Path:
        """Write a file in the format that its ending names. Takes the options of ``compare``.

        ``.xlsx`` holds all the tables; ``.parquet`` the predictions; ``.tex`` and ``.md`` the scores with marks of
        significance; ``.arff`` the folds, for the Experimenter's Analyse tab. ``.csv`` holds one ``table``: ``scores``
        (the default), ``changes``, ``fold_scores``, ``by_dataset``, ``across_datasets`` or ``ranks``.

        >>> results.export("paper/auc.tex", score="auc_macro")
        """
        from wekabench.api.exporting import export

        return export(self, Path(path), table, partial(self.compare, **options))

    def report(self, path: str | Path | None = None, **options: Any) -> Path:
        """Write the HTML report, by default as the folder's ``report.html``. Takes the options of ``compare``."""
        from wekabench.api.exporting import write_anywhere

        self._check_unchanged()
        return write_anywhere(self, Path(path or self.folder / REPORT), partial(self._write_report, **options))

    def _write_report(self, path: Path, **options: Any) -> None:
        from wekabench.report.study import study_page

        comparisons = self.comparisons(**options)
        answer = self.answer_of(comparisons)
        page = study_page(self.evidence, self.scores, comparisons, answer, description="" if options else answer)
        path.write_text(page, encoding="utf-8")

    def save(self) -> None:
        """Write those of the folder's usual files that are missing or out of date."""
        self._check_unchanged()
        write_output(self.folder, "scores.csv", lambda path: write_csv(self.scores, path))
        write_output(self.folder, "changes.csv", lambda path: write_csv(self.changes, path))
        write_output(self.folder, REPORT, self._write_report)

    def _check_unchanged(self) -> None:
        if StoredStudy.load(self.folder).manifest != self.evidence.manifest:
            raise DataError(f"Another study has run in {self.folder} since these results were loaded; load them again.")

    def __repr__(self) -> str:
        return f"{self.evidence.manifest.name}: {len(self.evidence.manifest.cells):,} cells\n{self.answer}"

    def _repr_html_(self) -> str:
        """The answer and the headline scores. pandas shortens and escapes the table."""
        regression = ["rrse", "correlation"] if "correlation" in self.scores else []
        shown = self.scores[[*CELL, "status", *HEADLINE, *regression]].dropna(axis="columns", how="all")
        table = shown.to_html(index=False, max_rows=30, na_rep="–", float_format="{:.4f}".format)
        paragraphs = "".join(f"<p>{html.escape(line)}</p>" for line in self.answer.split("\n"))
        # The classes keep a notebook from typesetting a name such as $x_1$.
        return f'<div class="tex2jax_ignore mathjax_ignore">{paragraphs}{table}</div>'


def load(folder: str | Path) -> Results:
    """Open the results in an output folder. Starts no Java."""
    return Results(StoredStudy.load(Path(folder)))
