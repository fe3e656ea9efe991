"""A learner taken apart into its steps, so that an option of any of them can be set by path."""

from collections.abc import Iterator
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


def _specs_in(spec: Spec) -> Iterator[Spec]:
    for step in spec.chain:
        yield step
        for child in step.children.values():
            yield from _specs_in(child)


def _estimators_in(estimator: Any) -> list[Any]:
    from wekabench.ports.introspection import parts

    return [part for part in parts(estimator) if hasattr(part, "get_params")]


def names_in(scheme: Any) -> list[str]:
    """The names of the parts of a spec or an estimator."""
    if isinstance(scheme, str | Spec):
        return [part.short_name for part in _specs_in(as_spec(scheme)) if len(part.short_name) > 1]
    return [type(part).__name__ for part in _estimators_in(scheme)]


def main_name(classifier: Any) -> str:
    """The scheme whose options a bare path means: the one that the user named, behind any filters."""
    if isinstance(classifier, Learner):
        classifier = steps_of(classifier)[-1]
    return type(classifier).__name__ if hasattr(classifier, "fit") else as_spec(classifier).chain[-1].short_name


def part_names(learner: Learner) -> list[str]:
    return [name for step in steps_of(learner) for name in names_in(step)]


def with_values(learner: Learner, values: dict[str, Any]) -> list[Any]:
    """The learner's steps with options changed. Each path starts with the name of a scheme, filter or estimator."""
    steps = steps_of(learner)
    if not isinstance(steps[-1], Spec):
        from sklearn.base import clone

        steps[-1] = clone(steps[-1])
    for whole in sorted(values, key=lambda path: path.count(".")):
        name, _, path = whole.partition(".")
        found = [place for place, step in enumerate(steps) for own in names_in(step) if _same(own, name)]
        if not found or not path:
            raise UsageError(f"The model has no option {whole!r} to tune; {suggest(name, part_names(learner))}")
        if len(found) > 1:
            raise UsageError(f"The model has {name} twice, so {whole} is ambiguous; give a path from the outer scheme.")
        (place,) = found
        # The base of a wrapper of ours is the next step.
        while path.startswith("W.") and place < len(steps) - 1 and "." not in steps[place].name:
            place, path = place + 1, path[2:]
            name = names_in(steps[place])[0]
        if isinstance(steps[place], Spec):
            steps[place] = _changed(steps[place], name, path, values[whole])
            continue
        part = next(part for part in _estimators_in(steps[place]) if _same(type(part).__name__, name))
        try:
            part.set_params(**{_PARAMETERS.get(path, path.replace(".", "__")): values[whole]})
        except ValueError:
            known = suggest(path, part.get_params())
            raise UsageError(f"{type(part).__name__} has no parameter {path!r}; {known}") from None
    return steps


def _same(name: str, other: str) -> bool:
    return name.lower() == other.lower().replace("-", "")


def _changed(spec: Spec, name: str, path: str, value: Any) -> Spec:
    if len(spec.chain) > 1:
        return Spec.parse(" | ".join(str(_changed(step, name, path, value)) for step in spec.chain))
    if _same(spec.short_name, name):
        return _set(spec, path, value)
    for place, child in spec.children.items():
        if (changed := _changed(child, name, path, value)) != child:
            spec = spec.with_child(place, changed)
    return spec


def _set(spec: Spec, path: str, value: Any) -> Spec:
    """The spec is in full, so options that came with the old value, or that would clash with a flag, must go."""
    if path == "W" and spec.handed_on:
        return spec.with_base(Spec.parse(str(value)))
    if value is True and "." not in path and spec.name.startswith("weka."):  # J48 -C 0.25 refuses -U.
        usual = {option for option in spec_of(build(Spec(spec.name))).options if (option[1] or "")[:1].isdigit()}
        spec = replace(spec, options=tuple(option for option in spec.options if option not in usual))
    return spec.set(path, value)
