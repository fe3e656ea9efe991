"""The steps of a recipe, as a study file declares them."""

import re
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

ColumnRef = str | int


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, use_attribute_docstrings=True)


class Bin(Strict):
    column: ColumnRef
    edges: list[float] = Field(min_length=1)
    """The upper end of each bin but the last, ascending. A value on an edge falls in the lower bin."""
    labels: list[str]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.edges != sorted(set(self.edges)) or len(set(self.labels)) != len(self.edges) + 1:
            raise ValueError("edges must ascend, and there must be one more label than edges")
        return self


class MergeRare(Strict):
    column: ColumnRef
    below: int = Field(ge=1)
    """Labels with fewer rows than this become one."""
    into: str = "other"


class Extract(Strict):
    column: ColumnRef
    pattern: str
    """A regular expression. The text of its first group replaces the value."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        try:
            groups = re.compile(self.pattern).groups
        except re.error as error:
            raise ValueError(f"the pattern is wrong: {error}") from error
        if not groups:
            raise ValueError("the pattern needs a group in parentheses")
        return self


class RecipeStep(Strict):
    """One step, with exactly one key. Columns go by name, or by their number at this step, counted from 1.

    In a list of columns, "2-5" stands for four of them.
    """

    names: list[str] | None = None
    """New names for all the columns, in order."""
    rename: dict[str, str] | None = None
    drop: list[ColumnRef] | None = None
    keep: list[ColumnRef] | None = None
    """Keep only these columns, in this order."""
    move_last: ColumnRef | None = None
    nominal: list[ColumnRef] | None = None
    """Numbers become labels in ascending order; text keeps its order of first appearance."""
    numeric: list[ColumnRef] | None = None
    """Labels become the numbers that they spell."""
    positions: list[ColumnRef] | None = None
    """Labels become their positions, counted from 0."""
    missing: dict[str, list[float | str]] | None = None
    """For each column, the values that mean missing."""
    relabel: dict[str, dict[str, str]] | None = None
    """For each column, old labels and their new ones. Giving two the same name merges them."""
    number_rows: ColumnRef | None = None
    """Replace a column's values by 1, 2, 3 and so on."""
    first_rows: int | None = Field(default=None, ge=1)
    """Keep only this many rows, from the top."""
    drop_rows_missing: list[ColumnRef] | None = None
    """Drop the rows in which one of these columns is missing."""
    bin: Bin | None = None
    merge_rare: MergeRare | None = None
    extract: Extract | None = None
    filter: str | None = None
    """A Weka filter, with the dataset's target as its class."""
    allow_leak: bool | None = None
    """Beside filter: run it although the test rows' classes, or copies of those rows, will reach the training rows."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.model_dump(exclude_none=True, exclude={"allow_leak"})) != 1:
            raise ValueError("a step takes exactly one key")
        return self
