"""A learner taken apart into its steps, so that an option of any of them can be set by path."""

from dataclasses import replace
from typing import Any

from wekabench.errors import UsageError, suggest
from wekabench.learners.base import Learner, Wrapper
from wekabench.spec import Spec
from wekabench.weka.specs import as_spec, build, spec_of

#: Weka's options for the ensembles that go around an estimator.
_PARAMETERS = {"I": "n_estimators", "P": "bag_percent", "S": "random_state"}


def steps_of(learner: Learner) -> list[Any]:
    """The specs from the outside in. The last step may be a scikit-learn estimator."""
    if isinstance(learner, Wrapper):
        return [*Spec.parse(learner.step).chain, *steps_of(learner.base)]
    return [getattr(learner, "estimator", None) if learner.ENGINE == "scikit-learn" else Spec.parse(learner.spec)]


def _parts(step: Any) -> list[tuple[str, Any]]:
    if isinstance(step, Spec):
        return [(part.short_name, part) for part in step.walk() if len(part.short_name) > 1]
    from wekabench.ports.introspection import parts

    return [(type(part).__name__, part) for part in parts(step) if hasattr(part, "get_params")]


def names_in(scheme: Any) -> list[str]:
    """The names of the parts of a spec or an estimator."""
    steps = as_spec(scheme).chain if isinstance(scheme, str | Spec) else [scheme]
    return [name for step in steps for name, _ in _parts(step)]


def part_names(learner: Learner) -> list[str]:
    return [name for step in steps_of(learner) for name in names_in(step)]


def main_name(learner: Learner) -> str:
    """The classifier behind any filters and samplers."""
    return _parts(steps_of(learner)[-1])[0][0]


def with_values(learner: Learner, values: dict[str, Any]) -> list[Any]:
    """The learner's steps with options changed. Each path starts with the name of a scheme, filter or estimator."""
    steps = steps_of(learner)
    if not isinstance(steps[-1], Spec):
        from sklearn.base import clone

        steps[-1] = clone(steps[-1])
    for whole in sorted(values, key=lambda path: path.count(".")):
        name, _, path = whole.partition(".")
        found = [(n, part) for n, step in enumerate(steps) for own, part in _parts(step) if own.lower() == name.lower()]
        if not found or not path:
            raise UsageError(f"The model has no option {whole!r} to tune; {suggest(name, part_names(learner))}")
        if len(found) > 1:
            raise UsageError(f"The model has {name} twice, so {whole} is ambiguous; give a path from the outer scheme.")
        ((place, part),) = found
        if isinstance(part, Spec):
            steps[place] = _swapped(steps[place], part, _set(part, path, values[whole]))
        elif (parameter := _PARAMETERS.get(path, path.replace(".", "__"))) in part.get_params():
            part.set_params(**{parameter: values[whole]})
        else:
            raise UsageError(f"{name} has no parameter {path!r}; {suggest(path, part.get_params())}")
    return steps


def _set(spec: Spec, path: str, value: Any) -> Spec:
    """A flag is set without the default numbers, which can clash with it: J48 -C 0.25 refuses -U."""
    if value is True and "." not in path and spec.name.startswith("weka."):
        usual = {option for option in spec_of(build(Spec(spec.name))).options if (option[1] or "")[:1].isdigit()}
        spec = replace(spec, options=tuple(option for option in spec.options if option not in usual))
    return spec.set(path, value)


def _swapped(spec: Spec, old: Spec, new: Spec) -> Spec:
    if spec is old:
        return new
    place, child = next((n, child) for n, child in spec.children.items() if any(part is old for part in child.walk()))
    return spec.with_child(place, _swapped(child, old, new))
