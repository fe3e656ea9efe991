"""What to tune, as the user declares it. No Java is needed here."""

import itertools
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from typing import Any, Self

import numpy as np

from wekabench.errors import UsageError
from wekabench.learners.costs import Costs, as_costs, cost_texts, read_costs
from wekabench.learners.flags import SEED, Flag, read_flags
from wekabench.spec import Spec

THRESHOLD = "threshold"
MOST_SETTINGS = 10_000
_SAMPLES = 20
_FLAGS = {
    "-X": Flag("folds", int, 2),
    "-S": SEED,
    "-samples": Flag("samples", int, 1, MOST_SETTINGS),
    "-score": Flag("score", str),
}
#: What ``tune`` may hold besides options, in a study file or on the command line.
SETTINGS = tuple(flag.field for flag in _FLAGS.values())
_RANGE = re.compile(r"(-?[\d.]+?(?:e-?\d+)?)\.\.(-?[\d.]+(?:e-?\d+)?)(:log)?")


@dataclass(frozen=True)
class Range:
    """Numbers from ``low`` to ``high``, whole ones if both ends are."""

    low: float
    high: float
    log: bool = False

    def __post_init__(self) -> None:
        numbers = isinstance(self.low, Real) and isinstance(self.high, Real)
        if not (numbers and -math.inf < self.low < self.high < math.inf) or (self.log and self.low <= 0):
            raise UsageError(f"A range needs a low end below its high end, and above 0 if it is log, not {self}.")

    def draw(self, share: float) -> float:
        whole = isinstance(self.low, Integral) and isinstance(self.high, Integral)
        low, high = self.low, self.high + whole
        value = low * (high / low) ** share if self.log else low + (high - low) * share
        return math.floor(value) if whole else float(f"{value:.4g}")

    def __str__(self) -> str:
        return f"{self.low}..{self.high}{':log' * self.log}"


@dataclass(frozen=True, eq=False)
class Dimension:
    #: As the user wrote it, which is the column in ``chosen``.
    name: str
    #: Starting with the name of the scheme or filter that has the option, once that is known.
    path: str
    values: tuple[Any, ...] | Range

    @classmethod
    def of(cls, name: str, given: Any) -> Self:
        name = str(name).lstrip("-")
        values = _values(name, given)
        if isinstance(values, Range) and is_threshold(name):
            values = replace(values, low=float(values.low))
        return cls(name, name, values)

    @property
    def text(self) -> str:
        values = self.values
        return f"{self.path}={values if isinstance(values, Range) else values_text(values)}"


def is_threshold(path: str) -> bool:
    return path.partition(".")[0].lower() == THRESHOLD


def values_text(values: Iterable[Any]) -> str:
    """A comma inside a value gets a backslash."""
    return ",".join(str(value).replace(",", "\\,") for value in values)


def _values(name: str, given: Any) -> tuple[Any, ...] | Range:
    if isinstance(given, Mapping) and {"low", "high"} <= given.keys() <= {"low", "high", "log"}:
        return Range(**given)
    if (kind := getattr(getattr(given, "dist", None), "name", "")) in (
        "uniform",
        "loguniform",
        "reciprocal",
        "randint",
    ):
        low, high = map(int if kind == "randint" else float, given.support())
        return Range(low, high, kind in ("loguniform", "reciprocal"))
    if isinstance(given, str) and (ends := _RANGE.fullmatch(given)):
        return Range(_plain(ends[1]), _plain(ends[2]), bool(ends[3]))
    if isinstance(given, str) and given:
        given = [_plain(text.replace("\\,", ",")) for text in re.split(r"(?<!\\),", given)]
    listed = isinstance(given, Iterable) and not isinstance(given, Mapping)
    if not listed or not (values := tuple(itertools.islice(given, MOST_SETTINGS + 1))):
        raise UsageError(f"To tune {name}, give a list of values or a range such as '0.01..100:log', not {given!r}.")
    return tuple(value.item() if isinstance(value, np.generic) else value for value in values)


