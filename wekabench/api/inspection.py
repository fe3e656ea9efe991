"""A first look at a dataset."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from wekabench.data.attrs import label_columns
from wekabench.data.dataset import target_name
from wekabench.data.frames import STRINGS, kind_of, label_text, plain_frame, uncollected
from wekabench.data.hazards import Hazard, find_hazards
from wekabench.data.profiles import Columns, profile
from wekabench.study.inputs import Data, as_frame, target_of

#: A numeric target with up to this many values, all whole, is counted as classes.
_MOST_CODES = 30
_MOST_SHOWN = 60


@dataclass(frozen=True, eq=False, repr=False)
class Inspection:
    """What ``inspect`` found. Printing it gives the text of ``wekabench inspect``."""

    rows: int
    target: str
    #: A row for each attribute: ``name``, ``type``, ``missing``, ``distinct``, and ``min``, ``mean``, ``max``.
    columns: pd.DataFrame
    #: The rows in each class, in the labels' order. Empty if the target is continuous.
    classes: "pd.Series[int]"
    #: A row for each thing that would spoil a study: ``kind``, ``column`` and ``detail``.
    hazards: pd.DataFrame

    def __repr__(self) -> str:
        types = ", ".join(f"{count:,} {kind}" for kind, count in self.columns["type"].value_counts().items())
        missing = int(self.columns["missing"].sum())
        share = f" ({missing / (self.rows * len(self.columns)):.1%})" if missing else ""
        parts = [f"Rows: {self.rows:,}\nAttributes: {types}\nMissing values: {missing:,}{share}"]
        parts.append(_table(self.columns.dropna(axis=1, how="all")))
        if len(self.classes):
            shares = (self.classes / max(self.classes.sum(), 1)).map("{:.1%}".format)
            balance = pd.DataFrame({"class": self.classes.index, "rows": self.classes.array, "share": shares.array})
            parts.append(f"Target: {self.target}\n{_table(balance)}")
        lines = []
        for kind, details in self.hazards.groupby("kind", sort=False)["detail"]:
            lines += [f"  {kind}: {detail}" for detail in details.head(10)]
            lines += [f"  {kind}: and {len(details) - 10:,} more."] * (len(details) > 10)
        parts.append("\n".join(["Hazards", *lines]) if lines else "No hazards found.")
        return "\n\n".join(parts)


def _table(frame: pd.DataFrame) -> str:
    return frame.to_string(index=False, na_rep="", float_format="{:.6g}".format, max_rows=_MOST_SHOWN, max_colwidth=40)


@uncollected()
def inspect(data: Data, *, target: str | int | None = None, read: Mapping[str, Any] | None = None) -> Inspection:
    """Size, types, missing values, class balance, and what would spoil a study. No Java is started.

    The hazards are a column that gives the target away, identifiers, free text, a label for nearly every row, several
    targets, constant, empty and mostly missing columns, infinite values, stray text among numbers, lookalike labels,
    rows with no target, classes of fewer than 10 rows, and duplicate or conflicting rows.
    Rows are counted without their weights.

    Args:
        data: A frame, a path or the wrapper's ``Instances``.
        target: By name, or by number from 1. The last attribute unless given.
        read: Options of ``read``, if ``data`` is a path.

    Example:
        >>> inspect("arff/iris.arff").classes.tolist()
        [50, 50, 50]
    """
    frame = plain_frame(as_frame(data, dict(read or {})))
    name, columns = target_name(frame, target_of(data, target)), Columns(frame)
    facts, classes = profile(columns), _classes(pd.Series(columns.by_name[name]))
    found = find_hazards(columns, facts, name, classes, label_columns(frame))
    return Inspection(len(frame), name, facts, classes, pd.DataFrame(found, columns=Hazard._fields, dtype=STRINGS))


def _classes(target: "pd.Series[Any]") -> "pd.Series[int]":
    kind = kind_of(target)
    if kind == "numeric":
        counts = pd.Series(target.to_numpy(np.float64, na_value=np.nan)).value_counts().sort_index()
        counts = (
            counts
            if len(counts) <= _MOST_CODES and all(value.is_integer() for value in counts.index)
            else counts.iloc[:0]
        )
    else:
        counts = (target if kind in ("nominal", "string") else target.iloc[:0]).value_counts(sort=False)
    return counts.set_axis(pd.Index([label_text(label) for label in counts.index], dtype=str)).rename("rows")
