"""Weka's classifiers, clusterers and filters as scikit-learn estimators."""

from wekabench.api.adapters.clusterer import WekaClusterer
from wekabench.api.adapters.predictors import WekaClassifier, WekaRegressor
from wekabench.api.adapters.transformer import WekaFilter

__all__ = ["WekaClassifier", "WekaClusterer", "WekaFilter", "WekaRegressor"]
