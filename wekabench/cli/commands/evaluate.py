from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wekabench.cli import options
from wekabench.cli.output import JsonFlag, note, print_json
from wekabench.cli.reading import ReadOption, read_options

if TYPE_CHECKING:
    from wekabench.api.evaluation import Evaluation


def evaluate(
    data: Annotated[Path, typer.Argument(help="The data file.")],
    classifier: Annotated[
        str, typer.Option(metavar="SPEC", help="A Weka classifier, such as 'J48 -C 0.1', or the file of a saved model.")
    ] = "J48",
    target: options.Target = None,
    folds: options.Folds = None,
    seed: options.Seed = None,
    split: options.Split = None,
    preserve_order: options.PreserveOrder = False,
    cv: options.Cv = None,
    rolling: options.Rolling = None,
    order_by: options.OrderBy = None,
    test: Annotated[Path | None, typer.Option(metavar="FILE", help="Test on this file.")] = None,
    filters: options.Filters = None,
    tune: options.Tune = None,
    costs: options.Costs = None,
    task: options.Task = None,
    group: options.Group = None,
    keep_identifiers: options.KeepIdentifiers = None,
    engine: options.Engine = None,
    read: ReadOption = None,
    trust: options.Trust = False,
    jobs: options.Jobs = None,
    model: Annotated[bool, typer.Option(help="Print the model of all the training data; one more fit.")] = True,
    predictions: Annotated[Path | None, typer.Option(metavar="FILE", help="Write each row's prediction here.")] = None,
    thresholds: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the table of thresholds here.")] = None,
    plots: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Draw the curves and the confusion matrix, or the errors, here.")
    ] = None,
    save_data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the data.arff that the Weka command may name here.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Test one classifier, by cross-validation, a split or a test file, as Weka's Explorer does."""
    from wekabench.api import evaluation
    from wekabench.api.training import load_model
    from wekabench.data.atomic import check_not_input
    from wekabench.data.files import write
    from wekabench.learners.costs import read_costs
    from wekabench.learners.search import read_tune

    saved = [save_data / name for name in ("data.arff", "test.arff")[: 2 if test else 1]] if save_data else []
    for output in filter(None, [predictions, thresholds, *saved]):
        check_not_input(output, (data, test))
    is_model = classifier.lower().endswith((".model", ".model.gz")) and " -" not in classifier
    found = evaluation.evaluate(
        load_model(classifier, trust=trust) if is_model else classifier,
        data,
        target=target,
        folds=folds,
        seed=1 if seed is None else seed,
        split=split,
        preserve_order=preserve_order,
        test=test,
        cv=cv,
        rolling=rolling,
        order_by=order_by,
        tune=read_tune(tune or ()) or None,
        costs=read_costs(costs or ()),
        filters=filters or (),
        task=task,
        group=group,
        keep_identifiers=keep_identifiers,
        jobs=jobs,
        engine=engine or "weka",
        read=read_options(read),
        progress=True,
    )
    for column, why in found.left_out.items():
        note(f"The model did not see {column!r}, which {why}.")
    if predictions:
        write(found.predictions.rename(index=lambda row: row + 1).reset_index(names="row"), predictions)
    if thresholds:
        write(found.thresholds(), thresholds)
    for path, name in zip(saved, ("data", "test_data"), strict=False):
        if (frame := getattr(found, name)) is not None:
            write(frame, path)
    if plots:
        _draw(found, plots)
    (_print_json if as_json else _print_text)(found, model)  # Last, since a pipe may close.


def _draw(found: "Evaluation", folder: Path) -> None:
    from wekabench.report.style import save

    for name in (
        ("roc", "precision_recall", "calibration", "confusion") if found.task == "classification" else ["errors"]
    ):
        save(getattr(found, f"plot_{name}")(), folder / f"{name}.png")


def _print_json(found: "Evaluation", model: bool) -> None:
    facts = (
        "spec",
        "target",
        "task",
        "method",
        "left_out",
        "summary",
        "members",
        "chosen",
        "command",
        *["model"] * model,
    )
    tables = {"per_class": found.per_class.reset_index(), "confusion": found.confusion.to_numpy()}
    print_json({**{name: getattr(found, name) for name in facts}, **tables})


def _print_text(found: "Evaluation", model: bool) -> None:
    from wekabench.report.display import as_text

    more = [
        ("Members built in each fold", " ".join(map(str, found.members or ()))),
        ("Chosen in each fold", found.chosen if len(found.chosen.columns) else ""),
        ("The same in Weka", found.command or ""),
    ]
    parts = [as_text([("Model", found.model)]) if model else "", str(found), as_text([m for m in more if len(m[1])])]
    print("\n\n".join(filter(None, parts)))
    if "-t data.arff" in (found.command or ""):
        note("--save-data DIR writes the data.arff that this command names.")
