from pathlib import Path
from typing import Annotated

import typer

from wekabench.cli import options, saved_model
from wekabench.cli.output import JsonFlag, note, print_json
from wekabench.cli.reading import ReadOption, read_options


def train(
    data: Annotated[Path, typer.Argument(help="The training data.")],
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="Save the model here, such as iris.model, or export it as iris.py.")
    ],
    classifier: Annotated[str, typer.Option(metavar="SPEC", help="A Weka classifier, such as 'J48 -C 0.1'.")] = "J48",
    filters: options.Filters = None,
    tune: options.Tune = None,
    costs: options.Costs = None,
    target: options.Target = None,
    task: options.Task = None,
    group: options.Group = None,
    keep_identifiers: options.KeepIdentifiers = None,
    engine: options.Engine = None,
    read: ReadOption = None,
    show: Annotated[bool, typer.Option("--model/--no-model", help="Print the model.")] = True,
    as_json: JsonFlag = False,
) -> None:
    """Fit a classifier on all the rows, and save the model. Weka's Explorer opens those that are all Weka's."""
    from wekabench.api import training
    from wekabench.learners.costs import read_costs
    from wekabench.learners.saving import check_destination
    from wekabench.learners.search import read_tune
    from wekabench.spec import shorten

    check_destination(out)
    model = training.train(
        classifier,
        data,
        filters=filters or (),
        tune=read_tune(tune or ()) or None,
        costs=read_costs(costs or ()),
        target=target,
        task=task,
        group=group,
        keep_identifiers=keep_identifiers,
        engine=engine or "weka",
        read=read_options(read),
    )
    model.save(out)
    if as_json:
        facts = {name: getattr(model, name) for name in ("spec", "target", "classes", "columns", "left_out", "chosen")}
        print_json({**facts, "model": str(model) if show else None})
    else:
        print(
            shorten(model.spec) + saved_model.choices(model.chosen) + ("\n\n" + str(model).strip("\n") if show else "")
        )
    for column, why in model.left_out.items():
        note(f"The model did not see {column!r}, which {why}.")
    note(f"Saved {out}, which predicts {model.target!r}.")
