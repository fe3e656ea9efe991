"""One rule on one column."""

from typing import Any, Self

from wekabench.ports.base import ExactPort


class OneR(ExactPort):
    """Weka's OneR (Holte, 1993): the column whose rule gets the most training rows right; the first, if several do.

    Missing is one more value. Like Weka's, it takes no row weights, so boosting resamples for it.

    Args:
        min_bucket_size: Weka's ``-B``: the rows of its commonest class that a bucket of numbers needs.
    """

    def __init__(self, *, min_bucket_size: int = 6) -> None:
        self.min_bucket_size = min_bucket_size

    def fit(self, X: Any, y: Any) -> Self:  # type: ignore[override]
        return super().fit(X, y)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags
