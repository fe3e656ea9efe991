from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from wekabench.cli.output import JsonFlag, note, print_json
from wekabench.cli.studies import print_summary
from wekabench.errors import UsageError

Format = StrEnum("Format", ["csv", "xlsx", "parquet", "tex", "md", "arff", "all"])


def _only(what: str) -> Any:
    return typer.Option(metavar="NAME", help=f"Keep only this {what}. Repeat for more, in the order to show them.")


def _renaming(pairs: list[str], known: list[str]) -> dict[str, str]:
    """A name may itself hold an equals sign, so the longest one that the study has is taken."""
    found = {}
    for pair in pairs:
        if "=" not in pair:
            raise UsageError(f"--rename takes OLD=NEW, not {pair!r}.")
        old = max((name for name in known if pair.startswith(f"{name}=")), key=len, default=pair.partition("=")[0])
        found[old] = pair[len(old) + 1 :]
    return found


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
            metavar="SIZE",
            help="The largest difference too small to matter. [default: 0.01, or 1% of a score with units]",
        ),
    ] = None,
    dataset: Annotated[list[str] | None, _only("dataset")] = None,
    classifier: Annotated[list[str] | None, _only("classifier")] = None,
    ensemble: Annotated[list[str] | None, _only("ensemble, beside the plain classifiers")] = None,
    method: Annotated[list[str] | None, _only("method, such as J48 or 'Bagging(J48)'")] = None,
    rename: Annotated[
        list[str] | None,
        typer.Option(metavar="OLD=NEW", help="Rename a dataset, classifier, ensemble or method. Repeat for more."),
    ] = None,
    export: Annotated[list[Format] | None, typer.Option(help="Also write this format in DIR. Repeat for more.")] = None,
    charts: Annotated[Literal["png", "svg", "pdf"] | None, typer.Option(help="Save the charts in DIR/charts.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Test a finished study and write its report, charts and exports. Starts no Java."""
    from wekabench.analysis.selection import known_names
    from wekabench.api.results import load
    from wekabench.report.exporting import export_formats, save_charts

    results = load(folder)
    asked: dict[str, Any] = {"score": score, "baseline": baseline, "alpha": alpha, "rope": rope}
    asked |= {"datasets": dataset, "classifiers": classifier, "ensembles": ensemble, "methods": method}
    asked["rename"] = rename and _renaming(rename, known_names(results.evidence.manifest))
    options = {name: value for name, value in asked.items() if value is not None}
    path = results.report(**options)
    results.save()
    part, rest = results.narrowed(options)
    comparisons = part.comparisons(**rest)
    for written in export_formats(part, comparisons[0], export or []):
        note(f"Wrote {written}")
    if charts:
        saved = save_charts(part, comparisons[0], results.folder / "charts", charts)
        note(f"Wrote {len(saved)} charts in {results.folder / 'charts'}")
    if as_json:
        tests = {found.measure.name: {name: getattr(found, name) for name in found.TABLES} for found in comparisons}
        print_json({"answer": results.answer_for(**options), "tests": tests})
    else:
        print_summary(results, **options)
    note(f"\nReport: {path}")
