from pathlib import Path
from typing import Annotated

import typer

from wekabench.cli import batches, options
from wekabench.cli.output import JsonFlag, print_json
from wekabench.cli.reading import ReadOption, read_options


def split(
    data: Annotated[Path, typer.Argument(help="A data file.")],
    out: batches.OutFolder,
    folds: options.Folds = None,
    percent: Annotated[
        float | None, typer.Option("--split", metavar="PERCENT", help="Train on this share of the rows, such as 66.")
    ] = None,
    seed: options.Seed = None,
    stratify: Annotated[
        bool, typer.Option("--stratify", help="Keep the classes in proportion in a --split too, as folds always do.")
    ] = False,
    preserve_order: Annotated[bool, typer.Option("--preserve-order", help="Split without shuffling.")] = False,
    target: options.Target = None,
    task: options.Task = None,
    group: options.Group = None,
    to: Annotated[str, typer.Option(metavar="FORMAT", help="A format that convert writes.")] = "arff",
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace files of the same names.")] = False,
    read: ReadOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Write the folds or the split that evaluate uses, as training and test files with one header."""
    from wekabench.api import splitting

    report = splitting.split(
        data,
        out=out,
        folds=folds,
        split=percent,
        seed=1 if seed is None else seed,
        stratify=stratify,
        preserve_order=preserve_order,
        target=target,
        task=task,
        group=group,
        to=to,
        overwrite=overwrite,
        read=read_options(read),
        progress=True,
    )
    first = report.iloc[0]
    if as_json:
        print_json(report)
    elif percent is None:
        print(f"Wrote {len(report)} folds to {out}, from {Path(first.train).name} and {Path(first.test).name} on.")
    else:
        print(f"Wrote {first.train_rows:,} rows to {first.train} and {first.test_rows:,} to {first.test}.")
