from pathlib import Path
from typing import Annotated

import typer

from wekabench.cli import options
from wekabench.cli.output import JsonFlag, heading, note, print_frame, print_json
from wekabench.cli.studies import print_plan

Offline = Annotated[bool, typer.Option("--offline", help="Never touch the network; use the files at hand.")]


def reproduce(
    name: Annotated[str, typer.Argument(help="The study: slides, diabetes-curve or opitz-maclin.")],
    corrected: Annotated[
        bool, typer.Option("--corrected", help="For the slides: all twenty datasets, with sound recipes.")
    ] = False,
    full: Annotated[
        bool, typer.Option("--full", help="For opitz-maclin: the whole design, in place of a quick subset.")
    ] = False,
    data: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH",
            help="For opitz-maclin: your copy of a dataset, such as sick.arff, or a folder of them. Repeat for more.",
        ),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the plan and what is done; fit nothing.")] = False,
    offline: Offline = False,
    out: options.Out = Path("reproduction"),
    engine: options.Engine = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    as_json: JsonFlag = False,
) -> None:
    """Run a published study with Weka and compare the values."""
    import pandas as pd

    from wekabench.api.reproducing import carry_out, plan_of, words_for
    from wekabench.experiments.published.study import PAGE, TABLE, Request
    from wekabench.study.folder import preview
    from wekabench.study.options import StudyOptions

    paths = tuple(data or ())
    words = words_for(name, data=paths, corrected=corrected, full=full)
    request = Request(
        words=words,
        data=paths,
        offline=offline,
        options=StudyOptions(out=out, engine=engine, jobs=jobs, client=cluster),
    )
    if dry_run:
        planned = plan_of(request)
        cells = [preview(plan, out / place).assign(folder=str(out / place)) for place, plan in planned.plans.items()]
        (print_json if as_json else print_plan)(pd.concat(cells))
        _note_missing(planned.unavailable)
        return
    done = carry_out(request)
    failures, unavailable = done.run.failures, done.run.unavailable
    if as_json:
        print_json({"headline": done.headline, "comparison": done.comparison, "unavailable": unavailable})
    else:
        print_frame(done.summary, digits=4)
        heading(done.headline)
    _note_missing(unavailable)
    for failure in failures.itertuples():
        note(f"{failure.cells} of the cells {failure.status}: {failure.reason}")
    note(f"\nPage: {out.resolve() / PAGE}\nValues: {out.resolve() / TABLE}")
    if done.mismatches or len(failures) or (unavailable and not offline):
        raise typer.Exit(1)


def _note_missing(unavailable: dict[str, str]) -> None:
    from wekabench.experiments.published.study import HOW_TO_GET

    if unavailable:
        note("\n".join(["", *(f"{dataset}: {why}" for dataset, why in unavailable.items()), HOW_TO_GET]))
