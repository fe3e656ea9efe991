import json
import math
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wekabench.cli import options
from wekabench.cli.output import JsonFlag, note
from wekabench.cli.reading import ReadOption, read_options

if TYPE_CHECKING:
    import pandas as pd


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
    """Predict new rows with a saved model. ARFF, Parquet and CSV files need not fit in memory."""
    from wekabench.api.predicting import predicting
    from wekabench.api.training import load_model
    from wekabench.data.atomic import check_not_input
    from wekabench.data.blocks import write_blocks, written_format
    from wekabench.data.tables.writer import delimited_chunks

    if out:
        check_not_input(out, (model, data, header))
        written_format(out)
    loaded = load_model(model, header=header, target=target, task=task, trust=trust)
    with predicting(loaded, data, keep=keep or [], read=read_options(read), progress=True) as predicted:
        if out:
            write_blocks(predicted, out)
            note(f"Wrote {predicted.rows} predictions of {loaded.target!r} to {out}.")
        if as_json:
            _print_records(predicted)
        elif not out:
            for chunk in delimited_chunks(predicted, ","):
                sys.stdout.write(bytes(chunk).decode())


def _print_records(tables: "Iterable[pd.DataFrame]") -> None:
    """One JSON list, a row to a line."""
    before = "["
    for table in tables:
        for row in table.astype(object).where(table.notna(), None).to_dict("records"):
            print(before, json.dumps({name: _plain(cell) for name, cell in row.items()}, default=str), end="")
            before = ",\n "
    print("[]" if before == "[" else " ]")


def _plain(cell: object) -> object:
    if not isinstance(cell, float):
        return cell
    return None if math.isinf(cell) else int(cell) if cell.is_integer() and abs(cell) <= 2**53 else cell
