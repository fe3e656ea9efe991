"""The results of a study."""

import html
import textwrap
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wekabench.analysis.outline import title_of
from wekabench.analysis.study_tables import StudyTables
from wekabench.analysis.tables import CELL, HEADLINE
from wekabench.errors import DataError
from wekabench.measures.names import NONE
from wekabench.report.files import write_csv, write_output
from wekabench.report.lead import Lead
from wekabench.study.store import remembered
from wekabench.study.stored import StoredStudy

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from wekabench.api.cell import CellResults

REPORT = "report.html"


class Results(StudyTables):
    """A study's tables, tests, charts and exports, computed from its stored predictions. Nothing here starts Java."""

    @cached_property
    def _leads(self) -> list[Lead]:
        from wekabench.experiments.laboratory import leads

        # A part of the study may lack cells that an experiment needs.
        return [] if self.is_part else leads(self.evidence)

    @cached_property
    def answer(self) -> str:
        """What the study found, in the few sentences that open the report, a paragraph a line."""
        return self._remembered("answer", self.answer_for)

    def answer_for(self, **options: Any) -> str:
        """``answer`` with the options of ``compare``."""
        from wekabench.analysis.answer import caveats

        part, rest = self.narrowed(options)
        return "\n".join([*(part._led(rest) or part.answer_of(**rest)), *caveats(part.scores)])

    def verdict(self, **options: Any) -> str:
        """The table that opens the report, as text for a terminal. Takes the options of ``compare``.

        >>> print(results.verdict())
        """
        return self._verdict(**options) if options else self._remembered("verdict", self._verdict)

    def _verdict(self, **options: Any) -> str:
        from wekabench.analysis.verdict import verdict_of
        from wekabench.report.summary import WIDTH, verdict_lines

        tables = filter(None, map(verdict_of, self.usual_comparisons(**options)))
        return "\n\n".join("\n".join([*verdict_lines(one), "", *textwrap.wrap(one.key, WIDTH)]) for one in tables)

    def _led(self, options: dict[str, Any]) -> list[str]:
        """The answer of the experiment that leads the study, unless the tests are asked for by their options."""
        return [] if options else [line for lead in self._leads if lead.first for line in lead.answer]

    def _remembered(self, name: str, compute: Callable[[], str]) -> str:
        """So that an unchanged study answers at once. The name holds the plan, since the folder's may be another."""
        if self.is_part:
            return compute()
        return remembered(self.folder, f"{name} {self.evidence.manifest.digest}", compute)

    def cell(self, dataset: str, classifier: str, ensemble: str = NONE, *, repeat: int = 1) -> "CellResults":
        """One cell's ``summary``, ``confusion``, ``per_class``, ``predictions`` and charts.

        >>> results.cell("iris", "J48", "Bagging").confusion
        """
        from wekabench.api.cell import CellResults

        return CellResults.find(self.evidence, (dataset, classifier, ensemble), repeat)

    def plot_changes(
        self, classifier: str, score: str = "tpr_macro", *, ax: "Axes | None" = None, **choice: Any
    ) -> "Axes":
        """Bars of what each ensemble did to a classifier's score. It chooses and renames as ``compare`` does.

        >>> results.plot_changes("J48", datasets=["iris", "labor"], rename={"J48": "C4.5"})
        """
        from wekabench.analysis.study_comparisons import having
        from wekabench.report.charts import plot_changes

        part, rest = self.narrowed(choice)
        changes = part.changes
        if score in changes:  # In a study of both tasks, the other one has no such score.
            changes = changes[changes["dataset"].isin(having(part.evidence.manifest.datasets, part.scores, score))]
        return plot_changes(changes, (choice.get("rename") or {}).get(classifier, classifier), score, ax=ax, **rest)

    def plot_heatmap(self, score: str | None = None, *, ax: "Axes | None" = None, **options: Any) -> "Axes":
        """Every cell's change from its baseline, starred where significant. Takes the options of ``compare``."""
        from wekabench.report.charts import plot_heatmap

        return plot_heatmap(self.compare(score, **options), ax=ax)

    def plot_ranks(self, score: str | None = None, *, ax: "Axes | None" = None, **options: Any) -> "Axes":
        """The critical-difference diagram. Takes the options of ``compare``."""
        from wekabench.report.charts import plot_ranks

        return plot_ranks(self.compare(score, **options), ax=ax)

    def save_charts(self, folder: str | Path | None = None, *, format: str = "png", **options: Any) -> list[Path]:
        """Save the heat map, the ranks and all charts of changes as ``png``, ``svg`` or ``pdf``.

        They go in the results' ``charts`` folder unless another is given. Takes the options of ``compare``.
        """
        from wekabench.report.exporting import save_charts

        part, rest = self.narrowed(options)
        return save_charts(part, part.compare(**rest), Path(folder or self.folder / "charts"), format)

    def export(self, path: str | Path, *, table: str | None = None, **options: Any) -> Path:
        """Write a file in the format that its ending names. Takes the options of ``compare``.

        ``.xlsx`` holds all the tables; ``.parquet`` the predictions; ``.tex`` and ``.md`` the scores with marks of
        significance; ``.arff`` the folds, for the Experimenter's Analyse tab. ``.csv`` holds one ``table``: ``scores``
        (the default), ``changes``, ``fold_scores``, ``chosen``, ``by_dataset``, ``across_datasets`` or ``ranks``.

        >>> results.export("paper/auc.tex", score="auc_macro", classifiers=["J48"], rename={"J48": "C4.5"})
        """
        from wekabench.report.exporting import export

        part, rest = self.narrowed(options)
        return export(part, Path(path), table, partial(part.compare, **rest))

    def report(self, path: str | Path | None = None, **options: Any) -> Path:
        """Write the HTML report, by default as the folder's ``report.html``. Takes the options of ``compare``."""
        from wekabench.report.exporting import write_anywhere

        self._check_unchanged()
        return write_anywhere(self, Path(path or self.folder / REPORT), partial(self._write_report, **options))

    def _write_report(self, path: Path, **options: Any) -> None:
        from wekabench.report.study import study_page

        part, rest = self.narrowed(options)
        path.write_text(study_page(part, part._leads, rest), encoding="utf-8")

    def save(self) -> None:
        """Write those of the folder's usual files that are missing or out of date."""
        self._check_unchanged()
        write_output(self.folder, "scores.csv", lambda path: write_csv(self.scores, path))
        write_output(self.folder, "changes.csv", lambda path: write_csv(self.changes, path))
        write_output(self.folder, REPORT, self._write_report)
        # While the tests are at hand, so that the next run need not load SciPy to print them.
        self._remembered("answer", self.answer_for), self.verdict()

    def _check_unchanged(self) -> None:
        if StoredStudy.load(self.folder).manifest != self.evidence.manifest:
            raise DataError(f"Another study has run in {self.folder} since these results were loaded; load them again.")

    def __repr__(self) -> str:
        return f"{title_of(self.evidence.manifest)}: {len(self.evidence.manifest.cells):,} cells\n{self.answer}"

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
