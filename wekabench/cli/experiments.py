"""Printing an experiment."""

from typing import TYPE_CHECKING

from wekabench.cli.output import note, print_frame, print_json
from wekabench.cli.studies import finish, print_answer

if TYPE_CHECKING:
    from wekabench.api.laboratory import Experiment


def print_experiment(found: "Experiment", as_json: bool) -> None:
    if as_json:
        print_json({"answer": found.answer, "summary": found.summary, "table": found.table})
    else:
        for caption, table in found.in_words():
            print_frame(table, caption)
        print_answer(found.results)
    note(f"\nChart: {found.results.folder / found.name}.png")
    finish(found.results)
