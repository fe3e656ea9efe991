"""Weka's scores, computed from predictions. Rates and relative errors are fractions, not percentages."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wekabench.data.table import Floats, Rows
from wekabench.measures.predictions import Predictions

PER_CLASS = ("tpr", "fpr", "precision", "recall", "f_measure", "mcc", "auc", "prc")
ERRORS = ("mae", "rmse", "rae", "rrse")
#: The scores that every report tests, which ``fold_scores`` gives.
BY_FOLD = ("accuracy", "tpr_macro", "auc_macro")
#: Scores for which less is better.
LOSSES = frozenset(
    {"error_rate", "incorrect", "unclassified", "fpr_macro", "fpr_weighted", "total_cost", "average_cost", *ERRORS}
)


def _total(values: Floats) -> np.float64:
    """Added up in order, as Weka does. NumPy's pairwise sum differs in the last bits."""
    return np.float64(np.cumsum(values)[-1] if len(values) else 0.0)


def _roc_areas(true: Floats, false: Floats, fold: Rows, folds: int) -> Floats:
    """The area under each fold's part of some running counts."""
    ends = np.searchsorted(fold, np.arange(folds + 1))
    heights = (true[1:] + true[:-1]) / 2 - true[ends][fold]
    areas = np.bincount(fold, np.diff(false) * heights, folds)
    return np.asarray(areas / (np.diff(true[ends]) * np.diff(false[ends])))


def _macro(values: Floats, have: Floats) -> Floats:
    """The mean over the classes that occur, as is Weka's macro F-measure. Classes are the last axis."""
    return np.asarray(np.where(have > 0, values, 0).sum(axis=-1) / (have > 0).sum(axis=-1, dtype=np.float64))


