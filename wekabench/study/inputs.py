"""The forms in which data may be given: a frame, a path or the wrapper's ``Instances``."""

import os
from typing import Any

import numpy as np
import pandas as pd

from wekabench.data.dataset import Dataset
from wekabench.data.files import read_for_modelling
from wekabench.data.frames import plain_frame
from wekabench.errors import UsageError
from wekabench.learners.base import Learner
from wekabench.study.design import Testing
from wekabench.weka.wrapper import from_instances

#: A DataFrame, the path of a file that ``read`` takes, or python-weka-wrapper3's ``Instances``.
Data = Any


def is_path(data: object) -> bool:
    return isinstance(data, str | os.PathLike)


def refuse_swapped(scheme: object, data: object, call: str) -> None:
    """``call`` shows the right order, for a user who gave the data in the scheme's place and the reverse."""

    def is_data(given: Any) -> bool:
        return isinstance(given, pd.DataFrame) or (is_path(given) and os.path.isfile(given))  # noqa: PTH113 (Path's may raise)

    if is_data(scheme) and not is_data(data):
        raise UsageError(f"The first two arguments are swapped; write {call}.")


def as_frame(data: Data, read_options: dict[str, Any] | None = None) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return plain_frame(data)
    if is_path(data):
        return read_for_modelling(data, read_options or {})
    if hasattr(data, "class_index") and hasattr(data, "jobject"):
        return from_instances(data)
    raise UsageError(f"Data must be a DataFrame, a path or Weka's Instances, not a {type(data).__name__}.")


def target_of(data: Data, target: Any) -> Any:
    """The target that was named, or else the class that is set in the wrapper's ``Instances``."""
    if isinstance(target, pd.Series | pd.DataFrame | np.ndarray):
        name = str(getattr(target, "name", None) or "class")
        raise UsageError(f"The target is the name of a column of the data, as in target={name!r}, not its values.")
    has_class = target is None and hasattr(type(data), "class_index") and data.class_index >= 0
    return data.class_attribute.name if has_class else target


def learner_and_dataset(
    learner: Learner,
    data: Data,
    read_options: dict[str, Any] | None,
    target: Any,
    testing: Testing | None = None,
    **roles: Any,
) -> tuple[Learner, Dataset]:
    """The data, and the learner made ready for it. ``roles`` are the other arguments of ``Dataset.of``."""
    frame = as_frame(data, read_options)
    hidden = testing.hidden(frame) if testing else {}
    dataset = Dataset.of(frame, learner.needs.tasks, target=target_of(data, target), hidden=hidden, **roles)
    dataset.require(learner.needs)
    return learner.for_data(dataset.table(learner.needs)), dataset
