"""The defaults of modelling: which column is the target, what task it sets, and which columns stay out."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from wekabench.data.attrs import label_columns
from wekabench.data.faults import Fault, option, shown
from wekabench.data.frame_tables import arrays_by_name, columns_of, encode_columns, names_of, weights_of
from wekabench.data.frames import DECLARED, STRINGS, TARGET, WEIGHT, kind_of, plain_frame
from wekabench.data.identifiers import Identifier, find_identifiers, named_like_one
from wekabench.data.labels import means_missing
from wekabench.data.table import Attribute, Header, Rows, Table
from wekabench.errors import DataError, UsageError, suggest
from wekabench.wording import listed

Task = Literal["classification", "regression"]
TASKS: frozenset[Task] = frozenset({"classification", "regression"})
CLASSIFICATION: frozenset[Task] = frozenset({"classification"})
_WORDS = "turn text into words with --filter StringToWordVector (filters= in Python)"


@dataclass(frozen=True)
class Requirements:
    """What a learner asks of its data."""

    tasks: frozenset[Task] = TASKS
    #: It consumes strings, so text is not made nominal.
    text: bool = False
    #: Its options count columns, so a column that is left out must keep its place.
    positions: bool = False


def column_name(frame: pd.DataFrame, column: str | int, role: str = "column") -> str:
    """A column given by name, or by number from 1 as in Weka. A name wins over a number."""
    names = names_of(frame)
    text = str(column)
    if text in names:
        return text
    if names and text in ("first", "last"):
        return names[0 if text == "first" else -1]
    if text.isdecimal() and 1 <= int(text) <= len(names):
        return names[int(text) - 1]
    raise UsageError(f"The data has no {role} {text!r}; {suggest(text, names)}")


def target_name(frame: pd.DataFrame, target: str | int | None = None) -> str:
    """The target: the last attribute unless named."""
    if target is not None:
        return column_name(frame, target, "target column")
    if not (names := names_of(frame)):
        raise DataError("The data has no columns.")
    if frame.attrs.get(TARGET) in names:
        return str(frame.attrs[TARGET])
    return (label_columns(frame) or names[-1:])[0]


def _column(frame: pd.DataFrame, name: str) -> "pd.Series[Any]":
    return frame.iloc[:, list(map(str, frame.columns.tolist())).index(name)]


def identifiers(frame: pd.DataFrame, target: str | None = None) -> dict[str, str]:
    """Columns that only name the rows, each with the reason."""
    return {name: one.reason for name, one in find_identifiers(arrays_by_name(frame), target, classify=True).items()}


def choose_task(frame: pd.DataFrame, target: str, possible: frozenset[Task], asked: Task | None = None) -> Task:
    """The task that the target sets, given those that the schemes can do."""
    if asked is not None and asked not in TASKS:
        raise UsageError(f"The task must be classification or regression, not {asked!r}.")
    column = _column(frame, target)
    kind = kind_of(column)
    if kind == "relational":
        raise DataError(f"The target {target!r} is relational; name another column.")
    if column.isna().all():
        raise DataError(f"The target {target!r} is missing in every row.")
    if kind in ("nominal", "string"):
        if asked == "regression":
            raise DataError(f"The target {target!r} holds labels, so it cannot be used for regression.")
        return "classification"
    if kind == "date":
        whole = codes = False
    else:
        distinct = np.asarray(column.dropna().unique(), dtype=np.float64)
        whole = bool((distinct == np.round(distinct)).all())
        codes = whole and len(distinct) <= max(20, min(len(column) // 5, 200))
    if asked == "classification" or (asked is None and possible == CLASSIFICATION):
        if codes or (whole and asked):
            return "classification"
        raise DataError(
            f"The target {target!r} is continuous ({column.nunique()} different values), so it cannot be classified; "
            "name another target or use a regression scheme."
        )
    if asked is None and codes and possible == TASKS and not frame.attrs.get(DECLARED):
        raise UsageError(
            f"The target {target!r} holds whole numbers that may be class codes or amounts; "
            "choose with --task classification or --task regression (task= in Python)."
        )
    return "regression"


@dataclass(frozen=True, eq=False)
class Dataset:
    """A frame with its target and task settled."""

    frame: pd.DataFrame
    target: str
    task: Task
    #: Rows that share a value of this column stay in one fold. It is never a feature.
    group: str | None = None
    #: True keeps identifiers and False leaves them out. None leaves them out unless the file declared its types.
    keep_identifiers: bool | None = None
    #: Further columns that are never features, each with the reason.
    hidden: Mapping[str, str] = field(default_factory=dict)
    _tables: dict[tuple[bool, bool], Table] = field(default_factory=dict, repr=False)

    @classmethod
    def of(
        cls,
        frame: pd.DataFrame,
        possible: frozenset[Task],
        *,
        target: str | int | None = None,
        task: Task | None = None,
        group: str | int | None = None,
        keep_identifiers: bool | None = None,
        hidden: Mapping[str, str] | None = None,
    ) -> "Dataset":
        if not len(frame):
            raise DataError("The data has no rows.")
        frame = plain_frame(frame)
        name, labels = target_name(frame, target), label_columns(frame)
        if target is None and len(labels) > 1 and frame.attrs.get(TARGET) not in labels:
            raise UsageError(
                f"The data has {len(labels)} targets, {listed(list(map(repr, labels)))}; "
                "choose one with --target (target= in Python), and the others are left out."
            )
        group_name = None if group is None else column_name(frame, group, "group column")
        if group_name == name:
            raise UsageError(f"Column {name!r} cannot be both the target and the group.")
        unseen = {column_name(frame, column): why for column, why in (hidden or {}).items()}
        if name in unseen:
            raise UsageError(f"Column {name!r} {unseen[name]}, so it cannot be the target.")
        unseen |= {label: "is another target" for label in labels if label != name}
        task = choose_task(frame, name, possible, task)
        if WEIGHT in frame.columns and not weights_of(frame)[_column(frame, name).notna().to_numpy()].any():
            raise DataError(f"Every row with a target has the weight 0 in {WEIGHT}, so there is nothing to learn from.")
        return cls(frame, name, task, group_name, keep_identifiers, unseen)

    def require(self, needs: Requirements) -> None:
        """Refuse a learner that cannot do the task."""
        if self.task not in needs.tasks:
            raise DataError(f"The target {self.target!r} calls for {self.task}, which this scheme cannot do.")

    @cached_property
    def _columns(self) -> dict[str, Any]:
        return arrays_by_name(self.frame) | self._dates

    @cached_property
    def _text(self) -> set[str]:
        return text_columns(self.frame)

    @cached_property
    def _dates(self) -> "dict[str, pd.Series[Any]]":
        """Dates that pandas' readers left as text, where ours would have read them."""
        names = () if self.frame.attrs.get(DECLARED) else sorted(self._text - {self.target, *self._never})
        return {name: dates for name in names if (dates := _as_dates(_column(self.frame, name))) is not None}

    @cached_property
    def _strings(self) -> set[str]:
        return self._text - self._dates.keys()

    @cached_property
    def _never(self) -> dict[str, str]:
        return {**self.hidden} if self.group is None else {**self.hidden, self.group: "names the groups"}

    @property
    def _as_declared(self) -> bool:
        return self.keep_identifiers is None and bool(self.frame.attrs.get(DECLARED))

    @cached_property
    def _identifiers(self) -> dict[str, Identifier]:
        """Those that are left out. Raises where only the user can tell."""
        if self.keep_identifiers:
            return {}
        columns = {name: column for name, column in self._columns.items() if name not in self._never}
        as_declared = self._as_declared
        found = find_identifiers(columns, self.target, classify=self.task == "classification", labels=not as_declared)
        if self.keep_identifiers is False:
            return found
        if len(columns) == 2:  # The only predictor is there to be used, unless it is clearly none.
            doubted = [name for name, one in found.items() if one.telling and (as_declared or not one.sure)]
            found = {name: one for name, one in found.items() if name not in doubted or named_like_one(name)}
        for name, identifier in found.items():
            if identifier.spoiler is not None:
                raise DataError(
                    f"Column {name!r} holds amounts, but is text because of {shown(identifier.spoiler)}; mend such "
                    f"cells, name a mark for missing with {option('missing', 'TEXT')}, or leave the column out with "
                    "--drop-identifiers (keep_identifiers=False)."
                )
            if identifier.telling and (as_declared or not identifier.sure):
                raise UsageError(
                    f"Column {name!r} {identifier.reason}, yet it gives the target away, as an identifier does in a "
                    "sorted file; leave it out with --drop-identifiers, or keep it as Weka would with "
                    "--keep-identifiers (keep_identifiers=False or True in Python and study files)."
                )
        # Weka's classifiers refuse strings, so there is no number of Weka's to keep to.
        return {name: one for name, one in found.items() if not as_declared or name in self._strings}

    def left_out(self, needs: Requirements) -> dict[str, str]:
        """The columns that a learner does not see, each with the reason."""
        left_out = {}
        for name, identifier in self._identifiers.items():
            text = name in self._strings and not named_like_one(name)
            if text and needs.text:
                continue
            if text and identifier.phrases and self._as_declared:
                raise DataError(
                    f"Column {name!r} is free text, which this scheme cannot learn from; {_WORDS}, "
                    "or leave it out with --drop-identifiers (keep_identifiers=False)."
                )
            left_out[name] = identifier.reason
        return left_out | self._never

    @cached_property
    def groups(self) -> Rows | None:
        if self.group is None:
            return None
        codes, _ = pd.factorize(_column(self.frame, self.group))
        if (codes < 0).any():
            raise DataError(f"The group column {self.group!r} is missing in row {self.frame.index[codes < 0][0]}.")
        return np.asarray(codes, dtype=np.intp)

    def table(self, needs: Requirements) -> Table:
        """The table for a learner. Learners with the same needs share one."""
        view = needs.text, needs.positions and bool(self.left_out(needs))
        if view not in self._tables:
            self._tables[view] = self._encode(needs)
        return self._tables[view]

    def _encode(self, needs: Requirements) -> Table:
        left_out = self.left_out(needs)
        columns = {name: column for name, column in self._columns.items() if name not in left_out}
        if len(columns) < 2:
            raise self._nothing_left(left_out)
        if needs.text and not self.frame.attrs.get(DECLARED):
            columns |= {name: columns[name].astype(STRINGS) for name in _text_read_as_labels(columns, self.target)}
        if needs.positions:
            columns = {name: columns.get(name, np.full(len(self.frame), np.nan)) for name in self._columns}
        nominal = set() if needs.text else self._strings - left_out.keys()
        if self.task == "classification":
            nominal.add(self.target)
        table = encode_columns(columns, self.frame, self.target, nominal)
        attributes = tuple(
            replace(a, placeholder=True) if a.name in left_out else _whole(a) if a.name == self.target else a
            for a in table.header.attributes
        )
        return replace(table, header=Header(attributes, table.header.target), groups=self.groups)

    def _nothing_left(self, left_out: dict[str, str]) -> DataError:
        reasons = listed([f"{name!r} {why}" for name, why in left_out.items()] or ["there is only the target"])
        found = [self._identifiers[name] for name in left_out if name in self._identifiers]
        advice = "; --keep-identifiers keeps identifiers" if found else ""
        if any(identifier.phrases for identifier in found):
            advice = f"; {_WORDS}"
        return DataError(f"No column is left to learn from ({reasons}){advice}.")


