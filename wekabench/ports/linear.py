"""Ridge logistic regression."""

import numpy as np

from wekabench.data.table import Floats, Rows
from wekabench.ports.base import Port
from wekabench.ports.columns import Coding
from wekabench.ports.descent import Objective, minimise
from wekabench.ports.portable.base import from_logarithms


def inverse_strength(ridge: float) -> float:
    """scikit-learn's ``C`` for Weka's ridge: it halves the squared coefficients, and Weka does not."""
    return 1 / (2 * ridge) if ridge else np.inf


class Logistic(Port):
    """Weka's Logistic (le Cessie and van Houwelingen, 1992).

    Gaps are filled with means and modes, labels become indicators, and every column is standardised. The last class's
    coefficients are 0, and the others are searched for in Weka's steps. The rounding is not Weka's, so the
    probabilities are near Weka's and not equal to them: very near, unless the search takes over a hundred steps.

    Args:
        ridge: Weka's ``-R``.
        max_iter: The most rounds of the search. It begins a new round after 200 steps.
    """

    def __init__(self, *, ridge: float = 1e-8, max_iter: int = 200) -> None:
        self.ridge = ridge
        self.max_iter = max_iter

    def _learn(self, values: Floats, classes: Rows, weights: Floats) -> None:
        self._used = [index for index, size in enumerate(self._sizes) if not size or not _names_rows(values[:, index])]
        values = values[:, self._used]
        self._coding = Coding.of(values, self._sizes[self._used], weights, "mean", "indicators")
        coded = self._coding.apply(values)
        self._varying = np.ptp(coded, axis=0) > 0
        coded, total = coded[:, self._varying], weights.sum()
        self._mean = weights @ coded / total
        self._scale = np.sqrt(weights @ (coded - self._mean) ** 2 / (total - 1 if total > 1 else total))
        # Weka starts from the numbers of rows. Whole weights stand for copies, as scikit-learn expects.
        counts = np.log1p(np.bincount(classes, None if (weights % 1).any() else weights, len(self._labels)))
        start = np.zeros((len(counts) - 1, len(self._mean) + 1))
        start[:, 0] = counts[:-1] - counts[-1]
        self._coefficients, self.n_iter_ = start, 1
        if len(start):
            objective = _objective(self._standard(coded), classes, weights, self.ridge)
            found, self.n_iter_ = minimise(objective, start.ravel(), self.max_iter)
            self._coefficients = found.reshape(start.shape)

    def _standard(self, coded: Floats) -> Floats:
        """Columns by rows, after a first column of ones."""
        return np.vstack([np.ones(len(coded)), ((coded - self._mean) / self._scale).T])

    def _answer(self, values: Floats) -> Floats:
        scores = self._coefficients @ self._standard(self._coding.apply(values[:, self._used])[:, self._varying])
        return from_logarithms(np.vstack([scores, np.zeros(len(values))]).T)


def _names_rows(labels: Floats) -> bool:
    """Weka drops a column in which over 99% of the rows have a label of their own."""
    return len(np.unique(labels[~np.isnan(labels)])) / len(labels) * 100 > 99


def _objective(columns: Floats, classes: Rows, weights: Floats, ridge: float) -> Objective:
    """The negative log likelihood, and the ridge on all but the intercepts."""
    penalties, places = np.r_[0, np.full(len(columns) - 1, ridge)], classes * len(classes) + np.arange(len(classes))

    def objective(flat: Floats) -> tuple[float, Floats]:
        coefficients = flat.reshape(-1, len(columns))
        scores = np.zeros((len(coefficients) + 1, len(classes)))
        np.matmul(coefficients, columns, out=scores[:-1])
        scores -= scores.max(axis=0)
        own = scores.take(places)
        totals = np.exp(scores, out=scores).sum(axis=0)
        scores *= weights / totals
        scores.reshape(-1)[places] -= weights
        pulls = penalties * coefficients
        loss = weights @ (np.log(totals) - own) + pulls.ravel() @ flat
        return float(loss), (scores[:-1] @ columns.T + 2 * pulls).ravel()

    return objective
