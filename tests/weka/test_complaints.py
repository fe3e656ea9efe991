"""What Weka prints reaches the user once, and only if it is a complaint."""

import warnings

import pandas as pd
import pytest

import wekabench as wb
from tests.support import ARFF, wekabench
from wekabench.weka import complaints

IRIS = ARFF / "iris.arff"
LAX = "J48 -C 0.7"
DOORS = {
    "evaluate": lambda: wb.evaluate(LAX, IRIS),
    "run": lambda: wb.run(IRIS, classifiers=LAX, ensembles="Bagging -I 2", folds=2),
    "train": lambda: wb.train(LAX, IRIS),
    "scikit-learn": lambda: wb.WekaClassifier(LAX).fit((iris := wb.read(IRIS)).iloc[:, :4], iris["class"]),
}


@pytest.fixture(autouse=True)
def nothing_shown_yet(monkeypatch):
    complaints.take()
    monkeypatch.setattr(complaints, "_shown", set())


@pytest.mark.parametrize("door", DOORS)
def test_a_complaint_is_one_warning(door):
    with pytest.warns(complaints.WekaWarning, match="confidence value for pruning too high") as seen:
        DOORS[door]()
    assert len(seen) == 1


@pytest.mark.slow
def test_a_complaint_is_one_note_of_a_command():
    assert wekabench("evaluate", IRIS, "--classifier", LAX).stderr.count("confidence value") == 1


def test_a_warning_that_is_an_error_fails_no_cell(tmp_path):
    study = {"classifiers": LAX, "ensembles": "none", "folds": 2, "out": tmp_path}
    with warnings.catch_warnings(action="error", category=complaints.WekaWarning), pytest.raises(Warning):
        wb.run(IRIS, **study)
    assert wb.run(IRIS, **study).scores["status"].item() == "ok"


def test_other_output_is_dropped(capfd):
    with warnings.catch_warnings(action="error", category=complaints.WekaWarning):
        for spec in ("InputMappedClassifier -W J48", "Logistic", "SMO", "AdaBoostM1", "BayesNet"):
            wb.evaluate(spec, IRIS, folds=2)
    assert tuple(capfd.readouterr()) == ("", "")


def test_a_missing_stemmer_is_an_error():
    texts = pd.DataFrame({"text": ["dogs running", "cats sleeping"] * 5, "animal": ["dog", "cat"] * 5})
    with pytest.raises(wb.UsageError, match="lacks the Snowball stemmer"):
        wb.evaluate("NaiveBayes", texts, filters="StringToWordVector -stemmer SnowballStemmer")
    lovins = wb.evaluate("NaiveBayes", texts, filters="StringToWordVector -stemmer LovinsStemmer", folds=2)
    assert lovins.summary["accuracy"] == 1
