"""Weka's linear models and model trees, each behind the filters that it applies for itself."""

from typing import Any

import numpy as np

from wekabench.data.table import Floats, Header
from wekabench.weka.insides.filters import behind, steps_of
from wekabench.weka.insides.objects import Plain, Unreadable, floats, inside, integers, name_of
from wekabench.weka.insides.trees import AT_MOST, levelled
from wekabench.weka.jvm import java


def _prepared(model: Any, header: Header, names: str) -> tuple[list[Plain], int, int]:
    """The steps of the filters in some fields, the number of columns after them, and the class's place among those."""
    steps = steps_of(*(inside(model, name) for name in names.split()))
    source = np.arange(len(header.attributes))
    for step in steps:
        source = source[step["source"]] if step["kind"] == "Take" else source
    return steps, len(source), int(np.flatnonzero(source == header.target)[0])


def _linear(
    steps: list[Plain], weights: Floats, intercepts: Any, meaning: str = "number", favours: Any = 0, against: Any = -1
) -> Plain:
    weights = weights.reshape(len(weights), -1)
    sides = {"favours": favours, "against": against}
    arrays = {name: np.full(weights.shape[1], side, dtype=np.intp) for name, side in sides.items()}
    intercepts = np.full(weights.shape[1], intercepts, dtype=np.float64)
    return behind(steps, {"kind": "Linear", "weights": weights, "intercepts": intercepts, "meaning": meaning, **arrays})


def logistic(model: Any, header: Header) -> Plain:
    steps, _, target = _prepared(model, header, "m_ReplaceMissingValues m_AttFilter m_NominalToBinary")
    fitted, last = floats(model, "m_Par"), len(header.labels) - 1
    return _linear(steps, np.insert(fitted[1:], target, 0, axis=0), fitted[0], "log odds", np.arange(last), last)


def simple_logistic(model: Any, header: Header) -> Plain:
    steps, _, _ = _prepared(model, header, "m_ReplaceMissingValues m_NominalToBinary")
    read = java("weka.classifiers.trees.lmt.LogisticBase").class_.getDeclaredMethod("getCoefficients")
    read.setAccessible(True)
    fitted = np.array(read.invoke(inside(model, "m_boostedModel"))).T
    return _linear(steps, fitted[1:], fitted[0], "log odds", np.arange(len(header.labels)))


def linear_regression(model: Any, header: Header) -> Plain:
    fitted = floats(model, "m_Coefficients")
    if inside(model, "m_isZeroR"):
        return _linear([], np.zeros(len(header.attributes)), fitted[0])
    steps, width, target = _prepared(model, header, "m_TransformFilter m_MissingFilter")
    used, weights = (floats(model, "m_SelectedAttributes") > 0) & (np.arange(width) != target), np.zeros(width)
    weights[used] = fitted[: used.sum()]
    return _linear(steps, weights, fitted[used.sum()])


def simple_regression(model: Any, header: Header) -> Plain:
    weights, fill = np.zeros(len(header.attributes)), np.zeros(len(header.attributes))
    if model.foundUsefulAttribute() and model.getSlope():
        column, slope = model.getAttributeIndex(), model.getSlope()
        # A missing value has a prediction of its own, which is the same as standing for one particular value.
        weights[column], fill[column] = slope, (inside(model, "m_classMeanForMissing") - model.getIntercept()) / slope
    return _linear([{"kind": "Fill", "fill": fill}], weights, model.getIntercept())


def smo(model: Any, header: Header) -> Plain:
    if not inside(model, "m_KernelIsLinear"):
        raise Unreadable(f"SMO with a {name_of(model.getKernel())} that is not linear")
    steps, width, target = _prepared(model, header, "m_Missing m_NominalToBinary m_Filter")
    machines = inside(model, "m_classifiers")
    pairs = [(i, j) for i in range(len(machines)) for j in range(i + 1, len(machines))]
    pairs = [(i, j) for i, j in pairs if inside(machines[i][j], "m_sparseWeights") is not None]
    weights = np.zeros((width, len(pairs)))
    for index, (i, j) in enumerate(pairs):
        weights[integers(machines[i][j], "m_sparseIndices"), index] = floats(machines[i][j], "m_sparseWeights")
    weights[target] = 0
    intercepts = [-float(inside(machines[i][j], "m_b")) for i, j in pairs]
    return _linear(steps, weights, intercepts, "margin", [j for _, j in pairs], [i for i, _ in pairs])


def smo_regression(model: Any, header: Header) -> Plain:
    optimizer = inside(model, "m_optimizer")
    if not len(weights := floats(optimizer, "m_weights")):
        raise Unreadable(f"SMOreg with a {name_of(model.getKernel())} that is not linear")
    steps, _, target = _prepared(model, header, "m_Missing m_NominalToBinary m_Filter")
    weights[target], stretch = 0, float(inside(model, "m_x1"))
    return _linear(steps, weights * stretch, inside(model, "m_x0") - inside(optimizer, "m_b") * stretch)


def sgd(model: Any, header: Header) -> Plain:
    steps, _, target = _prepared(model, header, "m_replaceMissing m_nominalToBinary m_normalize")
    fitted = floats(model, "m_weights")
    fitted[target] = 0
    if not header.labels:
        return _linear(steps, fitted[:-1], fitted[-1])
    meaning = "log odds" if inside(model, "m_loss") == model.LOGLOSS else "margin"
    return _linear(steps, fitted[:-1], fitted[-1], meaning, 1, 0)


def model_tree(model: Any, header: Header) -> Plain:
    """M5P. A leaf's sum is the smoothed one that predicts, and its errors are those of the sum before smoothing."""
    steps, width, target = _prepared(model, header, "m_replaceMissing m_nominalToBinary m_removeUseless")
    nodes = [model.getM5RootNode()]
    for node in nodes:  # The list grows as it is read, level by level.
        nodes += [] if node.isLeaf() else [node.leftNode(), node.rightNode()]
    column = np.array([-1 if node.isLeaf() else node.splitAtt() for node in nodes])
    weights, intercepts, errors = np.zeros((len(nodes), width)), np.zeros(len(nodes)), np.full(len(nodes), np.nan)
    weight = np.array([float(inside(node, "m_numInstances")) for node in nodes])
    for leaf in np.flatnonzero(column < 0):
        fitted = nodes[leaf].getModel()
        weights[leaf], intercepts[leaf] = np.array(fitted.coefficients())[:width], fitted.intercept()
        errors[leaf] = inside(nodes[leaf], "m_rootMeanSquaredError") ** 2 * weight[leaf]
    weights[:, target] = 0
    tree = levelled(
        1,
        np.where(column < 0, 0, 2),
        column=column,
        test=np.full(len(nodes), AT_MOST),
        threshold=np.array([node.splitVal() for node in nodes]),
        share=np.zeros(len(nodes)),
        answer=intercepts[:, None],
        weight=weight,
        errors=errors,
    )
    return behind(steps, {"kind": "ModelTree", "tree": tree, "weights": weights, "intercepts": intercepts})