def _plain(text: str) -> Any:
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return {"true": True, "false": False, "none": None}.get(text.strip().lower(), text.strip())


def read_tune(texts: Iterable[str]) -> dict[str, Any]:
    """From ``K=1,5,15`` or ``score=kappa``, as on the command line."""
    found: dict[str, Any] = {}
    for name, equals, values in (text.partition("=") for text in texts):
        if not equals:
            raise UsageError(f"--tune takes OPTION=VALUES, such as K=1,5,15 or C=0.01..100:log, not {name!r}.")
        values = f"{found[name]},{values}" if name in found and name not in SETTINGS else values
        found[name] = _plain(values) if name in SETTINGS and name != "score" else values
    return found


@dataclass(frozen=True)
class Search:
    dimensions: tuple[Dimension, ...]
    #: None for accuracy, or in a regression the root mean squared error.
    score: str | None = None
    folds: int | None = None
    #: How many settings to draw at random. None tries every combination.
    samples: int | None = None
    seed: int | None = None
    costs: Costs = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not isinstance(self.score, str | None):
            raise UsageError(f"Tuning's score is a name such as kappa, not {self.score!r}.")
        for flag in _FLAGS.values():
            if (value := getattr(self, flag.field)) is not None:
                flag.read(str(value), f"Tuning's {flag.field}")
        if not self._is_sampled and (count := self._combinations) > MOST_SETTINGS:
            raise UsageError(f"There are {count:,} settings to try, and the limit is {MOST_SETTINGS:,}; set samples.")

    @classmethod
    def of(cls, tune: Mapping[str, Any], costs: Costs | None = None) -> Self:
        """From options with their values, beside which ``score``, ``folds``, ``samples`` and ``seed`` may stand."""
        if not isinstance(tune, Mapping):
            raise UsageError(f"Give the options to tune as a dict such as {{'K': [1, 5, 15]}}, not {tune!r}.")
        own = {name: value for name, value in tune.items() if name in SETTINGS and isinstance(value, str | Real)}
        dimensions = tuple(Dimension.of(name, values) for name, values in tune.items() if name not in {*own, "costs"})
        return cls(dimensions, costs=as_costs(tune.get("costs")) or costs or {}, **own)  # type: ignore[arg-type]

    @property
    def fields(self) -> dict[str, Any]:
        """The inverse of ``of``."""
        own = {name: getattr(self, name) for name in (*SETTINGS, "costs") if getattr(self, name) not in (None, {})}
        return {
            one.name: str(one.values) if isinstance(one.values, Range) else list(one.values) for one in self.dimensions
        } | own

    @classmethod
    def parse(cls, spec: Spec, costs: Costs | None) -> Self:
        fields = read_flags(spec, {**_FLAGS, "-tune": Flag("tune", tuple), "-cost": Flag("costs", tuple)})
        costs = read_costs(fields.pop("costs", ())) or costs
        return cls.of(read_tune(fields.pop("tune", ())) | fields, costs)

    @property
    def spec(self) -> Spec:
        options = [(word[1:], getattr(self, flag.field)) for word, flag in _FLAGS.items()]
        options += [("tune", one.text) for one in self.dimensions]
        options += [("cost", text) for text in cost_texts(self.costs) if "cost" in (self.score or "")]
        return Spec("Tuned", tuple((flag, str(value)) for flag, value in options if value is not None))

    def within(self, names: list[str], main: str | None) -> "Search":
        """With each path that starts with none of ``names`` taken to be an option of ``main``, or else left out."""
        known = {THRESHOLD, *(name.lower() for name in names)}
        found = [(one, one.path.partition(".")[0].lower().replace("-", "") in known) for one in self.dimensions]
        kept = (one if named else replace(one, path=f"{main}.{one.path}") for one, named in found if named or main)
        return replace(self, dimensions=tuple(kept))

    def without(self, names: list[str]) -> "Search":
        named = self.within(names, None).dimensions
        return replace(self, dimensions=tuple(one for one in self.dimensions if one not in named))

    def joined(self, other: "Search") -> "Search":
        """Both searches as one. Options that share a name are told apart by their whole paths."""
        both = list({one.path: one for one in (*self.dimensions, *other.dimensions)}.values())
        names = [one.name for one in both]
        own = {name: getattr(other, name) for name in SETTINGS if getattr(other, name) != getattr(Search, name)}
        dimensions = tuple(replace(one, name=one.path) if names.count(one.name) > 1 else one for one in both)
        return replace(self, dimensions=dimensions, costs=self.costs or other.costs, **own)

    @property
    def _combinations(self) -> float:
        return math.prod(math.inf if isinstance(one.values, Range) else len(one.values) for one in self.dimensions)

    @property
    def _is_sampled(self) -> bool:
        return self._combinations > (self.samples or math.inf) or self._combinations == math.inf

    def settings(self) -> list[dict[Dimension, Any]]:
        """In the order in which ties are broken, which is that of scikit-learn's grids."""
        dimensions = sorted(self.dimensions, key=lambda one: one.name)
        lists: list[Any] = [one.values for one in dimensions]
        rows: Any
        if self._is_sampled:
            # RandomState, since NumPy promises that its stream will never change. Spare draws replace repeats.
            count = self.samples or _SAMPLES
            shares = (
                np.random.RandomState(1 if self.seed is None else self.seed)
                .random_sample((count * 10, len(lists)))
                .tolist()
            )
            drawn = ([_pick(values, share) for values, share in zip(lists, row, strict=True)] for row in shares)
            rows = list({repr(row): row for row in drawn}.values())[:count]
        else:
            rows = itertools.product(*lists)
        return [dict(zip(dimensions, row, strict=True)) for row in rows]


