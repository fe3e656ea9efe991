import io
import json

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import wekabench as wb
from tests.support import ARFF
from wekabench.cli.app import app


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def model(tmp_path):
    path = tmp_path / "vote.model"
    trained = run("train", ARFF / "vote.arff", "--filter", "ReplaceMissingValues", "--out", path)
    assert "J48 pruned tree" in trained.stdout
    return path


def test_predictions_are_printed_with_every_digit(model):
    printed = pd.read_csv(io.StringIO(run("predict", model, ARFF / "vote.arff").stdout), dtype=str)
    expected = wb.train("J48", ARFF / "vote.arff", filters="ReplaceMissingValues").predict(ARFF / "vote.arff")
    assert list(printed.columns) == ["row", "actual", "predicted", "p_democrat", "p_republican"]
    assert np.array_equal(printed["p_democrat"].map(float), expected["p_democrat"])


def test_a_csv_file_with_an_id_and_an_unknown_label(model, tmp_path):
    new = wb.read(wb.bundled("vote")).iloc[:3, -2::-1].assign(name=["Ann", "Bo", "Cy"], crime=["y", "aye", "n"])
    new.to_csv(tmp_path / "new.csv", index=False)
    with pytest.warns(wb.DataWarning, match="'aye'"):
        ran = run("predict", model, tmp_path / "new.csv", "--keep", "name", "--out", tmp_path / "out.csv", "--json")
    written = pd.read_csv(tmp_path / "out.csv")
    assert list(written.columns[:3]) == ["row", "name", "predicted"]
    assert [row["predicted"] for row in json.loads(ran.stdout)] == list(written["predicted"])


def test_train_describes_the_model_as_json(tmp_path):
    facts = json.loads(run("train", ARFF / "iris.arff", "--out", tmp_path / "a.model", "--json", "--no-model").stdout)
    assert (facts["target"], len(facts["classes"]), len(facts["columns"])) == ("class", 3, 4)


def test_inputs_are_never_overwritten(model, tmp_path):
    (data := tmp_path / "vote.arff").write_bytes((ARFF / "vote.arff").read_bytes())
    before = data.read_bytes(), model.read_bytes()
    for words in (("train", data, data), ("predict", model, data, data), ("predict", model, data, model)):
        with pytest.raises(wb.UsageError, match="overwritten"):
            run(*words[:-1], "--out", words[-1])
    assert (data.read_bytes(), model.read_bytes()) == before
