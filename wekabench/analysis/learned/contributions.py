"""A prediction as a sum: a baseline, and a part for each column or each member of an ensemble."""

from dataclasses import dataclass

import numpy as np

from wekabench.analysis.learned.terms import Traced
from wekabench.data.table import Floats, Rows
from wekabench.ports.portable.base import Integers
from wekabench.ports.portable.bayes import Bayes
from wekabench.ports.portable.ensembles import Averaged, Boosted, Ensemble, Voted
from wekabench.ports.portable.linear import Linear, ModelTree
from wekabench.ports.portable.trees import EACH_LABEL, WALKS, Trees


@dataclass(frozen=True, eq=False)
class Contributions:
    #: What the score is, in words.
    meaning: str
    #: For each row. It is ``baseline`` plus the row of ``parts``, but is found without them.
    score: Floats
    baseline: Floats
    parts: Floats
    names: list[str]
    #: Each row's runner-up, where the score compares two classes.
    against: Rows | None = None


def contributions_of(traced: Traced, values: Floats, answers: Floats, chosen: Rows) -> Contributions | None:
    """``answers`` are the model's own, and ``chosen`` is the place in each of them to account for."""
    model, values = traced.model, traced.prepared(values)
    answered = answers[np.arange(len(values)), chosen]
    answer = "the probability of the predicted class" if traced.header.labels else "the predicted number"
    trees = model.members if isinstance(model, Averaged) else model
    if isinstance(trees, Trees) and (trees is model or _always_answer(trees)):
        return _by_column(traced, answer, answered, *_along_paths(trees, values, chosen))
    if isinstance(model, Ensemble):
        return _by_member(model, answer, values, answered, chosen)
    if isinstance(model, Bayes):
        return _of_bayes(traced, model, values, chosen)
    if not isinstance(model, Linear | ModelTree):
        return None
    # The filters fill a row of gaps with each column's mean or commonest label, which makes it the typical row.
    typical = np.nan_to_num(traced.prepared(np.full((1, len(traced.header.attributes)), np.nan))[0])
    meaning, against = answer, None
    if isinstance(model, ModelTree):
        leaves = model.leaves(values)
        weights, intercepts = model.weights[leaves], model.intercepts[leaves]
    elif model.meaning == "number":
        weights, intercepts = model.weights.T, np.repeat(model.intercepts, len(values))
    else:
        meaning = f"the {model.meaning} of the predicted class against the runner-up"
        sums = model.sums(values)
        against, signs = _contest(model, sums, answers, chosen)
        weights, intercepts, answered = signs @ model.weights.T, signs @ model.intercepts, (signs * sums).sum(axis=1)
    parts = weights * np.nan_to_num(values - typical)
    return _by_column(traced, meaning, answered, intercepts + weights @ typical, parts, against)


def _by_column(
    traced: Traced, meaning: str, score: Floats, baseline: Floats, parts: Floats, against: Rows | None = None
) -> Contributions:
    names = [traced.header.attributes[at].name for at in traced.features]
    return Contributions(meaning, score, baseline, traced.by_column(parts)[:, traced.features], names, against)


def _always_answer(trees: Trees) -> bool:
    """If trees may leave a row unclassified, a forest's answer is not the mean over all of them."""
    totals = trees.answer.sum(axis=1)
    return not (np.isnan(totals).any() or (trees.answer.shape[1] > 1 and (totals == 0).any()))


