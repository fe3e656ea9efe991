"""Weka's filters as scikit-learn transformers."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn import get_config
from sklearn.base import OneToOneFeatureMixin, TransformerMixin

from wekabench.api.adapters.arrays import coded
from wekabench.api.adapters.base import WekaEstimator
from wekabench.api.adapters.targets import as_series, encode_target, task_for
from wekabench.data.dataset import Task
from wekabench.data.frame_tables import decode
from wekabench.data.frames import WEIGHT
from wekabench.data.table import Header, Table
from wekabench.errors import DataError, UsageError
from wekabench.spec import Spec
from wekabench.weka.filters import fit_filters
from wekabench.weka.registry import has, works_on_rows
from wekabench.weka.requirements import needs_of
from wekabench.weka.specs import resolve

#: These filters on rows only change how a row is stored.
_ONLY_STORAGE = ("NonSparseToSparse", "SparseToNonSparse")


class WekaFilter(TransformerMixin, WekaEstimator):  # type: ignore[misc]
    """A Weka filter on columns as a scikit-learn transformer.

    A frame comes back as a frame under the same index, with its ``@weight`` if the frame in ``fit`` had one.
    An array comes back as an array, with each label as its position; a Weka step that comes straight after still sees
    the labels. Sparse numbers stay sparse. Text, dates and sparse labels fit in no array, and come back as a frame.

    Args:
        spec: What one types for Weka, such as ``"supervised.attribute.Discretize -K"``.
        options: Single options laid over ``spec``, as for ``WekaClassifier``.
        task: What ``y`` is to a supervised filter. Whole numbers with few different values are classes unless this
            is ``"regression"``.

    Attributes:
        spec_: The filter with all of its options.

    >>> WekaFilter("Normalize").fit_transform([[1], [2], [5]]).ravel()
    array([0.  , 0.25, 1.  ])
    """

    #: What ``set_output`` asked for. Labels survive in a frame only if we make it, and not scikit-learn.
    _container: str | None = None

    def __init__(
        self, spec: Any = "ReplaceMissingValues", *, options: Mapping[str, Any] | None = None, task: Task | None = None
    ) -> None:
        self.spec = spec
        self.options = options
        self.task = task

    def set_output(self, *, transform: str | None = None) -> Self:
        """As for any transformer: with ``"pandas"``, arrays come back as frames."""
        super().set_output(transform=transform)
        self._container = transform or self._container
        return self

    def __sklearn_clone__(self) -> Any:
        twin = super().__sklearn_clone__()
        return twin.set_output(transform=self._container) if self._container else twin

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit the filter. Only supervised filters and those that read text look at ``y``."""
        self._fit(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Fit, and return what Weka makes of its training batch. A few filters, such as AddNoise, change only that."""
        return self._output(self._fit(X, y), X)

    def transform(self, X: Any) -> Any:
        """Filter new rows, as Weka does a test set."""
        table = self._test_table(X)
        return self._output(_same_rows(table, self._filter.apply(table), self._filter.spec), X)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The names of the output's columns. Those of an array are taken to be ``x0``, ``x1`` and so on."""
        names_in = OneToOneFeatureMixin.get_feature_names_out(self, input_features)
        renamed = dict(zip(self._header.names, names_in, strict=False))
        return np.array([renamed.get(name, name) for name in self._names_out], dtype=object)

    def _fit(self, X: Any, y: Any) -> Table:
        spec = resolve(self._with_options("filter"), "filter")
        needs, supervised = needs_of(spec), any(has(part, "supervision") for part in spec.walk())
        if any(works_on_rows(part) and part.short_name not in _ONLY_STORAGE for part in spec.walk()):
            raise _changes_rows(spec)
        if supervised and y is None:
            raise DataError(f"{spec.short_name} requires y to be passed, but the target y is None.")
        target, name = None, ""
        # Others get no target, so that "last" in a range means the last column of X.
        if y is not None and (supervised or needs.text):
            series = as_series(y)
            target, name = encode_target(series, task_for(series, needs.tasks, self.task)), str(series.name)
        # Text may be on its way to a later step, as it may be where a filter counts columns.
        table = self._training_table(X, target, name, None, replace(needs, positions=True))
        (self._filter,), filtered = fit_filters([spec], table)
        self._weighted = isinstance(X, pd.DataFrame) and WEIGHT in X
        self._names_out = _features(_same_rows(table, filtered, spec)).header.names + [WEIGHT] * self._weighted
        self.spec_ = str(spec)
        return filtered

    def _output(self, filtered: Table, X: Any) -> Any:
        table = _features(filtered)
        kinds = {attribute.kind for attribute in table.header.attributes}
        if self._weighted or isinstance(X, pd.DataFrame):
            frame = decode(table).assign(**{WEIGHT: filtered.weights} if self._weighted else {})
            return frame.set_axis(X.index) if isinstance(X, pd.DataFrame) else frame
        asked = self._container or get_config()["transform_output"]
        if asked == "default" and kinds <= {"numeric"}:
            return table.values
        if asked == "default" and kinds <= {"numeric", "nominal"} and not table.is_sparse:
            return coded(table.values, table.header)
        return decode(table)


def _features(table: Table) -> Table:
    """A table without its target and weights."""
    header = table.header
    if header.target is not None:
        kept = (index for index in range(len(header.attributes)) if index != header.target)
        table = replace(table, header=Header(header.attributes, None)).select(kept)
    return replace(table, weights=np.ones(len(table)))


def _same_rows(before: Table, after: Table, spec: Spec) -> Table:
    if len(after) != len(before):
        raise _changes_rows(spec)
    return after


def _changes_rows(spec: Spec) -> UsageError:
    return UsageError(
        f"{spec.short_name} drops, adds, weights or reorders rows, which would part them from y in a pipeline; "
        "give it to WekaClassifier or WekaRegressor as filters=, or use apply_filters."
    )
