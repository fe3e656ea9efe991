from typing import Annotated, Any

import typer

from wekabench.cli.experiments import print_experiment
from wekabench.cli.output import JsonFlag
from wekabench.cli.study_options import runs_a_study


@runs_a_study(out="curve", classifiers="J48")
def curve(
    study: dict[str, Any],
    members: Annotated[
        list[int] | None,
        typer.Option(metavar="N", help="The largest ensemble. Repeat to name every size instead. [default: 50]"),
    ] = None,
    score: Annotated[
        str | None, typer.Option(metavar="NAME", help="A column of scores.csv. [default: error_rate, or rrse]")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Chart training and test scores against the number of members."""
    from wekabench.api import laboratory

    found = laboratory.curve(members=members[0] if members and len(members) == 1 else members, score=score, **study)
    print_experiment(found, as_json)
