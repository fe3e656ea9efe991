"""The weights of linear models and model trees."""

from typing import Any

import numpy as np
import pandas as pd

from wekabench.analysis.learned.frames import frame
from wekabench.analysis.learned.outline import Outline
from wekabench.analysis.learned.terms import Traced
from wekabench.data.table import Floats
from wekabench.ports.portable.linear import Linear, ModelTree


def coefficients_of(traced: Traced) -> pd.DataFrame | None:
    """A row for each term of each sum, the intercept last."""
    model = traced.model
    if isinstance(model, ModelTree) and (outline := Outline.of(traced)):
        leaves = outline.leaves
        table = _table(traced, model.weights[leaves].T, model.intercepts[leaves], {"rule": range(1, len(leaves) + 1)})
        return table[(table["coefficient"] != 0) | table["column"].isna()].reset_index(drop=True)
    if not isinstance(model, Linear):
        return None
    if model.meaning == "number":
        return _table(traced, model.weights, model.intercepts, {})
    against = np.where(model.against < 0, len(traced.header.labels) - 1, model.against)
    sides = {"class": traced.named(model.favours), "against": traced.named(against)}
    return _table(traced, model.weights, model.intercepts, sides, model)


def _table(
    traced: Traced, weights: Floats, intercepts: Floats, sums: dict[str, Any], linear: Linear | None = None
) -> pd.DataFrame:
    features = set(traced.features)
    used = [at for at, term in enumerate(traced.terms) if term.source in features]
    terms, weights = [traced.terms[at] for at in used], weights[used]
    factors, offsets, units = np.array([(term.factor, term.offset, term.unit) for term in terms]).reshape(-1, 3).T
    own_units = np.vstack([weights * (factors * units)[:, None], intercepts + offsets @ weights])
    count, length = weights.shape[1], len(terms) + 1
    labels = np.fromiter([*(term.labels for term in terms), None], object, length)
    columns: dict[str, Any] = {name: [v for v in values for _ in range(length)] for name, values in sums.items()}
    columns |= {"term": [*(term.text for term in terms), "(intercept)"] * count, "coefficient": own_units.T.ravel()}
    if linear is not None and linear.meaning == "log odds":
        # Where every class has a sum of its own, only the difference between two of them is a log odds.
        log_odds = own_units - own_units[:, -1:] if (linear.against < 0).any() else own_units
        with np.errstate(over="ignore"):
            columns["odds_ratio"] = np.exp(log_odds.T.ravel())
    if (factors != 1).any():
        columns["scaled"] = np.vstack([weights, intercepts]).T.ravel()
    columns |= {"column": [*(term.attribute.name for term in terms), None] * count, "labels": np.tile(labels, count)}
    return frame(columns)
