"""Weka's schemes fitted by their exact ports."""

from wekabench.learners.base import Learner
from wekabench.spec import Spec


def ported(spec: Spec) -> Learner | None:
    """The exact port of a spec as the user typed it, or None if Weka must fit it."""
    return None
