"""A table for people: headings in words, values in their units, and what each heading means."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import takewhile
from typing import TYPE_CHECKING, Any

import pandas as pd

from wekabench.analysis.tables import CELL
from wekabench.experiments.means import MEAN
from wekabench.measures.names import NONE

if TYPE_CHECKING:
    from wekabench.report.page import Block

#: What tables and charts call the ensemble ``none``.
PLAIN = "plain"
#: The columns that name a row.
_NAMING = {*CELL, "class", "learner", "method", "against", "conclusion", "score", "comparison", "step"}


@dataclass(frozen=True)
class Column:
    heading: str
    #: A format spec, for the values times ``scale``. Text has none.
    form: str = ""
    meaning: str = ""
    scale: int = 1


def cell_columns(noun: str = "ensemble") -> dict[str, Column]:
    return {"dataset": Column("Dataset"), "classifier": Column("Classifier"), "ensemble": Column(noun.capitalize())}


@dataclass(frozen=True, eq=False)
class Listing:
    rows: pd.DataFrame
    #: Those to show, in order. One that the rows lack, or that is empty, is left out.
    columns: Mapping[str, Column]
    title: str = ""

    @property
    def _shared(self) -> dict[str, str]:
        """The names that are the same in every row. They move to the caption, which keeps the table narrow."""
        names = (name for name in ("classifier", "dataset") if name in self.columns and "ensemble" in self.columns)
        return {name: self.rows[name].iloc[0] for name in names if self.rows[name].nunique() == 1}

    @property
    def caption(self) -> str:
        names = ", ".join("mean over the datasets" if name == MEAN else name for name in self._shared.values())
        return ": ".join(filter(None, [self.title, names]))

    @property
    def _shown(self) -> dict[str, Column]:
        filled = set(self.rows.dropna(axis="columns", how="all")) - self._shared.keys()
        return {name: column for name, column in self.columns.items() if name in filled}

    def _values(self, name: str) -> "pd.Series[Any]":
        values, column = self.rows[name], self.columns[name]
        if column.form:
            return values.astype(float) * column.scale
        if values.dtype.kind == "b":
            return values.astype(object).map({True: "yes", False: "no"})
        return values.mask(values == NONE, PLAIN) if name == "ensemble" else values

    def text(self) -> pd.DataFrame:
        def written(name: str, form: str) -> list[str]:
            return ["-" if pd.isna(value) else format(value, form) for value in self._values(name)]

        return pd.DataFrame({column.heading: written(name, column.form) for name, column in self._shown.items()})

    def blocks(self) -> list["Block"]:
        from wekabench.report.page import HtmlTable, Note

        if self.rows.empty:
            return []
        shown = self._shown.values()
        frame = pd.DataFrame({column.heading: self._values(name) for name, column in self._shown.items()})
        formats = {column.heading: column.form for column in shown if column.form}
        names = len(list(takewhile(_NAMING.__contains__, self._shown))) or None
        notes = (Note(f"{column.heading}: {column.meaning}") for column in shown if column.meaning)
        return [HtmlTable(frame, self.caption, formats=formats, names=names), *notes]


def blocks_of(listings: Iterable[Listing]) -> list["Block"]:
    """Several tables, with each heading defined once. Tables differ by identity and notes by their text."""
    return list(dict.fromkeys(block for listing in listings for block in listing.blocks()))