def _pick(values: tuple[Any, ...] | Range, share: float) -> Any:
    return values.draw(share) if isinstance(values, Range) else values[int(share * len(values))]


class Tuned:
    """A classifier whose options are chosen by cross-validation inside its own training rows.

    Give it to ``evaluate``, ``run``, ``train`` or ``WekaClassifier``. No test row has a say in the choice. In a study,
    the tuning goes around the whole ensemble and its filters.

    Args:
        classifier: A spec, or a scikit-learn estimator.
        options: Each option with a list of values, or a range such as ``"1..30"`` or ``"0.01..100:log"``.
            ``"W.C"`` is ``-C`` of the base classifier. A path may start with the name of any scheme or filter in the
            model, as in ``"Discretize.B"``. ``"threshold"`` is the probability from which the second class is
            predicted, and ``"threshold.LABEL"`` that of another class.
        score: What to make best, as a mean over the inner folds. Accuracy unless given, or ``rmse`` in a regression.
        folds: The inner folds, 5 unless given. They keep groups, and the copies of one row, together.
        samples: Try this many settings, drawn at random. Unless given, every combination, or 20 if there is a range.
        seed: For the inner folds and the samples; 1 unless given.
        costs: For the score ``total_cost``, as in ``run``.
        filters: Weka filters in front of the classifier.

    >>> evaluate(Tuned("IBk", {"K": [1, 5, 15]}), wekabench.bundled("glass")).chosen
    """

    def __init__(
        self,
        classifier: Any,
        options: Mapping[str, Any],
        *,
        score: str | None = None,
        folds: int | None = None,
        samples: int | None = None,
        seed: int | None = None,
        costs: Any = None,
        filters: Any = (),
    ) -> None:
        own = {"score": score, "folds": folds, "samples": samples, "seed": seed}
        search = Search.of(options, as_costs(costs))
        self.classifier, self.filters = classifier, filters
        self.search = replace(search, **{k: v for k, v in own.items() if v != getattr(Search, k)})  # type: ignore[arg-type]
        if not search.dimensions:
            raise UsageError("Name at least one option to tune.")

    def __repr__(self) -> str:
        return f"Tuned({self.classifier!r}, {'; '.join(one.text for one in self.search.dimensions)})"
