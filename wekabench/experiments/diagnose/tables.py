"""Why an ensemble helps: bias and variance, and how good and how different its members are."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from wekabench.analysis.tables import CELL
from wekabench.data.table import Floats
from wekabench.experiments.means import MEAN, with_means
from wekabench.measures.predictions import decide
from wekabench.spec import Spec
from wekabench.study.records import FoldResult
from wekabench.study.stored import StoredCell, StoredStudy

#: Pairs are formed among an ensemble's first members only, since their number grows with the square.
MOST_PAIRED = 50
#: The error of a regression. It is in the target's units, so it has no mean over datasets.
SQUARED = "mean_squared_error"
_MEMBERS = ["members", "member_error", "disagreement", "vote_error", "independent_error"]


def _tally(answers: Floats, classes: int) -> Floats:
    """From (models, rows) of class positions to (rows, classes) of votes. Unclassified is a last class of its own."""
    rows = answers.shape[1]
    cells = np.nan_to_num(answers, nan=classes).astype(np.intp) + np.arange(rows) * (classes + 1)
    return np.bincount(cells.ravel(), minlength=rows * (classes + 1)).reshape(rows, -1).astype(np.float64)


def bias_variance(answers: Floats, actual: Floats, weights: Floats, classes: int) -> dict[str, float]:
    """Kohavi and Wolpert's (1996) squared bias and variance, as Weka's BVDecompose estimates them.

    ``answers`` has shape (models, rows), from n models that were trained on different rows. The bias includes the
    data's own noise and is corrected for the small n, so error = bias + variance × n / (n - 1). With no ``classes``,
    the squared error is split in the same way.
    """
    count = len(answers)
    if classes:
        shares = _tally(answers, classes) / count
        error = 1 - shares[np.arange(len(actual)), actual.astype(np.intp)]
        variance = (1 - (shares**2).sum(axis=1)) / 2
    else:
        error, variance = ((answers - actual) ** 2).mean(axis=0), answers.var(axis=0)
    parts = {"error": error}
    if count > 1:
        parts |= {"bias": error - variance * count / (count - 1), "variance": variance}
    return {name: float(np.average(values, weights=weights)) for name, values in parts.items()}


def independent_error(members: int, error: float) -> float:
    """The chance that most of some members are wrong, if each errs by itself. A tie is a coin's toss.

    With more than two classes wrong votes may scatter, so that independent members would do better still.

    >>> round(independent_error(25, 0.35), 2)
    0.06
    """
    from scipy.special import bdtrc

    return float(bdtrc(members // 2, members, error) + bdtrc((members - 1) // 2, members, error)) / 2


def distinct_share(rows: int, percent: float = 100) -> float:
    """The expected share of some rows that a bag drawn with replacement holds. It tends to 63.2%."""
    return float(1 - (1 - 1 / rows) ** int(rows * percent / 100))


def _voters(found: StoredCell, fold: FoldResult) -> tuple[Floats, Floats, Floats] | None:
    """The members' answers, the true classes and the rows' shares of the weight, for the rows that have a class."""
    answers, known = fold.member_predictions, ~np.isnan(fold.test.actual)
    if answers is None or not len(answers) or not found.dataset.labels or not fold.test.weights[known].any():
        return None
    return answers[:, known], fold.test.actual[known], fold.test.weights[known] / fold.test.weights[known].sum()


def _members(answers: Floats, actual: Floats, shares: Floats, classes: int) -> list[float]:
    count, votes = len(answers), _tally(answers, classes)
    error = min(float(((answers != actual) @ shares).mean()), 1.0)
    differing = (count**2 - (votes**2).sum(axis=1)) @ shares / (count * (count - 1)) if count > 1 else np.nan
    vote_error = (decide(votes[:, :classes], True) != actual) @ shares
    return [count, error, differing, vote_error, independent_error(count, error)]


def _errors(found: StoredCell) -> dict[str, float]:
    """The error and, if each repeat predicts each row once, its two parts."""
    repeats = found.repeats if found.dataset.design.tests_every_row else [found.folds]
    classes, answers = len(found.dataset.labels), []
    for folds in repeats:
        tests = [fold.test for fold in folds]
        order = np.argsort(np.concatenate([test.rows for test in tests]))
        answers.append(np.concatenate([test.decided(bool(classes)) for test in tests])[order])
    actual, weights = (np.concatenate([getattr(test, name) for test in tests])[order] for name in ("actual", "weights"))
    known = ~np.isnan(actual)
    return bias_variance(np.array(answers)[:, known], actual[known], weights[known], classes)


def _diagnosis(found: StoredCell) -> dict[str, Any]:
    classes = len(found.dataset.labels)
    row: dict[str, Any] = {**found.cell.names, "score": "error_rate" if classes else SQUARED}
    if not found.repeats:
        return row
    row |= _errors(found)
    voters = [(voting, np.sum(fold.test.weights)) for fold in found.folds if (voting := _voters(found, fold))]
    if voters:
        by_fold = np.ma.masked_invalid([_members(*voting, classes) for voting, _ in voters])
        means = np.ma.average(by_fold, axis=0, weights=[weight for _, weight in voters])
        row |= dict(zip(_MEMBERS, np.ma.filled(means, np.nan), strict=True))
    if found.cell.spec.startswith("weka.classifiers.meta.Bagging "):
        percent = float(Spec.parse(found.cell.spec).get("P") or 100)
        training = np.mean([len(fold.test.rows) for fold in found.folds]) / found.dataset.design.test_to_training
        row["distinct_rows"] = distinct_share(round(training), percent)
    return row


def diagnosis_table(evidence: StoredStudy) -> pd.DataFrame:
    """A row for each cell, from test predictions alone.

    ``bias`` and ``variance`` need two repeats or more: each repeat predicts each row once. For a classifying ensemble
    whose members' predictions were kept, means over the folds follow: the ``member_error``, the ``disagreement``
    (the share of rows on which two members differ), the ``vote_error`` of an unweighted vote, and the
    ``independent_error`` that it would have if members erred independently. ``distinct_rows`` is the share of the
    training rows that one of Bagging's bags is expected to hold. ``score`` says what the ``error`` is.
    """
    columns = [*CELL, "error", "bias", "variance", *_MEMBERS, "distinct_rows", "score"]
    return pd.DataFrame(map(_diagnosis, evidence.cells()), columns=columns)


def error_parts(summary: pd.DataFrame) -> pd.DataFrame:
    """Each error in two parts that add up to it, with the mean over the datasets that have classes.

    BVDecompose corrects the bias for the small number of repeats, but not the variance. Here both are corrected.
    """
    parts = summary[[*CELL, "score", "error", "bias"]].assign(variance=summary["error"] - summary["bias"])
    table = with_means(parts, [*CELL[1:], "score"])
    return table[(table["dataset"] != MEAN) | (table["score"] != SQUARED)]


def kappa_errors(answers: Floats, actual: Floats, shares: Floats) -> pd.DataFrame:
    """For each pair of members, Cohen's kappa between their answers, and the mean of their errors."""
    answers = np.nan_to_num(answers, nan=-1)
    agreed, chance = np.zeros((2, len(answers), len(answers)))
    for label in np.unique(answers):
        said = (answers == label).astype(np.float64)
        agreed += (said * shares) @ said.T
        chance += np.outer(said @ shares, said @ shares)
    kappa = np.divide(agreed - chance, 1 - chance, out=np.ones_like(chance), where=chance < 1 - 1e-12)
    errors = (answers != actual) @ shares
    first, second = np.triu_indices(len(answers), 1)
    pairs = {"first": first + 1, "second": second + 1, "kappa": kappa[first, second]}
    return pd.DataFrame({**pairs, "error": (errors[first] + errors[second]) / 2})


def pair_table(evidence: StoredStudy) -> pd.DataFrame:
    """The points of the kappa-error diagram (Margineantu and Dietterich, 1997), for each fold of the first repeat."""

    def parts(found: StoredCell) -> Iterator[pd.DataFrame]:
        for number, fold in enumerate(found.repeats[0] if found.repeats else (), 1):
            if voting := _voters(found, fold):
                pairs = kappa_errors(voting[0][:MOST_PAIRED], *voting[1:])
                yield pairs.assign(fold=number, **found.cell.names)

    columns = [*CELL, "fold", "first", "second", "kappa", "error"]
    tables = [part[columns] for found in evidence.cells() for part in parts(found)]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=columns)
