"""Ensembles that Weka lacks. Each builds its members in turn, so its first k members are the ensemble of k."""

import itertools
import math
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from wekabench.data.table import Floats, Table
from wekabench.errors import UsageError
from wekabench.learners.base import Answer, Learner, Model
from wekabench.learners.compatibility import labelled
from wekabench.learners.flags import SEED, Flag, FlaggedWrapper
from wekabench.measures.predictions import decide
from wekabench.resampling.folds import inner_folds
from wekabench.spec import Spec

#: Members' answers for as long as the rows live, so that a curve does not ask again at each size.
_answers: WeakKeyDictionary[Table, WeakKeyDictionary["CommitteeModel", list[Answer]]] = WeakKeyDictionary()


def ballots(predicted: Floats, moved: Floats | None) -> Floats:
    """One vote in each row for the predicted class, and none where the row is unclassified."""
    decided = decide(predicted, nominal=True) if moved is None else moved
    return np.asarray(decided[:, None] == np.arange(predicted.shape[1]), dtype=np.float64)


@dataclass(frozen=True, eq=False)
class CommitteeModel(Model):
    title: str
    models: Sequence[Model]
    weights: Sequence[float]
    #: Average the members' distributions, where otherwise each votes for one class.
    average: bool

    def predict(self, test: Table, size: int | None = None) -> Floats:
        found: Iterable[Answer] = (model.answer(test) for model in self.models)
        if size is not None and size < len(self.models):
            known = _answers.setdefault(test, WeakKeyDictionary())
            found = known[self] = known.get(self) or list(found)
        nominal = bool(test.header.labels)
        total = np.zeros((len(test), len(test.header.labels) or 1))
        for weight, (predicted, moved) in zip(self.weights[:size], found, strict=False):
            total += weight * (ballots(predicted, moved) if nominal and not self.average else predicted)
        if not nominal:
            return total / sum(self.weights[:size])
        sums = total.sum(axis=1, keepdims=True)
        return np.asarray(total / np.where(sums > 0, sums, 1))

    def member_distributions(self, test: Table) -> list[Floats]:
        return [model.predict(test) for model in self.models]

    @property
    def members(self) -> int:
        return len(self.models)

    def describe(self) -> str:
        parts = (
            f"Member {number}, weight {weight:.4g}\n\n{model.describe()}"
            for number, (model, weight) in enumerate(zip(self.models, self.weights, strict=True), 1)
        )
        return "\n\n".join([self.title, *parts])


@dataclass(frozen=True)
class Committee(FlaggedWrapper):
    count: int = 10
    seed: int = 1
    average: bool = False

    FLAGS: ClassVar[dict[str, Flag]] = {"-I": Flag("count", int, 1, 100_000), "-S": SEED, "-A": Flag("average", bool)}

    @property
    def size(self) -> int:
        return self.count

    def resized(self, size: int) -> Learner:
        return replace(self, count=size)

    def inside(self, ensemble: Spec) -> Learner:
        return Learner.inside(self, ensemble)

    def fit(self, train: Table) -> CommitteeModel:
        # RandomState, since NumPy promises that its stream will never change, and stored results rely on that.
        members = self._members(labelled(train), np.random.RandomState(self.seed))
        models, weights = zip(*itertools.islice(members, self.count), strict=True)
        return CommitteeModel(self.step, models, weights, self.average)

    @abstractmethod
    def _members(self, train: Table, random: np.random.RandomState) -> Iterator[tuple[Model, float]]:
        """Members without end, each with the weight of its vote."""

    def _member(self, train: Table, random: np.random.RandomState) -> Model:
        """As in Weka's ensembles, a member that has a seed gets one of its own."""
        seed = int(random.randint(2**31 - 1))
        return self.base.reseeded(seed).fit(train)


@dataclass(frozen=True)
class _Drawing(Committee):
    CLASSIFIES = True

    def _trial(self, train: Table, chances: Floats, random: np.random.RandomState) -> tuple[Model, NDArray[np.bool_]]:
        """A member fitted on rows drawn with replacement, and the training rows that it gets wrong."""
        drawn = random.choice(len(train), len(train), p=chances / chances.sum())
        model = self._member(replace(train.take(drawn), weights=np.ones(len(train))), random)
        return model, ballots(*model.answer(train))[np.arange(len(train)), train.y.astype(np.intp)] == 0


@dataclass(frozen=True)
class Arcing(_Drawing):
    """Breiman's arc-x4: a row that m members have got wrong is drawn in proportion to 1 + m⁴. Votes are equal."""

    def _members(self, train: Table, random: np.random.RandomState) -> Iterator[tuple[Model, float]]:
        misses = np.zeros(len(train))
        while True:
            model, wrong = self._trial(train, train.weights * (1 + misses**4), random)
            misses += wrong
            yield model, 1.0


@dataclass(frozen=True)
class AdaBoosting(_Drawing):
    """Ada-Boosting as Opitz and Maclin (1999) ran it: by resampling, and never stopping early.

    A member with error e votes with weight log((1 - e) / e). With error 0 the weight is 3, with 0.5 or more it is
    0.001, and in both cases the rows' chances start afresh.
    """

    def _members(self, train: Table, random: np.random.RandomState) -> Iterator[tuple[Model, float]]:
        chances = train.weights
        while True:
            model, wrong = self._trial(train, chances, random)
            error = chances[wrong].sum() / chances.sum()
            # A member that repeats the last one's mistakes has error 0.5, give or take rounding.
            if error == 0 or error >= 0.5 - 1e-12:
                chances, weight = train.weights, 3.0 if error == 0 else 0.001
            else:
                odds = (1 - error) / error
                chances, weight = np.where(wrong, chances * odds, chances), math.log(odds)
                chances /= chances.sum()
            yield model, weight


@dataclass(frozen=True)
class CrossValidatedCommittee(Committee):
    """Each member leaves out one of ``-X`` stratified folds. After ``-X`` members the folds are drawn anew."""

    folds: int = 10

    FLAGS: ClassVar[dict[str, Flag]] = {**Committee.FLAGS, "-X": Flag("folds", int, 2)}

    def check(self, table: Table) -> None:
        if self.folds >= len(table):
            raise UsageError(f"CrossValidatedCommittee has {self.folds} folds for {len(table)} rows; lower -X.")
        super().check(table)

    def _members(self, train: Table, random: np.random.RandomState) -> Iterator[tuple[Model, float]]:
        for seed in itertools.count(self.seed):
            for fold in inner_folds(train, self.folds, seed):
                yield self._member(train.take(fold.train), random), 1.0
