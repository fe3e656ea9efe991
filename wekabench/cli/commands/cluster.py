from pathlib import Path
from typing import Annotated

import typer

from wekabench.cli import exploring, options
from wekabench.cli.output import JsonFlag, print_json
from wekabench.cli.reading import ReadOption, read_options
from wekabench.errors import UsageError


def cluster(
    data: exploring.Data,
    clusterer: Annotated[
        str, typer.Option(metavar="SPEC", help="A Weka clusterer, such as 'SimpleKMeans -N 3' or EM.")
    ] = "SimpleKMeans",
    target: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Hide this column of classes, and compare the clusters with it."),
    ] = None,
    filters: exploring.Filters = None,
    ignore: exploring.Ignore = None,
    keep_identifiers: options.KeepIdentifiers = None,
    read: ReadOption = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the rows here, each with its cluster.")
    ] = None,
    test: Annotated[Path | None, typer.Option(metavar="FILE", help="Write this file's rows to --out instead.")] = None,
    plot: exploring.Plot = None,
    model: Annotated[bool, typer.Option("--model", help="Also print Weka's own text of the model.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Put similar rows together, and show the clusters' sizes and centres."""
    from wekabench.api import clustering
    from wekabench.data import files
    from wekabench.report.display import as_text

    if test and not out:
        raise UsageError("--test needs --out, the file for its rows and their clusters.")
    exploring.check_outputs([out, plot], [data, test])
    rows = files.read(data, **read_options(read))
    new = files.read(test, **read_options(read)) if test else None
    found = clustering.cluster(
        clusterer, rows, target=target, ignore=ignore or (), filters=filters or (), keep_identifiers=keep_identifiers
    )
    exploring.note_left_out(found.left_out)
    if out:
        rows, numbers, name = (
            (rows, found.assignments, "cluster") if new is None else (new, found.predict(new), "cluster")
        )
        while name in rows:
            name += "_"
        files.write(rows.assign(**{name: numbers.astype("category")}), out)
    if plot:
        from wekabench.report.style import save

        save(found.plot(), plot)
    if as_json:
        facts = {name: getattr(found, name) for name in ("spec", "left_out", "summary", "centres", *["model"] * model)}
        facts |= {"sizes": found.sizes.to_numpy(), "assignments": found.assignments.to_numpy()}
        if target is not None:
            facts |= {
                "classes": found.classes.to_numpy(),
                "classes_to_clusters": found.classes_to_clusters.reset_index(),
            }
        print_json(facts)
    else:
        print(found, *(["", as_text([("Model", found.model)])] if model else []), sep="\n")
