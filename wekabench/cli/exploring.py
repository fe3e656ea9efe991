"""What the commands select, cluster and associate share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from wekabench.cli.output import note

Data = Annotated[Path, typer.Argument(help="The data file.")]
Ignore = Annotated[
    list[str] | None,
    typer.Option(metavar="COLUMN", help="Leave out a column, by name or by number from 1. Repeat for more."),
]
Filters = Annotated[
    list[str] | None, typer.Option("--filter", metavar="SPEC", help="A Weka filter to apply first. Repeat for more.")
]
Plot = Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the result in this .png, .svg or .pdf file.")]


def check_outputs(outputs: list[Path | None], inputs: list[Path | None]) -> None:
    from wekabench.data.atomic import check_not_input

    for output in filter(None, outputs):
        check_not_input(output, inputs)


def note_left_out(left_out: Mapping[str, str]) -> None:
    for column, why in left_out.items():
        note(f"Left out: {column!r}, which {why}.")
