"""Weka's schemes fitted by their exact ports, straight from a table: no Java, no frames and no scikit-learn."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from wekabench.data.dataset import CLASSIFICATION, TASKS, Requirements
from wekabench.data.table import Floats, Table
from wekabench.learners.base import Learner, Model
from wekabench.learners.scheme import Scheme
from wekabench.ports.portable.base import Predictor
from wekabench.ports.portable.ensembles import Ensemble
from wekabench.ports.recipes import Recipe, outer_recipe, recipe_for
from wekabench.spec import Spec
from wekabench.weka.threads import check_stopped

T = TypeVar("T")

_RANDOM = "-K 0 -M 1.0 -V 0.001 -S 1 -depth -B"
#: Each scheme as Weka prints it. An option with no value here is printed only if it is given.
_PRINTED = {
    spec.short_name: spec
    for spec in (
        Spec.parse(f"weka.classifiers.{text}")
        for text in (
            "bayes.NaiveBayes -O",
            "rules.OneR -B 6",
            "trees.J48 -L -U -O -S -B -J -C 0.25 -M 2",
            f"trees.RandomTree {_RANDOM}",
            f"trees.RandomForest -P 100 -I 100 -num-slots 1 {_RANDOM}",
            "trees.REPTree -M 2 -V 0.001 -N 3 -S 1 -L -1 -P -I 0.0",
            "trees.DecisionStump",
            "meta.Bagging -P 100 -S 1 -num-slots 1 -I 10",
            "meta.AdaBoostM1 -Q -P 100 -S 1 -I 10",
        )
    )
}
#: Weka's schemes of these names take a numeric target too, which their ports do not.
_REGRESSORS = {"RandomTree", "RandomForest", "REPTree", "DecisionStump", "Bagging"}


def ported(spec: Spec) -> "Ported | None":
    """The exact port of a spec as the user typed it, or None if Weka must fit it, or say what is wrong with it."""
    try:
        return Ported(_in_full(spec)) if recipe_for(spec).exact else None
    except ValueError:
        return None


def _in_full(spec: Spec) -> Spec:
    """With every option, as Weka prints it. Raises ``ValueError`` for what Weka would refuse."""
    recipe, inner = outer_recipe(spec)
    printed, given = _PRINTED[recipe.name], dict(spec.options)
    defaults = dict(printed.options)
    if recipe.name == "J48" and "U" in given:
        del defaults["C"]
    if (
        not printed.name.lower().endswith(spec.name.lower())
        or len(given) < len(spec.options)
        or (recipe.name == "J48" and "U" in given and given.keys() & {"C", "S"})
        or recipe.parameters.get("bag_percent") == 0
        or not -(2**31) <= recipe.parameters.get("random_state", 0) < 2**31
    ):
        raise ValueError(spec)
    for flag, default in defaults.items():
        if default is not None:
            given[flag] = str((float if "." in default else int)(given.get(flag) or default))
    given.pop("W", None)
    full = replace(printed, options=tuple((flag, given[flag]) for flag in defaults | given if flag in given))
    base = recipe_for(spec).base
    return full.with_base(_in_full(inner or Spec(base.name))) if base else full


def warm_up(learner: Learner) -> None:
    """Compile the ports that a learner uses, if any, so that this counts against no fit's time or time limit."""
    names: set[str] = set()
    for part in learner.parts():
        if isinstance(part, Ported):
            names |= part._names
        elif part.ENGINE == "scikit-learn":
            from wekabench.ports import base, ensembles, introspection

            found = introspection.parts(getattr(part, "estimator", None))
            names |= {type(one).__name__ for one in found if isinstance(one, base.ExactPort | ensembles.Ensemble)}
    for name in names:
        from wekabench.ports.exact import schemes

        schemes.warm_up(name)


def _changed(spec: Spec) -> Learner:
    return ported(spec) or Scheme.of(spec)


def _watched(work: Callable[[], T]) -> T:
    """So that Ctrl-C and the time limit stop it on a worker thread too."""
    from wekabench.ports.exact.running import watchdog

    token = watchdog.set(check_stopped)
    try:
        return work()
    finally:
        watchdog.reset(token)


