"""How a dataset is tested: its folds, and the table that they point into."""

from dataclasses import dataclass, replace
from functools import cache
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from wekabench.data.dataset import Dataset, Requirements, column_name
from wekabench.data.frame_tables import columns_of
from wekabench.data.frames import kind_of
from wekabench.data.labels import is_mismatch
from wekabench.data.matching import as_labels, conform, labels_for
from wekabench.data.table import Header, Table
from wekabench.errors import DataError, UsageError
from wekabench.resampling import own
from wekabench.resampling.folds import CrossValidation, Fold, Resampling, check_whole


@dataclass(frozen=True, kw_only=True, eq=False)
class Testing:
    """The user's choice of splits. ``evaluate`` describes each field."""

    folds: int | None = None
    split: float | None = None
    test: pd.DataFrame | None = None
    cv: Any = None
    rolling: int | None = None
    preserve_order: bool = False
    order_by: str | int | None = None
    seed: int = 1
    repeats: int = 1

    def __post_init__(self) -> None:
        check_whole("seed", self.seed)
        ways = [way for way in ("folds", "split", "test", "cv", "rolling") if getattr(self, way) is not None]
        if len(ways) > 1:
            raise UsageError(f"Choose one of folds, split, test, cv and rolling, not {' and '.join(ways)}.")
        if self.preserve_order and self.split is None:
            raise UsageError("Only a split can preserve the order of the rows.")
        if self.order_by is not None and self.rolling is None:
            raise UsageError("order_by is the time of rolling splits; say how many with rolling.")
        fixed = self.preserve_order or (
            ways and ways[0] not in ("folds", "split") and not isinstance(self.cv, Integral)
        )
        if self.repeats > 1 and fixed:
            raise UsageError(f"Every repeat of {ways[0]} would have the same rows; leave repeats out.")

    def hidden(self, frame: pd.DataFrame) -> dict[str, str]:
        """The columns that no model may see, each with the reason."""
        return {column_name(frame, self.cv, "fold column"): "names the folds"} if isinstance(self.cv, str) else {}


class Design:
    def __init__(self, dataset: Dataset, needs: Requirements, testing: Testing) -> None:
        """``needs`` are those of any learner that will be tested."""
        self.dataset, self.test_frame = dataset, testing.test
        self._joined = cache(self._join)
        self.resampling = _resampling(dataset, dataset.table(needs), testing)

    def table(self, needs: Requirements) -> Table:
        """The training rows, followed by the separate test rows if there are any."""
        return self._joined(self.dataset.table(needs))

    def training(self, needs: Requirements) -> Table:
        table = self.table(needs)
        return table if self.test_frame is None else table.take(self.resampling.fold(0, 0).train)

    def _join(self, train: Table) -> Table:
        if self.test_frame is None:
            return train
        test = scored_rows(self.test_frame, train.header)
        if train.is_sparse or test.is_sparse:
            from scipy import sparse

            values = sparse.vstack([sparse.csr_array(part.values) for part in (train, test)], format="csr")
        else:
            values = np.vstack([train.values, test.values])
        groups = None if train.groups is None else np.append(train.groups, np.full(len(test), -1))
        return Table(test.header, values, np.concatenate([train.weights, test.weights]), groups)


def _resampling(dataset: Dataset, table: Table, testing: Testing) -> Resampling:
    frame, rows, cv = dataset.frame, len(table), testing.cv
    if testing.test is not None:
        both = rows + len(testing.test)
        return own.GivenFolds([Fold(np.arange(rows), np.arange(rows, both))], both, "a separate test set", [])
    if testing.split is not None:
        seed = None if testing.preserve_order else testing.seed
        return own.percentage(rows, testing.split, seed, testing.repeats, table.groups)
    if testing.rolling is not None:
        return own.rolling(_times(frame, testing.order_by), testing.rolling).keeping(table.groups)
    if isinstance(cv, str):
        return own.by_column(columns_of(frame)[column_name(frame, cv)]).keeping(table.groups)
    if isinstance(cv, pd.Series):
        raise UsageError("Give cv the name of a column of the data, which then stays out of the model, not a Series.")
    if cv is not None and not isinstance(cv, Integral):
        target = columns_of(frame)[dataset.target]
        # Weka's own splitter takes a row with no class, and needs the labels' order. Others take neither.
        y = target if type(cv).__name__ == "WekaKFold" else np.nan_to_num(table.y, nan=-1)
        features = frame.drop(columns=[name for name in frame.columns if str(name) == dataset.target])
        return own.from_splitter(cv, features, y, table.groups, testing.seed).keeping(table.groups)
    folds: Any = next(count for count in (cv, testing.folds, 10) if count is not None)
    return CrossValidation(table.y, len(table.header.labels), folds, testing.seed, table.groups, testing.repeats)


def _times(frame: pd.DataFrame, column: str | int | None) -> "pd.Series[Any]":
    if column is None:
        return pd.Series(np.arange(len(frame)))
    times = columns_of(frame)[column_name(frame, column, "time column")]
    if kind_of(times) not in ("numeric", "date"):
        raise DataError(f"The time column {times.name!r} holds text, which has no order in time; read it as dates.")
    return times


def scored_rows(test: pd.DataFrame, header: Header) -> Table:
    """Test data under the training header. A class that only the test data has is added, and counts as an error."""
    if not len(test):
        raise DataError("The test data has no rows.")
    target = header.target_attribute
    if target.name not in (columns := columns_of(test)):
        raise DataError(f"The test data has no column {target.name!r}, which is the target.")
    if columns[target.name].isna().all():
        raise DataError(f"The test data has no value of {target.name!r} to score against; use train and predict.")
    if target.labels:
        values = (given := as_labels(columns[target.name], target)).remove_unused_categories().categories
        found = dict(zip(labels_for(values.tolist(), target.labels), values, strict=True))
        new = {label: value for label, value in found.items() if label not in target.labels}
        unknown = int(given.isin(list(new.values())).sum())
        if new and (len(new) == len(found) or is_mismatch(len(target.labels), len(new), unknown, given.notna().sum())):
            raise DataError(f"Most of the test data has classes, such as {next(iter(new))!r}, that training lacks.")
        wider = replace(target, labels=(*target.labels, *new), given=(*target.values, *new.values()))
        header = Header(tuple(wider if a is target else a for a in header.attributes), header.target)
    return conform(test, header)
