"""What every learner and every fitted model can do."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal

from wekabench.data.dataset import Requirements
from wekabench.data.table import Floats, Table
from wekabench.errors import UsageError
from wekabench.spec import Spec, shorten
from wekabench.weka.classifiers import FittedClassifier

Engine = Literal["weka", "ports"]
#: A model's ``predict``, and its predicted class positions if they may differ from the likeliest.
Answer = tuple[Floats, Floats | None]


class Model(ABC):
    """A fitted learner. A dataclass of arrays, headers, Weka's objects and other models can be saved as it is."""

    @abstractmethod
    def predict(self, test: Table, size: int | None = None) -> Floats:
        """Shape (rows, classes), in the training header's label order, or (rows, 1) in a regression.

        The target column of ``test`` is never looked at. ``size`` uses only an ensemble's first members.
        """

    def answer(self, test: Table, size: int | None = None) -> Answer:
        return self.predict(test, size), None

    def member_distributions(self, test: Table) -> list[Floats]:
        """Each member's own ``predict``; empty if there are no such members."""
        return []

    @property
    def members(self) -> int | None:
        """How many members were really built; None if this is no ensemble."""
        return None

    @property
    def chosen(self) -> dict[str, Any]:
        """What the fit chose or selected, as plain values that a fold can store."""
        return {}

    @abstractmethod
    def describe(self) -> str:
        """The model as text."""

    def as_weka(self) -> FittedClassifier | None:
        """The same model as one Weka classifier, if it is Weka's throughout."""
        return None


class Learner(ABC):
    """An unfitted model. It is immutable and holds no Java object, so it can be shared and pickled."""

    #: What does this part's own arithmetic: ``weka``, ``ports``, ``scikit-learn``, or ``python`` for our own schemes.
    ENGINE: ClassVar[str] = "python"

    @property
    @abstractmethod
    def spec(self) -> str:
        """The full configuration. Unless an estimator is inside, ``learner_for`` reads it back."""

    @property
    def name(self) -> str:
        """Without options, for messages."""
        return shorten(self.spec.partition(" ")[0]).partition("(")[0]

    @property
    def identity(self) -> str:
        """Everything but the data and the versions that decides the predictions. The store is keyed by it."""
        return self.spec

    @property
    @abstractmethod
    def needs(self) -> Requirements: ...

    def parts(self) -> Iterator["Learner"]:
        """This learner and all inside it."""
        yield self

    def for_data(self, table: Table) -> "Learner":
        """With all that depends on the data settled, such as a default that differs in a regression."""
        return self

    def on_weka(self) -> "Learner":
        """With Weka in place of a port, for one of Weka's own schemes to go around it."""
        return self

    @property
    def engine(self) -> str:
        """What fits the innermost models: ``weka``, ``ports`` or ``scikit-learn``, or several joined by ``+``."""
        return "+".join(sorted({part.ENGINE for part in self.parts() if len(list(part.parts())) == 1}))

    @property
    def takes_weights(self) -> bool:
        return True

    @property
    def size(self) -> int | None:
        """The members asked for, if the first k of them are exactly the model ``resized(k)``."""
        return None

    def resized(self, size: int) -> "Learner":
        raise UsageError(f"{self.spec} has no number of members to change.")

    def reseeded(self, seed: int) -> "Learner":
        return self

    def inside(self, ensemble: Spec) -> "Learner":
        """This learner as the base of one of Weka's ensembles."""
        raise UsageError(f"Weka's {ensemble} cannot be built around {self.spec}.")

    def check(self, table: Table) -> None:  # noqa: B027
        """Raise before any fit if using this learner on the table would be a mistake."""

    @abstractmethod
    def fit(self, train: Table) -> Model: ...


@dataclass(frozen=True)
class Wrapper(Learner):
    """A learner that does something around another, and is otherwise like it."""

    base: Learner
    #: Whether filters and ensembles that are put around it go around its base instead.
    STAYS_OUTSIDE: ClassVar[bool] = False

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

    def parts(self) -> Iterator[Learner]:
        yield from (self, *self.base.parts())

    def on_weka(self) -> Learner:
        return replace(self, base=self.base.on_weka())

    def for_data(self, table: Table) -> Learner:
        return replace(self, base=self.base.for_data(table))

    @property
    def takes_weights(self) -> bool:
        return self.base.takes_weights

    @property
    def size(self) -> int | None:
        return self.base.size

    def resized(self, size: int) -> Learner:
        return replace(self, base=self.base.resized(size))

    def reseeded(self, seed: int) -> Learner:
        return replace(self, base=self.base.reseeded(seed))

    def inside(self, ensemble: Spec) -> Learner:
        return replace(self, base=self.base.inside(ensemble))

    def check(self, table: Table) -> None:
        self.base.check(table)
