"""Which base classifiers a scheme can take."""

from dataclasses import replace

import numpy as np

from wekabench.data.dataset import Requirements, Task
from wekabench.data.table import Table
from wekabench.errors import DataError, UsageError
from wekabench.learners.base import Learner, Wrapper
from wekabench.learners.flags import without_base
from wekabench.learners.scheme import Scheme
from wekabench.weka import options
from wekabench.weka.specs import has_seed

#: The task that each of these Weka schemes sets its members, whatever its own task is.
_MEMBER_TASKS: dict[str, Task] = {
    "AdaBoostM1": "classification",
    "AdditiveRegression": "regression",
    "ClassificationViaRegression": "regression",
    "CostSensitiveClassifier": "classification",
    "LogitBoost": "regression",
    "MultiClassClassifier": "classification",
    "RegressionByDiscretization": "classification",
}


def short_name(learner: Learner) -> str:
    """The learner without its options, for messages."""
    name = options.scheme_name(learner.spec) if isinstance(learner, Scheme) else learner.spec.partition(" ")[0]
    return options.shorten(name).partition("(")[0]


def require_task(scheme: str, base: Learner, task: Task) -> None:
    if task not in base.needs.tasks:
        raise UsageError(
            f"{scheme} needs a base that can do {task}, such as DecisionStump or REPTree; {short_name(base)} cannot."
        )


def classifying(needs: Requirements) -> Requirements:
    return replace(needs, tasks=needs.tasks & {"classification"})


def check_bases(learner: Learner) -> None:
    """Refuse a Weka ensemble whose base would make every fit fail."""
    if isinstance(learner, Wrapper):
        check_bases(learner.base)
    if not isinstance(learner, Scheme):
        return
    name = options.scheme_name(learner.spec)
    if name not in (*_MEMBER_TASKS, "RandomCommittee") or not (inner := without_base(learner.spec)[1]):
        return
    base = Scheme(inner)
    if name in _MEMBER_TASKS:
        require_task(name, base, _MEMBER_TASKS[name])
    elif not has_seed(inner):
        raise UsageError(
            "RandomCommittee's members differ only by seed, so it needs a base that has one, "
            f"such as RandomTree or MultilayerPerceptron; {short_name(base)} has none."
        )
    check_bases(base)


def labelled(train: Table) -> Table:
    """The rows that have a target value."""
    known = np.flatnonzero(~np.isnan(train.y))
    if not len(known):
        raise DataError("No training row has a target value.")
    return train if len(known) == len(train) else train.take(known)
