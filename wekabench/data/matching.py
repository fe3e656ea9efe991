"""The one place where new data meets a model: its columns and labels are matched to the training header by name."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from wekabench.data.faults import Fault, caution, shown
from wekabench.data.frame_tables import arrays_by_name, doubles_of, stack, weights_of
from wekabench.data.frames import OPEN_ENDED, SPARSE, WEIGHT, is_sparse, kind_of, label_text, plain_column
from wekabench.data.labels import MANY_LABELS, folded, is_mismatch, means_missing, spell
from wekabench.data.sparse import SparseLabels, sparse_zeros
from wekabench.data.table import Attribute, Floats, Header, Table
from wekabench.errors import DataError
from wekabench.wording import counted, listed

#: Up to this many rows, plain Python is quicker than pandas' work on each column.
_FEW_ROWS = 16
#: A file of any length may be tallied, so only this many unknown labels of a column are remembered.
_MOST_KEPT = 100_000
_LOST = frozenset({"None", "NA", "N/A", "n/a", "null", "NULL"})


@dataclass(frozen=True)
class _Unknown:
    """The values of one column that are none of its attribute's labels."""

    attribute: Attribute
    values: list[Any]
    rows: int
    #: The rows that have any value.
    among: int

    @property
    def is_mismatch(self) -> bool:
        return is_mismatch(len(self.attribute.labels), len(self.values), self.rows, self.among)


class _Tally:
    def __init__(self, header: Header) -> None:
        self.header, self.matches = header, np.zeros(len(header.attributes), np.int64)
        self.unknown: dict[str, _Unknown] = {}

    def add(self, table: Table, unknown: list[_Unknown]) -> None:
        cells = table.values
        gaps = cells.indices[np.isnan(cells.data)] if table.is_sparse else np.isnan(cells).nonzero()[1]
        self.matches += len(table) - np.bincount(gaps, minlength=len(self.matches))
        for new in unknown:
            old = self.unknown.get(new.attribute.name, _Unknown(new.attribute, [], 0, 0))
            values = list(dict.fromkeys(old.values + new.values))[:_MOST_KEPT]
            self.unknown[new.attribute.name] = _Unknown(
                new.attribute, values, old.rows + new.rows, old.among + new.among
            )

    def total(self) -> list[_Unknown]:
        # Blocks with no unknown label count too. A column inside bags has only its own count.
        matches = dict(zip(self.header.names, self.matches.tolist(), strict=True))
        return [
            replace(found, among=found.rows + matches[name]) if name in matches else found
            for name, found in self.unknown.items()
        ]


_tally: ContextVar[_Tally] = ContextVar("tally")


def conform(frame: pd.DataFrame, header: Header, *, quiet: bool = False, hide_target: bool = False) -> Table:
    """Encode new rows as ``header`` has it. Extra columns are ignored, and the target may be absent.

    A label that the header lacks is missing, with one warning for all. The result shares the header unless new
    strings or bags had to be added to it.

    Args:
        quiet: Neither warn about unknown labels nor refuse them, for rows that have been matched once already.
        hide_target: Leave the target missing, whatever the frame has there.

    Raises:
        DataError: A column is absent or of another type, or its labels are mostly unknown.
    """
    values = _few_plain_rows(frame, header, hide_target)
    table, unknown = (
        _match(frame, header, hide_target) if values is None else (Table(header, values, np.ones(len(values))), [])
    )
    if quiet:
        return table
    _tell_lost_labels(frame, header)
    if (tally := _tally.get(None)) and tally.header is header:
        tally.add(table, unknown)
    elif unknown:
        _report(unknown, header)
    return table


@contextmanager
def judged_together(header: Header) -> Iterator[None]:
    """For the blocks of one file: ``conform`` only counts unknown labels, and they are judged once, at the end."""
    token = _tally.set(tally := _Tally(header))
    try:
        yield
    finally:
        _tally.reset(token)
    if tally.unknown:
        _report(tally.total(), header)


def unknown_labels(frame: pd.DataFrame, header: Header) -> dict[str, list[Any]]:
    """For each feature that has any, the values that ``conform`` takes as missing."""
    return {found.attribute.name: found.values for found in _match(frame, header, True)[1]}


def as_labels(column: "pd.Series[Any]", attribute: Attribute) -> Any:
    """A target's values in the spelling of its predictions, so that the two compare. Unknown classes stay as given."""
    column = plain_column(column)
    if attribute.kind != "nominal":
        return column.array
    codes, distinct = pd.factorize(column)
    given, known = distinct.tolist(), dict(zip(attribute.labels, attribute.values, strict=True))
    texts = labels_for(given, attribute.labels)
    new = {text: value for text, value in zip(texts, given, strict=True) if text not in known}
    known |= {text: value for text, value in new.items() if not means_missing(value)}
    place = {text: index for index, text in enumerate(known)}
    places = np.array([*(place.get(text, -1) for text in texts), -1])
    return pd.Categorical.from_codes(places[codes], pd.Index(list(known.values()), tupleize_cols=False))


