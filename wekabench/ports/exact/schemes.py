"""From a recipe and some rows to a fitted model."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np

from wekabench.data.table import Attribute, Floats, Header, Rows
from wekabench.errors import DataError
from wekabench.ports.exact import trees
from wekabench.ports.exact.answers import predict
from wekabench.ports.exact.committees import bags, boost, java_int, member_seeds
from wekabench.ports.exact.ranking import Sample
from wekabench.ports.exact.running import desk_for, most_branches, stoppable
from wekabench.ports.kernels.bayes import Estimates, estimate
from wekabench.ports.kernels.one_column import find_rule
from wekabench.ports.portable.base import Predictor
from wekabench.ports.portable.bayes import Bayes, Counts, Normal
from wekabench.ports.portable.ensembles import Averaged, Boosted
from wekabench.ports.portable.rules import OneRule
from wekabench.ports.recipes import Recipe


def fit(recipe: Recipe, sample: Sample) -> Predictor:
    # Weka's J48 and NaiveBayes put up with a bag in which no row has a class.
    if recipe.name not in ("J48", "NaiveBayes") and np.isnan(sample.classes).all():
        raise DataError("No training row has a class.")
    parameters = dict(recipe.parameters)
    if "random_state" in parameters:
        parameters["random_state"] = java_int(parameters["random_state"])
    return _SCHEMES[recipe.name](sample, *[recipe.base] * (recipe.base is not None), **parameters)


@cache
def warm_up(name: str) -> None:
    """Compile, or load, all that a scheme runs, by fitting it on a few rows."""
    header = Header((Attribute("x", "numeric"), Attribute("y", "nominal", ("a", "b"))), 1)
    values = np.array([[0, 0], [1, 0], [np.nan, 0], [2, 1], [3, 1], [np.nan, 1]])
    if name in _SCHEMES.keys() - {"Bagging", "AdaBoostM1"}:
        predict(fit(Recipe(name), Sample.of(values, header, np.ones(6))), values)
    else:  # An ensemble's own work is to draw rows.
        next(bags(np.ones(6), 1, 100, 1))


def _naive_bayes(sample: Sample) -> Bayes:
    data, size = sample.ranked.data, len(sample.rows)
    heights = np.where(data.nominal, data.levels + 1, 3)
    heights[data.target] = 2
    starts, table = np.cumsum([0, *heights.tolist()], dtype=np.int64), np.ones((heights.sum(), data.classes))
    desk, found = desk_for(data, size), Estimates(table.ravel(), starts, np.zeros(data.width + 1))
    stoppable(partial(estimate, data, desk, sample.whole(), found), desk.stop, size * data.width)
    columns = zip(starts.tolist(), starts[1:].tolist(), data.nominal.tolist(), found.precisions.tolist(), strict=False)
    estimates = [
        Counts(table[start : end - 1], table[end - 1]) if nominal else Normal(precision, *table[start:end])
        for start, end, nominal, precision in columns
    ]
    del estimates[data.target]
    counts, totals = table[starts[data.target] :][:2]
    return Bayes(counts / totals[0], data.features, estimates, np.ones(data.width))


def _one_rule(sample: Sample, *, min_bucket_size: int = 6, strict: bool = False) -> OneRule:
    """``strict`` refuses, as Weka does, a column of numbers that has only gaps."""
    data, size = sample.ranked.data, len(sample.rows)
    room, desk = 2 * (max(size, most_branches(data)) + 1), desk_for(data, size)
    starts, chosen = np.empty(room), np.empty(room, np.int64)
    rows = replace(sample, weights=np.ones(size)).whole()
    work = partial(find_rule, data, desk, rows, int(min_bucket_size), starts, chosen)
    column, ranges, empty = stoppable(work, desk.stop, size * data.width)
    if strict and empty >= 0:
        raise DataError(f"OneR cannot use column {sample.ranked.header.names[empty]!r}, which has only missing values.")
    return OneRule(column, starts[1:ranges].copy(), chosen[: ranges + 1].copy(), data.classes)


def _bagging(
    sample: Sample, base: Recipe, *, n_estimators: int = 10, bag_percent: int = 100, random_state: int = 1
) -> Averaged:
    drawn, seeds = (
        bags(sample.weights, n_estimators, bag_percent, random_state),
        member_seeds(random_state, n_estimators),
    )
    samples = (sample.take(rows, np.ones(len(rows))) for rows in drawn)
    return Averaged([fit(base.seeded(seed), bag) for bag, seed in zip(samples, seeds, strict=True)])


def _boosting(
    sample: Sample, base: Recipe, *, n_estimators: int = 10, resample: bool = False, random_state: int = 1
) -> Boosted:
    sample, seeds = sample.labelled(), member_seeds(random_state, n_estimators)
    values, classes = sample.ranked.values[sample.rows], sample.classes

    def member(turn: int, rows: Rows | None, weights: Floats | None) -> Predictor:
        if rows is not None:  # When Weka resamples, it leaves each member's seed alone.
            return fit(base, sample.take(rows, np.ones(len(rows))))
        assert weights is not None
        return fit(base.seeded(seeds[turn]), replace(sample, weights=weights))

    def mistakes(model: Predictor) -> tuple[Rows, Rows]:
        answers = predict(model, values)
        return answers.argmax(axis=1) != classes, model.choose(answers) != classes

    resample = resample or not base.takes_weights
    members, says = boost(member, mistakes, sample.weights, n_estimators, resample, random_state)
    return Boosted(members, np.array(says))


_SCHEMES: dict[str, Callable[..., Predictor]] = {
    "NaiveBayes": _naive_bayes,
    "OneR": _one_rule,
    "J48": trees.j48,
    "RandomTree": trees.random_tree,
    "RandomForest": trees.random_forest,
    "REPTree": trees.rep_tree,
    "DecisionStump": trees.decision_stump,
    "Bagging": _bagging,
    "AdaBoostM1": _boosting,
}
