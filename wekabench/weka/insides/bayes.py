"""Weka's NaiveBayes."""

from typing import Any

import numpy as np

from wekabench.data.table import Header
from wekabench.weka.insides.filters import behind, steps_of
from wekabench.weka.insides.objects import Many, Plain, floats, inside, name_of

_ESTIMATORS = "weka.estimators."
_SPREAD = {"precision": "m_Precision", "deviation": "m_StandardDev", "weight": "m_SumOfWeights"}
#: The single numbers that each kind of estimator keeps.
_FIELDS = {
    "DiscreteEstimator": {"totals": "m_SumOfCounts"},
    "NormalEstimator": {"mean": "m_Mean", **_SPREAD},
    "KernelEstimator": _SPREAD,
}


def naive_bayes(model: Any, header: Header) -> Plain:
    columns = np.array([index for index in range(len(header.attributes)) if index != header.target], dtype=np.intp)
    classes, data = model.getClassEstimator(), model.getHeader()
    bayes = {
        "kind": "Bayes",
        "priors": np.array([classes.getProbability(index) for index in range(len(header.labels))]),
        "columns": columns,
        "estimates": _estimates(model.getConditionalEstimators(), len(header.labels)),
        # Weka looks the weights up as if the class came last, wherever it is.
        "powers": np.array([data.attribute(index).weight() for index in range(len(columns))]),
    }
    cut = inside(model, "m_Disc")
    return bayes if cut is None else behind(steps_of(cut), bayes)


def _estimates(by_column: Any, classes: int) -> list[Plain]:
    """Each field is read for all columns at once, since a call to Java costs more than the numbers that it brings."""
    every, found = Many.flat(_ESTIMATORS + "Estimator", by_column), {}
    kinds = [name_of(first) for first in every.objects.toArray()[::classes]]
    for kind in set(kinds):
        estimators, columns = every.only(_ESTIMATORS + kind), [at for at, own in enumerate(kinds) if own == kind]
        fields = {name: estimators.numbers(field).reshape(-1, classes) for name, field in _FIELDS[kind].items()}
        for row, at in enumerate(columns):
            found[at] = {name: numbers[row] for name, numbers in fields.items()}
    return [_estimate(kind, by_column, at, found[at]) for at, kind in enumerate(kinds)]


def _estimate(kind: str, by_column: Any, column: int, numbers: Plain) -> Plain:
    if kind == "DiscreteEstimator":
        counts = Many.of(_ESTIMATORS + kind, by_column[column]).joined("m_Counts")
        return {"kind": "Counts", "counts": counts.reshape(len(numbers["totals"]), -1).T, **numbers}
    numbers["precision"] = float(numbers["precision"][0])
    if kind == "NormalEstimator":
        return {"kind": "Normal", **numbers}
    centres, weights = (
        [floats(e, name)[: e.getNumKernels()] for e in by_column[column]] for name in ("m_Values", "m_Weights")
    )
    return {"kind": "Kernels", "centres": centres, "weights": weights, **numbers}
