"""What the commands that work on many files have in common."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wekabench.cli.output import note, print_json

if TYPE_CHECKING:
    import pandas as pd

Sources = Annotated[list[Path], typer.Argument(help="Data files, or folders to search.")]
OutFolder = Annotated[Path, typer.Option("--out", metavar="DIR", help="The folder to write to.")]
KeepEndings = Annotated[bool, typer.Option("--keep-endings", help="Write a.data as a.data.arff, apart from a.test.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace files that are already there, even inputs.")]


def finish(report: "pd.DataFrame", out: Path, *, as_json: bool) -> None:
    """Print a line for each failure and note, then the count. Exit with 1 if any file failed."""
    for line in report["notes"].dropna():
        note(f"Note: {line}")
    for line in (failures := report["error"].dropna()):
        note(f"Failed: {line}")
    if as_json:
        print_json(report)
    else:
        print(f"Wrote {len(report) - len(failures)} of {len(report)} file{'s' * (len(report) != 1)} to {out}.")
    if len(failures):
        raise typer.Exit(1)
