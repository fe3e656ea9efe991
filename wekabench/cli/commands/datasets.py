from pathlib import Path
from typing import Annotated

import typer

from wekabench.cli.commands.reproduce import Offline
from wekabench.cli.output import JsonFlag, note, print_frame, print_json


def datasets(
    names: Annotated[list[str] | None, typer.Argument(help="Datasets of the catalogue. [default: all]")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each one here as ARFF, prepared by its recipe.")
    ] = None,
    offline: Offline = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace files that are already there.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """List the catalogue of UCI datasets, or write some as ARFF."""
    from wekabench.experiments.published import catalogue, export
    from wekabench.experiments.published.study import HOW_TO_GET

    if out is None:
        table = catalogue.datasets(names)
        print_json(table) if as_json else print_frame(table[["dataset", "bundled", "licence", "credit"]])
        return
    table = export.write_datasets(names, out, offline=offline, overwrite=overwrite)
    print_json(table) if as_json else print_frame(table.drop(columns=["group", "reason"]))
    for row in table.dropna(subset="group").itertuples():
        note(f"{row.dataset}: model it with --group {row.group}, so that related rows stay in one fold.")
    if len(reasons := table["reason"].dropna()):
        note("\n".join([*reasons, HOW_TO_GET]))
        raise typer.Exit(1)
