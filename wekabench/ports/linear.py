"""Ridge logistic regression."""

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression

from wekabench.data.table import Floats, Rows
from wekabench.ports.base import Port
from wekabench.ports.columns import Coding


def inverse_strength(ridge: float) -> float:
    """scikit-learn's ``C`` for Weka's ridge: it halves the squared coefficients, and Weka does not."""
    return 1 / (2 * ridge) if ridge else np.inf


def _merged(values: Floats, classes: Rows, weights: Floats) -> tuple[Floats, Rows, Floats]:
    """Equal rows as one, in a fixed order. On separable data, rounding alone would make copies and weights differ."""
    rows = np.ascontiguousarray(np.column_stack([values, classes]))
    _, first, same = np.unique(rows.view(f"V{rows[0].nbytes}").ravel(), return_index=True, return_inverse=True)
    return values[first], classes[first], np.bincount(same, weights).astype(np.float64)


class Logistic(Port):
    """Weka's Logistic (le Cessie and van Houwelingen, 1992), on ``LogisticRegression``.

    Gaps are filled with means and modes, labels become indicators, and every column is standardised. Where the
    classes can be separated, the tiny default ridge hardly pins the coefficients down, and two optimisers stop at
    different ones. With over two classes Weka fixes the last class's coefficients at 0 and scikit-learn does not,
    so a large ridge pulls differently.

    Args:
        ridge: Weka's ``-R``.
        max_iter: The most Newton steps.
    """

    def __init__(self, *, ridge: float = 1e-8, max_iter: int = 200) -> None:
        self.ridge = ridge
        self.max_iter = max_iter

    def _learn(self, values: Floats, classes: Rows, weights: Floats) -> None:
        values, classes, weights = _merged(values, classes, weights)
        self._coding = Coding.of(values, self._sizes, weights, "mean", "indicators")
        coded = self._coding.apply(values)
        self._varying = np.ptp(coded, axis=0) > 0
        coded, total = coded[:, self._varying], weights.sum()
        self._mean = weights @ coded / total
        self._scale = np.sqrt(weights @ (coded - self._mean) ** 2 / (total - 1 if total > 1 else total))
        if self._varying.any() and np.ptp(classes):
            model = LogisticRegression(
                C=inverse_strength(self.ridge), solver="newton-cg", tol=1e-8, max_iter=self.max_iter
            )
        else:
            model = DummyClassifier()
        self.model_ = model.fit((coded - self._mean) / self._scale, classes, sample_weight=weights)
        self.n_iter_ = int(np.max(getattr(model, "n_iter_", 0)))

    def _answer(self, values: Floats) -> Floats:
        standard = (self._coding.apply(values)[:, self._varying] - self._mean) / self._scale
        answers = np.zeros((len(values), len(self._labels)))
        answers[:, self.model_.classes_] = self.model_.predict_proba(standard)
        return answers