def labels_for(values: Sequence[Any], labels: Sequence[str]) -> list[str]:
    """Each value as the label that it means, or else as its own text."""
    try:
        return spell(values, labels)
    except ValueError as error:
        raise DataError(str(error)) from None


def _report(unknown: list[_Unknown], header: Header) -> None:
    def sample(values: Sequence[Any]) -> str:
        return listed([shown(label_text(value)) for value in values], most=4)

    wrong = [found for found in unknown if found.is_mismatch]
    # One row says little about one column, but much if it misses in most of them.
    missed = [found for found in unknown if found.rows == found.among and len(found.attribute.labels) <= MANY_LABELS]
    if len(missed) >= 3 and 2 * len(missed) > sum(a.kind == "nominal" for a in header.attributes):
        wrong = missed
    if wrong:
        first = wrong[0]
        others = f" (likewise {counted(len(wrong) - 1, 'other column')})" if len(wrong) > 1 else ""
        raise DataError(
            f"Column {first.attribute.name!r} has {sample(first.values)} in {first.rows:,} of "
            f"{counted(first.among, 'row')}, but the training data has {sample(first.attribute.labels)}{others}; "
            "spell the labels alike, or make the new ones missing."
        )
    places = [f"{sample(f.values)} in {shown(f.attribute.name)} ({counted(f.rows, 'row')})" for f in unknown]
    caution(f"labels that the training data lacks count as missing: {listed(places, most=8)}")


_fragile: "WeakKeyDictionary[Header, list[tuple[str, str]]]" = WeakKeyDictionary()


def _tell_lost_labels(frame: pd.DataFrame, header: Header) -> None:
    """pandas' readers make NaN of labels such as None. Ours do not, and give categories."""
    if (fragile := _fragile.get(header)) is None:
        features = (a for index, a in enumerate(header.attributes) if a.kind == "nominal" and index != header.target)
        fragile = _fragile[header] = [(a.name, label) for a in features for label in _LOST.intersection(a.labels)]
    lost = [
        f"{shown(label)} in {shown(name)}"
        for name, label in fragile
        if name in frame and "category" not in (column := frame[name]).dtype.name
        if column.isna().any() and not column.isin([label]).any()
    ]
    if lost:
        caution(
            f"the new data has missing values but never {listed(lost, most=4)}, which training has as a label; "
            "if pandas read it as NaN, give the file's path or use keep_default_na=False"
        )


_positions: "WeakKeyDictionary[Header, list[dict[str, int] | None]]" = WeakKeyDictionary()


def _few_plain_rows(frame: pd.DataFrame, header: Header, hide_target: bool) -> Floats | None:
    """A short cut for a few rows that hold only numbers and exact labels. None for anything else."""
    if not 0 < len(frame) <= _FEW_ROWS or is_sparse(frame):
        return None
    names = frame.columns.tolist()
    places = {str(name): place for place, name in enumerate(names)}
    if len(places) < len(names) or WEIGHT in places:
        return None
    if (positions := _positions.get(header)) is None:
        positions = _positions[header] = [
            {label: code for code, label in enumerate(a.labels)} if a.kind == "nominal" else None
            for a in header.attributes
        ]
    cells, values = frame.to_numpy(object).T.tolist(), []
    for index, (attribute, codes) in enumerate(zip(header.attributes, positions, strict=True)):
        if attribute.placeholder or (index == header.target and (hide_target or attribute.name not in places)):
            values += [np.nan] * len(frame)
            continue
        if attribute.name not in places or attribute.kind not in ("numeric", "nominal"):
            return None
        for cell in cells[places[attribute.name]]:
            if type(cell) in (float, int) and (codes is None or cell != cell):
                values.append(cell)
            elif codes is not None and type(cell) is str and cell in codes:
                values.append(codes[cell])
            else:
                return None
    return np.array(values, np.float64).reshape(-1, len(frame)).T.copy()


