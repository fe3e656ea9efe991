"""A study's classifiers and ensembles, with their sweeps spelled out. No Java is needed here."""

import dataclasses
import importlib
import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from wekabench.errors import UsageError
from wekabench.measures.names import NONE
from wekabench.spec import Spec, shorten
from wekabench.study.definition import MOST_CELLS, ClassifierEntry, EnsembleEntry, Grid, Study
from wekabench.study.records import Sweep


@dataclass(frozen=True, eq=False)
class Choice:
    """One classifier or one ensemble."""

    name: str
    #: A spec or an estimator.
    value: Any
    #: Where the study declares it, for messages.
    field: str
    sweep: Sweep | None = None
    filters: tuple[str, ...] = ()
    tune: dict[str, Any] = dataclasses.field(default_factory=dict)


def classifier_choices(study: Study) -> list[Choice]:
    choices = [c for n, entry in enumerate(study.classifiers, 1) for c in _choices(entry, f"classifiers[{n}]")]
    return _distinct(choices, "classifier")


def ensemble_choices(study: Study) -> list[Choice]:
    entries = [(n, entry) for n, entry in enumerate(study.ensembles, 1) if entry.spec.strip().lower() != NONE]
    choices = [choice for n, entry in entries for choice in _choices(entry, f"ensembles[{n}]")]
    return _distinct([Choice(NONE, Spec(NONE), ""), *choices], "ensemble")


def _distinct(choices: list[Choice], role: str) -> list[Choice]:
    by_name: dict[str, Choice] = {}
    for choice in choices:
        first = by_name.setdefault(choice.name, choice)
        if first.value != choice.value or first.filters != choice.filters or first.tune != choice.tune:
            raise UsageError(f"{choice.field}: two different {role}s are named {choice.name!r}; give one another name.")
    return list(by_name.values())


def _combinations(sweep: Grid, field: str) -> Iterator[dict[str, Any]]:
    if (count := math.prod(map(len, sweep.values()))) > MOST_CELLS:
        raise UsageError(f"{field}.sweep has {count:,} combinations; a study may have {MOST_CELLS:,} cells.")
    names = [name.lstrip("-") for name in sweep]
    return (dict(zip(names, values, strict=True)) for values in itertools.product(*sweep.values()))


def _choices(entry: ClassifierEntry | EnsembleEntry, field: str) -> Iterator[Choice]:
    filters = tuple(entry.filters) if isinstance(entry, ClassifierEntry) else ()
    prefix = "".join(f"{Spec.parse(spec).short_name} + " for spec in filters)
    suffix = " (tuned)" * bool(entry.tune)
    for swept in _combinations(entry.sweep, field):
        value: Any
        if isinstance(entry, ClassifierEntry) and entry.spec is None:
            value = _estimator(entry.estimator, {**entry.params, **swept}, field)
            base, own = (
                prefix + _describe(found) for found in (_estimator(entry.estimator, entry.params, field), value)
            )
        else:
            value = Spec.parse(str(entry.spec))
            for option, setting in swept.items():
                value = value.set(option, setting)
            base, own = (
                prefix + " ".join(shorten(text).split()) for text in (entry.spec, value if swept else entry.spec)
            )
        settings = " ".join(f"{option}={setting}" for option, setting in swept.items())
        name = f"{entry.name} {settings}".strip() if entry.name else own + suffix
        yield Choice(
            name, value, field, Sweep(entry.name or base + suffix, swept) if swept else None, filters, entry.tune
        )


def _describe(estimator: Any) -> str:
    return " ".join(repr(estimator).split()).removesuffix("()")


def _estimator(given: Any, params: dict[str, Any], field: str) -> Any:
    from sklearn.base import BaseEstimator, clone

    if isinstance(given, str):
        return instance_of(given, params, field, "estimator", lambda found: issubclass(found, BaseEstimator))
    try:
        return clone(given).set_params(**params)
    except (AttributeError, TypeError, ValueError) as error:
        raise UsageError(f"{field}: {str(error).rstrip('.')}.") from error


def instance_of(path: str, params: dict[str, Any], field: str, kind: str, is_one: Callable[[type], bool]) -> Any:
    """An object of the scikit-learn class that a study file names."""
    try:
        module, _, name = path.rpartition(".")
        found = getattr(importlib.import_module(module), name)
        # A study file is data: it must not be able to call any function that it names.
        if not (isinstance(found, type) and is_one(found)):
            raise TypeError(f"{path} is not a scikit-learn {kind} class")
        return found(**params)
    except (ImportError, AttributeError, TypeError, ValueError) as error:
        raise UsageError(f"{field}: {str(error).rstrip('.')}.") from error
