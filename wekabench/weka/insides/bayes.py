"""Weka's NaiveBayes."""

from typing import Any

import numpy as np

from wekabench.data.table import Header
from wekabench.weka.insides.filters import behind, steps_of
from wekabench.weka.insides.objects import Many, Plain, class_of, floats, inside, name_of


def naive_bayes(model: Any, header: Header) -> Plain:
    columns = np.array([index for index in range(len(header.attributes)) if index != header.target], dtype=np.intp)
    classes, data = model.getClassEstimator(), model.getHeader()
    bayes = {
        "kind": "Bayes",
        "priors": np.array([classes.getProbability(index) for index in range(len(header.labels))]),
        "columns": columns,
        "estimates": [_estimate(by_class) for by_class in model.getConditionalEstimators()],
        # Weka looks the weights up as if the class came last, wherever it is.
        "powers": np.array([data.attribute(index).weight() for index in range(len(columns))]),
    }
    cut = inside(model, "m_Disc")
    return bayes if cut is None else behind(steps_of(cut), bayes)


def _estimate(by_class: Any) -> Plain:
    first = by_class[0]
    estimators = Many.of(class_of(first), by_class)
    if name_of(first) == "DiscreteEstimator":
        counts = estimators.joined("m_Counts").reshape(len(by_class), -1).T
        return {"kind": "Counts", "counts": counts, "totals": estimators.numbers("m_SumOfCounts")}
    shared = {
        "precision": float(first.getPrecision()),
        "deviation": estimators.numbers("m_StandardDev"),
        "weight": estimators.numbers("m_SumOfWeights"),
    }
    if name_of(first) == "NormalEstimator":
        return {"kind": "Normal", "mean": estimators.numbers("m_Mean"), **shared}
    centres, weights = ([floats(e, name)[: e.getNumKernels()] for e in by_class] for name in ("m_Values", "m_Weights"))
    return {"kind": "Kernels", "centres": centres, "weights": weights, **shared}
