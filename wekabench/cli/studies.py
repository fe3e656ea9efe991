"""Printing a study's results."""

import textwrap
from typing import TYPE_CHECKING, Any

import typer

from wekabench.cli.output import heading, note, print_frame

if TYPE_CHECKING:
    import pandas as pd

    from wekabench.api.results import Results

#: Of a large study's notes, only the first of each kind are printed.
_MOST_NOTES = 8


def print_summary(results: "Results", **options: Any) -> None:
    """The verdict and the answer, as at the top of the report. Takes the options of ``compare``."""
    if verdict := results.verdict(**options):
        print(f"\n{verdict}")
    print_answer(results, **options)


def print_answer(results: "Results", **options: Any) -> None:
    heading("The answer")
    answer = results.answer_for(**options) if options else results.answer
    print("\n\n".join(textwrap.fill(paragraph, 100) for paragraph in answer.split("\n")))


def finish(results: "Results") -> None:
    """Say what was left out, what failed and where the report is. Exits with 1 if a cell failed."""
    unseen = [
        f"{info.name}: the models did not see {column!r}, which {why}."
        for info in results.evidence.manifest.datasets
        for column, why in info.left_out.items()
    ]
    failed = [
        f"{failure.cells} {'cell' if failure.cells == 1 else 'cells'} {failure.status}: {failure.reason}"
        for failure in results.failures.itertuples()
    ]
    for lines in (unseen, failed):
        for line in lines[:_MOST_NOTES]:
            note(line)
        if len(lines) > _MOST_NOTES:
            note(f"The report has {len(lines) - _MOST_NOTES:,} more like these.")
    note(f"\nReport: {results.folder / 'report.html'}")
    if len(results.failures):
        raise typer.Exit(1)


def print_plan(plan: "pd.DataFrame") -> None:
    print_frame(plan)
    heading(f"{len(plan)} cells: {plan['done'].sum()} folds done, {plan['to_do'].sum()} to do.")
