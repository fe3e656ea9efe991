"""What a class's probabilities would give at each threshold, and how far they can be believed."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from wekabench.data.frames import label_text
from wekabench.data.labels import spell
from wekabench.data.table import Floats
from wekabench.errors import UsageError, suggest
from wekabench.measures.scores import Pooled

_POSITIVE = ("1", "true", "yes", "y", "positive", "pos")


def classes_to_show(pooled: Pooled, labels: Sequence[Any], positive: Any) -> list[int]:
    """The class that was named; else, of two, the one that reads as yes or is rarer; else all that occur."""
    texts = list(map(label_text, labels))
    if positive is not None:
        if (text := spell([positive], texts)[0]) not in texts:
            raise UsageError(f"There is no class {positive!r}; {suggest(text, texts)}")
        return [texts.index(text)]
    sizes = np.bincount(pooled.actual.astype(np.intp), pooled.weights, len(labels))
    occurring: list[int] = np.flatnonzero(sizes).tolist()
    if len(occurring) != 2:
        return occurring
    return [min(reversed(occurring), key=lambda label: (texts[label].lower() not in _POSITIVE, sizes[label]))]


def threshold_table(pooled: Pooled, label: int, costs: Floats | None = None) -> pd.DataFrame:
    """A row for each distinct probability, from the highest down. Rows at or above it count as the class."""
    true, false = (counts[1:] for counts in pooled.counts_by_threshold(label))
    have, lack = true[-1], false[-1]
    with np.errstate(all="ignore"):
        table = pd.DataFrame(
            {
                "threshold": np.unique(pooled.predicted[:, label], equal_nan=False)[::-1],
                "tp": true,
                "fp": false,
                "fn": have - true,
                "tn": lack - false,
                "tpr": true / have,
                "fpr": false / lack,
                "precision": true / (true + false),
                "f_measure": 2 * true / (true + false + have),
                "accuracy": (true + lack - false) / (have + lack),
                "lift": true / (true + false) / (have / (have + lack)),
            }
        )
    if costs is not None and len(costs) == 2:
        other = 1 - label
        table["total_cost"] = table[["tp", "fp", "fn", "tn"]] @ costs[[label, other] * 2, [label, label, other, other]]
    return table


def calibration_table(pooled: Pooled, label: int, bins: int) -> pd.DataFrame:
    """For each equal range of probability that has rows: their weight, mean probability and share of the class."""
    if not isinstance(bins, int | np.integer) or not 2 <= bins <= 1000:
        raise UsageError(f"bins must be a whole number from 2 to 1,000, not {bins!r}.")
    said, weights = np.nan_to_num(pooled.predicted[:, label]), pooled.weights
    places = np.searchsorted(np.linspace(0, 1, bins + 1)[1:-1], said)
    sums = np.array([np.bincount(places, weights * values) for values in (1, said, pooled.actual == label)])
    weight, predicted, observed = sums[:, sums[0] > 0]
    return pd.DataFrame({"weight": weight, "predicted": predicted / weight, "observed": observed / weight})
