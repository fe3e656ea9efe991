"""What every learner and every fitted model can do."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Protocol

from wekabench.data.dataset import Requirements
from wekabench.data.table import Floats, Table
from wekabench.errors import UsageError


class Model(Protocol):
    def predict(self, test: Table, size: int | None = None) -> Floats:
        """Shape (rows, classes), in the training header's label order, or (rows, 1) in a regression.

        The target column of ``test`` is never looked at. ``size`` uses only an ensemble's first members.
        """

    def member_distributions(self, test: Table) -> list[Floats]:
        """Each member's own ``predict``; empty if there are no such members."""

    @property
    def members(self) -> int | None:
        """How many members were really built; None if this is no ensemble."""

    def describe(self) -> str:
        """The model as text."""


class Learner(ABC):
    """An unfitted model. It is immutable and holds no Java object, so it can be shared and pickled."""

    @property
    @abstractmethod
    def spec(self) -> str:
        """The full configuration, for people."""

    @property
    def identity(self) -> str:
        """Everything but the data and Weka's version that decides the predictions. The store is keyed by it."""
        return self.spec

    @property
    @abstractmethod
    def needs(self) -> Requirements: ...

    @property
    def interruptible(self) -> bool:
        """Whether Java's interruption stops a fit. If not, a time limit needs a process of its own."""
        return True

    @property
    def size(self) -> int | None:
        """The members asked for, if the first k of them are exactly the model ``resized(k)``."""
        return None

    def resized(self, size: int) -> "Learner":
        raise UsageError(f"{self.spec} has no number of members to change.")

    def inside(self, ensemble: str) -> "Learner":
        """This learner as the base of an ensemble that is given as a Weka spec."""
        raise UsageError(f"Weka's {ensemble} cannot be built around {self.spec}.")

    def check(self, table: Table) -> None:  # noqa: B027
        """Raise before any fit if using this learner on the table would be a mistake."""

    @abstractmethod
    def fit(self, train: Table) -> Model: ...


@dataclass(frozen=True)
class Wrapper(Learner):
    """A learner that prepares the training data for another, and is otherwise like it."""

    base: Learner

    @property
    @abstractmethod
    def step(self) -> str:
        """What this layer does, in full."""

    @property
    def spec(self) -> str:
        return f"{self.step} | {self.base.spec}"

    @property
    def identity(self) -> str:
        return repr((self.step, self.base.identity))

    @property
    def needs(self) -> Requirements:
        return self.base.needs

    @property
    def interruptible(self) -> bool:
        return self.base.interruptible

    @property
    def size(self) -> int | None:
        return self.base.size

    def resized(self, size: int) -> Learner:
        return replace(self, base=self.base.resized(size))

    def inside(self, ensemble: str) -> Learner:
        return replace(self, base=self.base.inside(ensemble))

    def check(self, table: Table) -> None:
        self.base.check(table)
