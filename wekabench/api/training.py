"""Models that are trained once, saved, and used on new data here or in Weka."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from wekabench.data.dataset import Dataset, Task
from wekabench.data.frame_tables import columns_of, conform, decode_column
from wekabench.data.table import Floats, Header, Table
from wekabench.errors import UsageError
from wekabench.learners.filtered import resolve_filters, with_filters
from wekabench.learners.scheme import Scheme
from wekabench.learners.standalone import fit_standalone
from wekabench.study.inputs import Data, as_frame, target_of
from wekabench.study.records import decide
from wekabench.weka.classifiers import FittedClassifier
from wekabench.weka.models import read_model, write_model
from wekabench.weka.options import shorten
from wekabench.weka.specs import needs_of


@dataclass(frozen=True, eq=False, repr=False)
class TrainedModel:
    """What ``train`` and ``load_model`` give. ``str`` of it is the model as the Explorer shows it."""

    _classifier: FittedClassifier
    _header: Header | None
    #: The classifier with all of its options, after any filters.
    spec: str
    #: The columns that ``train`` kept from the model, each with the reason. It is empty in a loaded model.
    left_out: dict[str, str] = field(default_factory=dict)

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

    def predict(self, data: Data, *, read: dict[str, Any] | None = None) -> pd.DataFrame:
        """A row for each row of ``data``, under its index: ``predicted``, and a ``p_`` column for each class.

        Columns and labels are matched by name. Other columns are ignored, and a label that the model does not know
        counts as missing. If ``data`` has the target, it comes first as ``actual``; the model never sees it.
        """
        frame, target = as_frame(data, read), self._known_header.target_attribute
        predicted: Floats = self._classifier.predict(self._table(frame))
        given = columns_of(frame)
        columns = {"actual": given[target.name].array} if target.name in given else {}
        columns["predicted"] = decode_column(decide(predicted, bool(target.labels)), target)
        shares = {f"p_{label}": predicted[:, index] for index, label in enumerate(target.labels)}
        return pd.DataFrame({**columns, **shares}, index=frame.index)

    def unknown_labels(self, data: Data, *, read: dict[str, Any] | None = None) -> dict[str, list[Any]]:
        """For each column that has any, the labels that ``predict`` takes as missing."""
        frame = as_frame(data, read)
        given, table, needed = columns_of(frame), self._table(frame), set(self.columns)
        unknown = {
            a.name: given[a.name][np.isnan(table.column(index))].dropna().unique().tolist()
            for index, a in enumerate(table.header.attributes)
            if a.kind == "nominal" and a.name in needed
        }
        return {name: labels for name, labels in unknown.items() if labels}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a file that ``load_model``, the Explorer and Weka's ``-l`` open. A name ending in ``.gz`` compresses.

        An existing model is replaced, whole or not at all. Any other existing file is refused.
        """
        write_model(Path(path), self._classifier, self._known_header, self.spec)

    def _table(self, frame: pd.DataFrame) -> Table:
        return conform(frame.loc[:, frame.columns.map(str) != self.target], self._known_header)

    @property
    def _known_header(self) -> Header:
        if self._header is None:
            raise UsageError(
                "The model was saved without its header, so its columns and labels are unknown; "
                "name its training data with --header FILE (header= in load_model)."
            )
        return self._header

    def __str__(self) -> str:
        return self._classifier.describe()

    def __repr__(self) -> str:
        return f"<TrainedModel {shorten(self.spec)}>"


def train(
    classifier: Any,
    data: Data,
    *,
    target: str | int | None = None,
    filters: Any = (),
    task: Task | None = None,
    keep_identifiers: bool = False,
    read: dict[str, Any] | None = None,
) -> TrainedModel:
    """Fit a Weka classifier, after any filters, on all of ``data``.

    The arguments are those of ``evaluate``, and the model is the one that ``evaluate(..., test=...)`` tests.

    >>> model = train("J48", wekabench.bundled("iris"))
    >>> model.predict(wekabench.bundled("iris"))["predicted"][0]
    'Iris-setosa'
    """
    scheme, full_filters = Scheme.of(classifier), resolve_filters(filters)
    learner = with_filters(scheme, full_filters)
    needs, frame = learner.needs, as_frame(data, read)
    dataset = Dataset.of(
        frame, needs.tasks, target=target_of(data, target), task=task, keep_identifiers=keep_identifiers
    )
    dataset.require(needs)
    table = dataset.table(needs)
    learner.check(table)
    return TrainedModel(
        fit_standalone(scheme, full_filters, table), table.header, learner.spec, dataset.left_out(needs)
    )


def load_model(
    path: str | os.PathLike[str], *, header: Data = None, target: str | int | None = None, task: Task | None = None
) -> TrainedModel:
    """Open a model saved by ``TrainedModel.save``, the Explorer or Weka's ``-d``.

    A file that holds a Java class outside the allow-list is refused with a ``DataError`` that names the class.

    Args:
        path: The model file.
        header: Only for a model that was saved without its header: its training data, or any data with the same
            columns and labels in the same order.
        target: The target in ``header``; the last column unless given.
        task: ``"classification"`` or ``"regression"``, where that target allows both.
    """
    saved = read_model(Path(path))
    model = TrainedModel(saved.classifier, saved.header, saved.spec)
    if saved.header is not None or header is None:
        return model
    needs = needs_of(saved.spec)
    dataset = Dataset.of(
        as_frame(header), needs.tasks, target=target_of(header, target), task=task, keep_identifiers=True
    )
    return replace(model, _header=dataset.table(needs).header)
