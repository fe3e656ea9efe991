"""Printing a study's results."""

import textwrap
from typing import TYPE_CHECKING

import typer

from wekabench.cli.output import heading, note, print_frame

if TYPE_CHECKING:
    import pandas as pd

    from wekabench.api.results import Results


def print_summary(results: "Results") -> None:
    """A table for each ensemble, and one for the plain classifiers: datasets down, classifiers across."""
    scores = results.scores
    for score, title, scale, digits in (("accuracy", "Accuracy (%)", 100, 2), ("rmse", "RMSE", 1, 4)):
        names = [info.name for info in results.evidence.manifest.datasets if bool(info.labels) == (score == "accuracy")]
        if not names:
            continue
        plain = scores[(scores["ensemble"] == "none") & scores["dataset"].isin(names)]
        _print_grid(plain, score, f"{title} of the plain classifiers", scale, f".{digits}f")
        changes = results.changes[results.changes["dataset"].isin(names)]
        for ensemble, rows in changes.groupby("ensemble", sort=False):
            _print_grid(rows, score, f"Change with {ensemble}", scale, f"+.{digits}f")
    print_answer(results)


def print_answer(results: "Results") -> None:
    heading("The answer")
    print("\n".join(textwrap.fill(paragraph, 100, subsequent_indent="  ") for paragraph in results.answer.split("\n")))


def _print_grid(rows: "pd.DataFrame", score: str, title: str, scale: float, form: str) -> None:
    values = rows.reindex(columns=[score])[score] * scale
    text = values.map(lambda value: format(value, form)).where(rows["status"] == "ok", rows["status"])
    grid = rows.assign(text=text).pivot(index="dataset", columns="classifier", values="text")
    grid = grid.loc[rows["dataset"].unique(), rows["classifier"].unique()].rename_axis(index=None, columns=None)
    print_frame(grid, title, index=True)


def finish(results: "Results") -> None:
    """Say what was left out, what failed and where the report is. Exits with 1 if a cell failed."""
    for info in results.evidence.manifest.datasets:
        for column, why in info.left_out.items():
            note(f"{info.name}: the models did not see {column!r}, which {why}.")
    for failure in results.failures.itertuples():
        note(f"{failure.cells} {'cell' if failure.cells == 1 else 'cells'} {failure.status}: {failure.reason}")
    note(f"\nReport: {results.folder / 'report.html'}")
    if len(results.failures):
        raise typer.Exit(1)


def print_plan(plan: "pd.DataFrame") -> None:
    print_frame(plan)
    heading(f"{len(plan)} cells: {plan['done'].sum()} folds done, {plan['to_do'].sum()} to do.")
