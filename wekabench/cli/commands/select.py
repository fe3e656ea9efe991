from pathlib import Path
from typing import Annotated

import typer

from wekabench.cli import exploring, options
from wekabench.cli.output import JsonFlag, print_json
from wekabench.cli.reading import ReadOption, read_options


def select(
    data: exploring.Data,
    evaluator: Annotated[
        str, typer.Option(metavar="SPEC", help="What rates the columns, such as InfoGainAttributeEval.")
    ] = "CfsSubsetEval",
    search: Annotated[
        str | None, typer.Option(metavar="SPEC", help="Such as 'Ranker -N 5'. [default: Ranker or BestFirst]")
    ] = None,
    folds: Annotated[int | None, typer.Option(metavar="N", help="Also select in each of so many folds.")] = None,
    seed: options.Seed = None,
    target: options.Target = None,
    filters: exploring.Filters = None,
    ignore: exploring.Ignore = None,
    task: options.Task = None,
    group: options.Group = None,
    keep_identifiers: options.KeepIdentifiers = None,
    read: ReadOption = None,
    jobs: options.Jobs = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the table here.")] = None,
    plot: exploring.Plot = None,
    as_json: JsonFlag = False,
) -> None:
    """Rank the columns by what they say about the target, or find the best subset of them."""
    from wekabench.api.selecting import select_attributes
    from wekabench.data.files import write

    exploring.check_outputs([out, plot], [data])
    found = select_attributes(
        data,
        evaluator,
        search,
        folds,
        target=target,
        seed=1 if seed is None else seed,
        filters=filters or (),
        ignore=ignore or (),
        task=task,
        group=group,
        keep_identifiers=keep_identifiers,
        jobs=jobs,
        read=read_options(read),
    )
    exploring.note_left_out(found.left_out)
    if out:
        write(found.table, out)
    if plot:
        from wekabench.report.style import save

        save(found.plot(), plot)
    facts = ("evaluator", "search", "target", "folds", "left_out", "selected", "table")
    print_json({name: getattr(found, name) for name in facts}) if as_json else print(found)
