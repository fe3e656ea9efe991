"""The three ways to test one classifier: cross-validation, a percentage split and separate test data."""

from dataclasses import dataclass, replace
from numbers import Real

import numpy as np
import pandas as pd

from wekabench.data.dataset import Dataset, Requirements
from wekabench.data.frame_tables import columns_of
from wekabench.data.matching import as_labels, conform, labels_for
from wekabench.data.table import Header, Table
from wekabench.errors import DataError, UsageError
from wekabench.resampling.folds import CrossValidation, Fold, GivenFolds, Resampling, check_whole, draw_split


@dataclass(frozen=True, eq=False)
class Design:
    #: The training rows, followed by the separate test rows if there are any.
    table: Table
    resampling: Resampling
    #: The user's index of the rows that can be tested.
    index: pd.Index
    test_frame: pd.DataFrame | None = None

    @property
    def first_test_row(self) -> int:
        return len(self.table) - len(self.index)

    @property
    def training(self) -> Table:
        return self.table if self.test_frame is None else self.table.take(self.resampling.fold(0, 0).train)

    @property
    def test(self) -> Table | None:
        return None if self.test_frame is None else self.table.take(self.resampling.fold(0, 0).test)


def design_test(
    dataset: Dataset,
    needs: Requirements,
    folds: int | None,
    seed: int,
    split: float | None,
    preserve_order: bool,
    test: pd.DataFrame | None,
) -> Design:
    check_whole("seed", seed)
    if split is not None and not isinstance(split, Real):
        raise UsageError(f"The split is a percentage such as 66, not {split!r}.")
    if sum(choice is not None for choice in (folds, split, test)) > 1:
        raise UsageError("Choose one of folds, split and test.")
    if preserve_order and split is None:
        raise UsageError("Only a split can preserve the order of the rows.")
    if dataset.group is not None and split is not None:
        raise UsageError("A split cannot keep groups together; use folds.")
    table, index = dataset.table(needs), dataset.frame.index
    if test is not None:
        both = _joined(table, test)
        fold = Fold(np.arange(len(table)), np.arange(len(table), len(both)))
        return Design(both, GivenFolds([fold], "a separate test set", []), test.index, test)
    if split is not None:
        if 0 < split < 1:
            raise UsageError(f"The split is a percentage: for {split:.0%} write {split * 100:g}.")
        fold = draw_split(len(table), split, None if preserve_order else seed)
        order = ["-preserve-order"] if preserve_order else ["-s", str(seed)]
        return Design(
            table, GivenFolds([fold], f"a {split:g}% split", ["-split-percentage", f"{split:.15g}", *order]), index
        )
    folds = 10 if folds is None else folds
    return Design(table, CrossValidation(table.y, len(table.header.labels), folds, seed, table.groups), index)


def _joined(train: Table, test: pd.DataFrame) -> Table:
    """Both sets under one header. A class that only the test data has is added, so that its rows count as errors."""
    if not len(test):
        raise DataError("The test data has no rows.")
    header, target = train.header, train.header.target_attribute
    if target.name not in (columns := columns_of(test)):
        raise DataError(f"The test data has no column {target.name!r}, which is the target.")
    if columns[target.name].isna().all():
        raise DataError(f"The test data has no value of {target.name!r} to score against; use train and predict.")
    if target.labels:
        values = as_labels(columns[target.name], target).remove_unused_categories().categories
        found = dict(zip(labels_for(values.tolist(), target.labels), values, strict=True))
        new = {label: value for label, value in found.items() if label not in target.labels}
        if new and len(new) == len(found):
            raise DataError(f"The test data's classes, such as {next(iter(new))!r}, are none of the training data's.")
        wider = replace(target, labels=(*target.labels, *new), given=(*target.given, *new.values()))
        header = Header(tuple(wider if a is target else a for a in header.attributes), header.target)
    conformed = conform(test, header)
    if train.is_sparse or conformed.is_sparse:
        from scipy import sparse

        matrix = sparse.vstack([sparse.csr_array(part.values) for part in (train, conformed)], format="csr")
    else:
        matrix = np.vstack([train.values, conformed.values])
    return Table(conformed.header, matrix, np.concatenate([train.weights, conformed.weights]))
