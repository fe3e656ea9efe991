"""Drawing rows as Weka does, so that an ensemble's members get the very rows that Weka's get."""

import numpy as np

from wekabench.data.table import Floats, Rows
from wekabench.resampling.java_random import JavaRandom


def total(weights: Floats) -> float:
    """Added in order, as in Weka: the last bit can decide which row is drawn."""
    return float(np.cumsum(weights)[-1])


def draw_rows(weights: Floats, count: int, random: JavaRandom) -> Rows:
    """Rows with replacement, in proportion to their weights, by Walker's alias method (Ripley, 1987)."""
    size = len(weights)
    heights = size * (weights / total(weights))
    short = np.flatnonzero(heights < 1).tolist()
    queue = short + np.flatnonzero(heights >= 1)[::-1].tolist()
    kept, alias, donor = heights.tolist(), [0] * size, len(short)
    # Each short column is topped up from a tall one, which joins the queue once it is short itself.
    for row in queue[:-1] if short else ():
        if donor == size:
            break
        alias[row] = queue[donor]
        kept[queue[donor]] += kept[row] - 1
        donor += kept[queue[donor]] < 1
    darts = size * random.doubles(count)
    columns = darts.astype(np.intp)
    return np.where(darts < np.array(kept)[columns] + columns, columns, np.array(alias)[columns])
