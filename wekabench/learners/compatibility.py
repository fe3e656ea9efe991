"""Which base classifiers a scheme can take."""

from collections.abc import Sequence

import numpy as np

from wekabench.data.dataset import TASKS, Requirements, Task
from wekabench.data.table import Table
from wekabench.errors import DataError, UsageError
from wekabench.learners.base import Learner
from wekabench.learners.scheme import MEMBER_TASKS, Scheme
from wekabench.weka.registry import has


def require_task(scheme: str, base: Learner, task: Task) -> None:
    if task not in base.needs.tasks:
        raise UsageError(
            f"{scheme} needs a base that can do {task}, such as DecisionStump or REPTree; {base.name} cannot."
        )


def check_bases(learner: Learner) -> None:
    """Refuse a Weka ensemble whose base would make every fit fail."""
    for spec in (spec for part in learner.parts() if isinstance(part, Scheme) for spec in part.full.walk()):
        if (base := spec.child("W")) and spec.short_name in MEMBER_TASKS:
            require_task(spec.short_name, Scheme(base), MEMBER_TASKS[spec.short_name])
        elif base and spec.short_name == "RandomCommittee" and not has(base, "seed"):
            raise UsageError(
                "RandomCommittee's members differ only by seed, so it needs a base that has one, "
                f"such as RandomTree or MultilayerPerceptron; {base.short_name} has none."
            )


def joint_needs(needs: Sequence[Requirements]) -> Requirements:
    tasks = TASKS.intersection(*(need.tasks for need in needs))
    return Requirements(tasks, any(need.text for need in needs), any(need.positions for need in needs))


def labelled(train: Table) -> Table:
    """The rows that have a target value."""
    known = np.flatnonzero(~np.isnan(train.y))
    if not len(known):
        raise DataError("No training row has a target value.")
    return train if len(known) == len(train) else train.take(known)
