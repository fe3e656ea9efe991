from pathlib import Path
from typing import Annotated

import typer

from wekabench.cli import exploring, options
from wekabench.cli.output import JsonFlag, note, print_json
from wekabench.cli.reading import ReadOption, read_options


def associate(
    data: exploring.Data,
    associator: Annotated[
        str, typer.Option(metavar="SPEC", help="Apriori or FPGrowth, with options such as 'Apriori -N 20 -C 0.8'.")
    ] = "Apriori",
    target: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Find only rules that predict this column.")
    ] = None,
    filters: exploring.Filters = None,
    ignore: exploring.Ignore = None,
    keep_identifiers: options.KeepIdentifiers = None,
    read: ReadOption = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the table of rules here.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Find association rules: values that tend to occur together."""
    from wekabench.api import associating
    from wekabench.data.files import write

    exploring.check_outputs([out], [data])
    rules = associating.associate(
        associator,
        data,
        target=target,
        ignore=ignore or (),
        filters=filters or (),
        keep_identifiers=keep_identifiers,
        read=read_options(read),
    )
    exploring.note_left_out(rules.attrs["left_out"])
    if out:
        write(rules, out)
    if rules.empty:
        note("No rule was found; try a lower confidence (-C) or a lower least support (-M).")
    if as_json:
        print_json(rules)
        return
    for number, rule in enumerate(rules.to_dict("records"), 1):
        print(f"{number:>3}. {rule['premise']}  ==>  {rule['consequence']}")
        figures = "  ".join(f"{name} {rule[name]:.3f}" for name in ("support", "confidence", "lift"))
        print(f"     {rule['count']} of {rule['premise_count']} rows  {figures}")