@dataclass(frozen=True)
class Ported(Learner):
    full: Spec
    ENGINE = "ports"

    @cached_property
    def _recipe(self) -> Recipe:
        return _strict(recipe_for(self.full))

    @cached_property
    def _names(self) -> set[str]:
        return {part.name for part in self._recipe.walk()}

    @property
    def spec(self) -> str:
        return str(self.full)

    @property
    def identity(self) -> str:
        return f"port of {self.spec}"

    @property
    def needs(self) -> Requirements:
        return Requirements(TASKS if self._names <= _REGRESSORS else CLASSIFICATION)

    def for_data(self, table: Table) -> Learner:
        return self if self._suits(table) else self.on_weka().for_data(table)

    def _suits(self, table: Table) -> bool:
        """Whether Weka would fit this, and the port gives Weka's numbers for it."""
        attributes, weights = table.header.attributes, table.weights
        kinds = {"numeric", "nominal"} if "NaiveBayes" in self._names else {"numeric", "nominal", "date"}
        return bool(
            len(attributes) > 1
            and table.header.target_attribute.kind == "nominal"
            and len(table.header.labels) > 1
            and all(attribute.kind in kinds and attribute.weight == 1 for attribute in attributes)
            and not table.is_sparse
            and not np.isinf(table.values).any()
            and not np.isnan(table.y).all()
            and ((weights >= 0).all() and 0 < weights.sum() < np.inf if self.takes_weights else (weights == 1).all())
        )

    def on_weka(self) -> Scheme:
        return Scheme.of(self.full)

    @property
    def takes_weights(self) -> bool:
        return self._recipe.takes_weights

    @property
    def size(self) -> int | None:
        return self._recipe.parameters.get("n_estimators")

    def resized(self, size: int) -> Learner:
        return _changed(self.full.set("I", size)) if self.size else super().resized(size)

    def reseeded(self, seed: int) -> Learner:
        return _changed(self.full.set("S", seed)) if "random_state" in self._recipe.parameters else self

    def inside(self, ensemble: Spec) -> Learner:
        whole = ported(ensemble.around(self.full))
        return whole if whole and whole._recipe.base else self.on_weka().inside(ensemble)

    def fit(self, train: Table) -> Model:
        if not self._suits(train):  # A filter has changed what the data is like.
            return self.on_weka().fit(train)
        from wekabench.ports.exact import ranking, schemes

        sample = ranking.Sample.of(train.values, train.header, train.weights)
        return _fresh(_watched(lambda: schemes.fit(self._recipe, sample)), self.spec)


def _strict(recipe: Recipe) -> Recipe:
    """Where Weka's OneR fails, so does this, or the two engines would give different tables."""
    if recipe.base:
        return replace(recipe, base=_strict(recipe.base))
    return recipe.changed(strict=True) if recipe.name == "OneR" else recipe


def _fresh(form: Predictor, spec: str) -> "PortedModel":
    model = PortedModel(form, spec)
    model.compiled = True
    return model


@dataclass(eq=False)
class PortedModel(Model):
    #: Over all the table's columns. It never looks at the target's.
    form: Predictor
    spec: str
    #: Compiled code checks no index, so arrays that came from a file are left to NumPy.
    compiled = False

    @property
    def name(self) -> str:
        return Spec.parse(self.spec).short_name

    def portable(self) -> Predictor:
        return self.form

    @property
    def models(self) -> list["PortedModel"]:
        """An ensemble's members."""
        if not isinstance(self.form, Ensemble):
            return []
        from wekabench.ports.exact.answers import members_of

        spec = str(Spec.parse(self.spec).child("W") or "RandomTree")
        return [(_fresh if self.compiled else PortedModel)(member, spec) for member in members_of(self.form)]

    def predict(self, test: Table, size: int | None = None) -> Floats:
        from wekabench.ports.exact import answers

        form = answers.first(self.form, size) if size and isinstance(self.form, Ensemble) else self.form
        values = test.values.toarray() if test.is_sparse else test.values
        return _watched(lambda: answers.predict(form, values)) if self.compiled else form.predict(values)

    def member_distributions(self, test: Table) -> list[Floats]:
        return [member.predict(test) for member in self.models]

    @property
    def members(self) -> int | None:
        return len(self.form.members) if isinstance(self.form, Ensemble) else None

    def describe(self) -> str:
        members = "" if self.members is None else f" of {self.members} members"
        return f"{self.name}{members}, fitted by its exact port. Only the engine weka gives Weka's own text."
