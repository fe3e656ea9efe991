"""One header for several files. Weka matches columns and labels by position, so a test set needs its training set's."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from wekabench.data.faults import Fault, caution, shown
from wekabench.data.frame_tables import columns_of
from wekabench.data.frames import OPEN_ENDED, STRINGS, WEIGHT, Kind, kind_of, label_text
from wekabench.data.matching import labels_for
from wekabench.data.relations import split_rows, stack_cells
from wekabench.data.sparse import SparseLabels, SparseLabelsDtype, sparse_labels, sparse_zeros

#: Numbers may be another file's labels, as when only the training set has a room 104B. More than this are not.
_MOST_LABELS = 10_000


@dataclass(frozen=True)
class ColumnOutline:
    kind: Kind
    #: How many values are not missing. A column with none has no say in the type.
    known: int
    #: The labels, or else the distinct values unless there are too many for labels.
    values: list[Any] | None = None
    inner: "Outline" = field(default_factory=dict)


Outline = dict[str, ColumnOutline]


def outline(frame: pd.DataFrame) -> Outline:
    """What ``merge`` needs to know of a frame."""
    return {name: _outline(column) for name, column in columns_of(frame).items()}


def _outline(column: "pd.Series[Any]") -> ColumnOutline:
    kind = kind_of(column)
    if kind == "relational":
        return ColumnOutline(kind, int(column.count()), inner=outline(stack_cells(column, 0)[0]))
    if isinstance(column.dtype, pd.SparseDtype):
        return ColumnOutline(kind, len(column))
    if isinstance(column.dtype, SparseLabelsDtype):
        return ColumnOutline(kind, len(column), list(column.dtype.labels))
    if kind == "nominal":
        labels = column.astype("category").cat.categories
        return ColumnOutline(kind, max(int(column.count()), len(labels)), [label_text(label) for label in labels])
    distinct = column.dropna().unique()
    return ColumnOutline(kind, int(column.count()), distinct.tolist() if len(distinct) <= _MOST_LABELS else None)


def merge(outlines: list[Outline]) -> Outline:
    """The columns that most of the widest files have, in the first one's order, with every file's labels."""
    if not outlines:
        return {}
    votes = Counter(frozenset(each) for each in outlines)
    support = {names: sum(count for other, count in votes.items() if other <= names) for names in votes}
    names = max(outlines, key=lambda each: support[frozenset(each)])
    return {name: _merge([each[name] for each in outlines if name in each]) for name in names}


def _merge(columns: list[ColumnOutline]) -> ColumnOutline:
    columns = [column for column in columns if column.known] or columns[:1]
    textual = [column for column in columns if column.kind in ("nominal", "string")]
    kind = max(textual or columns, key=lambda column: column.known).kind
    if kind == "relational":
        return ColumnOutline(kind, 1, inner=merge([column.inner for column in columns if column.inner]))
    if kind != "nominal":
        return ColumnOutline(kind, 1)
    labels = dict.fromkeys(label for column in textual for label in column.values or ())
    for column in columns:
        if column.kind == "numeric":
            labels |= dict.fromkeys(labels_for(sorted(column.values or ()), list(labels)))
    return ColumnOutline(kind, 1, list(labels))


def under_header(frame: pd.DataFrame, header: Outline) -> pd.DataFrame:
    """The frame under the common header. A column that it lacks, such as a test set's class, is missing throughout."""
    columns = columns_of(frame)
    if extra := [name for name in columns if name not in header]:
        raise Fault(f"the other files have no column {shown(extra[0])}, so this one cannot share their header")
    if frame.attrs.get(OPEN_ENDED):
        zeros = pd.Series(sparse_zeros(len(frame)), frame.index)
        columns = {name: zeros for name, wanted in header.items() if wanted.kind == "numeric"} | columns
    if absent := [name for name in header if name not in columns]:
        caution(f"the file has no {', '.join(map(shown, absent[:5]))}, so missing values stand in")
    nothing = pd.Series(np.nan, frame.index)
    conformed = {name: _as_wanted(name, columns.get(name, nothing), wanted) for name, wanted in header.items()}
    if WEIGHT in frame:
        conformed[WEIGHT] = frame[WEIGHT]
    result = pd.DataFrame(conformed, index=frame.index)
    result.attrs = frame.attrs
    return result


def _as_wanted(name: str, column: "pd.Series[Any]", wanted: ColumnOutline) -> Any:
    kind = kind_of(column)
    if kind == wanted.kind == "relational":
        stacked, edges = stack_cells(column, 0)
        return split_rows(under_header(stacked, wanted.inner), edges, column.notna().to_numpy())
    if kind == wanted.kind != "nominal":
        return column
    if isinstance(array := column.array, SparseLabels) and wanted.kind == kind:
        common = tuple(wanted.values or ())
        own = array.dtype.labels
        if own[:1] == common[:1] and set(own) <= set(common):
            places = np.array([*map(common.index, own), -1])
            return sparse_labels(places[array.codes], array.rows, len(array), common, among=None)
    empty = column.isna().all()
    if empty and wanted.kind in ("numeric", "date"):
        return np.full(len(column), np.nan) if wanted.kind == "numeric" else np.full(len(column), "NaT", "M8[us]")
    if wanted.kind in ("nominal", "string") and (empty or kind in ("numeric", "nominal", "string")):
        codes, distinct = pd.factorize(column)
        texts = pd.array(labels_for(distinct.tolist(), wanted.values or []), dtype=STRINGS).take(codes, allow_fill=True)
        if kind == "numeric" and not empty:
            caution(f"the numbers in {shown(name)} are written as text, which another file has there")
        if wanted.kind == "string":
            return texts
        labels = pd.Index(wanted.values or [], dtype=str)
        places = labels.get_indexer(pd.Index(texts))
        if ((places < 0) == (codes < 0)).all():
            return pd.Categorical.from_codes(places, labels)
    raise Fault(f"{shown(name)} is {kind} here and {wanted.kind} in another file, so they cannot share a header")
