import numpy as np
import pytest
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

import wekabench as wb
from wekabench.api.adapters import WekaClusterer

WEIGHTS = ("check_sample_weight_equivalence_on_dense_data", "check_sample_weight_equivalence_on_sparse_data")
ONE_RULE = {
    "check_classifiers_train": "A rule on one column cannot reach the accuracy asked for.",
    "check_classifiers_one_label_sample_weights": "Weka's OneR takes no weights, and this check does not ask first.",
}


def case(estimator, failures=None, *, slow=True):
    expected = dict.fromkeys(WEIGHTS, failures) if isinstance(failures, str) else failures or {}
    return pytest.param(estimator, expected, id=estimator.spec, marks=[pytest.mark.slow] * slow)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("estimator", "expected"),
    [
        case(wb.WekaClassifier(), slow=False),
        case(wb.WekaRegressor(), "Weka's selection of columns counts rows, not their weights.", slow=False),
        case(wb.WekaFilter(), slow=False),
        case(WekaClusterer()),
        case(wb.WekaClassifier("NaiveBayes"), "Weka takes a column's precision from all rows, weightless ones too."),
        case(wb.WekaClassifier("Logistic"), "With Weka's tiny ridge, separable data leave the optimum all but open."),
        case(wb.WekaClassifier("RandomForest -I 10"), "Weka draws as many rows as there are, whatever they weigh."),
        case(wb.WekaClassifier("OneR"), ONE_RULE),
        case(wb.WekaRegressor("M5P")),
        case(wb.WekaFilter("Standardize")),
        case(wb.WekaFilter("supervised.attribute.Discretize")),
    ],
)
def test_only_the_expected_checks_fail(estimator, expected):
    results = check_estimator(clone(estimator), on_fail=None)
    failed = {result["check_name"]: result["exception"] for result in results if result["status"] == "failed"}
    assert failed.keys() == expected.keys(), failed
    assert np.sum([result["status"] == "passed" for result in results]) > 40
