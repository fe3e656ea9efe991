"""What sampling and costs do for each class."""

from typing import Any

import numpy as np
import pandas as pd

from wekabench.analysis.tables import CELL, pooled_repeats, scores_of
from wekabench.measures.costs import COSTS
from wekabench.study.stored import StoredCell, StoredStudy

_BY_CLASS = ["recall", "precision", "f_measure"]


def balance_tables(evidence: StoredStudy) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each cell, and one for each class of each finished cell.

    The first has the ``rarest`` class's recall and precision beside the accuracy and, if given, the cost. Scores are
    pooled over folds and averaged over repeats.
    """
    overall = ["accuracy", "tpr_macro", *COSTS[:1] * any(info.costs for info in evidence.manifest.datasets)]
    cells: list[dict[str, Any]] = []
    classes = []
    for found in evidence.cells():
        names, labels, repeats = list(found.cell.names.values()), found.dataset.labels, pooled_repeats(found)
        if not repeats or not labels:
            cells.append(dict(found.cell.names))
            continue
        sizes = np.mean([np.bincount(one.actual.astype(np.intp), one.weights, len(labels)) for one in repeats], axis=0)
        rates = np.mean([[one.per_class[name] for name in _BY_CLASS] for one in repeats], axis=0).T
        classes += [(*names, label, size, *own) for label, size, own in zip(labels, sizes, rates, strict=True)]
        scores = [scores_of(one, found.dataset) for one in repeats]
        means = {name: sum(one.get(name, np.nan) for one in scores) / len(scores) for name in overall}
        # Separate test rows may have another mix of classes, and it is the training rows that a remedy evens out.
        mix = sizes if found.dataset.design.tests_every_row else np.mean([f.test.prior for f in found.folds], axis=0)
        rarest = int(np.where(sizes > 0, mix, np.inf).argmin())
        cells.append(
            {**found.cell.names, **means, "rarest": labels[rarest], **dict(zip(_BY_CLASS, rates[rarest], strict=True))}
        )
    return (
        pd.DataFrame(cells, columns=[*CELL, *overall, "rarest", "recall", "precision"]),
        pd.DataFrame(classes, columns=[*CELL, "class", "instances", *_BY_CLASS]),
    )


def recall_by_fold(found: StoredCell, label: str) -> list[float]:
    """NaN for a fold that has no row of the class."""
    position, recalls = found.dataset.labels.index(label), []
    for test in (fold.test for fold in found.folds):
        weights = test.weights * (test.actual == position)
        recalls.append(weights @ (test.decided(True) == position) / weights.sum() if weights.any() else np.nan)
    return recalls
