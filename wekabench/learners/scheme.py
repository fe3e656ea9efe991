"""A Weka classifier as a learner."""

from dataclasses import dataclass
from typing import Any

from wekabench.data.dataset import Requirements
from wekabench.data.table import Table
from wekabench.learners.base import Learner
from wekabench.weka import options
from wekabench.weka.classifiers import TRUNCATABLE, FittedClassifier
from wekabench.weka.references import file_checksums
from wekabench.weka.specs import needs_of, resolve


@dataclass(frozen=True)
class Scheme(Learner):
    full_spec: str

    @classmethod
    def of(cls, spec: Any) -> "Scheme":
        """From a spec as the user typed it, or from the wrapper's ``Classifier``."""
        return cls(resolve(spec, "classifier"))

    @property
    def spec(self) -> str:
        return self.full_spec

    @property
    def identity(self) -> str:
        return " ".join([self.full_spec, *file_checksums(self.full_spec)])

    @property
    def needs(self) -> Requirements:
        return needs_of(self.full_spec)

    @property
    def size(self) -> int | None:
        if options.scheme_name(self.full_spec) not in TRUNCATABLE:
            return None
        size = int(options.get_option(self.full_spec, "I") or 0)
        return size if size > 0 else None

    def resized(self, size: int) -> "Scheme":
        return Scheme(options.set_option(self.full_spec, "I", size))

    def inside(self, ensemble: str) -> "Scheme":
        return Scheme.of(options.nest(ensemble, self.full_spec))

    def fit(self, train: Table) -> FittedClassifier:
        return FittedClassifier.fit(self.full_spec, train)
