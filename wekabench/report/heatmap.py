"""The heat map of changes, as HTML tables that wrap on a phone and lead to each cell's details."""

from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from wekabench.analysis.answer import one_member
from wekabench.analysis.comparison import Comparison
from wekabench.analysis.tables import CELL
from wekabench.analysis.tests import BETTER, WORSE, Tests
from wekabench.measures.names import NONE
from wekabench.report.page import template

#: More columns than this would not fit on paper.
_MOST_COLUMNS = 10


def full_colour(comparison: Tests) -> float:
    """The size of change that gets the strongest colour. One outlier does not bleach the rest, nor do trifles glow."""
    sizes = comparison.by_dataset["change"].abs().dropna()
    return float(max(sizes.quantile(0.95) if len(sizes) else 0, 3 * (comparison.rope or 0)) or 1)


def heat_map(comparison: Comparison, scores: pd.DataFrame) -> Markup:
    """A table for each ensemble, or in a long sweep for each classifier. A baseline shows its own score."""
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

    cells["box"] = pd.Series(map(box, cells.itertuples()))
    by_ensemble = cells["ensemble"].nunique() <= max(cells["classifier"].nunique(), 4)
    split, across = ("ensemble", "classifier") if by_ensemble else ("classifier", "ensemble")
    tables = []
    for name, found in cells.groupby(split, sort=False):
        grid = found.pivot(index="dataset", columns=across, values="box")
        grid = grid.loc[found["dataset"].unique(), found[across].unique()]
        what = measure.heading if found["verdict"].isna().all() else measure.change_heading
        for start in range(0, grid.shape[1], _MOST_COLUMNS):
            piece = grid.iloc[:, start : start + _MOST_COLUMNS]
            tables.append({"name": name, "what": what, "columns": piece.columns, "rows": piece.itertuples(name=None)})
    tables.sort(key=lambda table: table["what"] == measure.heading)
    return Markup(template("heatmap.html").render(tables=tables, titles={NONE: "Plain"}))