def _along_paths(trees: Trees, values: Floats, chosen: Rows) -> tuple[Floats, Floats]:
    """The mean root's answer, and for each column how far its tests move the answer on the way down (Saabas, 2014)."""
    parts, (count, width) = np.zeros(values.size), values.shape
    cells, answers, classes = values.ravel(), trees.answer.ravel(), trees.answer.shape[1]
    slots = np.arange(len(trees.column)) if trees.slot is None else trees.slot.astype(np.intp)
    # Weka's stump has no answer from before its test, so every stump starts from its answer for a missing value.
    stumps = trees.roots[(trees.branches[trees.roots] == 3) & (trees.test[trees.roots] != EACH_LABEL)]
    slots[stumps] = slots[trees.first[stumps] + 2]

    def answer(nodes: Integers, rows: Integers) -> Floats:
        return np.asarray(answers.take(slots.take(nodes) * classes + chosen.take(rows)))

    for start in range(0, count, step := max(1, WALKS // len(trees))):
        rows = np.arange(start, min(start + step, count))
        nodes, rows = np.repeat(trees.roots, len(rows)), np.tile(rows, len(trees))
        waiting = [(nodes, rows, np.ones(len(rows)))]
        while waiting:
            nodes, rows, mass = waiting.pop()
            if len(nodes) > 2 * WALKS:  # Rows with gaps fan out.
                waiting += [(nodes[half::2], rows[half::2], mass[half::2]) for half in (0, 1)]
                continue
            inner = np.flatnonzero(trees.column.take(nodes) >= 0)
            if not len(inner):
                continue
            nodes, rows, mass = nodes.take(inner), rows.take(inner), mass.take(inner)
            places = rows * width + trees.column.take(nodes)
            np.subtract.at(parts, places, mass * answer(nodes, rows))
            found = cells.take(places)
            if len(gaps := np.flatnonzero(np.isnan(found))):
                known, (owners, spread) = np.flatnonzero(~np.isnan(found)), trees.children(nodes[gaps])
                nodes = np.concatenate([trees.step(nodes[known], found[known]), spread])
                sources = np.concatenate([known, gaps[owners]])
                rows, mass, places = rows[sources], mass[sources], places[sources]
                mass[len(known) :] *= trees.share[spread]
            else:
                nodes = trees.step(nodes, found)
            np.add.at(parts, places, mass * answer(nodes, rows))
            waiting.append((nodes, rows, mass))
    return trees.answer[slots[trees.roots]].mean(axis=0)[chosen], parts.reshape(count, width) / len(trees)


def _by_member(model: Ensemble, meaning: str, values: Floats, score: Floats, chosen: Rows) -> Contributions:
    parts = np.empty((len(values), len(model.members)))
    for start in range(0, len(values), step := max(1, WALKS // len(model.members))):
        block = slice(start, start + step)
        parts[block] = _members_parts(model, model.answers(values[block]), chosen[block]).T
    if isinstance(model, Boosted) and len(model.members) > 1:
        meaning, score = "the share of the members' weight that votes for the predicted class", parts.sum(axis=1)
    names = [f"member {number}" for number in range(1, len(model.members) + 1)]
    return Contributions(meaning, score, np.zeros(len(values)), parts, names)


def _members_parts(model: Ensemble, answers: Floats, chosen: Rows) -> Floats:
    if isinstance(model, Boosted) and len(answers) > 1:
        return np.asarray((model.votes(answers) == chosen) * model.weights[:, None] / model.weights.sum())
    parts = model.parts(answers) if isinstance(model, Voted) else answers
    if isinstance(model, Voted | Averaged) and model.regression:
        total = model.weights.sum() if isinstance(model, Voted) else (~np.isnan(parts[..., 0])).sum(axis=0)
    else:
        total = parts.sum(axis=(0, 2))
    return np.asarray(np.nan_to_num(parts[:, np.arange(len(chosen)), chosen]) / np.where(total > 0, total, 1))


def _runner_up(scores: Floats, chosen: Rows) -> Rows:
    return np.asarray(np.where(np.arange(scores.shape[1]) == chosen[:, None], -np.inf, scores).argmax(axis=1))


def _contest(model: Linear, sums: Floats, answers: Floats, chosen: Rows) -> tuple[Rows, Floats]:
    """Each row's runner-up, and the sign with which each sum counts for the predicted class against it."""
    if model.meaning == "log odds":
        scores = np.zeros(answers.shape)  # Probabilities near 0 can no longer be told apart.
        scores[:, model.favours] = sums
        against = _runner_up(scores, chosen)
        return against, (model.favours == chosen[:, None]) * 1.0 - (model.favours == against[:, None])
    against = _runner_up(answers, chosen)
    pair = chosen[:, None], against[:, None]
    ahead, behind = ((model.favours == first) & (model.against == second) for first, second in (pair, pair[::-1]))
    return against, ahead * 1.0 - behind


def _of_bayes(traced: Traced, model: Bayes, values: Floats, chosen: Rows) -> Contributions:
    rows, priors = np.arange(len(values)), np.log(model.priors)
    scores = np.tile(priors, (len(values), 1))
    for index in range(len(model.columns)):
        scores += np.log(model.likelihoods(values, index))
    against, parts = _runner_up(scores, chosen), np.zeros(values.shape)
    # Found again, since keeping them all would take a number for each row, column and class.
    for index, column in enumerate(model.columns):
        likelihoods = model.likelihoods(values, index)
        parts[:, column] = np.log(likelihoods[rows, chosen] / likelihoods[rows, against])
    meaning, score = "the log odds of the predicted class against the runner-up", scores[rows, chosen]
    return _by_column(traced, meaning, score - scores[rows, against], priors[chosen] - priors[against], parts, against)
