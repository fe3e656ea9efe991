from pathlib import Path
from typing import Annotated

import typer

from wekabench.cli import batches
from wekabench.cli.output import JsonFlag, print_json
from wekabench.cli.reading import ReadOption, read_options


def append(
    sources: batches.Sources,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The file to write. Its ending names the format.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a file of that name.")] = False,
    read: ReadOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Join the rows of several files, matching columns and labels by name."""
    from wekabench.api import appending

    report = appending.append(sources, out=out, overwrite=overwrite, read=read_options(read), progress=True)
    if as_json:
        print_json(report)
    else:
        print(f"Wrote {report['rows'].sum():,} rows from {len(report):,} file{'s' * (len(report) > 1)} to {out}.")
