"""What the commands that open a saved model share."""

from pathlib import Path
from typing import Annotated, Any

import typer

ModelFile = Annotated[Path, typer.Argument(help="A model saved by train, the Explorer or Weka's -d.")]
HeaderFile = Annotated[
    Path | None, typer.Option("--header", metavar="FILE", help="The training data of a model saved without its header.")
]
HeaderTarget = Annotated[
    str | None, typer.Option("--target", metavar="COLUMN", help="The target in the --header file. [default: last]")
]


def choices(chosen: dict[str, Any]) -> str:
    """A line to follow a model's spec, if it chose anything."""
    return "\nchose " + ", ".join(f"{name} = {value}" for name, value in chosen.items()) if chosen else ""
