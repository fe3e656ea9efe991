from pathlib import Path
from typing import Annotated

import typer

from wekabench.cli import options
from wekabench.cli.output import JsonFlag, note, print_json
from wekabench.cli.reading import ReadOption, read_options


def train(
    data: Annotated[Path, typer.Argument(help="The training data.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Save the model here, such as iris.model.")],
    classifier: Annotated[str, typer.Option(metavar="SPEC", help="A Weka classifier, such as 'J48 -C 0.1'.")] = "J48",
    filters: options.Filters = None,
    target: options.Target = None,
    task: options.Task = None,
    keep_identifiers: options.KeepIdentifiers = None,
    engine: options.Engine = None,
    read: ReadOption = None,
    show: Annotated[bool, typer.Option("--model/--no-model", help="Print the model.")] = True,
    as_json: JsonFlag = False,
) -> None:
    """Fit a classifier and its filters on all the rows, and save a model that Weka's Explorer opens too."""
    from wekabench.api import training
    from wekabench.learners.saving import check_destination
    from wekabench.spec import shorten

    check_destination(out)
    model = training.train(
        classifier,
        data,
        filters=filters or (),
        target=target,
        task=task,
        keep_identifiers=keep_identifiers,
        engine=engine or "weka",
        read=read_options(read),
    )
    model.save(out)
    if as_json:
        facts = {name: getattr(model, name) for name in ("spec", "target", "classes", "columns", "left_out")}
        print_json({**facts, "model": str(model) if show else None})
    else:
        print(shorten(model.spec) + ("\n\n" + str(model).strip("\n") if show else ""))
    for column, why in model.left_out.items():
        note(f"The model did not see {column!r}, which {why}.")
    note(f"Saved {out}, which predicts {model.target!r}.")
