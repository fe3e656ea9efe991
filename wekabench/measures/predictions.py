"""A model's answers, from which every score is computed."""

from dataclasses import dataclass

import numpy as np

from wekabench.data.table import Floats, Rows, Table


@dataclass(frozen=True, eq=False)
class Predictions:
    """One model's answers for some rows."""

    #: Positions in the dataset.
    rows: Rows
    #: Class positions or numbers; NaN where the row has no class.
    actual: Floats
    weights: Floats
    #: Shape (rows, classes), or (rows, 1) in a regression.
    predicted: Floats
    #: What ZeroR would say: the training set's smoothed class shares, or its mean. Relative errors need it.
    prior: Floats
    #: The predicted class positions, where they are not the likeliest classes: a threshold was moved.
    moved: Floats | None = None

    def decided(self, nominal: bool) -> Floats:
        return decide(self.predicted, nominal) if self.moved is None else self.moved


def decide(predicted: Floats, nominal: bool) -> Floats:
    """Weka's rule: the first largest probability wins, and a row of zeros is unclassified (NaN)."""
    if not nominal:
        return predicted[:, 0]
    probabilities = np.nan_to_num(predicted, nan=0.0)
    return np.where(probabilities.max(axis=1) > 0, probabilities.argmax(axis=1), np.nan)


def prior_of(train: Table) -> Floats:
    known = ~np.isnan(train.y)
    y, weights = train.y[known], train.weights[known]
    if classes := len(train.header.labels):
        counts = np.bincount(y.astype(np.intp), weights, classes) + 1.0
        return np.asarray(counts / counts.sum(), dtype=np.float64)
    return np.array([np.average(y, weights=weights) if weights.any() else np.nan])
