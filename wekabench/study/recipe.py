"""Recipes: steps that prepare a dataset once, before it is folded."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from wekabench.data.dataset import column_name, target_name
from wekabench.data.frame_tables import decode_column, encode
from wekabench.data.frames import STRINGS, TARGET, WEIGHT, kind_of, label_text
from wekabench.errors import DataError, UsageError
from wekabench.learners.preparation import FrameFilters
from wekabench.spec import Spec
from wekabench.study.steps import Bin, ColumnRef, Extract, MergeRare, RecipeStep
from wekabench.weka.registry import has
from wekabench.weka.specs import resolve


def apply_recipe(frame: pd.DataFrame, recipe: Sequence[RecipeStep], target: ColumnRef | None) -> pd.DataFrame:
    """Run the steps in order. ``target`` is the class that Weka's filters are told of."""
    classes = set()
    for number, step in enumerate(recipe, 1):
        ((name, argument),) = (
            (name, argument) for name, argument in step if argument is not None and name != "allow_leak"
        )
        try:
            if name == "filter":
                if not step.allow_leak:
                    _refuse_leak(resolve(argument, "filter"))
                classes.add(target_name(frame, target))
                frame = FrameFilters.fit(frame, argument, target)[1]
            else:
                frame = _STEPS[name](frame.rename(columns=str), argument)
        except (UsageError, DataError) as error:
            raise type(error)(f"recipe step {number} ({name}): {error}") from error
    if target is not None and (moved := classes.intersection(frame.columns) - {target_name(frame, target)}):
        raise UsageError(f"The recipe moves {moved.pop()!r} away from column {target}; give the target by name.")
    return frame


def apply_to_test(frame: pd.DataFrame, recipe: Sequence[RecipeStep]) -> pd.DataFrame:
    for name in _FITTED.intersection(name for step in recipe for name in step.model_fields_set):
        raise UsageError(f"The recipe's step {name} would treat the test file differently; use the study's filters.")
    for step in recipe:
        if step.relabel:  # The test rows need not have every label.
            frame = frame.rename(columns=str)
            has_labels = {
                column: set(_labels(frame[column_name(frame, column)]).cat.categories) for column in step.relabel
            }
            known = {
                c: {old: new for old, new in pairs.items() if old in has_labels[c]} for c, pairs in step.relabel.items()
            }
            step = RecipeStep(relabel=known)
        frame = apply_recipe(frame, [step], None)
    return frame


def _refuse_leak(spec: Spec) -> None:
    for part in spec.walk():
        learns = has(part, "class use") and part.short_name not in ("ClassOrder", "StratifiedRemoveFolds")
        if learns or (has(part, "filter") and part.short_name == "Resample" and part.get("no-replacement") is None):
            harm = "learn from the test rows' classes" if learns else "copy rows into both training and test folds"
            raise UsageError(
                f"{part.short_name} would {harm}, which flatters every score. Move it to the study's filters, "
                "which are fitted inside each fold, or add allow_leak = true to the step."
            )


def _names(frame: pd.DataFrame, columns: Sequence[ColumnRef]) -> list[str]:
    names = []
    for column in columns:
        span = None if column in frame else re.fullmatch(r"(\d+)-(\d+)", str(column))
        if span and int(span[1]) > int(span[2]):
            raise UsageError(f"The range {column} runs backwards.")
        names += [column_name(frame, one) for one in (range(int(span[1]), int(span[2]) + 1) if span else [column])]
    return names


