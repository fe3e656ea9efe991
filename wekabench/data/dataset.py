"""The defaults of modelling: which column is the target, what task it sets, and which columns stay out."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from wekabench.data.frame_tables import check_columns, columns_of, encode, names_of
from wekabench.data.frames import DECLARED, STRINGS, TARGET, kind_of
from wekabench.data.table import Header, Rows, Table
from wekabench.errors import DataError, UsageError, suggest

Task = Literal["classification", "regression"]
TASKS: frozenset[Task] = frozenset({"classification", "regression"})
CLASSIFICATION: frozenset[Task] = frozenset({"classification"})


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
    return str(frame.attrs[TARGET]) if frame.attrs.get(TARGET) in names else names[-1]


def identifiers(frame: pd.DataFrame, target: str | None = None) -> dict[str, str]:
    """Columns that only name the rows, each with the reason."""
    found = {}
    for name, column in columns_of(frame).items():
        if name == target or len(column) < 3:
            continue
        kind = kind_of(column)
        if kind == "numeric" and _counts_rows(column):
            found[name] = "only counts the rows"
        elif kind in ("string", "nominal") and column.nunique() == len(column):
            found[name] = "differs in every row"
    return found


def _counts_rows(column: "pd.Series[Any]") -> bool:
    """Whether the values are consecutive whole numbers: in order, or from 0 or 1 in any order."""
    if isinstance(column.dtype, pd.SparseDtype):
        return False
    values = column.to_numpy(np.float64, na_value=np.nan)
    low = values.min()
    if not low.is_integer() or values.max() - low != len(values) - 1:
        return False
    # A few small measurements can be a shuffled count by chance.
    shuffled = low in (0, 1) and len(values) >= 10
    return bool((np.diff(np.sort(values) if shuffled else values) == 1).all())


def choose_task(frame: pd.DataFrame, target: str, possible: frozenset[Task], asked: Task | None = None) -> Task:
    """The task that the target sets, given those that the schemes can do."""
    if asked is not None and asked not in TASKS:
        raise UsageError(f"The task must be classification or regression, not {asked!r}.")
    column = columns_of(frame)[target]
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
        check_columns(frame)
        name = target_name(frame, target)
        group_name = None if group is None else column_name(frame, group, "group column")
        if group_name == name:
            raise UsageError(f"Column {name!r} cannot be both the target and the group.")
        unseen = {column_name(frame, column): why for column, why in (hidden or {}).items()}
        if name in unseen:
            raise UsageError(f"Column {name!r} {unseen[name]}, so it cannot be the target.")
        return cls(frame, name, choose_task(frame, name, possible, task), group_name, keep_identifiers, unseen)

    def require(self, needs: Requirements) -> None:
        """Refuse a learner that cannot do the task."""
        if self.task not in needs.tasks:
            raise DataError(f"The target {self.target!r} calls for {self.task}, which this scheme cannot do.")

    @cached_property
    def _identifiers(self) -> dict[str, str]:
        return {} if self.keep_identifiers or self.frame.attrs.get(DECLARED) else identifiers(self.frame, self.target)

    def left_out(self, needs: Requirements) -> dict[str, str]:
        """The columns that a learner does not see, each with the reason."""
        columns = columns_of(self.frame) if needs.text else {}
        left_out = {
            name: why for name, why in self._identifiers.items() if not needs.text or kind_of(columns[name]) != "string"
        }
        left_out |= self.hidden
        return left_out if self.group is None else {**left_out, self.group: "names the groups"}

    @cached_property
    def groups(self) -> Rows | None:
        if self.group is None:
            return None
        codes, _ = pd.factorize(columns_of(self.frame)[self.group])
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
        frame = self.frame.rename(columns=str)
        if frame.shape[1] > 1 and len(names_of(frame)) - len(left_out) < 2:
            reasons = "; ".join(f"{name!r} {why}" for name, why in left_out.items()) or "there is only the target"
            raise DataError(f"No column is left to learn from ({reasons}); --keep-identifiers keeps identifiers.")
        if needs.positions:
            frame = frame.assign(**dict.fromkeys(left_out, np.nan))
        else:
            frame = frame.drop(columns=list(left_out))
        frame = with_text(frame, self.target) if needs.text else frame
        nominal = set() if needs.text else text_columns(frame)
        if self.task == "classification":
            nominal.add(self.target)
        table = encode(frame, self.target, nominal=nominal)
        attributes = tuple(replace(a, placeholder=True) if a.name in left_out else a for a in table.header.attributes)
        return replace(table, header=Header(attributes, table.header.target), groups=self.groups)


def text_columns(frame: pd.DataFrame) -> set[str]:
    return {name for name, column in columns_of(frame, "OUSm").items() if kind_of(column) == "string"}


def with_text(frame: pd.DataFrame, target: str | None) -> pd.DataFrame:
    """The frame for a consumer of strings. A table's text that often repeats was read as labels, and is text again."""
    if frame.attrs.get(DECLARED) or text_columns(frame) - {target}:
        return frame
    labels = {
        name: column.cat.categories
        for name, column in frame.select_dtypes("category").items()
        if name != target and column.cat.categories.inferred_type == "string"
    }
    phrases = [name for name, found in labels.items() if found.str.contains(" ").any()]
    return frame.astype(dict.fromkeys(phrases or labels, STRINGS))
