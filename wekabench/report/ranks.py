"""The layout of the critical-difference diagram, which a page and a chart both draw."""

import math
from dataclasses import dataclass

from wekabench.analysis.ranking import Ranking
from wekabench.errors import UsageError
from wekabench.report.look import shortened

MOST_RANKED = 30
#: A mean rank, and a depth below the axis in lines of text.
Point = tuple[float, float]


@dataclass(frozen=True)
class Diagram:
    #: The axis runs from 1 to this.
    most: int
    depth: float
    ticks: list[int]
    #: From each method's rank to its label.
    elbows: list[list[Point]]
    #: Each joins methods that do not differ significantly.
    bars: list[list[Point]]
    #: As long as the critical difference; empty if there are too few datasets for one.
    ruler: list[Point]
    #: The labels, each at its depth.
    left: list[tuple[float, str]]
    right: list[tuple[float, str]]


def diagram(ranking: Ranking, *, sides: int = 2) -> Diagram:
    """Of the best 30 methods. The worse half has its labels on the right, unless there is room for only one side."""
    means = ranking.mean_ranks.head(MOST_RANKED)
    if len(means) < 2:
        raise UsageError("Ranks need two methods that have scores on the same datasets.")
    groups = [shown for group in ranking.groups if len(shown := [name for name in group if name in means.index]) > 1]
    ends = list({group[-1]: group for group in reversed(groups)}.values())[::-1]
    bars = [[(means[name], 0.55 + 0.42 * n) for name in (group[0], group[-1])] for n, group in enumerate(ends)]
    reach = 1 + ranking.critical_difference if ranking.tested else 1
    most, first, half = math.ceil(max(means.max(), 2, reach)), 0.9 + 0.42 * len(ends), math.ceil(len(means) / sides)
    elbows, left, right = [], list[tuple[float, str]](), list[tuple[float, str]]()
    for place, (name, rank) in enumerate(means.items()):
        y, end, side = (first + place, 1, left) if place < half else (first + len(means) - 1 - place, most, right)
        elbows.append([(rank, 0), (rank, y), (end, y)])
        side.append((y, f"{shortened(name, 20 + 8 * sides)} ({rank:.1f})"))
    depth, ruler = first + half - 0.4, []
    if ranking.tested:
        ruler = [(1.0, depth + 0.7), (reach, depth + 0.7)]
        left.append((depth + 0.7, f"Critical difference ({reach - 1:.1f})"))
    step = next(n * 10**power for power in range(9) for n in (1, 2, 5) if n * 10**power * 5 * sides >= most)
    ticks = [1, *(tick for tick in range(step, most + 1, step) if tick > 1 + (step == 2))]
    return Diagram(most, depth + 1.3 * ranking.tested, ticks, elbows, bars, ruler, left, right)
