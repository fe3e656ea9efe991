"""Drawing rows as Weka does, so that an ensemble's members get the very rows that Weka's get."""

import numpy as np

from wekabench.data.table import Floats, Rows
from wekabench.ports.exact.ranking import flat
from wekabench.ports.kernels.chance import draw_many, fill_aliases
from wekabench.ports.kernels.records import Bags
from wekabench.resampling.java_random import JavaRandom


def total(weights: Floats) -> float:
    """Added in order, as in Weka: the last bit can decide which row is drawn."""
    return float(weights.cumsum()[-1])


def bag_size(rows: int, percent: int) -> int:
    return max(int(rows * (percent / 100)), 1)


def bags_of(rows: Rows, weights: Floats, draws: int, seed: int = 0) -> Bags:
    """Ready to draw with replacement, in proportion to the weights, by Walker's alias method (Ripley, 1987)."""
    size = len(weights)
    heights, aliases = size * (weights / total(weights)), np.zeros(size, np.int32)
    fill_aliases(heights, aliases, np.empty(size, np.int32))
    return Bags(size, flat(rows, np.int32), flat(weights, np.float64), heights, aliases, draws, seed)


def draw_rows(bags: Bags, random: JavaRandom) -> Rows:
    drawn = np.empty(bags.draws, np.intp)
    random.state = draw_many(bags, random.state, drawn)
    return drawn
