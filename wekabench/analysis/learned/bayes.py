"""The tables of naive Bayes."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from wekabench.analysis.learned.terms import Term, Traced
from wekabench.ports.portable.bayes import Bayes, Counts, Kernels, Normal


def tables_of(traced: Traced) -> pd.DataFrame | None:
    """A column for each class, and a row for each number that it keeps about a column."""
    model, target = traced.model, traced.header.target_attribute
    if not isinstance(model, Bayes):
        return None
    rows: list[tuple[str, str, Any]] = [(target.name, "prior", "")]
    numbers, features = [model.priors], set(traced.features)
    for column, estimate in zip(model.columns.tolist(), model.estimates, strict=True):
        term = traced.terms[column]
        if term.source not in features:
            continue
        if isinstance(estimate, Counts):
            rows += [(term.attribute.name, kept, label) for kept in ("probability", "count") for label in _bins(term)]
            numbers += [estimate.counts / estimate.totals, estimate.counts]
        elif isinstance(estimate, Normal | Kernels):
            if isinstance(estimate, Normal):
                kept = {"mean": estimate.mean, "deviation": estimate.deviation}
            else:
                kept = {"kernels": np.array([len(own) for own in estimate.centres]), "bandwidth": estimate.deviation}
            kept |= {"weight": estimate.weight, "precision": np.full(len(model.priors), estimate.precision)}
            rows += [(term.attribute.name, name, "") for name in kept]
            numbers += kept.values()
    cells = np.concatenate(numbers, axis=None).reshape(len(rows), -1)
    return pd.DataFrame(cells, _index(rows), pd.Index(target.values, tupleize_cols=False), copy=False)


def _bins(term: Term) -> list[Any]:
    if term.edges is None:
        return term.attribute.values
    return [f"({low:.10g}, {high:.10g}]" for low, high in pairwise([-np.inf, *term.edges, np.inf])]


def _index(rows: list[tuple[str, str, Any]]) -> pd.MultiIndex:
    """Levels in their order of appearance, so that looking up a column or a statistic needs no sorting."""
    levels: list[dict[Any, int]] = [{}, {}, {}]
    codes = [[level.setdefault(row[at], len(level)) for row in rows] for at, level in enumerate(levels)]
    names = ["column", "statistic", "label"]
    values: Any = [pd.Index(np.fromiter(level, object, len(level)), dtype=object, copy=False) for level in levels]
    return pd.MultiIndex(values, codes, names=names, verify_integrity=False)
