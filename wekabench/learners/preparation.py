"""Weka's filters on frames: for preparing data once, outside any fold."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from wekabench.data.dataset import CLASSIFICATION, choose_task, target_name, text_columns, with_text
from wekabench.data.faults import caution
from wekabench.data.frame_tables import columns_of, decode, encode, names_of
from wekabench.data.frames import DECLARED, OPEN_ENDED, TARGET, label_text
from wekabench.data.matching import conform, unknown_labels
from wekabench.data.table import Header, Table
from wekabench.errors import DataError
from wekabench.learners.filtered import resolve_filters
from wekabench.weka.filters import FittedFilter, apply_chain, fit_filters
from wekabench.weka.registry import works_on_rows
from wekabench.weka.requirements import needs_of

#: A column's name or number; None for the last column; False for data with no class.
Target = str | int | Literal[False] | None


@dataclass(frozen=True, eq=False)
class FrameFilters:
    """A fitted chain of filters that takes and gives frames."""

    header: Header
    chain: Sequence[FittedFilter]

    @classmethod
    def fit(cls, frame: pd.DataFrame, filters: Any, target: Target = None) -> tuple["FrameFilters", pd.DataFrame]:
        """The fitted chain, and the frame as it comes out."""
        specs = resolve_filters(filters)
        needs = [needs_of(spec) for spec in specs]
        reads_text = any(need.text for need in needs)
        _check_integers(frame)
        text = text_columns(frame)
        name = None if target is False else target_name(frame, target)
        if reads_text and target is None and name in text and len(text) == 1:
            name = None  # The only text is there to be filtered, and filters skip the class.
        nominal = set() if reads_text or frame.attrs.get(DECLARED) else set(text)
        if name is not None and (name in text or any(need.tasks == CLASSIFICATION for need in needs)):
            choose_task(frame, name, CLASSIFICATION)  # Refuses a continuous target.
            nominal.add(name)
        table = encode(with_text(frame, name) if reads_text else frame, name, nominal=nominal)
        chain, filtered = fit_filters(specs, table)
        fitted = cls(table.header, chain)
        return fitted, fitted._frame(filtered, frame)

    def apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        _check_integers(frame)
        table = conform(frame, self.header)
        columns, known = names_of(frame), set(self.header.names)
        if (extra := [name for name in columns if name not in known]) and not frame.attrs.get(OPEN_ENDED):
            caution(f"the column {extra[0]!r} is left out, as the filters were fitted without it")
        target = None if self.header.target is None else self.header.target_attribute.name
        if target in columns and np.isnan(table.y).any() and (new := unknown_labels(frame, self.header).get(target)):
            raise DataError(
                f"The target {target!r} has the label {label_text(new[0])!r}, which the fitting data lacks; "
                "give the files one header with convert --common-header."
            )
        return self._frame(apply_chain(self.chain, table), frame)

    def _frame(self, table: Table, source: pd.DataFrame) -> pd.DataFrame:
        frame = decode(table)
        frame.attrs = dict(source.attrs)
        before, after = self.header, table.header
        was_default = before.target is not None and target_name(source) == before.target_attribute.name
        if was_default and after.target is not None and after.target < len(after.attributes) - 1:
            frame.attrs[TARGET] = after.target_attribute.name
        # Filters on rows may reorder them, and then the old index would mislead.
        if len(frame) == len(source) and not any(works_on_rows(step.spec) for step in self.chain):
            frame.index = source.index
        own_names = {str(name): name for name in source.columns.tolist() if not isinstance(name, str)}
        return frame.rename(columns=own_names) if own_names else frame


def _check_integers(frame: pd.DataFrame) -> None:
    """Every column passes through Weka's doubles, even one that no filter touches."""
    for name, column in columns_of(frame, "iu").items():
        if (column.dropna().abs() > 2**53).any():
            raise DataError(f"Column {name!r} has whole numbers too long for Weka to keep; drop it, or make it text.")
