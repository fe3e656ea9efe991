"""Significance tests together with what they found, in words."""

import pandas as pd

from wekabench.analysis.answer import findings
from wekabench.analysis.tests import Setting, Tests


class Comparison(Tests):
    """The significance tests of one score. A difference is always a cell's score minus its baseline's."""

    @property
    def answer(self) -> str:
        """What the tests found, in a few sentences."""
        return "\n".join(findings(self))

    def __repr__(self) -> str:
        return self.answer


def compare(
    folds: pd.DataFrame,
    score: str = "accuracy",
    *,
    baseline: str | None = None,
    alpha: float = 0.05,
    rope: float | None = None,
    scores: pd.DataFrame | None = None,
) -> Comparison:
    """Test a table of scores by fold, such as ``read_experiment`` gives. ``Results.compare`` does so for a study.

    Args:
        folds: Columns ``dataset``, ``classifier``, ``ensemble``, ``repeat``, ``fold`` and the score.
        score: The column to test. For errors and times, less is better.
        baseline: What to compare with: a method such as ``J48`` or ``Bagging(J48)``, for all the others; or an
            ensemble such as ``Bagging``, within each classifier. Unless given, each ensemble is compared with its plain
            classifier, and where there is no ensemble all are compared with the first classifier.
        alpha: The level of significance.
        rope: Differences up to this size, in the score's own units, are too small to matter. 0.01 unless given,
            or 1% of the baseline's score for one that has units.
        scores: A row for each cell, failed ones too, with its overall score. The means of the folds unless given.
    """
    return Comparison.of(folds, score, baseline, alpha, rope, scores, Setting())
