"""What in a dataset would spoil a study."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from wekabench.data.columns import TEXT, labels_of, pick, strings_of
from wekabench.data.dataset import identifiers
from wekabench.data.faults import shown
from wekabench.data.frame_tables import columns_of
from wekabench.data.frames import kind_of
from wekabench.data.slips import lookalike_labels, stray_text
from wekabench.wording import counted

#: With fewer rows than the usual number of folds, a class is absent from some test folds.
_FOLDS = 10
#: Below this, a column can separate the classes by chance.
_FEWEST_ROWS = 20
_ID_NAME = re.compile(r"(?i:(^|[\W_])id)$|[a-z]I[Dd]$")


class Hazard(NamedTuple):
    kind: str
    column: str | None
    detail: str


def find_hazards(frame: pd.DataFrame, profile: pd.DataFrame, target: str, classes: "pd.Series[int]") -> list[Hazard]:
    """``profile`` has each column's ``missing`` and ``distinct`` counts. ``classes`` is empty for a regression."""
    if not len(frame):
        return [Hazard("no rows", None, "The data has no rows.")]
    columns = columns_of(frame)
    counts = dict(
        zip(columns, zip(profile["missing"].tolist(), profile["distinct"].tolist(), strict=True), strict=True)
    )
    naming = identifiers(frame, target)
    for name, (_, distinct) in counts.items():
        if name != target and _ID_NAME.search(name) and distinct > 0.9 * len(frame) > 9:
            naming.setdefault(name, "is named like an identifier and differs in nearly every row")
    found = [Hazard("identifier", name, f"{shown(name)} {why}.") for name, why in naming.items()]
    for name, column in columns.items():
        found += _of_column(name, column, *counts[name], is_target=name == target)
    features = {name: column for name, column in columns.items() if name != target}
    found += _of_classes(target, classes, counts[target][0])
    telling = [column for name, column in features.items() if name not in naming]
    found += _duplicates(telling, columns[target], classify=not classes.empty)
    return [*_leaks(features, columns[target], classify=not classes.empty), *found]


def _of_column(
    name: str, column: "pd.Series[Any]", missing: int, distinct: int, *, is_target: bool
) -> Iterator[Hazard]:
    if missing == len(column):
        yield Hazard("empty", name, f"{shown(name)} is missing in every row.")
    elif distinct == 1 and len(column) > 1:
        yield Hazard("constant", name, f"{shown(name)} has only one value.")
    elif 2 * missing > len(column) and not is_target:
        yield Hazard("mostly missing", name, f"{shown(name)} is missing in {missing / len(column):.0%} of the rows.")
    if column.dtype == np.float64 and (infinite := int(np.isinf(column.to_numpy()).sum())):
        yield Hazard("infinite", name, f"{shown(name)} is infinite in {counted(infinite, 'row')}.")
    if kind_of(column) not in ("nominal", "string"):
        return
    nominal = kind_of(column) == "nominal"
    labels, codes = labels_of(column) if nominal else ([], np.empty(0))
    if slip := stray_text(pick(pa.array(labels, TEXT), codes) if nominal else strings_of(column)):
        yield Hazard("stray text", name, f"{shown(name)} {slip}.")
    if slip := lookalike_labels(labels):
        yield Hazard("lookalike labels", name, f"{shown(name)} {slip}.")


def _of_classes(target: str, classes: "pd.Series[int]", missing: int) -> Iterator[Hazard]:
    if missing:
        yield Hazard(
            "no target", target, f"The target is missing in {counted(missing, 'row')}, which cannot be scored."
        )
    if len(tiny := classes[classes < _FOLDS]):
        listed = ", ".join(f"{shown(label)} ({count})" for label, count in tiny.head(8).items())
        more = f" and {len(tiny) - 8} more" if len(tiny) > 8 else ""
        yield Hazard("tiny class", target, f"Too few rows to be in each of {_FOLDS} folds: {listed}{more}.")


