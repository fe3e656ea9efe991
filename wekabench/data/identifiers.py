"""Columns that name the rows rather than describe them."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wekabench.data.frames import kind_of
from wekabench.data.slips import NUMBER

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|#")
#: Patterns for a name's words, in lower case and joined by spaces.
_ID = re.compile(r"^id |(^| )(id|uid|uuid|guid|identifier)$")
_IDENTIFIER = re.compile(rf"{_ID.pattern}|^(index|idx|key|#|no|nr|unnamed|serial|row ?(id|no|nr|num|number)?)$")
_MAY_BE_IDENTIFIER = re.compile(r"(^| )(no|nr|num|number|#|code|key|ref|record|case|sample|subject|instance|patient)$")
_MEASUREMENT = re.compile(
    r"\b(year|yr|season|quarter|month|week|day|date|hour|minute|second|time|period|age|epoch|step|dose|temp|temperature"
    r"|size|length|width|height|depth|weight|distance|speed|price|amount|income|score|rank|level|degree|percent"
    r"|area|volume|mass|salary|cost|revenue|population|pressure"
    r"|experience|tenure|duration|iteration|generation|cycle)s?\b"
)
#: A number, perhaps with a sign, a currency or a unit.
_AMOUNT = re.compile(r"\W{0,3}\d[\d,.]*\D{0,8}")
_YEARS = 1800, 2100
_FEWEST_NAMED = 20


class Identifier(NamedTuple):
    reason: str
    #: False if it could as well be a measurement.
    sure: bool = True
    #: Rows that are next to each other in this column have the same target far more often than by chance.
    telling: bool = False
    #: Its cells are phrases, which a model could use as words.
    phrases: bool = False
    #: If it is rather a measurement that was read as text, a cell that is no plain number.
    spoiler: str | None = None


def find_identifiers(
    columns: Mapping[str, Any], target: str | None, *, classify: bool, labels: bool = True
) -> dict[str, Identifier]:
    """``columns`` are as ``arrays_by_name`` gives them. Nominal ones are looked at only with ``labels``."""
    found, y = {}, None if target is None else columns[target]
    for place, (name, column) in enumerate(columns.items()):
        if name == target:
            continue
        if isinstance(column, np.ndarray):
            kind = "numeric"
        elif isinstance(column, pd.arrays.SparseArray) and 2 * column.npoints > len(column):
            kind, column = "numeric", np.asarray(column, np.float64)
        elif not isinstance(column, pd.Series):  # Mostly 0.
            continue
        else:
            kind = kind_of(column)
        if kind == "numeric":
            values = column if isinstance(column, np.ndarray) else column.to_numpy(np.float64, na_value=np.nan)
            if _starts_like_one(values):
                found[name] = _of_numbers(name, values, y, classify=classify, first=place == 0)
            if y is not None and len(values) >= _FEWEST_NAMED and not found.get(name) and _ID.search(_words(name)):
                found[name] = _in_disguise(values, y, classify=classify)
        elif kind == "string" or (kind == "nominal" and labels):
            found[name] = _of_text(name, column)
    return {name: identifier for name, identifier in found.items() if identifier}


def named_like_one(name: str) -> bool:
    return bool(_IDENTIFIER.search(_words(name)))


def _words(name: str) -> str:
    return " ".join(_WORD.findall(name)).lower()


def _of_text(name: str, column: "pd.Series[Any]") -> Identifier | None:
    rows = len(column)
    if rows < 3 or (isinstance(column.dtype, pd.CategoricalDtype) and 4 * len(column.dtype.categories) < rows):
        return None
    distinct, known = column.dropna().unique(), int(column.count())
    if 2 * len(distinct) <= known or not known:
        return None
    words = np.median([len(str(text).split()) for text in distinct[:200]])
    if len(distinct) == rows or (known >= 20 and len(distinct) >= 0.95 * known):
        reason = "differs in every row" if len(distinct) == rows else "differs in nearly every row"
        return Identifier(reason, phrases=words > 1, spoiler=_spoiler(name, distinct))
    return Identifier("is free text", phrases=True) if known >= 10 and words >= 4 else None


def _spoiler(name: str, distinct: Any) -> str | None:
    sample = [str(text) for text in distinct[:200]]
    if named_like_one(name) or _MAY_BE_IDENTIFIER.search(_words(name)):
        return None
    if sum(bool(_AMOUNT.fullmatch(text)) for text in sample) < 0.75 * len(sample):
        return None
    return next((text for text in map(str, distinct) if not re.match(NUMBER, text)), None)


def _starts_like_one(values: NDArray[np.float64]) -> bool:
    """A glance that rules out most columns, of which there may be very many."""
    if len(values) < 3:
        return False
    head = [value for value in values[:20].tolist() if value == value]
    return all(map(float.is_integer, head)) and 2 * len(set(head)) > len(head)


def _of_numbers(name: str, values: NDArray[np.float64], y: Any, *, classify: bool, first: bool) -> Identifier | None:
    known = values[~np.isnan(values)]
    distinct = np.unique(known)
    count = len(distinct)
    if count < 3 or count < 0.9 * len(values) or not np.isfinite(distinct).all() or (distinct % 1).any():
        return None
    low, high = distinct[0], distinct[-1]
    steps = np.diff(known)
    ordered = bool((steps >= 0).all() or (steps <= 0).all())
    # A few small measurements can look like a count by chance, the more so if shuffled or with gaps.
    if high - low + 1 == count == len(values):
        counts = ordered or count >= 10
    else:
        counts = high - low < 2 * count and count >= (10 if ordered else 30)
    reason = "only counts the rows" if counts else "is named like an identifier and differs in nearly every row"
    telling = y is not None and _tells(values, y, classify=classify)
    if named_like_one(name):
        # Scattered numbers that the target follows may be a measurement: NO is a gas, and ID an inner diameter.
        sure = counts or not telling or (classify and name != "NO")
        return Identifier(reason, sure=sure, telling=telling) if counts or count >= 10 else None
    if name in ("x", "t") or _MEASUREMENT.search(_words(name)):
        return None
    years = _YEARS[0] <= low and high <= _YEARS[1]
    if counts and not years:
        # Files are often sorted by class, while an amount that follows a count is often a trend.
        return Identifier(reason, sure=not telling or (classify and 0 <= low <= 3), telling=telling)
    if telling and (_MAY_BE_IDENTIFIER.search(_words(name)) or (classify and (counts or (first and ordered)))):
        return Identifier("has another whole number in nearly every row", sure=False, telling=True)
    return None


def _in_disguise(values: NDArray[np.float64], y: Any, *, classify: bool) -> Identifier | None:
    """A column with an identifier's name that a filter has scaled, or that has a few rows for each patient, say."""
    known = values[~np.isnan(values)]
    if len(np.unique(known)) >= max(len(known) / 5, _FEWEST_NAMED) and _tells(values, y, classify=classify):
        return Identifier("is named like an identifier", sure=False, telling=True)
    return None


def _tells(values: NDArray[np.float64], y: Any, *, classify: bool) -> bool:
    codes = pd.factorize(y if classify else np.asarray(y), sort=not classify)[0]
    known = (codes >= 0) & ~np.isnan(values)
    codes = codes[known][np.argsort(values[known], kind="stable")]
    if len(codes) < 10 or codes.min() == codes.max():
        return False
    # How unlike neighbours are, beside any two rows.
    if classify:
        apart = np.mean(codes[1:] != codes[:-1]) / (1 - np.sum((np.bincount(codes) / len(codes)) ** 2))
    else:
        apart = np.mean(np.diff(codes).astype(float) ** 2) / (2 * np.var(codes))
    # By chance this is 1, give or take 1 / sqrt(rows).
    return bool(1 - apart >= np.clip(3.5 / np.sqrt(len(codes)), 0.15, 0.75))
