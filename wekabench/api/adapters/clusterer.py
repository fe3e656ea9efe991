"""Weka's clusterers as scikit-learn clusterers."""

from collections.abc import Mapping
from typing import Any, Self

from sklearn.base import ClusterMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from wekabench.api.adapters.base import WekaEstimator
from wekabench.data.frame_tables import decode
from wekabench.data.table import Floats, Rows
from wekabench.weka.clusterers import FittedClusterer
from wekabench.weka.registry import has
from wekabench.weka.requirements import needs_of
from wekabench.weka.specs import resolve


class WekaClusterer(ClusterMixin, WekaEstimator):  # type: ignore[misc]
    """A Weka clusterer as a scikit-learn one.

    Args:
        spec: What one types for Weka, such as ``"EM -N 3"``. Its ``-S`` is the seed.
        options: Single options laid over ``spec``, as for ``WekaClassifier``: ``{"N": 5}``.

    Attributes:
        labels_: The cluster of each training row.
        n_clusters_: How many clusters the model has.
        cluster_centers_: A row a cluster, as ``centres`` of ``cluster``: an array, or a frame if there are labels.
        spec_: The clusterer with all of its options.

    >>> WekaClusterer("SimpleKMeans -N 2").fit_predict([[1], [2], [10], [11]]).tolist()
    [1, 1, 0, 0]
    """

    def __init__(self, spec: Any = "SimpleKMeans", *, options: Mapping[str, Any] | None = None) -> None:
        self.spec = spec
        self.options = options

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit on a frame, an array or a sparse matrix. ``y`` is not looked at."""
        spec = resolve(self._with_options("clusterer"), "clusterer")
        table = self._training_table(X, None, "", None, needs_of(spec))
        self._fitted, self.labels_ = FittedClusterer.fit(spec, table)
        centres = self._fitted.centres(table, self.labels_)
        numbers = all(attribute.kind == "numeric" for attribute in table.header.attributes)
        self.cluster_centers_, self.n_clusters_ = centres.values if numbers else decode(centres), len(centres)
        self.spec_ = str(spec)
        return self

    def predict(self, X: Any) -> Rows:
        """The cluster of each row."""
        table = self._test_table(X)
        return self._fitted.assign(table)

    @available_if(lambda self: has(resolve(self.spec, "clusterer"), "density"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        """Each row's probability of each cluster. Only a density, such as EM, has this method."""
        table = self._test_table(X)
        return self._fitted.memberships(table)

    def describe(self) -> str:
        """The fitted model as the Explorer shows it."""
        check_is_fitted(self)
        return self._fitted.describe()
