"""Options that several commands share, so that each is spelled and explained one way."""

from pathlib import Path
from typing import Annotated, Literal

import typer

Target = Annotated[
    str | None,
    typer.Option(metavar="COLUMN", help="The column to predict: a name, or a number from 1. [default: last]"),
]
Task = Annotated[Literal["classification", "regression"] | None, typer.Option(help="Settle a target of whole numbers.")]
Group = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="Keep rows that share this column's value in one fold.")
]
KeepIdentifiers = Annotated[
    bool | None,
    typer.Option(
        "--keep-identifiers/--drop-identifiers", help="Whether models see columns that only count or name the rows."
    ),
]
Filters = Annotated[
    list[str] | None,
    typer.Option("--filter", metavar="SPEC", help="A Weka filter, fitted on the training rows alone. Repeat for more."),
]
Classifiers = Annotated[
    list[str] | None,
    typer.Option(
        "--classifier",
        metavar="SPEC",
        help="A Weka classifier. Repeat for more. [default: NaiveBayes, Logistic, OneR, J48, RandomForest]",
    ),
]
Ensembles = Annotated[
    list[str] | None,
    typer.Option(
        "--ensemble",
        metavar="SPEC",
        help="An ensemble around each classifier, or 'none'. Repeat for more. [default: Bagging, AdaBoostM1]",
    ),
]
Folds = Annotated[int | None, typer.Option(metavar="N", help="Folds of the cross-validation. [default: 10]")]
Repeats = Annotated[int | None, typer.Option(metavar="N", help="Repeats of the cross-validation. [default: 1]")]
Seed = Annotated[int | None, typer.Option(metavar="N", help="The seed that shuffles the rows. [default: 1]")]
Jobs = Annotated[int | None, typer.Option(metavar="N", help="How many to run at once. [default: all cores]")]
TimeLimit = Annotated[float | None, typer.Option(metavar="SECONDS", help="Give up a fold that takes longer.")]
Cluster = Annotated[
    str | None, typer.Option("--cluster", metavar="ADDRESS", help="Run the folds on this Dask scheduler.")
]
Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder for the results. Finished work there is reused.")]
Trust = Annotated[bool, typer.Option("--trust", help="Load a model that holds Python code outside the allow-list.")]
Engine = Annotated[
    Literal["weka", "ports"] | None,
    typer.Option(help="With ports, an exact port fits whatever has one. [default: weka]"),
]
Cv = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="Test each value of this column in turn, such as each site.")
]
Split = Annotated[float | None, typer.Option(metavar="PERCENT", help="Train on this share of the rows.")]
PreserveOrder = Annotated[bool, typer.Option("--preserve-order", help="Split without shuffling.")]
Rolling = Annotated[
    int | None, typer.Option(metavar="N", help="Test on N periods in time order, each with a model of all before it.")
]
OrderBy = Annotated[str | None, typer.Option(metavar="COLUMN", help="The time for --rolling. [default: row order]")]
Tune = Annotated[
    list[str] | None,
    typer.Option(
        metavar="OPTION=VALUES",
        help="Choose an option inside the training rows, as in K=1,5,15, C=0.01..100:log or Bagging.I=10,50. "
        "Repeat for more, and for score=NAME, folds=N, samples=N or seed=N.",
    ),
]
Costs = Annotated[
    list[str] | None,
    typer.Option(
        "--cost",
        metavar="ACTUAL:PREDICTED=COST",
        help="What a mistake costs, if not 1; repeat for more. Or a .cost file.",
    ),
]