def _match(frame: pd.DataFrame, header: Header, hide_target: bool) -> tuple[Table, list[_Unknown]]:
    columns, matched = arrays_by_name(frame), []
    unknown: list[_Unknown] = []
    for index, attribute in enumerate(header.attributes):
        if attribute.placeholder or (index == header.target and (hide_target or attribute.name not in columns)):
            matched.append((attribute, np.full(len(frame), np.nan)))
        elif attribute.name in columns:
            matched.append(_match_column(columns[attribute.name], attribute, unknown))
        elif attribute.kind == "numeric" and frame.attrs.get(OPEN_ENDED):
            matched.append((attribute, sparse_zeros(len(frame))))
        else:
            near = [name for name in columns if folded(name) == folded(attribute.name)]
            hint = f"; rename {near[0]!r} if that is it" if near else ""
            raise DataError(f"The data has no column {attribute.name!r}, which the training data has{hint}.")
    attributes = tuple(pair[0] for pair in matched)
    if attributes != header.attributes:
        header = Header(attributes, header.target)
    values = stack([pair[1] for pair in matched], len(frame), sparse=bool(frame.attrs.get(SPARSE)))
    return Table(header, values, weights_of(frame)), unknown


def _match_column(column: Any, attribute: Attribute, unknown: list[_Unknown]) -> tuple[Attribute, Any]:
    if not isinstance(column, pd.Series):
        held = ("nominal", column.dtype.labels) if isinstance(column, SparseLabels) else ("numeric", ())
        if held == (attribute.kind, attribute.labels):
            return attribute, column
        column = pd.Series(column)
    column = plain_column(column)
    if attribute.kind == "relational":
        return _match_bags(column, attribute, unknown)
    if attribute.kind in ("numeric", "date"):
        return attribute, _amounts(column, attribute)
    codes, distinct = pd.factorize(column)
    given = distinct.tolist()
    if attribute.kind == "string":
        texts = list(map(label_text, given))
        attribute = replace(attribute, labels=tuple(dict.fromkeys([*attribute.labels, *texts])))
    else:
        texts = labels_for(given, attribute.labels)
    position = {label: index for index, label in enumerate(attribute.labels)}
    places = np.array([*(position.get(text, np.nan) for text in texts), np.nan])
    if new := [code for code in np.flatnonzero(np.isnan(places[:-1])).tolist() if not means_missing(given[code])]:
        sizes = np.bincount(codes[codes >= 0])
        rows, matches = int(sizes[new].sum()), int(sizes[~np.isnan(places[:-1])].sum())
        unknown.append(_Unknown(attribute, [given[code] for code in new], rows, rows + matches))
    return attribute, places[codes]


def _match_bags(column: "pd.Series[Any]", attribute: Attribute, unknown: list[_Unknown]) -> tuple[Attribute, Any]:
    present = np.array([isinstance(cell, pd.DataFrame) for cell in column], dtype=bool)
    if not present.any() and column.notna().any():
        raise DataError(f"Column {attribute.name!r} is {kind_of(column)}, but relational in the training data.")
    header, cells = attribute.bags[0].header, column[present].tolist()
    matched = [_match(cell, header, False) for cell in cells]
    if any(found for _, found in matched):  # Judged on all the bags' rows together.
        unknown += _match(pd.concat(cells, ignore_index=True), header, False)[1]
    positions = np.where(present, len(attribute.bags) + np.cumsum(present) - 1, np.nan)
    return replace(attribute, bags=attribute.bags + tuple(bag for bag, _ in matched)), positions


def _amounts(column: "pd.Series[Any]", attribute: Attribute) -> Any:
    """Numbers or dates, which may have come as text."""
    kind = kind_of(column)
    if kind == attribute.kind:
        return doubles_of(column)
    if column.isna().all():
        return np.full(len(column), np.nan)
    problem = f"Column {attribute.name!r} is {kind}, but {attribute.kind} in the training data"
    if kind not in ("nominal", "string"):
        raise DataError(f"{problem}.")
    codes, distinct = pd.factorize(column)
    texts = [None if means_missing(value) else value for value in distinct.tolist()]
    parse: Callable[[list[Any]], Any] = _numbers if attribute.kind == "numeric" else _dates
    try:
        return np.append(doubles_of(pd.Series(parse(texts))), np.nan)[codes]
    except Fault as fault:
        raise DataError(f"{problem}: {fault.cause}.") from None


def _numbers(values: list[Any]) -> Floats:
    numbers = np.full(len(values), np.nan)
    for place, value in enumerate(values):
        try:
            numbers[place] = np.nan if value is None else float(value)
        except (TypeError, ValueError):
            raise Fault(f"{shown(value)} is not a number") from None
    return numbers


def _dates(values: list[Any]) -> Any:
    """As the readers would take them from a file."""
    from wekabench.data.tables.dates import dates_in

    texts = [None if value is None else str(value).strip() for value in values]
    if not any(texts):
        return np.full(len(texts), "NaT", "datetime64[us]")
    if (dates := dates_in(texts)) is None:
        raise Fault(f"values such as {shown(next(filter(None, texts)))} are not all dates in one pattern")
    return dates
