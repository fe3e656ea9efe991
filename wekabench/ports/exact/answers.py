"""What ``Predictor.predict`` gives, through compiled loops where those are quicker."""

from dataclasses import replace
from functools import partial

import numpy as np

from wekabench.data.table import Floats
from wekabench.ports.exact.ranking import flat
from wekabench.ports.exact.running import stoppable
from wekabench.ports.exact.trees import as_nodes
from wekabench.ports.kernels.bayes import Estimates, multiply_likelihoods
from wekabench.ports.kernels.walks import Walk, add_answers
from wekabench.ports.portable.base import Predictor, in_blocks, normalised
from wekabench.ports.portable.bayes import Bayes, Counts, Normal
from wekabench.ports.portable.ensembles import Averaged, Boosted, Ensemble
from wekabench.ports.portable.trees import Trees

#: About the most rows of answers that an ensemble's members give at once.
_HELD = 1 << 17


def predict(model: Predictor, values: Floats) -> Floats:
    """For a model that ``schemes.fit`` made."""
    if isinstance(model, Trees):
        return _summed(model, values)
    if isinstance(model, Averaged) and isinstance(model.members, Trees):
        return normalised(_summed(model.members, values))
    if isinstance(model, Ensemble):
        return in_blocks(lambda block: model.combine(each(model, block)), values, _HELD // len(model.members))
    return _bayes(model, values) if isinstance(model, Bayes) else model.predict(values)


def each(model: Ensemble, values: Floats) -> Floats:
    """Members by rows by classes."""
    return np.stack([predict(member, values) for member in members_of(model)])


def members_of(model: Ensemble) -> list[Predictor]:
    if isinstance(forest := model.members, Trees):
        return [replace(forest, roots=forest.roots[place : place + 1]) for place in range(len(forest))]
    return list(forest)


def first(model: Ensemble, size: int) -> Ensemble:
    """The ensemble of only its first members."""
    if isinstance(model.members, Trees):
        return replace(model, members=replace(model.members, roots=model.members.roots[:size]))
    if isinstance(model, Boosted):
        model = replace(model, weights=model.weights[:size])
    return replace(model, members=members_of(model)[:size])


def _walk(values: Floats, classes: int, depth: int = 0) -> Walk:
    forks, children = np.empty((2, depth), np.int64)
    size, width = values.shape
    cells = flat(values, np.float64)
    return Walk(
        np.zeros(1, bool), cells, size, width, classes, forks, children, np.empty(depth), np.empty(depth * classes)
    )


def _summed(trees: Trees, values: Floats) -> Floats:
    # A tree's nodes lie together, so the longest run between roots bounds the depth.
    largest = len(trees.column) if len(trees) == 1 else int(np.diff(trees.roots, append=len(trees.column)).max())
    walk = _walk(values, trees.answer.shape[1], largest // 2 + 1)
    totals = np.zeros((walk.size, walk.classes))
    work = partial(add_answers, as_nodes(trees), walk, trees.c45, totals.ravel())
    stoppable(work, walk.stop, walk.size * len(trees.column) / 100)
    return totals


def _bayes(model: Bayes, values: Floats) -> Floats:
    rows: list[list[Floats]] = []
    for estimate in model.estimates:
        if isinstance(estimate, Counts):
            rows.append([estimate.counts.ravel(), estimate.totals])
        elif isinstance(estimate, Normal):
            rows.append([estimate.mean, estimate.deviation, estimate.weight])
    walk = _walk(values, len(model.priors))
    starts = np.cumsum([0, *(sum(map(len, parts)) // walk.classes for parts in rows)], dtype=np.int64)
    precisions = np.array([getattr(estimate, "precision", 0.0) for estimate in model.estimates])
    estimates = Estimates(np.concatenate([part for parts in rows for part in parts]), starts, precisions)
    scores = np.tile(model.priors, (walk.size, 1))
    work = partial(multiply_likelihoods, estimates, flat(model.columns, np.int64), walk, scores.ravel())
    stoppable(work, walk.stop, values.size * walk.classes)
    return normalised(scores)
