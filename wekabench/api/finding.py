"""Which schemes there are, what each does, and what options it has."""

import dataclasses
import inspect
import re
from functools import cache
from typing import TYPE_CHECKING, Any

import pandas as pd

from wekabench.data.dataset import TASKS, Dataset, Requirements, Task
from wekabench.data.table import Table
from wekabench.errors import DataError, UsageError, suggest
from wekabench.learners.combiners import Blending
from wekabench.learners.registry import COST_SENSITIVE, WRAPPERS
from wekabench.learners.search import Search
from wekabench.spec import Spec
from wekabench.weka import registry
from wekabench.weka.capabilities import able_to_take
from wekabench.weka.descriptions import Described, options_of, purpose
from wekabench.weka.registry import KINDS, Kind
from wekabench.weka.requirements import needs_of
from wekabench.weka.specs import resolve

if TYPE_CHECKING:
    from wekabench.study.inputs import Data

_OURS: dict[str, Any] = {name: wrapper for name, wrapper in WRAPPERS.items() if wrapper.__name__ == name}
_OURS |= {"Blending": Blending, "Tuned": Search}
_TUNED = (
    "Chooses a classifier's options by cross-validation inside its training rows. It goes in front of the classifier, "
    "as in 'Tuned -tune K=1,5,15 | IBk'; --tune, and Tuned in Python, write that for you."
)
#: What the options of our own schemes mean, by the field that each sets.
_FIELDS = {
    "count": "How many members to build.",
    "seed": "The seed of the random numbers.",
    "average": "Average the members' probabilities, rather than count their votes.",
    "folds": "How many folds to cut the training rows into.",
    "neighbours": "How many neighbours of a row may be mixed with it.",
    "percent": "The percentage that the description speaks of.",
    "columns": "Which columns get noise.",
}
_BASE = Described("-W", "<classifier>", None, "The base classifier. Its own options go at the end, after --.")
_COST = Described("-cost", "<actual:predicted=cost>", None, "The cost of one mistake, by label. Repeat for each.")
#: Options that are read apart from a scheme's flags.
_FURTHER = {
    "Blending": (
        Described("-B", "<classifier>", None, "A member, with its options in quotes. Repeat for each."),
        Described("-M", "<classifier>", "Logistic", "The meta-learner; LinearRegression in a regression."),
    ),
    "Tuned": (
        Described(
            "-tune", "<option=values>", None, "An option with its values, or a range such as 1..30. Repeat for more."
        ),
        Described("-score", "<score>", None, "What to make best; accuracy unless given, or rmse in a regression."),
        Described("-X", "<folds>", str(Search.folds), _FIELDS["folds"]),
        Described("-samples", "<count>", None, "Try so many settings, drawn at random, rather than all."),
        Described("-S", "<seed>", str(Search.seed), _FIELDS["seed"]),
        _COST,
    ),
    COST_SENSITIVE: (_COST,),
}
_FIRST_SENTENCE = re.compile(
    r"(?:[\w ]+:\s+)?(.*?)(?:(?<!e\.g)(?<!i\.e)(?<! [A-Z])\.(?:\s|$)|\n\s*\n|\s*For more|$)", re.DOTALL
)


def schemes(
    kind: str | None = None,
    data: "Data" = None,
    *,
    target: str | int | None = None,
    task: Task | None = None,
    keep_identifiers: bool | None = None,
    read: dict[str, Any] | None = None,
) -> pd.DataFrame:
    """The schemes that can be named in a spec, a row each: ``name``, ``kind``, ``group`` and ``description``.

    Args:
        kind: ``"classifier"``, ``"filter"``, ``"evaluator"``, ``"search"``, ``"clusterer"`` or ``"associator"``.
            All, unless given. Add-ons' schemes are there once loaded, and ours are in the group ``wekabench``.
        data: Keep only the schemes that, with their default options, can take this data.

    The other arguments are those of ``evaluate``.

    >>> schemes("search")["name"].tolist()
    ['BestFirst', 'GreedyStepwise', 'Ranker']
    """
    frame, rows = None, []
    if data is not None:
        from wekabench.study.inputs import as_frame, target_of  # It brings in the readers of files.

        frame, target = as_frame(data, read), target_of(data, target)
    for one in KINDS if kind is None else [_kind(kind)]:
        names, ours = registry.offered(one), _OURS if one == "classifier" else {}
        if frame is not None and one != "search":
            names, found = _able(names, one, frame, target, task, keep_identifiers)
            ours = {n: c for n, c in ours.items() if found == "classification" or not getattr(c, "CLASSIFIES", False)}
        rows += [(registry.shortest(n), one, ".".join(n.split(".")[2:-1]), _in_short(purpose(n))) for n in names]
        rows += [(name, one, "wekabench", _in_short(_our_purpose(name))) for name in sorted(ours)]
    return pd.DataFrame(rows, columns=["name", "kind", "group", "description"])


