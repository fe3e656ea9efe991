"""What tuned learners chose in each fold, and how often they chose alike."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from wekabench.analysis.tables import CELL, FOLD
from wekabench.study.stored import StoredCell

#: The choice that is a list of the columns kept, and no option's value.
SELECTED = "selected"


def chosen_table(cells: Iterable[StoredCell]) -> pd.DataFrame:
    """A row for each fold in which something was chosen, and a column for each option."""
    rows = [
        {**found.cell.names, "repeat": repeat, "fold": number}
        | {f"{name} (option)" if name in CELL + FOLD else name: value for name, value in fold.chosen.items()}
        for found in cells
        for repeat, folds in enumerate(found.repeats, 1)
        for number, fold in enumerate(folds, 1)
        if fold.chosen
    ]
    table = pd.DataFrame(rows) if rows else pd.DataFrame(columns=CELL + FOLD)
    # Cells that lack an option would otherwise turn its whole numbers into floats.
    gappy = table.columns[table.isna().any()]
    return table.astype({name: "Int64" for name in gappy if all(type(row.get(name, 0)) is int for row in rows)})


def stability(cells: Iterable[StoredCell]) -> pd.DataFrame:
    """A row for each cell and option: its ``folds``, and ``counts`` of each value as text, the commonest first.

    For ``selected`` the counts are of the folds that kept each column.
    """

    def rows(found: StoredCell) -> Iterator[tuple[Any, ...]]:
        choices = [fold.chosen for fold in found.folds]
        for option in dict.fromkeys(name for chosen in choices for name in chosen):
            values = [chosen[option] for chosen in choices if option in chosen]
            texts = (name for kept in values for name in kept) if option == SELECTED else map(_text, values)
            yield *found.cell.names.values(), option, len(choices), Counter(texts).most_common()

    return pd.DataFrame([row for found in cells for row in rows(found)], columns=[*CELL, "option", "folds", "counts"])


def _text(value: Any) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)
