"""From a Weka spec to its port, without Java."""

from collections.abc import Callable
from typing import Any

from wekabench.errors import UsageError
from wekabench.ports import introspection
from wekabench.ports.bayes import NaiveBayes
from wekabench.ports.ensembles import AdaBoostM1, Bagging, BaggingRegressor, Ensemble
from wekabench.ports.linear import Logistic
from wekabench.ports.parameters import check_parameters
from wekabench.ports.rules import OneR
from wekabench.ports.trees import J48, RandomForest
from wekabench.spec import Spec, split

Setting = tuple[str, Callable[[str], Any]]


def _limit(text: str) -> int | None:
    """Weka writes no limit as 0 or -1."""
    return int(text) if int(text) > 0 else None


_SEEDED: dict[str, Setting] = {"-I": ("n_estimators", int), "-S": ("random_state", int)}
#: Each port, with the parameter that each of Weka's options sets.
_PORTS: dict[Any, dict[str, Setting]] = {
    NaiveBayes: {},
    Logistic: {"-R": ("ridge", float)},
    OneR: {"-B": ("min_bucket_size", int)},
    J48: {"-C": ("confidence", float), "-M": ("min_leaf_weight", int)},
    RandomForest: {**_SEEDED, "-K": ("max_features", _limit), "-depth": ("max_depth", _limit)},
    Bagging: {**_SEEDED, "-P": ("bag_percent", int)},
    AdaBoostM1: _SEEDED,
}
_FLAGS: dict[tuple[Any, str], dict[str, Any]] = {
    (J48, "-U"): {"confidence": None},
    (J48, "-S"): {},  # No subtree raising, which the port never does.
    (AdaBoostM1, "-Q"): {"resample": True},
}
#: Options that the Explorer writes out, and that a port has only at their defaults.
_FIXED = {
    (Logistic, "-M"): -1,
    (RandomForest, "-P"): 100,
    (RandomForest, "-M"): 1,
    (RandomForest, "-V"): 0.001,
    (AdaBoostM1, "-P"): 100,
}
#: Options that change no prediction, with the number of words that follow each.
_IDLE = {
    "-num-slots": 1,
    "-batch-size": 1,
    "-num-decimal-places": 1,
    "-output-debug-info": 0,
    "-do-not-check-capabilities": 0,
}


def port_for(spec: str | Spec) -> Any:
    """The port of a Weka spec, with its options. An option that the port lacks is refused.

    >>> port_for("Bagging -I 25 -W J48 -- -C 0.1")
    Bagging(estimator=J48(confidence=0.1), n_estimators=25)
    """
    spec = Spec.parse(spec) if isinstance(spec, str) else spec
    if _port_named(spec) is None:
        names = ", ".join(port.__name__ for port in _PORTS)
        raise UsageError(f"There is no port of {spec.short_name!r}, only of {names}.")
    port, inner = _parse(spec)
    if not isinstance(port, Ensemble):
        return port
    if not inner:
        raise UsageError(f"Weka's default base for {str(spec)!r} has no port; name one, as in '{spec} -W J48'.")
    return port.set_params(estimator=port_for(inner))


def check_ensemble(spec: Spec) -> None:
    if _port_named(spec) not in (Bagging, AdaBoostM1):
        raise UsageError(f"Only Bagging and AdaBoostM1 can be built around an estimator, not {spec.short_name}.")


def ensemble_around(spec: Spec, base: Any) -> Ensemble:
    """The port of an ensemble that is given without its base classifier."""
    check_ensemble(spec)
    port, inner = _parse(spec)
    if introspection.tags(base).estimator_type == "regressor":
        if isinstance(port, AdaBoostM1):
            raise UsageError(f"AdaBoostM1 needs a classifier, and {type(base).__name__} is a regressor; use Bagging.")
        port = BaggingRegressor(**port.get_params())
    built: Ensemble = port.set_params(estimator=ensemble_around(inner, base) if inner else base)
    return built


def _port_named(spec: Spec) -> Any:
    return next((port for port in _PORTS if port.__name__.lower() == spec.short_name.lower()), None)


def _parse(spec: Spec) -> tuple[Any, Spec | None]:
    """The outermost port, and the spec of its base classifier if it names one."""
    kind, words = _port_named(spec), spec.words
    name, params, inner = kind.__name__, {}, list[str]()
    while words:
        flag = words.pop(0)
        try:
            if flag == "--" and inner:
                inner, words = inner + words, []
            elif flag == "-W" and issubclass(kind, Ensemble):
                inner = split(words.pop(0))
            elif flag in _PORTS[kind]:
                parameter, read = _PORTS[kind][flag]
                params[parameter] = read(words.pop(0))
            elif (kind, flag) in _FLAGS:
                params |= _FLAGS[kind, flag]
            elif flag in _IDLE:
                del words[: _IDLE[flag]]
            elif (kind, flag) not in _FIXED:
                raise UsageError(f"The {name} port has no option {flag}.")
            elif float(words.pop(0)) != _FIXED[kind, flag]:
                raise UsageError(f"The {name} port has {flag} only at its default, {_FIXED[kind, flag]}.")
        except UsageError:
            raise
        except (IndexError, ValueError):
            raise UsageError(f"{name}'s option {flag} lacks a valid value in {str(spec)!r}.") from None
    port = kind(**params)
    try:
        check_parameters(name, params)
    except UsageError as error:
        raise UsageError(f"{str(spec)!r} is out of range: {error}") from None
    return port, Spec.of(inner) if inner else None
