import textwrap
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from wekabench.cli.output import JsonFlag, note, print_frame, print_json

Format = StrEnum("Format", ["csv", "xlsx", "parquet", "tex", "md", "arff", "all"])


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A study's results.")] = Path("results"),
    score: Annotated[
        str | None, typer.Option(metavar="NAME", help="The score to test. [default: accuracy, or rrse in a regression]")
    ] = None,
    baseline: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A method or an ensemble to test against. [default: each plain classifier]"),
    ] = None,
    alpha: Annotated[float | None, typer.Option(metavar="P", help="The level of significance. [default: 0.05]")] = None,
    rope: Annotated[
        float | None,
        typer.Option(
            metavar="SIZE", help="The largest difference of no account. [default: 0.01, or 1% of a score with units]"
        ),
    ] = None,
    export: Annotated[list[Format] | None, typer.Option(help="Also write this format in DIR. Repeat for more.")] = None,
    charts: Annotated[Literal["png", "svg", "pdf"] | None, typer.Option(help="Save the charts in DIR/charts.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Test a finished study and write its report, charts and exports. Starts no Java."""
    from wekabench.api.results import load
    from wekabench.report.exporting import export_formats, save_charts

    asked = {"score": score, "baseline": baseline, "alpha": alpha, "rope": rope}
    options: dict[str, Any] = {name: value for name, value in asked.items() if value is not None}
    results = load(folder)
    path = results.report(**options)
    results.save()
    comparisons = results.comparisons(**options)
    for written in export_formats(results, comparisons[0], export or []):
        note(f"Wrote {written}")
    if charts:
        saved = save_charts(results, comparisons[0], results.folder / "charts", charts)
        note(f"Wrote {len(saved)} charts in {results.folder / 'charts'}")
    answer = results.answer_of(comparisons)
    if as_json:
        tests = {found.measure.name: {name: getattr(found, name) for name in found.TABLES} for found in comparisons}
        print_json({"answer": answer, "tests": tests})
    else:
        print("\n\n".join(textwrap.fill(line, 100) for line in answer.split("\n")))
        for found in comparisons:
            if len(found.values) > 1 and len(rows := found.across_datasets):
                shown = ["classifier", "ensemble", "mean_change", "wins", "ties", "losses", "p_holm", "verdict"]
                print_frame(rows[shown], f"Across datasets: {found.measure.title}", digits=4)
    note(f"\nReport: {path}")
