"""Weka's own answers, from its own loader and its own Evaluation class."""

import re

import numpy as np

from wekabench.weka.jvm import java
from wekabench.weka.specs import build, resolve

PER_CLASS = {
    "tpr": "truePositiveRate",
    "fpr": "falsePositiveRate",
    "precision": "precision",
    "recall": "recall",
    "f_measure": "fMeasure",
    "mcc": "matthewsCorrelationCoefficient",
    "auc": "areaUnderROC",
    "prc": "areaUnderPRC",
}
WEIGHTED = {
    "tpr": "TruePositiveRate",
    "fpr": "FalsePositiveRate",
    "precision": "Precision",
    "recall": "Recall",
    "f_measure": "FMeasure",
    "mcc": "MatthewsCorrelation",
    "auc": "AreaUnderROC",
    "prc": "AreaUnderPRC",
}


def instances(path):
    data = java("weka.core.Instances")(java("java.io.FileReader")(str(path)))
    data.setClassIndex(data.numAttributes() - 1)
    return data


def cross_validate(spec, path, folds=10, seed=1):
    data = instances(path)
    evaluation = java("weka.classifiers.Evaluation")(data)
    evaluation.crossValidateModel(build(resolve(spec, "classifier")), data, folds, java("java.util.Random")(seed))
    return evaluation


def per_class(evaluation):
    classes = range(evaluation.getHeader().numClasses())
    return {name: [float(getattr(evaluation, method)(c)) for c in classes] for name, method in PER_CLASS.items()}


def summary(evaluation):
    scores = {
        "mae": evaluation.meanAbsoluteError(),
        "rmse": evaluation.rootMeanSquaredError(),
        "rae": evaluation.relativeAbsoluteError() / 100,
        "rrse": evaluation.rootRelativeSquaredError() / 100,
        "instances": evaluation.numInstances(),
        "unclassified": evaluation.unclassified(),
    }
    if evaluation.getHeader().classAttribute().isNumeric():
        scores["correlation"] = evaluation.correlationCoefficient()
    else:
        occurs = np.array(evaluation.confusionMatrix()).sum(axis=1) > 0
        scores |= {
            "accuracy": evaluation.pctCorrect() / 100,
            "error_rate": evaluation.errorRate(),
            "kappa": evaluation.kappa(),
            "correct": evaluation.correct(),
            "incorrect": evaluation.incorrect(),
            **{f"{name}_weighted": getattr(evaluation, f"weighted{method}")() for name, method in WEIGHTED.items()},
            **{f"{name}_macro": np.mean(values, where=occurs) for name, values in per_class(evaluation).items()},
            "f_measure_macro": evaluation.unweightedMacroFmeasure(),
        }
    return {name: float(value) for name, value in scores.items()}


def assert_same_scores(ours, evaluation):
    # Weka's areas would count rows with no class as negatives, so those are taken out of its list.
    for prediction in [one for one in evaluation.predictions() if np.isnan(one.actual())]:
        evaluation.predictions().remove(prediction)
    for name, expected in summary(evaluation).items():
        np.testing.assert_allclose(ours[name], expected, rtol=1e-12, atol=1e-12, err_msg=name)


def printed_confusion(text):
    """The last confusion matrix that Weka's command line printed."""
    block = text.rpartition("=== Confusion Matrix ===")[2]
    return [[float(count) for count in row.split()] for row in re.findall(r"^([\d .]+)\|", block, re.MULTILINE)]
