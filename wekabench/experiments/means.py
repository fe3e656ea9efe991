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
    """With several datasets, add the mean for each value of ``keys``. A missing score leaves its mean missing."""
    if table["dataset"].nunique() < 2:
        return table
    means = table.drop(columns="dataset").groupby(list(keys), sort=False).mean(skipna=False).reset_index()
    return pd.concat([table, means.assign(dataset=MEAN)], ignore_index=True)


def overall(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of the mean, or all rows if there is only one dataset."""
    means = table[table["dataset"] == MEAN]
    return means if len(means) else table
