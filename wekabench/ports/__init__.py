"""Weka's classifiers and ensembles as scikit-learn estimators that need no Java."""

from wekabench.ports.bayes import NaiveBayes
from wekabench.ports.columns import Encoder
from wekabench.ports.ensembles import AdaBoostM1, Bagging, BaggingRegressor
from wekabench.ports.linear import Logistic
from wekabench.ports.rules import OneR
from wekabench.ports.specs import port_for
from wekabench.ports.trees import J48, RandomForest

__all__ = [
    "J48",
    "AdaBoostM1",
    "Bagging",
    "BaggingRegressor",
    "Encoder",
    "Logistic",
    "NaiveBayes",
    "OneR",
    "RandomForest",
    "port_for",
]
