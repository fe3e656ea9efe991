"""What all fitted models share."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer]
#: A class's position, and the probability from which it is predicted in place of the likeliest of the others.
Threshold = tuple[int, float] | None

#: Weka takes numbers that are closer than this as equal.
SLACK = 1e-6


class Predictor(ABC):
    @abstractmethod
    def predict(self, values: Floats) -> Floats:
        """For each row, the class probabilities (all 0 if it is left unclassified), or one number."""

    def choose(self, answers: Floats) -> Integers:
        """The class that this model votes for when it is boosted, from the last axis of its answers."""
        return np.asarray(answers.argmax(axis=-1))


def added(parts: Floats) -> Floats:
    """The sum over the first axis, strictly in order: the last bit decides between tied classes."""
    total: Floats = parts[0].copy()
    for part in parts[1:]:
        total += part
    return total


def normalised(scores: Floats) -> Floats:
    """Each row over its sum. A row of zeros stays as it is."""
    total = added(scores.T)[:, None]
    return np.asarray(scores / np.where(total == 0, 1, total))


def from_logarithms(scores: Floats) -> Floats:
    return normalised(np.exp(scores - scores.max(axis=1, keepdims=True)))


def decided(answers: Floats, threshold: Threshold = None) -> Integers:
    """Each row's class: the first likeliest, or -1 if the row is unclassified."""
    answers = np.fmax(answers, 0)  # A probability that could not be computed speaks for no class.
    chosen = answers.argmax(axis=1)
    if threshold is not None:
        favoured, least = threshold
        others = np.where(np.arange(answers.shape[1]) == favoured, -1, answers).argmax(axis=1)
        chosen = np.where(answers[:, favoured] >= least, favoured, others)
    return np.where(answers.max(axis=1) > 0, chosen, -1)


def in_blocks(work: Callable[[Floats], Floats], values: Floats, rows: int) -> Floats:
    """``work`` on some rows at a time, which bounds its memory."""
    rows = max(rows, 1)
    return np.concatenate([work(values[start : start + rows]) for start in range(0, len(values) or 1, rows)])
