"""What the experiments' answers share: short paragraphs, figures in words, and whether a difference may be chance."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from wekabench.experiments.means import MEAN, overall, panel_rows
from wekabench.measures.names import NONE, Measure
from wekabench.study.records import Cell
from wekabench.study.stored import StoredCell, StoredStudy
from wekabench.wording import counted

_MOST_PARAGRAPHS = 3
#: A paragraph names no more ensembles than this.
MOST_NAMED = 4
_ALPHA = 0.05


def paragraphs(table: pd.DataFrame, value: str, write: Callable[[pd.DataFrame], str]) -> list[str]:
    """A paragraph for each classifier, on its mean over the datasets if it has one."""
    scored = table.dropna(subset=value)
    groups = panel_rows(overall(scored))
    if not groups:
        return ["No cell has a score, so there is no answer."]
    rest = len(groups) - _MOST_PARAGRAPHS
    return [*map(write, groups[:_MOST_PARAGRAPHS]), *[f"The tables have {rest:,} more."] * (rest > 0)]


def opening(rows: pd.DataFrame) -> str:
    dataset = rows["dataset"].iloc[0]
    return "On average over the datasets" if dataset == MEAN else f"On {dataset}"


def form_of(measure: Measure) -> str:
    return "z.1f" if measure.scale == 100 else measure.form


def shown(measure: Measure, value: float) -> str:
    return format(value * measure.scale, form_of(measure)) + "%" * (measure.scale == 100)


def size_of(measure: Measure, change: float) -> str:
    return format(abs(change) * measure.scale, form_of(measure)) + " points" * (measure.scale == 100)


def others(count: int, noun: str = "ensemble") -> list[str]:
    """The end of a paragraph that may have named only the first of some."""
    return [f"The table has {counted(count - MOST_NAMED, f'more {noun}')}."] * (count > MOST_NAMED)


def significant_signs(
    stored: StoredStudy, cells: Iterable[Cell], by_fold: Callable[[StoredCell], Sequence[float]]
) -> dict[str, float]:
    """For each dataset, 1 or -1 if one ensemble's values are significantly above or below the plain classifier's.

    ``cells`` are those two on each dataset. It is 0 for no significance, and a design that allows no test has no entry.
    """
    from wekabench.analysis.significance import CorrectedT, differences
    from wekabench.analysis.tests import FEWEST_FOLDS

    values = {(one.cell.dataset, one.cell.ensemble != NONE): np.array(by_fold(one)) for one in stored.cells(cells)}
    signs = {}
    for info in stored.manifest.datasets:
        own, plain = (values.get((info.name, side), np.empty(0)) for side in (True, False))
        if len(own) == len(plain) > 1 and not info.design.no_verdict:
            test = CorrectedT.of(differences(own, plain)[None], np.array(info.design.test_to_training))
            if test.count[0] >= FEWEST_FOLDS:
                signs[info.name] = float(np.sign(test.mean[0]) * (test.p[0] < _ALPHA))
    return signs


def chance(signs: Mapping[str, float], dataset: str, change: float) -> str:
    """The end of a sentence on a change, from ``significant_signs``."""
    agreeing = [name for name, sign in signs.items() if sign == np.sign(change)]
    if not change or not (signs if dataset == MEAN else dataset in signs):
        return ""
    if dataset == MEAN:
        among = counted(len(signs), "dataset")
        return (
            f", which is significant on {len(agreeing)} of {among}"
            if agreeing
            else ", which is significant on no dataset"
        )
    return ", which is significant" if dataset in agreeing else ", which may be chance"
