"""A Weka classifier as a learner."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from wekabench.data.dataset import Requirements, Task
from wekabench.data.table import Floats, Table
from wekabench.errors import UsageError
from wekabench.learners.base import Learner, Model
from wekabench.spec import Spec
from wekabench.weka.classifiers import TRUNCATABLE, FittedClassifier
from wekabench.weka.registry import has
from wekabench.weka.requirements import file_checksums, needs_of
from wekabench.weka.selection import selected_names
from wekabench.weka.specs import as_spec, expand, resolve

#: The task that each of these Weka schemes sets its members, whatever its own task is.
MEMBER_TASKS: dict[str, Task] = {
    "AdaBoostM1": "classification",
    "AdditiveRegression": "regression",
    "ClassificationViaRegression": "regression",
    "CostSensitiveClassifier": "classification",
    "LogitBoost": "regression",
    "MultiClassClassifier": "classification",
    "RegressionByDiscretization": "classification",
}
#: What learns from the members' answers unless ``-M`` says. Weka's own default, ZeroR, would ignore them.
META: dict[Task, str] = {"classification": "Logistic", "regression": "LinearRegression"}


@dataclass(frozen=True)
class Scheme(Learner):
    full: Spec
    #: The spec for a regression, where a default meta-learner makes it another.
    for_regression: Spec | None = None
    ENGINE = "weka"

    @classmethod
    def of(cls, scheme: Any) -> "Scheme":
        """From a spec as the user typed it, or from the wrapper's ``Classifier``."""
        typed = expand(as_spec(scheme), "classifier")
        first, second = (resolve(_with_meta(typed, meta), "classifier") for meta in META.values())
        if first == second or "regression" not in needs_of(second).tasks:
            return cls(first)
        return cls(first, second) if "classification" in needs_of(first).tasks else cls(second)

    @property
    def spec(self) -> str:
        return str(self.full)

    @cached_property
    def identity(self) -> str:
        return " ".join([self.spec, *file_checksums(self.full)])

    @cached_property
    def needs(self) -> Requirements:
        needs = needs_of(self.full.set("I", 1) if self.size else self.full)  # The sizes of a sweep share one answer.
        return replace(needs, tasks=needs.tasks | {"regression"}) if self.for_regression else needs

    def for_data(self, table: Table) -> "Scheme":
        if self.for_regression is None:
            return self
        return Scheme(self.full if table.header.labels else self.for_regression)

    @property
    def takes_weights(self) -> bool:
        return has(self.full, "weights")

    @cached_property
    def size(self) -> int | None:
        size = int(self.full.get("I") or 0) if self.full.short_name in TRUNCATABLE else 0
        return size if size > 0 else None

    def resized(self, size: int) -> "Scheme":
        return Scheme(self.full.set("I", size))

    def reseeded(self, seed: int) -> "Scheme":
        return Scheme(self.full.set("S", seed)) if has(self.full, "seed") else self

    def inside(self, ensemble: Spec) -> "Scheme":
        size = ensemble.get("I") or ""
        if ensemble.name in TRUNCATABLE and not self.for_regression and re.fullmatch(r"[1-9]\d{0,8}", size):
            # Asking Weka takes milliseconds, and a sweep may have thousands of sizes.
            smallest = _inside(self, ensemble.set("I", 1))
            if smallest.size and not smallest.for_regression:
                return smallest.resized(int(size))
        return self._inside(ensemble)

    def _inside(self, ensemble: Spec) -> "Scheme":
        whole = Scheme.of(ensemble.around(self.full))
        other = self.for_regression and Scheme.of(ensemble.around(self.for_regression))
        return replace(whole, for_regression=other.full) if other and "regression" in other.needs.tasks else whole

    def check(self, table: Table) -> None:
        refuse_row_order(self.full)

    def fit(self, train: Table) -> "WekaModel":
        return WekaModel(FittedClassifier.fit(self.full, train))


_inside = lru_cache(maxsize=64)(Scheme._inside)


def refuse_row_order(spec: Spec) -> None:
    for part in (part for part in spec.walk() if has(part, "row order")):
        raise UsageError(
            f"{part.short_name} depends on the order of the rows, which folds shuffle and new data lacks; "
            "apply it once beforehand, with apply_filters or a dataset's recipe."
        )


def selected_by(fitted: Iterable[Any]) -> dict[str, Any]:
    """The columns that the last attribute selection among some fitted schemes kept."""
    found = [names for one in fitted if (names := selected_names(one)) is not None]
    return {"selected": found[-1]} if found else {}


def _with_meta(spec: Spec, meta: str) -> Spec:
    inner = META[MEMBER_TASKS[spec.short_name]] if spec.short_name in MEMBER_TASKS else meta
    for place, child in spec.children.items():
        if has(child, "classifier"):
            spec = spec.with_child(place, _with_meta(child, inner))
    return spec.set("M", meta) if has(spec, "meta-learner") and spec.values("B") and spec.get("M") is None else spec


@dataclass(frozen=True, eq=False)
class WekaModel(Model):
    classifier: FittedClassifier

    def predict(self, test: Table, size: int | None = None) -> Floats:
        return self.classifier.predict(test, size)

    def member_distributions(self, test: Table) -> list[Floats]:
        return self.classifier.member_distributions(test)

    @property
    def members(self) -> int | None:
        return self.classifier.members

    @property
    def chosen(self) -> dict[str, Any]:
        return selected_by([self.classifier])

    def describe(self) -> str:
        return self.classifier.describe()

    def as_weka(self) -> FittedClassifier:
        return self.classifier