def _duplicates(features: "list[pd.Series[Any]]", target: "pd.Series[Any]", *, classify: bool) -> Iterator[Hazard]:
    if not features:
        return
    # A sum of hashes, to which zeros add nothing, so that sparse columns are never spread out.
    hashes = np.zeros(len(target), np.uint64)
    factors = np.random.default_rng(0).integers(1 << 63, size=len(features), dtype=np.uint64) * 2 + 1
    for column, factor in zip(features, factors, strict=True):
        if isinstance(array := column.array, pd.arrays.SparseArray) and array.fill_value == 0:
            hashes[array.sp_index.to_int_index().indices] += _hashes(array.sp_values) * factor
        else:
            hashes += _hashes(column.to_numpy() if column.dtype == np.float64 else _codes(column) + 1) * factor
    rows = pd.DataFrame({"features": hashes, "target": _codes(target)})
    if copies := int(rows.duplicated().sum()):
        detail = f"{counted(copies, 'row')} with an earlier twin, so a model may be tested on what it was trained on."
        yield Hazard("duplicate rows", None, detail)
    labelled = rows[rows["target"] >= 0]
    disputed = labelled.groupby("features")["target"].transform("nunique") > 1
    if classify and disputed.any():
        detail = f"{counted(int(disputed.sum()), 'row')} with the attributes of another row but a different class."
        yield Hazard("conflicting rows", None, detail)


def _hashes(values: NDArray[Any]) -> NDArray[np.uint64]:
    return np.asarray(pd.util.hash_array(values) * (values != 0), np.uint64)


def _codes(column: "pd.Series[Any]", *, sort: bool = False) -> NDArray[np.intp]:
    """A number for each distinct value, and -1 for missing."""
    if kind_of(column) == "relational":
        column = column.map(lambda cell: cell.to_csv() if isinstance(cell, pd.DataFrame) else None)
    return np.asarray(pd.factorize(np.asarray(column) if sort else column, sort=sort)[0])


def _leaks(features: "dict[str, pd.Series[Any]]", target: "pd.Series[Any]", *, classify: bool) -> Iterator[Hazard]:
    labels = _codes(target)
    known = labels >= 0
    if known.sum() < _FEWEST_ROWS:
        return
    labels = labels[known]
    beyond_majority = len(labels) - np.bincount(labels).max()
    for name, column in features.items():
        kind = kind_of(column)
        if not classify:
            if kind == kind_of(target) == "numeric" and (r := _correlation(column, target)) >= 0.995:
                yield Hazard("leak", name, f"{shown(name)} all but repeats the target (correlation {r:.3f}).")
            continue
        if isinstance(array := column.array, pd.arrays.SparseArray) and 2 * array.npoints < beyond_majority:
            continue
        ordered = kind == "date" or (kind == "numeric" and column.dtype != object)
        errors = _errors_alone(_codes(column, sort=ordered)[known], labels, ordered=ordered)
        if errors <= 0.01 * len(labels) and beyond_majority >= max(5, 10 * errors):
            share = 1 - errors / len(labels)
            yield Hazard("leak", name, f"{shown(name)} alone gives the class away in {share:.1%} of the rows.")


def _errors_alone(values: NDArray[np.intp], labels: NDArray[np.intp], *, ordered: bool) -> int:
    """About how many rows a rule on this one column gets wrong, without crediting it for remembering single rows."""
    classes = int(labels.max()) + 1
    pairs, sizes = np.unique((values + 1) * classes + labels, return_counts=True)
    # For each value, in order, keep its commonest class.
    order = np.lexsort((sizes, pairs // classes))
    best = order[np.append(np.diff(pairs[order] // classes) != 0, True)]
    outvoted = len(labels) - int(sizes[best].sum())
    singles = int((sizes[best] == 1).sum())
    needless_cuts = np.count_nonzero(np.diff(pairs[best] % classes)) - (classes - 1)
    return outvoted + (min(singles, max(int(needless_cuts), 0)) if ordered else singles)


def _correlation(column: "pd.Series[Any]", target: "pd.Series[Any]") -> float:
    both = np.array([each.to_numpy(np.float64, na_value=np.nan) for each in (column, target)])
    both = both[:, np.isfinite(both).all(axis=0)]
    if both.shape[1] < _FEWEST_ROWS or not np.ptp(both, axis=1).all():
        return 0.0
    return abs(float(np.corrcoef(both)[0, 1]))
