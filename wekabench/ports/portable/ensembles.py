"""Models that combine the answers of their members."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wekabench.ports.portable.base import Floats, Integers, Predictor, added, from_logarithms, in_blocks, normalised
from wekabench.ports.portable.trees import WALKS, Trees


@dataclass(frozen=True, eq=False)
class Ensemble(Predictor):
    #: A forest, each tree of which is a member, or any models.
    members: Trees | Sequence[Predictor]

    def predict(self, values: Floats) -> Floats:
        rows = WALKS // len(self.members) if isinstance(self.members, Trees) else WALKS // 8
        return in_blocks(lambda block: self.combine(self.answers(block)), values, rows)

    def answers(self, values: Floats) -> Floats:
        """Members by rows by classes."""
        if isinstance(self.members, Trees):
            return self.members.each(values)
        return np.stack([member.predict(values) for member in self.members])

    @abstractmethod
    def combine(self, answers: Floats) -> Floats: ...


@dataclass(frozen=True, eq=False)
class Averaged(Ensemble):
    """Bagging and RandomForest: the mean of the members' answers."""

    regression: bool = False

    def combine(self, answers: Floats) -> Floats:
        if not self.regression:
            return normalised(added(answers))
        known = ~np.isnan(answers)
        return np.asarray(added(np.where(known, answers, 0)) / np.where(known.any(axis=0), known.sum(axis=0), np.nan))


@dataclass(frozen=True, eq=False)
class Boosted(Ensemble):
    """AdaBoostM1: each member adds its weight to the class that it chooses. A lone member answers for itself."""

    weights: Floats

    def votes(self, answers: Floats) -> Integers:
        """Members by rows: the class chosen."""
        if isinstance(self.members, Trees):
            return self.members.choose(answers)
        return np.stack([member.choose(answer) for member, answer in zip(self.members, answers, strict=True)])

    def combine(self, answers: Floats) -> Floats:
        if len(answers) == 1:
            return np.asarray(answers[0])
        scores, rows = np.zeros(answers.shape[1:]), np.arange(answers.shape[1])
        for vote, weight in zip(self.votes(answers), self.weights, strict=True):
            scores[rows, vote] += weight
        return from_logarithms(scores)


@dataclass(frozen=True, eq=False)
class Voted(Ensemble):
    """A committee: the weighted mean of the members' votes or, with ``average``, of their answers."""

    weights: Floats
    average: bool
    regression: bool

    def parts(self, answers: Floats) -> Floats:
        """Members by rows by classes: what each member adds."""
        if not (self.average or self.regression):
            answers = (answers.argmax(axis=2)[..., None] == np.arange(answers.shape[2])) * (answers > 0) * 1.0
        return answers * self.weights[:, None, None]

    def combine(self, answers: Floats) -> Floats:
        total = added(self.parts(answers))
        return total / self.weights.sum() if self.regression else normalised(total)