def options(name: str, kind: str | None = None) -> pd.DataFrame:
    """A scheme's options, a row each: ``option``, the ``value`` that it takes, its ``default`` and its ``description``.

    A bare flag has no value and the default True or False. ``attrs["description"]`` says what the scheme does.
    ``name`` may also be a scheme's part, such as ``RBFKernel``. ``kind`` settles a name that two kinds share.

    >>> options("J48").set_index("option").loc["-C", "default"]
    '0.25'
    """
    first, *others = names = meanings(name, kind)
    if others:
        raise UsageError(f"More than one scheme is named {name}; write {' or '.join(names)}.")
    if first in _OURS:
        text, rows = _our_purpose(first), _our_options(_OURS[first])
    else:
        (full,) = registry.with_options(first)
        text, rows = purpose(full), options_of(full)
    table = pd.DataFrame(
        [*rows, *_FURTHER.get(first, () if first not in _OURS else [_BASE])], columns=Described._fields
    )
    table.attrs = {"name": first, "description": text}
    return table


def meanings(name: str, kind: str | None = None) -> list[str]:
    """The schemes that a name, or a spec that starts with it, may stand for."""
    name, wanted = Spec.parse(name).name, None if kind is None else _kind(kind)
    if wanted in (None, "classifier") and (ours := [one for one in _OURS if one.lower() == name.lower()]):
        return ours
    if found := registry.with_options(name) if wanted is None else registry.candidates(name, wanted):
        return list(map(registry.shortest, found))
    if wanted is not None:
        registry.class_name(name, wanted)
    known = [*_OURS, *(full.rpartition(".")[2] for one in KINDS for full in registry.offered(one))]
    raise UsageError(registry.in_add_on(name) or f"There is no scheme named {name!r}; {suggest(name, known)}")


def _kind(word: str) -> Kind:
    if (single := re.sub("(?<=search)es$|s$", "", str(word).lower())) not in KINDS:
        raise UsageError(f"There is no kind of scheme named {word!r}; choose from {', '.join(KINDS)}.")
    return single


def _able(
    names: list[str], kind: Kind, frame: pd.DataFrame, target: Any, task: Task | None, keep: bool | None
) -> tuple[list[str], Task | None]:
    """Those that can take the data in the form in which they would get it, and the task if there is one."""
    from wekabench.api.exploring import as_items, table_of, without_target

    supervised = kind not in ("clusterer", "associator")
    dataset = Dataset.of(frame, TASKS, target=target, task=task, keep_identifiers=keep) if supervised else None

    def table_for(needs: Requirements) -> Table:
        if dataset is not None:
            return dataset.table(needs)
        table = without_target(table_of(frame, needs, target if kind == "clusterer" else None, (), keep)[0])
        return as_items(table, yes_second=False) if kind == "associator" else table

    able: set[str] = set()
    names = [name for name in names if not name.endswith(".SerializedClassifier")]  # It is whatever it loads.
    for text in (True, False):
        group = [name for name in names if needs_of(resolve(name, kind)).text == text]
        try:
            able |= set(able_to_take(group, table_for(Requirements(text=text))) if group else ())
        except DataError:
            if not able:  # Otherwise it is free text, which only some can read.
                raise
    return [name for name in names if name in able], dataset.task if dataset else None


@cache
def _in_short(text: str) -> str:
    first = _FIRST_SENTENCE.match(text)
    return f"{' '.join(first[1].split()).rstrip('.:,')}." if first and first[1] else ""


def _our_purpose(name: str) -> str:
    return _TUNED if name == "Tuned" else (inspect.getdoc(_OURS[name]) or "").replace("``", "")


def _our_options(scheme: Any) -> tuple[Described, ...]:
    defaults: dict[str, Any] = {field.name: field.default for field in dataclasses.fields(scheme)}
    rows = []
    for word, flag in getattr(scheme, "FLAGS", {}).items():
        default: Any = None if defaults[flag.field] in (None, dataclasses.MISSING) else defaults[flag.field]
        value = "" if flag.kind is bool else f"<{'|'.join(flag.choices) or flag.field}>"
        shown = default if default is None or flag.kind is bool else str(default)
        rows.append(Described(word, value, shown, _FIELDS.get(flag.field, "")))
    return tuple(rows)
