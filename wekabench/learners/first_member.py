"""Where boosting's first member is, bit for bit, the plain model, so that a study need not fit both."""

import numpy as np

from wekabench.data.table import Table
from wekabench.learners.base import Learner
from wekabench.learners.scheme import Scheme

#: They take weights, so boosting hands them the rows as they are, and have no seed that it would replace.
_BASES = ("weka.classifiers.bayes.NaiveBayes", "weka.classifiers.functions.Logistic", "weka.classifiers.trees.J48")


def boosts_from(learner: Learner, table: Table) -> Learner | None:
    """The plain learner that predicts just as ``learner.resized(1)`` does on any folds of the table, if one does."""
    if not (isinstance(learner, Scheme) and learner.full.name == "weka.classifiers.meta.AdaBoostM1" and learner.size):
        return None
    spec, base = learner.full, learner.full.child("W")
    all_rows = spec.get("Q") is None and spec.get("P") == "100" and not np.isnan(table.y).any()
    return Scheme(base) if base and base.name in _BASES and all_rows and table.values.shape[1] > 1 else None
