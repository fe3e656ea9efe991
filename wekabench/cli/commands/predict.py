import sys
from pathlib import Path
from typing import Annotated

import typer

from wekabench.cli import options
from wekabench.cli.output import JsonFlag, note, print_json
from wekabench.cli.reading import ReadOption, read_options


def predict(
    model: Annotated[Path, typer.Argument(help="A model saved by train, the Explorer or Weka's -d.")],
    data: Annotated[Path, typer.Argument(help="The rows to predict. Columns and labels are matched by name.")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the predictions here. [default: print them as CSV]")
    ] = None,
    keep: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="Copy this column, such as an id. Repeat for more.")
    ] = None,
    header: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The training data of a model saved without its header.")
    ] = None,
    target: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The target in the --header file. [default: last]")
    ] = None,
    task: options.Task = None,
    trust: options.Trust = False,
    read: ReadOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Predict new rows with a saved model."""
    from wekabench.api.training import load_model
    from wekabench.data.atomic import check_not_input
    from wekabench.data.dataset import column_name
    from wekabench.data.files import write
    from wekabench.study.inputs import as_frame

    if out:
        check_not_input(out, (model, data, header))
    loaded = load_model(model, header=header, target=target, task=task, trust=trust)
    frame = as_frame(data, read_options(read))
    kept = dict.fromkeys(column_name(frame, column) for column in keep or [])
    table = loaded.predict(frame)
    table.insert(0, "row", range(1, len(table) + 1))
    for place, name in enumerate(kept, 1):
        table.insert(place, f"{name} (data)" if name in table else name, frame[name])
    if out:
        write(table, out)
        note(f"Wrote {len(table)} predictions of {loaded.target!r} to {out}.")
    if as_json:
        print_json(table)
    elif not out:
        table.to_csv(sys.stdout, index=False, lineterminator="\n")
