"""A Weka spec as a port's name and parameters. Neither Java nor scikit-learn is needed here."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from wekabench.errors import UsageError
from wekabench.ports.parameters import check_parameters
from wekabench.spec import Spec, split


def _limit(text: str) -> int | None:
    """Weka writes no limit as 0 or -1."""
    return int(text) if int(text) > 0 else None


def _amount(text: str) -> float:
    """Weka writes a whole number with a point, and the port should look the same either way."""
    return int(float(text)) if float(text).is_integer() else float(text)


def _depth(text: str) -> int | None:
    return int(text) if int(text) >= 0 else None


@dataclass(frozen=True)
class _Options:
    #: The parameter that each option sets, and how its value is read.
    valued: Mapping[str, tuple[str, Callable[[str], Any]]] = field(default_factory=dict)
    #: The parameter and the value that each bare flag sets.
    flags: Mapping[str, tuple[str, Any]] = field(default_factory=dict)
    #: Options that the Explorer writes out, and that the port has only at their defaults.
    fixed: Mapping[str, float] = field(default_factory=dict)
    #: Options that change no prediction, with the number of words that follow each.
    idle: Mapping[str, int] = field(default_factory=dict)
    #: An ensemble's base, unless it is given one.
    base: str | None = None


_SEED, _MEMBERS, _PERCENT = {"-S": ("random_state", int)}, {"-I": ("n_estimators", int)}, {"-P": ("bag_percent", int)}
_RANDOM: dict[str, Any] = {
    "-K": ("max_features", _limit),
    "-depth": ("max_depth", _limit),
    "-M": ("min_leaf_weight", _amount),
    **_SEED,
}
_TIES = {"-B": ("break_ties_randomly", True)}
_IDLE = {"-batch-size": 1, "-num-decimal-places": 1, "-output-debug-info": 0, "-do-not-check-capabilities": 0}
_PORTS = {
    "NaiveBayes": _Options(idle={"-O": 0}),
    "Logistic": _Options({"-R": ("ridge", float)}, fixed={"-M": -1}),
    "OneR": _Options({"-B": ("min_bucket_size", int)}),
    "J48": _Options(
        {"-C": ("confidence", float), "-M": ("min_leaf_weight", int)},
        {
            "-U": ("confidence", None),
            "-B": ("binary_splits", True),
            "-S": ("subtree_raising", False),
            "-O": ("collapse", False),
            "-J": ("mdl_correction", False),
        },
        idle={"-L": 0},
    ),
    # -V concerns only a numeric target.
    "RandomTree": _Options(_RANDOM, _TIES, {"-N": 0}, {"-V": 1}),
    "RandomForest": _Options(_RANDOM | _MEMBERS | _PERCENT, _TIES, {"-N": 0}, {"-V": 1, "-num-slots": 1}),
    "REPTree": _Options(
        {"-M": ("min_leaf_weight", int), "-L": ("max_depth", _depth), "-N": ("folds", int), **_SEED},
        {"-P": ("prune", False)},
        {"-I": 0},
        {"-V": 1},
    ),
    "DecisionStump": _Options(),
    "Bagging": _Options(_SEED | _MEMBERS | _PERCENT, idle={"-num-slots": 1}, base="REPTree"),
    "AdaBoostM1": _Options(_SEED | _MEMBERS, {"-Q": ("resample", True)}, {"-P": 100}, base="DecisionStump"),
}


@dataclass(frozen=True)
class Recipe:
    """A port, the parameters that were given for it, and an ensemble's base."""

    name: str
    parameters: Mapping[str, Any] = field(default_factory=dict)
    base: "Recipe | None" = None

    def walk(self) -> Iterator["Recipe"]:
        yield self
        if self.base is not None:
            yield from self.base.walk()

    @property
    def exact(self) -> bool:
        """Whether it gives Weka's own numbers."""
        return all(part.name != "Logistic" for part in self.walk())

    @property
    def takes_weights(self) -> bool:
        return self.name != "OneR"

    def changed(self, **parameters: Any) -> "Recipe":
        return replace(self, parameters={**self.parameters, **parameters})

    def seeded(self, seed: int) -> "Recipe":
        """With the seed that an ensemble gives it, if Weka's scheme takes one."""
        return self.changed(random_state=seed) if "-S" in _PORTS[self.name].valued else self


def port_name(spec: Spec) -> str | None:
    return next((name for name in _PORTS if name.lower() == spec.short_name.lower()), None)


def recipe_for(spec: Spec) -> Recipe:
    """A scheme with no port, or an option that its port lacks, is refused by name."""
    recipe, inner = outer_recipe(spec)
    default = _PORTS[recipe.name].base
    return recipe if default is None else replace(recipe, base=recipe_for(inner or Spec(default)))


def outer_recipe(spec: Spec) -> tuple[Recipe, Spec | None]:
    """The outermost port, and the spec of its base classifier if it names one."""
    name, words = port_name(spec), spec.words
    if name is None:
        raise UsageError(f"There is no port of {spec.short_name!r}, only of {', '.join(_PORTS)}.")
    options, parameters, inner = _PORTS[name], dict[str, Any](), list[str]()
    while words:
        flag = words.pop(0)
        try:
            if flag == "--" and options.base:
                inner, words = (inner or [options.base]) + words, []
            elif flag == "-W" and options.base:
                inner = split(words.pop(0))
            elif flag in options.valued:
                parameter, read = options.valued[flag]
                parameters.setdefault(parameter, read(words.pop(0)))
            elif flag in options.flags:
                parameters.update([options.flags[flag]])
            elif flag in _IDLE or flag in options.idle:
                del words[: {**_IDLE, **options.idle}[flag]]
            elif flag not in options.fixed:
                raise UsageError(f"The {name} port has no option {flag}.")
            elif float(words.pop(0)) != options.fixed[flag]:
                raise UsageError(f"The {name} port has {flag} only at its default, {options.fixed[flag]}.")
        except UsageError:
            raise
        except (IndexError, ValueError):
            raise UsageError(f"{name}'s option {flag} lacks a valid value in {str(spec)!r}.") from None
    try:
        check_parameters(name, parameters)
    except UsageError as error:
        raise UsageError(f"{str(spec)!r} is out of range: {error}") from None
    return Recipe(name, parameters), Spec.of(inner) if inner else None
