"""``predict`` works through a file block by block."""

import json

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import wekabench as wb
from tests.support import ARFF
from wekabench.api.training import TrainedModel
from wekabench.cli.app import app
from wekabench.data import limits


def predict(*arguments):
    return CliRunner().invoke(app, ["predict", *map(str, arguments)], catch_exceptions=False).stdout


@pytest.fixture
def passed(tmp_path):
    """A model whose classes are numbers."""
    ages = np.arange(20, 70)
    frame = pd.DataFrame({"age": np.tile(ages, 2), "passed": np.tile(ages > 40, 2) * 1})
    wb.train("J48", frame).save(tmp_path / "a.model")
    return tmp_path / "a.model"


def test_ids_and_classes_print_as_they_were_written(passed, tmp_path):
    (data := tmp_path / "new.csv").write_text("id,agent,age\n31,007,22\n12345678901234,7,65\n", "utf-8")
    arguments = passed, data, "--keep", "id", "--keep", "agent"
    assert predict(*arguments).splitlines()[1:] == ["1,31,007,0,1,0", "2,12345678901234,7,1,0,1"]
    assert repr(list(json.loads(predict(*arguments, "--json"))[0].values())[:4]) == "[1, 31, '007', 0]"


@pytest.mark.parametrize("ending", ["arff", "csv", "parquet"])
def test_blocks_give_the_predictions_of_the_whole(tmp_path, monkeypatch, ending):
    wb.train("NaiveBayes", ARFF / "labor.arff").save(model := tmp_path / "a.model")
    wb.write(wb.read(ARFF / "labor.arff"), data := tmp_path / f"new.{ending}")
    whole, sizes, plain = predict(model, data, "--keep", "pension"), [], TrainedModel.predict
    monkeypatch.setattr(limits, "BLOCK_BYTES", 500)
    monkeypatch.setattr(TrainedModel, "predict", lambda self, frame: sizes.append(len(frame)) or plain(self, frame))
    assert predict(model, data, "--keep", "pension") == whole
    assert sum(sizes) == 57 > 2 * max(sizes)
    assert [row["row"] for row in json.loads(predict(model, data, "--json"))] == list(range(1, 58))


def test_a_class_that_comes_late_is_declared(passed, tmp_path, monkeypatch):
    (data := tmp_path / "new.csv").write_text("age,passed\n" + "30,0\n" * 300 + "50,2\n", "utf-8")
    monkeypatch.setattr(limits, "BLOCK_BYTES", 500)
    predict(passed, data, "--out", tmp_path / "out.arff")
    assert list(wb.read(tmp_path / "out.arff")["actual"].cat.categories) == ["0", "1", "2"]


def test_unknown_labels_are_judged_on_the_whole_file(tmp_path, monkeypatch):
    wb.train("J48", pd.DataFrame({"sky": ["sun", "rain"] * 9, "play": ["yes", "no"] * 9})).save(tmp_path / "a.model")
    (data := tmp_path / "new.csv").write_text("sky,n\n" + "sun,1\nrain,1\n" * 600 + "fog,1\nhail,1\n" * 60, "utf-8")
    monkeypatch.setattr(limits, "BLOCK_BYTES", 300)
    with pytest.warns(wb.DataWarning, match="120 rows") as caught:
        assert len(predict(tmp_path / "a.model", data).splitlines()) == 1321
    assert len(caught) == 1
