"""What the experiments' tables share: a default loss, and rows for the mean over datasets."""

from collections.abc import Sequence

import pandas as pd

from wekabench.study.records import DatasetInfo

#: Stands in the column ``dataset`` for the mean over all of them.
MEAN = "(mean)"


def loss_of(dataset: DatasetInfo) -> str:
    """A score for which less is better, and which means the same on every dataset."""
    return "error_rate" if dataset.labels else "rrse"


def with_means(table: pd.DataFrame, keys: Sequence[str]) -> pd.DataFrame:
    """Add the mean for each value of ``keys`` that several datasets have. A missing score leaves its mean missing."""
    groups = table.drop(columns="dataset").groupby(list(keys), sort=False)
    sizes = groups.size()
    if not (sizes > 1).any():
        return table
    means = groups.mean().where(groups.count().eq(sizes, axis="index"))[sizes > 1].reset_index()
    return pd.concat([table, means.assign(dataset=MEAN)], ignore_index=True)


def overall(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of the mean, and those that have no mean: a study's only dataset, or its only regression."""
    mean = table["dataset"] == MEAN
    keys = [table[name] for name in ("classifier", "score") if name in table]
    return table[mean | ~mean.groupby(keys).transform("any").astype(bool)]


def panel_rows(table: pd.DataFrame) -> list[pd.DataFrame]:
    """The rows of each dataset and classifier, which share a chart or a paragraph. The means come first."""
    ordered = table.sort_values("dataset", key=lambda names: names != MEAN, kind="stable")
    keys = [name for name in ("dataset", "classifier", "score") if name in table]
    return [rows for _, rows in ordered.groupby(keys, sort=False)]
