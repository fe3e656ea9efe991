"""What in a dataset would spoil a study."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from wekabench.data.columns import TEXT, pick, strings_of
from wekabench.data.faults import shown
from wekabench.data.frames import label_text
from wekabench.data.identifiers import find_identifiers
from wekabench.data.leaks import amount_leaks, class_leaks, codes_of
from wekabench.data.profiles import Columns
from wekabench.data.slips import NUMBER, lookalike_labels, stray_text
from wekabench.wording import counted, listed

#: With fewer rows than the usual number of folds, a class is absent from some test folds.
_FOLDS = 10


class Hazard(NamedTuple):
    kind: str
    column: str | None
    detail: str


def find_hazards(
    columns: Columns, profile: pd.DataFrame, target: str, classes: "pd.Series[int]", labels: Collection[str] = ()
) -> list[Hazard]:
    """``classes`` is empty for a regression. ``labels`` are all the targets of multi-label data."""
    if not columns.length:
        return [Hazard("no rows", None, "The data has no rows.")]
    classify = not classes.empty
    leaks = (class_leaks if classify else amount_leaks)(columns, target)
    found = [_about("leak", name, how) for name, how in leaks if name not in labels]
    naming = find_identifiers(columns.by_name, target, classify=classify)
    naming = {name: identifier for name, identifier in naming.items() if identifier.spoiler is None}
    for name, identifier in naming.items():
        why = identifier.reason + ", and gives the target away" * identifier.telling
        found.append(_about("free text" if identifier.reason == "is free text" else "identifier", name, why))
    if len(labels) > 1:
        detail = f"{listed(list(map(shown, labels)))} are all targets; a model predicts one and sees no other."
        found.append(Hazard("several targets", None, detail))
    found += _of_counts(profile, columns.length, target, naming)
    found += _of_values(columns, profile)
    found += _of_classes(target, classes, int(profile["missing"].iloc[columns.names.index(target)]))
    return found + list(_duplicates(columns, target, naming, classify=classify))


def _about(kind: str, name: str, said: str) -> Hazard:
    return Hazard(kind, name, f"{shown(name)} {said}.")


def _of_counts(profile: pd.DataFrame, rows: int, target: str, naming: Collection[str]) -> Iterator[Hazard]:
    facts = (profile[fact].tolist() for fact in ("name", "type", "missing", "distinct"))
    for name, kind, missing, distinct in zip(*facts, strict=True):
        if missing == rows:
            yield _about("empty", name, "is missing in every row")
        elif distinct == 1 and rows > 1:
            yield _about("constant", name, "has only one value")
        elif 2 * missing > rows and name != target:
            yield _about("mostly missing", name, f"is missing in {missing / rows:.0%} of the rows")
        if kind in ("nominal", "string") and 2 * distinct > rows - missing >= 20 and name not in naming:
            size = f"{distinct:,} labels in {rows - missing:,} rows"
            yield _about("many labels", name, f"has {size}, so a model can do little but remember rows by it")


def _of_values(columns: Columns, profile: pd.DataFrame) -> Iterator[Hazard]:
    for place in np.flatnonzero(np.isinf(profile["min"]) | np.isinf(profile["max"])).tolist():
        values = columns.numbers[place] if place in columns.numbers else columns.sparse[place][0]
        yield _about("infinite", columns.names[place], f"is infinite in {counted(int(np.isinf(values).sum()), 'row')}")
    for place, column in columns.others.items():
        stray = alike = None
        if isinstance(array := column.array, pd.Categorical):
            labels = tuple(map(label_text, array.categories.tolist()))
            mixed, alike = _of_labels(labels)
            stray = stray_text(pick(pa.array(labels, TEXT), array.codes)) if mixed else None
        elif columns.kinds[place] == "string":
            stray = stray_text(strings_of(column))
            alike = lookalike_labels(list(map(label_text, column.dropna().unique()[:10_000])))
        if stray:
            yield _about("stray text", columns.names[place], stray)
        if alike:
            yield _about("lookalike labels", columns.names[place], alike)


@lru_cache(maxsize=16)
def _of_labels(labels: tuple[str, ...]) -> tuple[bool, str | None]:
    """Whether numbers are among words, and what is said of lookalikes. Wide data has the same labels over and over."""
    return len({bool(re.match(NUMBER, label)) for label in labels}) > 1, lookalike_labels(list(labels))


def _of_classes(target: str, classes: "pd.Series[int]", missing: int) -> Iterator[Hazard]:
    if missing:
        yield Hazard(
            "no target", target, f"The target is missing in {counted(missing, 'row')}, which cannot be scored."
        )
    if len(tiny := classes[classes < _FOLDS]):
        some = ", ".join(f"{shown(label)} ({count})" for label, count in tiny.head(8).items())
        more = f" and {len(tiny) - 8} more" if len(tiny) > 8 else ""
        yield Hazard("tiny class", target, f"Too few rows to be in each of {_FOLDS} folds: {some}{more}.")


def _duplicates(columns: Columns, target: str, naming: Collection[str], *, classify: bool) -> Iterator[Hazard]:
    features = np.array([name != target and name not in naming for name in columns.names])
    if not features.any():
        return
    # A sum of hashes, to which zeros add nothing, so that sparse columns are never spread out.
    factors = (_hashes(np.arange(len(features)) + np.pi) | np.uint64(1)) * features
    hashes = np.zeros(columns.length, np.uint64)
    for places, block in columns.blocks():
        hashes += factors[places] @ _hashes(block)
    for place, column in columns.others.items():
        hashes += _hashes(codes_of(column) + 1.0) * factors[place]
    if columns.sparse:
        places, values, rows = columns.cells()
        np.add.at(hashes, rows, _hashes(values) * factors[places])
    if np.diff(np.sort(hashes)).all():
        return
    table = pd.DataFrame({"features": hashes, "target": codes_of(columns.by_name[target])})
    if copies := int(table.duplicated().sum()):
        detail = f"{counted(copies, 'row')} with an earlier twin, so a model may be tested on what it was trained on."
        yield Hazard("duplicate rows", None, detail)
    labelled = table[table["target"] >= 0]
    disputed = labelled.groupby("features")["target"].transform("nunique") > 1
    if classify and disputed.any():
        detail = f"{counted(int(disputed.sum()), 'row')} with the attributes of another row but a different class."
        yield Hazard("conflicting rows", None, detail)


def _hashes(values: NDArray[Any]) -> NDArray[np.uint64]:
    alike = values + 0.0  # Makes 0 of -0.
    alike[np.isnan(alike)] = np.nan
    return np.asarray(pd.util.hash_array(alike.ravel())).reshape(values.shape)
