"""From a Weka spec to its port, without Java."""

from typing import Any

from wekabench import ports
from wekabench.errors import UsageError
from wekabench.ports import introspection
from wekabench.ports.ensembles import AdaBoostM1, BaggingRegressor, Ensemble
from wekabench.ports.recipes import Recipe, outer_recipe, port_name, recipe_for
from wekabench.spec import Spec


def port_for(spec: str | Spec) -> Any:
    """The port of a Weka spec, with its options. An option that the port lacks is refused.

    >>> port_for("Bagging -I 25 -W J48 -- -C 0.1")
    Bagging(estimator=J48(confidence=0.1), n_estimators=25)
    """
    return _estimator(recipe_for(Spec.parse(spec) if isinstance(spec, str) else spec))


def _estimator(recipe: Recipe) -> Any:
    return getattr(ports, recipe.name)(*[_estimator(recipe.base)] if recipe.base else [], **recipe.parameters)


def check_ensemble(spec: Spec) -> None:
    if port_name(spec) not in ("Bagging", "AdaBoostM1"):
        raise UsageError(f"Only Bagging and AdaBoostM1 can be built around an estimator, not {spec.short_name}.")


def ensemble_around(spec: Spec, base: Any) -> Ensemble:
    """The port of an ensemble that is given without its base classifier."""
    check_ensemble(spec)
    recipe, inner = outer_recipe(spec)
    port = _estimator(recipe)
    if introspection.tags(base).estimator_type == "regressor":
        if isinstance(port, AdaBoostM1):
            raise UsageError(f"AdaBoostM1 needs a classifier, and {type(base).__name__} is a regressor; use Bagging.")
        port = BaggingRegressor(**port.get_params())
    built: Ensemble = port.set_params(estimator=ensemble_around(inner, base) if inner else base)
    return built
