"""scikit-learn's ``y`` as a Weka target."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import column_or_1d

from wekabench.data.dataset import CLASSIFICATION, TASKS, Task, choose_task
from wekabench.data.frame_tables import encode
from wekabench.data.frames import kind_of
from wekabench.data.table import Table
from wekabench.errors import DataError


def as_series(y: Any) -> "pd.Series[Any]":
    """One named column, with a category's order kept."""
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    if not isinstance(y, pd.Series | pd.Categorical | pd.Index):
        # NumPy would turn a list of text and NaN into text, and so make "nan" a class.
        mixed = isinstance(y, list | tuple) and np.asarray(y).dtype.kind == "U"
        y = column_or_1d(np.asarray(y, dtype=object if mixed else None), warn=True)
    series: pd.Series[Any] = pd.Series(y)
    return series.rename("class" if series.name is None else str(series.name))


def task_for(y: "pd.Series[Any]", possible: frozenset[Task], asked: Task | None) -> Task:
    """As ``choose_task``, but whole numbers that may be class codes are taken for them, as in scikit-learn."""
    frame = y.to_frame("y")
    if asked is not None:
        return choose_task(frame, "y", TASKS, asked)
    try:
        task = choose_task(frame, "y", CLASSIFICATION)
    except DataError:
        return "regression"
    return task if task in possible or kind_of(y) != "numeric" else "regression"


def encode_target(y: "pd.Series[Any]", task: Task) -> Table:
    """A table of the one column. A category keeps its order, and other labels are sorted."""
    if len(y) and y.isna().all():
        raise DataError("Input y contains NaN in every row, so there is nothing to learn.")
    if kind_of(y) == "numeric":
        numbers = y.dropna().to_numpy(np.float64)
        if np.isinf(numbers).any():
            raise DataError("Input y contains infinity.")
        if task == "classification" and (numbers != np.round(numbers)).any():
            raise DataError("Unknown label type: y is continuous; use WekaRegressor, or make y a category.")
    if task == "classification":
        y = y.astype("category")
        if len(y.cat.categories) == 1:
            raise DataError(f"y has only one class, {y.cat.categories[0]}, and Weka needs at least two.")
    elif kind_of(y) != "numeric" and y.dtype != bool:
        raise DataError(f"y is {kind_of(y)}, but a regression needs numbers.")
    else:
        y = y.astype(np.float64)
    return encode(y.to_frame("y"), "y")


def positions_of(y: "pd.Series[Any]", labels: Any, allowed: Any = None) -> Any:
    """Each value's place among the labels, or -1 if it is missing. ``allowed`` narrows the places that may occur."""
    places = pd.Index(labels, dtype=object).get_indexer(pd.Index(y, dtype=object))
    known = places >= 0 if allowed is None else np.isin(places, allowed)
    if len(new := y[~known & y.notna().to_numpy()].tolist()):
        raise DataError(f"y has the class {new[0]!r}, which is not among the classes that the model started with.")
    return places
