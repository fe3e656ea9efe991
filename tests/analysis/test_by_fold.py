import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from wekabench.measures.predictions import Predictions
from wekabench.measures.scores import BY_FOLD, Pooled, fold_scores


@settings(max_examples=200)
@given(st.integers(0, 10**6), st.integers(1, 4), st.lists(st.integers(1, 12), min_size=1, max_size=5), st.booleans())
def test_all_folds_at_once_equal_each_by_itself(seed, classes, sizes, weighted):
    """With ties, weights, absent classes, rows with no class and rows left unclassified."""
    random = np.random.default_rng(seed)

    def fold(rows):
        actual = np.where(random.random(rows) < 0.2, np.nan, random.integers(0, classes, rows))
        weights = random.choice([0, 0.1, 0.7, 3], rows) if weighted else np.ones(rows)
        predicted = random.integers(0, 3, (rows, classes)) / 4
        predicted[random.random(rows) < 0.1] = np.nan
        return Predictions(
            rows=np.arange(rows), actual=actual, weights=weights, predicted=predicted, prior=np.ones(classes) / classes
        )

    folds = [fold(rows) for rows in sizes]
    expected = [[Pooled.of([one], nominal=True).summary[name] for name in BY_FOLD] for one in folds]
    np.testing.assert_allclose(fold_scores(folds), expected, atol=1e-13)
