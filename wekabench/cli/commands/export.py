from pathlib import Path
from typing import Annotated

import typer

from wekabench.cli import options, saved_model
from wekabench.cli.output import JsonFlag, note, print_json


def export(
    model: saved_model.ModelFile,
    out: Annotated[Path, typer.Option(metavar="FILE", help="Write the Python file here, such as model.py.")],
    header: saved_model.HeaderFile = None,
    target: saved_model.HeaderTarget = None,
    task: options.Task = None,
    trust: options.Trust = False,
    as_json: JsonFlag = False,
) -> None:
    """Write a saved model as one Python file that predicts with NumPy alone."""
    from wekabench.api.training import load_model
    from wekabench.errors import UsageError

    if out.suffix != ".py":
        raise UsageError(f"An exported model is a Python file, so end its name in .py, not {out.name}.")
    loaded = load_model(model, header=header, target=target, task=task, trust=trust)
    loaded.save(out)
    if as_json:
        print_json({"out": out, **{name: getattr(loaded, name) for name in ("spec", "target", "classes", "columns")}})
    note(f"Wrote {out}, whose predict(rows) gives {loaded.target!r} with NumPy alone.")
