"""What sampling and costs do for each class."""

import pandas as pd

from wekabench.analysis.tables import CELL, per_class_table, pooled_repeats, score_table
from wekabench.measures.costs import COSTS
from wekabench.study.stored import StoredStudy

_BY_CLASS = ["instances", "recall", "precision", "f_measure"]


def class_table(evidence: StoredStudy) -> pd.DataFrame:
    """A row for each class of each finished cell. Scores are pooled over folds and averaged over repeats."""
    rows = []
    for found in evidence.cells():
        if found.repeats and (labels := found.dataset.labels):
            repeats = pd.concat(per_class_table(pooled, labels)[_BY_CLASS] for pooled in pooled_repeats(found))
            means = repeats.groupby("class", sort=False).mean(skipna=False)
            rows += [(*found.cell.names.values(), *row) for row in means.itertuples()]
    return pd.DataFrame(rows, columns=[*CELL, "class", *_BY_CLASS])


def balance_summary(evidence: StoredStudy, classes: pd.DataFrame) -> pd.DataFrame:
    """A row for each cell: the ``rarest`` class's recall and precision beside the accuracy and, if given, the cost."""
    scores = score_table(evidence.cells()).filter([*CELL, "accuracy", "tpr_macro", COSTS[0]])
    rarest = classes[classes["instances"] > 0].sort_values("instances", kind="stable").drop_duplicates(CELL)
    rarest = rarest[[*CELL, "class", "recall", "precision"]].rename(columns={"class": "rarest"})
    return scores.merge(rarest, on=CELL, how="left")
