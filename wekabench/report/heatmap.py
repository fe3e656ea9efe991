"""The heat map of changes, as HTML tables that wrap on a phone and lead to each cell's details."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from wekabench.analysis.answer import one_member
from wekabench.analysis.comparison import Comparison
from wekabench.analysis.tables import CELL
from wekabench.analysis.tests import BETTER, WORSE, Tests
from wekabench.measures.names import NONE
from wekabench.report.page import Block, Note, template

#: More columns than this would not fit on paper.
_MOST_COLUMNS = 10


def full_colour(comparison: Tests) -> float:
    """The size of change that gets the strongest colour. One outlier does not bleach the rest, nor do trifles glow."""
    sizes = comparison.by_dataset["change"].abs().dropna()
    return float(max(sizes.quantile(0.95) if len(sizes) else 0, 3 * (comparison.rope or 0)) or 1)


def heat_map(comparison: Comparison, scores: pd.DataFrame) -> Iterator[Block]:
    """A table for each ensemble, or for each classifier if those are fewer. The baselines' scores stand apart."""
    measure, reach = comparison.measure, full_colour(comparison)
    facts = scores[[*CELL, "status"]].assign(number=range(len(scores)), single=one_member(scores))
    cells = comparison.cells.merge(facts, on=CELL).merge(comparison.by_dataset, on=CELL, how="left")

    def box(cell: Any) -> dict[str, Any]:
        shown = cell.value if (is_baseline := pd.isna(cell.verdict)) else cell.change
        text = measure.show(shown, signed=not is_baseline and shown != 0).replace("-", "−")
        gain = 0 if is_baseline or np.isnan(shown) else shown * measure.sign
        return {
            "number": cell.number,
            "text": cell.status if cell.status != "ok" else "–" if np.isnan(shown) else text,
            "shade": round(100 * min(abs(gain) / reach, 1)),
            "colour": BETTER if gain > 0 else WORSE,
            "significant": cell.verdict in (BETTER, WORSE),
            "single": cell.single,
        }

    def tables(some: pd.DataFrame, what: str) -> Iterator[dict[str, Any]]:
        by_ensemble = some["ensemble"].nunique() <= some["classifier"].nunique()
        split, across = ("ensemble", "classifier") if by_ensemble else ("classifier", "ensemble")
        grids: dict[str, dict[tuple[str, str], dict[str, Any]]] = {}
        for cell in some.itertuples():
            grids.setdefault(getattr(cell, split), {})[str(cell.dataset), getattr(cell, across)] = box(cell)
        for name, grid in grids.items():
            datasets, columns = (list(dict.fromkeys(names)) for names in zip(*grid, strict=True))
            width = math.ceil(len(columns) / math.ceil(len(columns) / _MOST_COLUMNS))  # Pieces of about one size.
            for start in range(0, len(columns), width):
                piece = columns[start : start + width]
                rows = [(dataset, [grid.get((dataset, column)) for column in piece]) for dataset in datasets]
                yield {"name": name, "what": what, "columns": piece, "rows": rows}

    own = cells["verdict"].isna()
    found = [*tables(cells[~own], measure.change_heading), *tables(cells[own], measure.heading)]
    titles = {NONE: "Plain" if (cells["ensemble"] != NONE).any() else ""}
    yield Markup(template("heatmap.html").render(tables=found, titles=titles))
    marks = ["* Significant on that dataset."] * bool(cells["verdict"].isin([BETTER, WORSE]).any())
    marks += ["¹ The ensemble stopped at one member."] * bool(cells["single"].any())
    yield Note(" ".join([*marks, "A score is that of all the folds' predictions, pooled."]))
