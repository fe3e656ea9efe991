"""Models that are trained once, saved, and used on new data here or in Weka."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from wekabench.analysis.learned import frames
from wekabench.api.learned import Learned
from wekabench.data.dataset import Dataset, Task
from wekabench.data.frame_tables import decode_column
from wekabench.data.matching import as_labels, conform, unknown_labels
from wekabench.data.table import Header, Table
from wekabench.errors import DataError, UsageError
from wekabench.learners.base import Engine, Model
from wekabench.learners.costs import as_costs
from wekabench.learners.insides import exported
from wekabench.learners.registry import learner_for
from wekabench.learners.saving import open_model, save_model
from wekabench.ports.portable.base import decided
from wekabench.spec import Spec, shorten
from wekabench.study.inputs import Data, as_frame, learner_and_dataset, refuse_swapped, target_of
from wekabench.weka.requirements import needs_of

if TYPE_CHECKING:
    from wekabench.ports.portable.estimator import PortedClassifier, PortedRegressor


@dataclass(frozen=True, eq=False, repr=False)
class TrainedModel(Learned):
    """What ``train`` and ``load_model`` give. ``str`` of it is the model as the Explorer shows it.

    ``rules``, ``plot_tree``, ``importances``, ``coefficients``, ``tables``, ``members`` and ``explain`` give what it
    has learned. Behind filters, they speak of the filtered columns.
    """

    _model: Model
    _header: Header | None
    #: The classifier with all of its options, after any filters.
    spec: str
    #: The columns that ``train`` kept from the model, each with the reason. It is empty in a loaded model.
    left_out: dict[str, str] = field(default_factory=dict)
    _notes: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def _of(cls, model: Model, training: Table, spec: str, left_out: dict[str, str]) -> "TrainedModel":
        """A model that has just been fitted. Two schemes do not count the rows that their rules cover, so we must."""
        made = cls(model, training.header, spec, left_out)
        if made._core.name not in ("OneR", "DecisionStump") or made._rules is None:
            return made
        return replace(made, _notes={"counts": made._rules.counts_on(made._core.seen(training)).tolist()})

    def _with(self, model: Model, spec: str) -> "TrainedModel":
        return replace(self, _model=model, spec=spec, _notes={})

    @property
    def target(self) -> str:
        return self._known_header.target_attribute.name

    @property
    def columns(self) -> list[str]:
        """The columns that new data must have, in any order."""
        return [a.name for a in self._known_header.attributes if a.name != self.target and not a.placeholder]

    @property
    def classes(self) -> list[Any]:
        """The class labels in Weka's order; empty in a regression."""
        return self._known_header.target_attribute.values

    @property
    def chosen(self) -> dict[str, Any]:
        """What the fit chose for itself, such as a tuned model's options or the columns that a filter selected."""
        return dict(self._notes.get("chosen") or self._model.chosen)

    def predict(self, data: Data, *, read: dict[str, Any] | None = None) -> pd.DataFrame:
        """A row for each row of ``data``, under its index: ``predicted``, and a ``p_`` column for each class.

        Columns and labels are matched by name. Other columns are ignored, and a label that the model does not know
        counts as missing. If ``data`` has the target, it comes first as ``actual``; the model never sees it.
        ``data`` may also be a dict of columns, or of one row's values.
        """
        data = _from_dict(data)
        # Matching tidies the columns that it uses, so a frame need not be looked through first.
        frame = data if isinstance(data, pd.DataFrame) and data.columns.nlevels == 1 else as_frame(data, read)
        target, names = self._known_header.target_attribute, frame.columns
        predicted, moved = self._model.answer(conform(frame, self._known_header, hide_target=True))
        names = names if names.inferred_type == "string" else names.map(str)
        actual = frame.iloc[:, names.tolist().index(target.name)] if target.name in names else None
        columns = {} if actual is None else {"actual": as_labels(actual, target)}
        if not target.labels:
            columns["predicted"] = decode_column(predicted[:, 0], target)
        else:
            codes = decided(predicted) if moved is None else np.nan_to_num(moved, nan=-1).astype(np.intp)
            columns["predicted"] = pd.Categorical.from_codes(codes, dtype=self._class_dtype, validate=False)
        shares = {f"p_{label}": predicted[:, index] for index, label in enumerate(target.labels)}
        return frames.frame({**columns, **shares}, frame.index)

    def predict_proba(self, data: Data, *, read: dict[str, Any] | None = None) -> pd.DataFrame:
        """Only the ``p_`` columns of ``predict``, in the order of ``classes``.

        >>> train("J48", wekabench.bundled("iris")).predict_proba(wekabench.bundled("iris")).iloc[0].tolist()
        [1.0, 0.0, 0.0]
        """
        if not self.classes:
            raise UsageError(f"The target {self.target!r} is a number, so there are no probabilities; use predict.")
        return self.predict(data, read=read).iloc[:, -len(self.classes) :]

    def unknown_labels(self, data: Data, *, read: dict[str, Any] | None = None) -> dict[str, list[Any]]:
        """For each column that has any, the labels that ``predict`` takes as missing."""
        found = unknown_labels(as_frame(_from_dict(data), read), self._known_header)
        return {name: labels for name, labels in found.items() if name != self.target}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file that ``load_model`` opens or, if its name ends in ``.py``, one that predicts with NumPy alone.

        If the model is Weka's throughout, the Explorer and Weka's ``-l`` open the first kind too, and ``.gz``
        compresses it. The second has ``CLASSES``, ``predict(rows)`` and ``predict_proba(rows)``, and takes the models
        that ``to_port`` takes. An existing model is replaced, whole or not at all. Any other existing file is refused.
        """
        notes = {"spec": self.spec, "counts": self._notes.get("counts"), "chosen": self.chosen}
        save_model(Path(path), self._model, self._known_header, {name: note for name, note in notes.items() if note})

    def to_port(self) -> "PortedClassifier | PortedRegressor":
        """This very model as a fitted scikit-learn estimator, which predicts and pickles without Java.

        It takes a frame, or an array in the order of ``columns``. Its ``classes_`` are sorted.

        Raises:
            UsageError: A classifier, ensemble or filter in the model cannot be exported. It is named.

        >>> iris = wekabench.read(wekabench.bundled("iris"))
        >>> train("J48", iris).to_port().score(iris, iris["class"])
        0.98
        """
        from wekabench.ports.portable.estimator import PortedClassifier, PortedRegressor

        header = self._known_header
        return (PortedClassifier if header.labels else PortedRegressor)(
            *exported(self._model, header), header, self.spec
        )

    @cached_property
    def _class_dtype(self) -> Any:
        return decode_column(np.empty(0), self._known_header.target_attribute).dtype

    @property
    def _known_header(self) -> Header:
        if self._header is None:
            raise UsageError(
                "The model was saved without its header, so its columns and labels are unknown; "
                "name its training data with --header FILE (header= in load_model)."
            )
        return self._header

    def __str__(self) -> str:
        return (self._model.as_weka() or self._model).describe()

    def __repr__(self) -> str:
        return f"<TrainedModel {shorten(self.spec)}>"


def _from_dict(data: Data) -> Data:
    if not isinstance(data, Mapping):
        return data
    columns = {name: cells if pd.api.types.is_list_like(cells) else [cells] for name, cells in data.items()}
    if len(lengths := sorted(set(map(len, columns.values())))) > 1:
        raise DataError(f"The columns must all have one length, but have {lengths}.")
    return pd.DataFrame(columns)


def train(
    classifier: Any,
    data: Data,
    *,
    target: str | int | None = None,
    filters: Any = (),
    tune: dict[str, Any] | None = None,
    costs: Any = None,
    task: Task | None = None,
    group: str | int | None = None,
    keep_identifiers: bool | None = None,
    engine: Engine = "weka",
    read: dict[str, Any] | None = None,
) -> TrainedModel:
    """Fit a classifier, after any filters, on all of ``data``.

    The arguments are those of ``evaluate``, and the model is the one that ``evaluate(..., test=...)`` tests. With
    ``tune``, the options are chosen by cross-validation on ``data``, and ``chosen`` gives them. ``costs`` serve
    a CostSensitiveClassifier, or tuning for a cost.

    >>> model = train("J48", wekabench.bundled("iris"))
    >>> model.predict(wekabench.bundled("iris"))["predicted"][0]
    'Iris-setosa'
    """
    refuse_swapped(classifier, data, "train(classifier, data)")
    learner, dataset = learner_and_dataset(
        learner_for(classifier, filters, as_costs(costs), engine, tune),
        data,
        read,
        target,
        task=task,
        group=group,
        keep_identifiers=keep_identifiers,
    )
    learner.check(table := dataset.table(learner.needs))
    return TrainedModel._of(learner.fit(table), table, learner.spec, dataset.left_out(learner.needs))


def load_model(
    path: str | os.PathLike[str],
    *,
    header: Data = None,
    target: str | int | None = None,
    task: Task | None = None,
    trust: bool = False,
) -> TrainedModel:
    """Open a model saved by ``TrainedModel.save``, the Explorer or Weka's ``-d``.

    A file that holds a Java class outside the allow-list is refused with a ``DataError`` that names the class.

    Args:
        path: The model file.
        header: Only for a model that was saved without its header: its training data, or any data with the same
            columns and labels in the same order.
        target: The target in ``header``; the last column unless given.
        task: ``"classification"`` or ``"regression"``, where that target allows both.
        trust: Load an estimator that holds Python code outside the allow-list, such as a class of your own.
    """
    fitted, known, notes = open_model(Path(path), trust=trust)
    model = TrainedModel(fitted, known, notes["spec"], _notes=notes)
    if model._header is not None or header is None:
        return model
    needs = needs_of(Spec.parse(model.spec))
    dataset = Dataset.of(
        as_frame(header), needs.tasks, target=target_of(header, target), task=task, keep_identifiers=True
    )
    return replace(model, _header=dataset.table(needs).header)
