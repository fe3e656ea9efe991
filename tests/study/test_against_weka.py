"""Whole studies, held against Weka's command line, its Evaluation class and its Experimenter."""

import itertools

import numpy as np
import pandas as pd
import pytest

import wekabench as wb
from tests import oracle
from tests.support import ARFF, weka
from wekabench.analysis.tables import pooled_repeats
from wekabench.spec import Spec, split
from wekabench.weka.jvm import java
from wekabench.weka.specs import build, resolve


def without_some_classes(folder):
    frame = wb.read(ARFF / "hepatitis.arff")
    frame.loc[::9, "class"] = None
    wb.write(frame, folder / "unlabelled.arff")
    return folder / "unlabelled.arff"


@pytest.mark.slow
@pytest.mark.parametrize(("name", "jobs"), [("labor", 1), ("iris", 2), ("glass", 3), ("breast-cancer", 2), (None, 2)])
def test_all_fifteen_cells_are_wekas(name, jobs, tmp_path):
    path = ARFF / f"{name}.arff" if name else without_some_classes(tmp_path)
    results = wb.run(path, jobs=jobs)
    assert len(results.scores) == 15
    for evidence, (_, scores) in zip(results.evidence.cells(), results.scores.iterrows(), strict=True):
        scheme, *words = split(evidence.cell.spec)
        printed = weka(scheme, "-t", path, "-x", 10, "-s", 1, "-o", "-v", *words)
        assert pooled_repeats(evidence)[0].confusion.tolist() == oracle.printed_confusion(printed)
        oracle.assert_same_scores(scores, oracle.cross_validate(evidence.cell.spec, path))


def test_rows_with_no_class(tmp_path):
    path = without_some_classes(tmp_path)
    for _, scores in wb.run(path, classifiers="J48").scores.iterrows():
        assert (scores["instances"], scores["ignored"]) == (137, 18)
        oracle.assert_same_scores(scores, oracle.cross_validate(scores["spec"], path))


def experimenter(spec, path, runs):
    evaluator = java("weka.experiment.ClassifierSplitEvaluator")()
    evaluator.setClassifier(build(resolve(spec, "classifier")))
    producer = java("weka.experiment.CrossValidationResultProducer")()
    producer.setSplitEvaluator(evaluator)
    listener = java("weka.experiment.CSVResultListener")()
    listener.setOutputFile(java("java.io.File")(str(path.with_suffix(".csv"))))
    producer.setResultListener(listener)
    producer.setInstances(oracle.instances(path))
    producer.preProcess()
    for run in range(1, runs + 1):
        producer.doRun(run)
    producer.postProcess()
    return pd.read_csv(path.with_suffix(".csv"), quotechar="'", na_values="?")


@pytest.mark.parametrize("spec", ["J48", "Bagging -I 3 -W RandomTree"])
def test_ten_by_ten_equals_the_experimenter_fold_by_fold(spec, tmp_path):
    path = tmp_path / "glass.arff"
    path.write_bytes((ARFF / "glass.arff").read_bytes())
    theirs = experimenter(spec, path, 10)
    ours = wb.run(path, classifiers=spec, ensembles="none", repeats=10).fold_scores
    assert list(zip(ours["repeat"], ours["fold"], strict=True)) == list(itertools.product(range(1, 11), repeat=2))
    same = {
        "correct": "Number_correct",
        "kappa": "Kappa_statistic",
        "rmse": "Root_mean_squared_error",
        "auc_weighted": "Weighted_avg_area_under_ROC",
    }
    np.testing.assert_allclose(ours[list(same)], theirs[list(same.values())], rtol=0, atol=1e-12)
    np.testing.assert_allclose(ours["rae"] * 100, theirs["Relative_absolute_error"], rtol=1e-12)


@pytest.mark.parametrize(
    "spec",
    [
        "AdaBoostM1 -W J48",
        "AdaBoostM1 -Q -W RandomTree -- -depth 3",
        "AdaBoostM1 -W OneR",
        "Bagging -W J48",
        "Bagging -W Logistic -- -M 5",
        "RandomForest",
        "RandomCommittee",
        "RandomSubSpace",
    ],
)
def test_a_size_sweep_equals_separate_fits(spec):
    path, sizes = ARFF / "glass.arff", [1, 2, 7]
    results = wb.run(path, classifiers=[{"spec": spec, "sweep": {"I": sizes}}], ensembles="none", folds=3)
    for size, evidence in zip(sizes, results.evidence.cells(), strict=True):
        alone = wb.evaluate(Spec.parse(spec).set("I", size), path, folds=3)
        for number, fold in enumerate(evidence.folds):
            expected = alone.predictions.filter(like="p_").iloc[fold.test.rows]
            np.testing.assert_array_equal(fold.test.predicted, expected)
            assert fold.members == alone.members[number]