def _as_dates(column: "pd.Series[Any]") -> "pd.Series[Any] | None":
    if not any(re.match(r"\w+[-/. ]\w+[-/., ]+\d", str(text)) for text in column.dropna().head(1)):
        return None
    from wekabench.data.tables.dates import dates_in

    codes, distinct = pd.factorize(column)
    try:
        dates = dates_in([None if means_missing(text) else str(text).strip() for text in distinct.tolist()])
    except Fault as fault:
        raise DataError(f"In column {column.name!r}, {fault.cause}.") from None
    return None if dates is None else pd.Series(np.append(dates, np.datetime64("NaT", "us"))[codes], column.index)


def _whole(target: Attribute) -> Attribute:
    """Class codes have one spelling, whether they came as 0 or as 0.0."""
    if all(isinstance(value, float) and value.is_integer() and abs(value) < 2**53 for value in target.given):
        return replace(target, given=tuple(map(int, target.given)))
    return target


def text_columns(frame: pd.DataFrame) -> set[str]:
    return {name for name, column in columns_of(frame, "OUS").items() if kind_of(column) == "string"}


def with_text(frame: pd.DataFrame, target: str | None) -> pd.DataFrame:
    """The frame for a consumer of strings."""
    if frame.attrs.get(DECLARED):
        return frame
    names = _text_read_as_labels(arrays_by_name(frame), target)
    return frame.astype({name: STRINGS for name in frame.columns if str(name) in names})


def _text_read_as_labels(columns: Mapping[str, Any], target: str | None) -> list[str]:
    """A table's text that often repeats was read as labels. If there is no other text, it is what a user means."""
    features = {name: column for name, column in columns.items() if name != target and isinstance(column, pd.Series)}
    if any(kind_of(column) == "string" for column in features.values()):
        return []
    labels = {
        name: column.cat.categories
        for name, column in features.items()
        if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.categories.inferred_type == "string"
    }
    return [name for name, found in labels.items() if found.str.contains(" ").any()] or list(labels)
