import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wekabench.cli.output import JsonFlag, note, print_frame, print_json
from wekabench.cli.study_options import runs_a_study
from wekabench.errors import UsageError

if TYPE_CHECKING:
    import pandas as pd

    from wekabench.experiments.crosscheck.experiment import Crosscheck


@runs_a_study(without=("filters", "task", "noise", "noise_in", "costs", "engine"), out="crosscheck", ensembles="none")
def crosscheck(
    study: dict[str, Any],
    estimator: Annotated[
        str | None,
        typer.Option(
            metavar="FILE.py:NAME",
            help="Check this estimator, class or function that makes one, in place of the built-in port. "
            "MODULE:NAME works too.",
        ),
    ] = None,
    explain: Annotated[bool, typer.Option(help="Measure what each known difference costs; more fits.")] = True,
    min_agreement: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Exit with 1 if a pair agrees on less, such as 0.99.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Compare Weka's predictions with a scikit-learn port's, and measure why they differ."""
    from wekabench.experiments.crosscheck import experiment as crosschecking

    given = None if estimator is None else _load(estimator)
    found = crosschecking.crosscheck(**study, estimator=given, explain=explain, min_agreement=min_agreement)
    if as_json:
        print_json({"passed": found.passed, "summary": found.summary, "causes": found.causes})
    else:
        _print(found)
    for row in found.shortfalls.to_dict("records"):
        short = f"{row['differing']} of {row['predictions']} predictions differ, so agreement is below {min_agreement}."
        note(f"{row['dataset']}, {row['classifier']}: {row['reason'] or short}")
    note(f"\nReport: {study['out'] / crosschecking.PAGE}")
    if not found.passed:
        raise typer.Exit(1)


def _load(reference: str) -> Any:
    import pkgutil
    import runpy

    file, _, name = reference.rpartition(":")
    if reference.endswith(".py"):
        raise UsageError(f"Name the estimator inside the file too, as in {reference}:model.")
    # As if the user had run Python there, so that their own imports work.
    sys.path.append(str(Path(file).resolve().parent if file.endswith(".py") else Path.cwd()))
    try:
        if not file.endswith(".py"):
            found = pkgutil.resolve_name(reference)
        elif (found := runpy.run_path(file).get(name)) is None:
            raise NameError(f"{file} defines no {name!r}")
        return found() if isinstance(found, type) or (callable(found) and not hasattr(found, "fit")) else found
    except Exception as error:  # The user's code may raise anything.
        raise UsageError(f"Cannot load the estimator {reference}: {type(error).__name__}: {error}.") from error


def _percent(shares: "pd.Series[float]", sign: str = "") -> "pd.Series[str]":
    return shares.map(lambda share: format(100 * share, f"{sign}z.2f")).where(shares.notna(), "-")


def _print(found: "Crosscheck") -> None:
    import pandas as pd

    means = found.mean_causes
    for name, rows in found.summary.groupby("classifier", sort=False):
        done = rows["status"] == "ok"
        interval = " (" + _percent(rows["gap_low"], "+") + " to " + _percent(rows["gap_high"], "+") + ")"
        columns = {
            "dataset": rows["dataset"],
            "agree (%)": _percent(rows["agreement"]).where(done, rows["status"]),
            "differ": rows["differing"].astype("str").where(done, "-"),
            "probability gap": rows["probability_gap"].map("{:.2g}".format).where(done, "-"),
            "accuracy gap (95% interval)": _percent(rows["accuracy_gap"], "+")
            + interval.where(rows["gap_low"].notna(), ""),
        }
        if rows["seed_agreement"].notna().any():
            columns["seeds agree (%)"] = _percent(rows["seed_agreement"])
            columns["seeds' gap"] = _percent(rows["seed_accuracy_gap"], "+")
        print_frame(pd.DataFrame(columns), str(name))
        if len(steps := means[means["classifier"] == name]):
            print()
            figures = {"agree (%)": _percent(steps["agreement"]), "gain": _percent(steps["gain"], "+")}
            print_frame(pd.DataFrame({"step" if len(rows) == 1 else "step (mean)": steps["step"], **figures}))
