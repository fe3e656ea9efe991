"""An exported model's new rows, matched to its columns and labels by name, without pandas."""

import warnings
from collections.abc import Sequence
from datetime import date, datetime, timedelta, timezone
from typing import Any

import numpy as np

from wekabench.data.labels import is_mismatch, means_missing, spell
from wekabench.ports.portable.base import Floats

_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)  # noqa: UP017  An exported file may meet Python 3.10.


def values_of(rows: Any, columns: Sequence[dict[str, Any] | None]) -> Floats:
    """One float a cell. Each of ``columns`` has a name, a kind and labels, or is None if the model never reads it."""
    if not hasattr(rows, "keys"):
        raise TypeError("The rows must map column names to sequences of values, as a dict of lists or a frame does.")
    keys, found = {str(key): key for key in rows.keys()}, {}  # noqa: SIM118
    for place, column in enumerate(columns):
        if column is not None:
            if column["name"] not in keys:
                raise ValueError(f"The data has no column {column['name']!r}, which the training data has.")
            found[place] = _read(rows[keys[column["name"]]], **column)
    lengths = sorted({len(cells) for cells in found.values()} or {len(rows[key]) for key in keys.values()})
    if len(lengths) != 1:
        raise ValueError(f"The columns must all have one length, but have {lengths}.")
    values = np.full((lengths[0], len(columns)), np.nan)
    for place, cells in found.items():
        values[:, place] = cells
    return values


def _read(given: Any, name: str, kind: str, labels: Sequence[str]) -> Floats:
    held = given.dtype.kind if isinstance(getattr(given, "dtype", None), np.dtype) else "O"
    cells = np.atleast_1d(np.asarray(given, dtype=None if held in "fiuM" else object))
    if cells.ndim > 1:
        raise ValueError(f"Column {name!r} is there twice, or holds more than one value a row.")
    if kind == "numeric" and held in "fiu":
        return cells.astype(np.float64)
    codes: dict[Any, int] = {}
    places = [
        codes.setdefault(cell, len(codes)) for cell in (cells.astype("M8[us]") if held == "M" else cells).tolist()
    ]
    known = [cell for cell in codes if not _is_gap(cell)]
    numbers, counts = np.full(len(codes), np.nan), np.bincount(np.array(places, dtype=np.intp), minlength=len(codes))
    at = np.array([codes[cell] for cell in known], dtype=np.intp)
    if kind in ("numeric", "date"):
        numbers[at] = [_amount(cell, name, kind) for cell in known]
    else:
        numbers[at] = _positions(known, counts[at], name, labels)
    return numbers[places]


def _is_gap(cell: Any) -> bool:
    """None, or one of the marks that do not equal themselves: NaN, and pandas' NaT and NA."""
    same = cell == cell
    return cell is None or not (isinstance(same, bool | np.bool_) and same)


def _amount(cell: Any, name: str, kind: str) -> float:
    """A number, or a date as milliseconds since 1970."""
    try:
        if means_missing(cell) or kind == "numeric":
            return np.nan if means_missing(cell) else float(cell)
        moment = datetime.fromisoformat(cell.isoformat() if isinstance(cell, date) else str(cell).strip())
        return (moment.replace(tzinfo=moment.tzinfo or _EPOCH.tzinfo) - _EPOCH) / timedelta(milliseconds=1)
    except (TypeError, ValueError):
        wanted = "a number" if kind == "numeric" else "a date such as 2024-12-31"
        raise ValueError(f"Column {name!r} has {cell!r}, which is not {wanted}.") from None


def _positions(cells: list[Any], counts: Any, name: str, labels: Sequence[str]) -> Floats:
    position = {label: place for place, label in enumerate(labels)}
    positions = np.array([position.get(text, np.nan) for text in spell(cells, labels)], dtype=np.float64)
    if unknown := [at for at in np.flatnonzero(np.isnan(positions)).tolist() if not means_missing(cells[at])]:
        rows, sample = int(counts[unknown].sum()), ", ".join(repr(cells[at]) for at in unknown[:4])
        if is_mismatch(len(labels), len(unknown), rows, rows + int(counts[~np.isnan(positions)].sum())):
            raise ValueError(
                f"Column {name!r} has {sample}, but the training data has {', '.join(map(repr, labels[:4]))}; "
                "spell the labels alike, or make the new ones missing."
            )
        warnings.warn(f"In {name!r} the model does not know {sample}; such cells count as missing.", stacklevel=2)
    return positions
