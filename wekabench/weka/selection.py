"""Weka's attribute selection."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from wekabench.data.table import Floats, Table
from wekabench.errors import UsageError, WekaError
from wekabench.spec import Spec
from wekabench.weka.capabilities import naming_columns
from wekabench.weka.classifiers import FittedClassifier
from wekabench.weka.filters import FittedFilter
from wekabench.weka.handles import field
from wekabench.weka.instances import to_java
from wekabench.weka.jvm import java
from wekabench.weka.registry import has
from wekabench.weka.specs import build, resolve
from wekabench.weka.threads import interruptible

_SELECTOR = "weka.attributeSelection.AttributeSelection"
_SELECTING = "weka.classifiers.meta.AttributeSelectedClassifier"


@dataclass(frozen=True, eq=False)
class Selected:
    """One run of a search. The arrays have a place for each of ``names``, with NaN where Weka gives no figure."""

    names: list[str]
    merit: Floats
    rank: Floats
    chosen: Floats
    #: Whether the search ranked the attributes one by one, rather than finding a subset.
    ranked: bool
    text: str


def search_for(evaluator: Spec, search: Any) -> Spec:
    """The search in full: the one given, or else the one that the Explorer pairs with the evaluator."""
    subsets = has(evaluator, "subsets")
    full = resolve(("BestFirst" if subsets else "Ranker") if search is None else search, "search")
    if subsets == (full.short_name == "Ranker"):
        rates, needed = ("subsets", "BestFirst or GreedyStepwise") if subsets else ("single attributes", "Ranker")
        raise UsageError(f"{evaluator.short_name} rates {rates}, so its search is {needed}, not {full.short_name}.")
    return full


def select(evaluator: Spec, search: Spec, table: Table) -> Selected:
    """Where the evaluator cannot take rows that have no class, they are left out."""

    def work(table: Table) -> Selected:
        selector, searcher = java(_SELECTOR)(), build(search)
        selector.setEvaluator(build(evaluator))
        selector.setSearch(searcher)
        selector.SelectAttributes(to_java(table))
        names, target = table.header.names, table.header.target
        if has(evaluator, "new attributes"):
            made = field(_SELECTOR, "m_trainInstances").get(selector)
            names, target = [str(one.name()) for one in _attributes(made)], int(made.classIndex())
        figures = np.full((3, len(names)), np.nan)
        merit, rank, chosen = figures
        chosen[:] = np.isin(np.arange(len(names)), np.array(selector.selectedAttributes()))
        if (ranking := field(_SELECTOR, "m_attributeRanking").get(selector)) is not None:
            places, merits = np.array(ranking).reshape(-1, 2).T
            merit[places.astype(np.intp)], rank[places.astype(np.intp)] = merits, np.arange(len(places)) + 1
        else:
            merit[chosen == 1], rank[chosen == 1] = _best_merit(searcher), 1
        kept = [place for place in range(len(names)) if place != target]
        merit, rank, chosen = figures[:, kept]
        text = str(selector.toResultsString())
        return Selected([names[place] for place in kept], merit, rank, chosen, ranking is not None, text)

    with naming_columns(evaluator, table):
        try:
            return interruptible(lambda: work(table))
        except WekaError as error:
            # Its capabilities do not tell: InfoGain takes such rows only if it has no numbers to discretise.
            if "missing class values" not in str(error):
                raise
        return interruptible(lambda: work(table.take(np.flatnonzero(~np.isnan(table.y)))))


def _attributes(data: Any) -> list[Any]:
    return [data.attribute(place) for place in range(data.numAttributes())]


def _best_merit(search: Any) -> float:
    """As Weka prints it: inside, an error is negative so that more is always better."""
    found = [one for one in search.getClass().getDeclaredFields() if one.getName() == "m_bestMerit"]
    return abs(float(found[0].get(search))) if found and found[0].trySetAccessible() else np.nan


def selected_names(fitted: FittedClassifier | FittedFilter) -> list[str] | None:
    """The columns that a fitted AttributeSelection filter or AttributeSelectedClassifier kept; None for any other.

    Either may sit in a FilteredClassifier or a MultiFilter. Of several, the last to act counts.
    """
    header = _reduced(fitted.model if isinstance(fitted, FittedClassifier) else fitted.filter)
    if header is None:
        return None
    return [str(one.name()) for place, one in enumerate(_attributes(header)) if place != header.classIndex()]


def _reduced(part: Any) -> Any:
    if isinstance(part, java("weka.filters.supervised.attribute.AttributeSelection")):
        return part.getOutputFormat()
    if isinstance(part, java(_SELECTING)):
        return field(_SELECTING, "m_ReducedHeader").get(part)
    if isinstance(part, java("weka.classifiers.meta.FilteredClassifier")):
        inner = [part.getFilter(), part.getClassifier()]
    else:
        inner = list(part.getFilters()) if isinstance(part, java("weka.filters.MultiFilter")) else []
    return next((header for header in map(_reduced, reversed(inner)) if header is not None), None)