@dataclass(frozen=True, eq=False)
class Pooled:
    """The predictions of one or more folds, scored together as the Explorer does. Rows with no class are unscored."""

    actual: Floats
    weights: Floats
    predicted: Floats
    #: The predicted class positions or numbers; NaN where a row is unclassified.
    decided: Floats
    priors: Floats
    nominal: bool
    #: The weight of the rows with no class.
    ignored: float

    @classmethod
    def of(cls, folds: Sequence[Predictions], *, nominal: bool) -> "Pooled":
        actual, weights, predicted = (
            np.concatenate([getattr(fold, name) for fold in folds]) for name in ("actual", "weights", "predicted")
        )
        priors = np.repeat([fold.prior for fold in folds], [len(fold.rows) for fold in folds], axis=0)
        known, decided = ~np.isnan(actual), np.concatenate([fold.decided(nominal) for fold in folds])
        ignored = _total(weights[~known])
        return cls(actual[known], weights[known], predicted[known], decided[known], priors[known], nominal, ignored)

    @cached_property
    def confusion(self) -> Floats:
        """Weights by actual class (rows) and predicted class (columns)."""
        classes, made = self.predicted.shape[1], ~np.isnan(self.decided)
        cells = (self.actual[made] * classes + self.decided[made]).astype(np.intp)
        return np.bincount(cells, self.weights[made], classes**2).astype(np.float64).reshape(classes, classes)

    def counts_by_threshold(self, label: int) -> tuple[Floats, Floats]:
        """True and false positives as the threshold falls, from (0, 0) through each distinct probability."""
        return self._counts(label)[:2]

    def _counts(self, label: int, fold: Rows | None = None) -> tuple[Floats, Floats, Rows]:
        """Given each row's fold, the counts run on through one fold after another. The third array has each step's."""
        probabilities, weights, is_label = self.predicted[:, label], self.weights, self.actual == label
        order = np.argsort(-probabilities) if fold is None else np.lexsort((-probabilities, fold))
        fold = np.zeros(len(order), np.intp) if fold is None else fold[order]
        last = np.ones(len(order), bool)
        last[:-1] = (np.diff(probabilities[order]) != 0) | (fold[1:] != fold[:-1])
        true, false = np.cumsum((weights * is_label)[order]), np.cumsum((weights * ~is_label)[order])
        return np.append(0.0, true[last]), np.append(0.0, false[last]), fold[last]

    def _areas(self, label: int) -> tuple[float, float]:
        true, false, fold = self._counts(label)
        precision_recall = np.nansum(np.diff(true) * true[1:] / (true[1:] + false[1:])) / true[-1]
        return _roc_areas(true, false, fold, 1)[0], precision_recall

    @cached_property
    def per_class(self) -> dict[str, Floats]:
        """Each class against the rest. NaN stands where Weka prints a question mark."""
        matrix = self.confusion
        tp, have, said = np.diag(matrix), matrix.sum(axis=1), matrix.sum(axis=0)
        wrong = matrix - np.diag(tp)
        fp, fn = wrong.sum(axis=0), wrong.sum(axis=1)
        tn = np.maximum(matrix.sum() - have - fp, 0)
        with np.errstate(all="ignore"):
            precision, recall = tp / said, tp / have
            f_measure = np.where((precision == 0) & (recall == 0), 0.0, 2 * precision * recall / (precision + recall))
            mcc = (tp * tn - fp * fn) / np.sqrt(said * have * (tn + fp) * (tn + fn))
            auc, prc = np.array([self._areas(label) for label in range(len(tp))]).T
            return dict(
                zip(PER_CLASS, (recall, fp / (fp + tn), precision, recall, f_measure, mcc, auc, prc), strict=True)
            )

    @cached_property
    def summary(self) -> dict[str, float]:
        made = ~np.isnan(self.decided)
        total, unclassified = _total(self.weights), _total(self.weights[~made])
        with np.errstate(all="ignore"):
            scores = self._classification(total) if self.nominal else self._regression(made, total - unclassified)
            scores |= self._errors(made, total, total - unclassified)
        scores |= {"unclassified": unclassified, "instances": total, "ignored": np.float64(self.ignored)}
        return {name: float(value) for name, value in scores.items()}

    def _classification(self, total: np.float64) -> dict[str, float]:
        matrix = self.confusion
        right = self.decided == self.actual
        correct, incorrect = _total(self.weights[right]), _total(self.weights[~right & ~np.isnan(self.decided)])
        have, classified = matrix.sum(axis=1), matrix.sum()
        chance = have @ matrix.sum(axis=0) / classified**2
        macro, weighted = {}, {}
        for name, values in self.per_class.items():
            macro[f"{name}_macro"] = float(_macro(values, have))
            weighted[f"{name}_weighted"] = values[have > 0] @ have[have > 0] / classified
        return {
            "accuracy": correct / total,
            "error_rate": incorrect / total,
            "kappa": (np.trace(matrix) / classified - chance) / (1 - chance) if chance < 1 else 1.0,
            **macro,
            **weighted,
            "correct": correct,
            "incorrect": incorrect,
        }

    def _regression(self, made: np.ndarray, classified: np.float64) -> dict[str, float]:
        weights, actual, predicted = self.weights[made], self.actual[made], self.decided[made]

        def covariance(first: Floats, second: Floats) -> np.float64:
            return _total(weights * first * second) - _total(weights * first) * _total(weights * second) / classified

        spread = covariance(actual, actual) * covariance(predicted, predicted)
        return {"correlation": 0.0 if spread <= 0 else covariance(actual, predicted) / np.sqrt(spread)}

    def _errors(self, made: np.ndarray, total: np.float64, classified: np.float64) -> dict[str, float]:
        width = self.predicted.shape[1]
        truth = self.actual[made, None] == np.arange(width) if self.nominal else self.actual[made, None]

        def sums(answers: Floats) -> tuple[np.float64, np.float64]:
            gaps = np.abs(answers[made] - truth)
            weights = self.weights[made]
            return _total(weights * gaps.sum(axis=1) / width), _total(weights * (gaps * gaps).sum(axis=1) / width)

        (absolute, squared), (prior_absolute, prior_squared) = sums(self.predicted), sums(self.priors)
        mae, rmse = absolute / classified, np.sqrt(squared / classified)
        relative = mae / (prior_absolute / total), rmse / np.sqrt(prior_squared / total)
        return dict(zip(ERRORS, (mae, rmse, *relative), strict=True))


class PooledWithoutClasses(Pooled):
    """Skips the scores by class, which take most of the time."""

    @cached_property
    def per_class(self) -> dict[str, Floats]:
        return {}


def fold_scores(folds: Sequence[Predictions]) -> Floats:
    """Folds down and ``BY_FOLD`` across, in one pass: scoring small folds one by one takes a third of a report."""
    pooled, count = Pooled.of(folds, nominal=True), len(folds)
    fold = np.repeat(np.arange(count), [np.count_nonzero(~np.isnan(one.actual)) for one in folds])
    classes = pooled.predicted.shape[1]
    place = fold * classes + pooled.actual.astype(np.intp)
    every, have, right = (
        np.bincount(place, pooled.weights * rows, count * classes).astype(np.float64).reshape(count, classes)
        for rows in (1.0, ~np.isnan(pooled.decided), pooled.decided == pooled.actual)
    )
    with np.errstate(all="ignore"):
        areas = np.column_stack([_roc_areas(*pooled._counts(label, fold), count) for label in range(classes)])
        return np.column_stack([right.sum(axis=1) / every.sum(axis=1), _macro(right / have, have), _macro(areas, have)])
