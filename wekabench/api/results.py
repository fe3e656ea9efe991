"""The results of a study."""

import html
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wekabench.analysis.study_tables import StudyTables
from wekabench.analysis.tables import CELL, HEADLINE
from wekabench.errors import DataError
from wekabench.measures.names import NONE
from wekabench.report.files import write_csv, write_output
from wekabench.report.lead import Lead
from wekabench.study.stored import StoredStudy

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from wekabench.api.cell import CellResults

REPORT = "report.html"


class Results(StudyTables):
    """A study's tables, tests, charts and exports, computed from its stored predictions. Nothing here starts Java."""

    @cached_property
    def _leads(self) -> list[Lead]:
        from wekabench.experiments import laboratory

        if hasattr(laboratory, "leads"):
            return list(laboratory.leads(self.evidence))
        return [Lead("", [], partial(laboratory.sections, self.evidence), first=False)]

    def _answer(self, **options: Any) -> str:
        from wekabench.analysis.answer import caveats

        if led := [line for lead in self._leads if lead.first for line in lead.answer]:
            return "\n".join([*led, *caveats(self.scores)])
        return self.answer_of(self.comparisons(**options))

    @cached_property
    def answer(self) -> str:
        """What the study found, in the few sentences that open the report, a paragraph a line."""
        return self._answer()

    def cell(self, dataset: str, classifier: str, ensemble: str = NONE, *, repeat: int = 1) -> "CellResults":
        """One cell's ``summary``, ``confusion``, ``per_class``, ``predictions`` and charts.

        >>> results.cell("iris", "J48", "Bagging").confusion
        """
        from wekabench.api.cell import CellResults

        return CellResults.find(self.evidence, (dataset, classifier, ensemble), repeat)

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
        from wekabench.report.exporting import save_charts

        return save_charts(self, self.compare(**options), Path(folder or self.folder / "charts"), format)

    def export(self, path: str | Path, *, table: str | None = None, **options: Any) -> Path:
        """Write a file in the format that its ending names. Takes the options of ``compare``.

        ``.xlsx`` holds all the tables; ``.parquet`` the predictions; ``.tex`` and ``.md`` the scores with marks of
        significance; ``.arff`` the folds, for the Experimenter's Analyse tab. ``.csv`` holds one ``table``: ``scores``
        (the default), ``changes``, ``fold_scores``, ``by_dataset``, ``across_datasets`` or ``ranks``.

        >>> results.export("paper/auc.tex", score="auc_macro")
        """
        from wekabench.report.exporting import export

        return export(self, Path(path), table, partial(self.compare, **options))

    def report(self, path: str | Path | None = None, **options: Any) -> Path:
        """Write the HTML report, by default as the folder's ``report.html``. Takes the options of ``compare``."""
        from wekabench.report.exporting import write_anywhere

        self._check_unchanged()
        return write_anywhere(self, Path(path or self.folder / REPORT), partial(self._write_report, **options))

    def _write_report(self, path: Path, **options: Any) -> None:
        from wekabench.report.study import study_page

        comparisons = self.comparisons(**options)
        page = study_page(self.evidence, self.scores, comparisons, self._answer(**options), self._leads)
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