def _set_names(frame: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    old = [name for name in frame.columns if name != WEIGHT]
    if len(old) != len(names):
        raise DataError(f"There are {len(names)} names for {len(old)} columns.")
    return frame.rename(columns=dict(zip(old, names, strict=True)))


def _keep(frame: pd.DataFrame, columns: Sequence[ColumnRef]) -> pd.DataFrame:
    return frame[_names(frame, columns) + [WEIGHT] * (WEIGHT in frame)]


def _move_last(frame: pd.DataFrame, column: ColumnRef) -> pd.DataFrame:
    name = column_name(frame, column)
    frame = _keep(frame, [*(other for other in frame.columns if other not in (name, WEIGHT)), name])
    frame.attrs.pop(TARGET, None)
    return frame


def _changed(frame: pd.DataFrame, column: ColumnRef, change: Any) -> pd.DataFrame:
    name = column_name(frame, column)
    frame = frame.copy(deep=False)
    frame[name] = change(frame[name])
    return frame


def _labels(column: "pd.Series[Any]") -> "pd.Series[Any]":
    table = encode(column.to_frame("x"), nominal={"x"})
    (attribute,) = table.header.attributes
    return pd.Series(decode_column(table.column(0), attribute), column.index).cat.rename_categories(attribute.labels)


def _each(change: Any, frame: pd.DataFrame, columns: Sequence[ColumnRef]) -> pd.DataFrame:
    for name in _names(frame, columns):
        frame = _changed(frame, name, change)
    return frame


def _numbers(column: "pd.Series[Any]") -> "pd.Series[Any]":
    try:
        return _labels(column).astype(object).astype(np.float64)
    except ValueError as error:
        raise DataError(f"Column {column.name!r} has a label that is no number ({error}).") from error


def _positions(column: "pd.Series[Any]") -> "pd.Series[Any]":
    codes: pd.Series[Any] = _labels(column).cat.codes
    return codes.astype(np.float64).where(codes >= 0)


def _missing(frame: pd.DataFrame, markers: dict[str, list[float | str]]) -> pd.DataFrame:
    def without(column: "pd.Series[Any]", values: list[float | str]) -> "pd.Series[Any]":
        texts = set(map(label_text, values))
        if isinstance(column.dtype, pd.CategoricalDtype):
            return column.cat.remove_categories([c for c in column.cat.categories if label_text(c) in texts])
        return column.mask(column.map(label_text).isin(texts))

    for column, values in markers.items():
        frame = _changed(frame, column, lambda found, values=values: without(found, values))
    return frame


def _mapped(column: "pd.Series[Any]", new: dict[str, str]) -> Any:
    labelled = _labels(column)
    if unknown := sorted(new.keys() - set(labelled.cat.categories)):
        raise DataError(f"Column {column.name!r} has no label {unknown[0]!r}.")
    codes, labels = pd.factorize(labelled.cat.categories.map(lambda label: new.get(label, label)))
    return pd.Categorical.from_codes(np.append(codes, -1)[labelled.cat.codes], labels)


def _relabel(frame: pd.DataFrame, columns: dict[str, dict[str, str]]) -> pd.DataFrame:
    for column, new in columns.items():
        frame = _changed(frame, column, lambda found, new=new: _mapped(found, new))
    return frame


def _merge_rare(frame: pd.DataFrame, step: MergeRare) -> pd.DataFrame:
    counts = _labels(frame[column_name(frame, step.column)]).value_counts()
    rare = dict.fromkeys(counts.index[counts < step.below], step.into)
    return _changed(frame, step.column, lambda column: _mapped(column, rare))


def _bin(frame: pd.DataFrame, step: Bin) -> pd.DataFrame:
    if kind_of(frame[column_name(frame, step.column)]) != "numeric":
        raise DataError(f"Column {step.column!r} is not numeric.")
    edges = [-np.inf, *step.edges, np.inf]
    return _changed(frame, step.column, lambda column: pd.cut(column, edges, labels=step.labels, ordered=False))


def _extract(frame: pd.DataFrame, step: Extract) -> pd.DataFrame:
    def found(column: "pd.Series[Any]") -> "pd.Series[Any]":
        text = _labels(column).astype(STRINGS)
        parts = text.str.extract(step.pattern)[0]
        if (unmatched := parts.isna() & text.notna()).any():
            raise DataError(f"The pattern does not match {text[unmatched].iloc[0]!r}.")
        return _labels(parts)

    return _changed(frame, step.column, found)


_STEPS: dict[str, Any] = {
    "names": _set_names,
    "rename": lambda frame, new: frame.rename(columns={column_name(frame, old): name for old, name in new.items()}),
    "drop": lambda frame, columns: frame.drop(columns=_names(frame, columns)),
    "keep": _keep,
    "move_last": _move_last,
    "nominal": partial(_each, _labels),
    "numeric": partial(_each, _numbers),
    "positions": partial(_each, _positions),
    "missing": _missing,
    "relabel": _relabel,
    "number_rows": lambda frame, column: _changed(frame, column, lambda old: np.arange(1.0, len(old) + 1)),
    "first_rows": lambda frame, count: frame.head(count),
    "drop_rows_missing": lambda frame, columns: frame.dropna(subset=_names(frame, columns)),
    "bin": _bin,
    "merge_rare": _merge_rare,
    "extract": _extract,
}


#: Steps whose effect depends on the rows that they meet.
_FITTED = {"filter", "merge_rare", "positions", "number_rows", "first_rows"}
