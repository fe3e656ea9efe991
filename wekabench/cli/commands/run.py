from typing import Annotated, Any

import typer

from wekabench.cli.output import JsonFlag, print_json
from wekabench.cli.studies import finish, print_plan, print_summary
from wekabench.cli.study_options import runs_a_study


@runs_a_study()
def run(
    study: dict[str, Any],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the plan and what is done; fit nothing.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Find out whether bagging and boosting improve classifiers on some datasets."""
    from wekabench.api import running

    if dry_run:
        (print_json if as_json else print_plan)(running.dry_run(**study))
        return
    results = running.run(**study)
    if as_json:
        print_json({"scores": results.scores, "changes": results.changes})
    else:
        print_summary(results)
    finish(results)
