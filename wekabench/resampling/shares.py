"""A percentage split that keeps the classes in proportion or groups together, neither of which Weka's does."""

import numpy as np
import pandas as pd

from wekabench.data.table import Floats, Rows
from wekabench.errors import UsageError
from wekabench.resampling.folds import Fold, draw_split


def draw_share(rows: int, percent: float, seed: int | None, classes: Floats | None, groups: Rows | None) -> Fold:
    """With neither ``classes`` nor ``groups`` it is Weka's split.

    Groups are numbered from 0, and each counts under its commonest class.
    """
    plain = draw_split(rows, percent, seed)
    order = np.concatenate([plain.train, plain.test])
    units = np.arange(rows)
    if groups is not None:
        if not groups.any():
            raise UsageError("There is only one group, which cannot be both trained and tested on.")
        # The groups get a shuffle of their own. In that of the rows, large ones would come first.
        halves = draw_split(groups.max() + 1, 50, seed)
        units = np.concatenate([halves.train, halves.test])[groups[order]]
    sizes = np.bincount(units)
    strata = np.zeros(len(sizes)) if classes is None else _commonest(np.nan_to_num(classes[order], nan=-1), units)
    # Line the units up by how far into its class each one lies, so that any cut takes the same share of every class.
    by_class = pd.Series(sizes).groupby(strata)
    lined_up = np.argsort(((by_class.cumsum() - sizes / 2) / by_class.transform("sum")).to_numpy(), kind="stable")
    cut = np.abs(sizes[lined_up].cumsum()[:-1] - len(plain.train)).argmin() + 1
    trained = np.isin(units, lined_up[:cut])
    return Fold(order[trained], order[~trained])


def _commonest(classes: Floats, units: Rows) -> Floats:
    counts = pd.DataFrame({"unit": units, "class": classes}).groupby(["unit", "class"]).size().reset_index(name="rows")
    winners = counts.sort_values(["unit", "rows"], kind="stable").drop_duplicates("unit", keep="last")
    return winners["class"].to_numpy(np.float64)
