import shutil
import textwrap
from typing import Annotated

import typer

from wekabench.cli.output import JsonFlag, heading, print_json


def help(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(help="A scheme that 'wekabench list' shows, such as J48.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show what a scheme does, and each of its options with its default."""
    root = context.find_root()
    if name is None or (command := root.command.get_command(root, name)):  # type: ignore[attr-defined]
        print(root.get_help() if name is None else command.get_help(typer.Context(command, root, name)))
        return
    from wekabench.api.finding import meanings, options

    tables = list(map(options, meanings(name)))
    if as_json:
        print_json([{**table.attrs, "options": table} for table in tables])
        return
    width = min(shutil.get_terminal_size().columns, 100)
    for table in tables:
        heading(table.attrs["name"])
        for paragraph in table.attrs["description"].split("\n\n"):
            print(textwrap.fill(" ".join(paragraph.split()), width), end="\n\n")
        for option, value, default, description in table.itertuples(index=False):
            usual = f"[default: {default}]" if isinstance(default, str) else "[on]" if default is True else ""
            print("  " + "  ".join(filter(None, [f"{option} {value}".strip(), usual])))
            print(textwrap.indent(textwrap.fill(description, width - 6), " " * 6))
