import shutil
import textwrap
from pathlib import Path
from typing import Annotated

import typer

from wekabench.cli import options
from wekabench.cli.output import JsonFlag, heading, note, print_json
from wekabench.cli.reading import ReadOption, read_options


def list(
    kind: Annotated[
        str | None,
        typer.Argument(help="classifiers, filters, evaluators, searches, clusterers or associators. [default: all]"),
    ] = None,
    data: Annotated[Path | None, typer.Argument(help="List only the schemes that can take this file's data.")] = None,
    target: options.Target = None,
    task: options.Task = None,
    keep_identifiers: options.KeepIdentifiers = None,
    read: ReadOption = None,
    as_json: JsonFlag = False,
) -> None:
    """List the classifiers, filters and other schemes, each with what it does."""
    from wekabench.api.finding import schemes

    if data is None and kind is not None and Path(kind).is_file():
        data, kind = Path(kind), None
    table = schemes(kind, data, target=target, task=task, keep_identifiers=keep_identifiers, read=read_options(read))
    if as_json:
        print_json(table)
        return
    for (one, group), rows in table.groupby(["kind", "group"], sort=False):
        heading(f"{one}{'es' if one == 'search' else 's'}: {group}".removesuffix(": "))
        width = max(map(len, rows["name"])) + 2
        room = max(shutil.get_terminal_size((120, 0)).columns - width - 2, 30)
        for name, description in zip(rows["name"], rows["description"], strict=True):
            print(f"  {name:<{width}}{textwrap.shorten(description, room, placeholder=' ...')}")
    note("None can take this data as it is." if table.empty else "\n'wekabench help NAME' shows a scheme's options.")
