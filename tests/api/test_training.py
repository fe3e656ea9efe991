import csv
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression

import wekabench as wb
from tests.support import ARFF, weka
from wekabench import ports
from wekabench.weka.jvm import java
from wekabench.weka.serialisation import load
from wekabench.weka.specs import dump

FIXTURES = Path(__file__).parent / "fixtures"
SEEDED = ["ReplaceMissingValues", "supervised.instance.Resample -S 5", "RandomProjection -N 4 -R 9"]


def shares(predictions):
    return predictions.filter(regex="^p_").to_numpy()


def wekas_shares(scheme, *arguments):
    output = "weka.classifiers.evaluation.output.prediction.CSV -distribution -decimals 60"
    lines = weka(scheme, "-classifications", output, *arguments).splitlines()
    rows = csv.reader((line for line in lines if line[:1].isdigit()), quotechar="'")
    return np.array([[float(cell.lstrip("*")) for cell in row[4:]] for row in rows])


@pytest.fixture
def patients():
    """As from a CSV file: an identifier, text, and whole numbers as classes."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"id": range(1, 41), "age": rng.random(40), "ward": rng.choice(["east", "west"], 40)})
    notes = rng.choice(["dry cough", "high fever", "dry skin"], 40)
    return frame.assign(notes=notes, ill=((frame["age"] > 0.5) | (notes == "high fever")).astype(int))


@pytest.mark.parametrize(("filters", "name"), [([], "a.model"), (SEEDED, "a.model.gz")])
def test_evaluate_the_loaded_model_and_weka_all_predict_the_same(filters, name, tmp_path):
    data, spec = ARFF / "labor.arff", "RandomForest -I 7 -S 4"
    model = wb.train(spec, data, filters=filters)
    model.save(tmp_path / name)
    loaded, predicted = wb.load_model(tmp_path / name), model.predict(data)
    pd.testing.assert_frame_equal(loaded.predict(data), predicted, check_exact=True)
    assert (loaded.spec, str(loaded)) == (model.spec, str(model))
    assert np.array_equal(shares(predicted), shares(wb.evaluate(spec, data, test=data, filters=filters).predictions))
    scheme = "weka.classifiers." + ("meta.FilteredClassifier" if filters else "trees.RandomForest")
    assert np.array_equal(wekas_shares(scheme, "-l", tmp_path / name, "-T", data), shares(predicted))


def test_the_file_takes_the_explorers_steps(tmp_path):
    wb.train("J48", ARFF / "labor.arff", filters=SEEDED).save(tmp_path / "a.model")
    model, header = java("weka.core.SerializationHelper").readAll(str(tmp_path / "a.model"))
    assert (header.numInstances(), header.classAttribute().name()) == (0, "class")
    assert "digraph" in model.graph()
    editor = model.getClass().getConstructor().newInstance()
    editor.setOptions(model.getOptions())
    assert list(editor.getOptions()) == list(model.getOptions())


@pytest.mark.parametrize("filters", [[], ["Normalize"], ["StringToWordVector -R 4"]])
def test_identifiers_text_and_label_types_survive(filters, patients, tmp_path):
    model = wb.train("NaiveBayes", patients, filters=filters)
    model.save(tmp_path / "a.model")
    loaded = wb.load_model(tmp_path / "a.model")
    assert (list(model.left_out), loaded.columns, loaded.classes) == (["id"], ["age", "ward", "notes"], [0, 1])
    new = patients.assign(notes=patients["notes"].to_numpy()[::-1], ward=["north", "west"] * 20)
    expected = wb.evaluate("NaiveBayes", patients, test=new.replace({"north": None}), filters=filters).predictions
    predicted = loaded.predict(new[["notes", "ward", "age"]])
    assert np.array_equal(shares(predicted), shares(expected))
    assert list(predicted["predicted"]) == list(expected["predicted"])


@pytest.mark.slow
def test_weka_matches_a_file_with_other_columns_by_name(patients, tmp_path):
    model = wb.train("NaiveBayes", patients, filters="Normalize")
    model.save(tmp_path / "a.model")
    new = patients.iloc[:, [3, 2, 1, 4]].astype({"notes": "category", "ward": "category", "ill": "category"})
    wb.write(new, path := tmp_path / "new.arff")
    found = wekas_shares(
        "weka.classifiers.misc.InputMappedClassifier", "-M", "-L", tmp_path / "a.model", "-t", path, "-T", path
    )
    assert np.array_equal(found, shares(model.predict(new)))


def test_columns_and_labels_are_matched_by_name():
    frame = wb.read(wb.bundled("vote"))
    model = wb.train("J48", frame)
    other = frame.iloc[::-1, ::-1].apply(lambda column: column.cat.reorder_categories(column.cat.categories[::-1]))
    assert np.array_equal(shares(model.predict(other).sort_index()), shares(model.predict(frame)))
    assert model.unknown_labels(frame.astype(object).replace({"crime": {"y": "aye"}})) == {"crime": ["aye"]}
    assert model.predict(frame[:0]).shape == (0, 4)
    with pytest.raises(wb.DataError, match="no column 'crime'"):
        model.predict(frame.drop(columns="crime"))


def test_a_regression_saved_by_weka_loads(tmp_path):
    iris = ARFF / "iris.arff"
    weka("weka.classifiers.trees.M5P", "-t", iris, "-c", 2, "-no-cv", "-d", tmp_path / "a.model")
    loaded = wb.load_model(tmp_path / "a.model")
    assert (loaded.target, loaded.classes) == ("sepalwidth", [])
    assert loaded.predict(iris).equals(wb.train("M5P", iris, target=2).predict(iris))


def without_header(spec, frame, path):
    model = wb.train(spec, frame)
    model.save(path)
    path.write_bytes(dump(load(path.read_bytes(), "")[0]))
    return model


@pytest.mark.parametrize(
    "spec",
    ["J48", "NaiveBayes", "NaiveBayes -D", "IBk", "RandomTree", "RandomForest -I 2", "Bagging", "FilteredClassifier"],
)
def test_a_missing_header_is_found_inside_the_model(spec, tmp_path):
    frame = wb.read(wb.bundled("labor"))
    model = without_header(spec, frame, tmp_path / "a.model")
    assert wb.load_model(tmp_path / "a.model").predict(frame.iloc[:, ::-1]).equals(model.predict(frame))


def test_otherwise_the_header_must_be_given(tmp_path):
    frame = wb.read(wb.bundled("labor"))
    model = without_header("SMO", frame, tmp_path / "a.model")
    assert str(wb.load_model(tmp_path / "a.model")) == str(model)
    with pytest.raises(wb.UsageError, match="--header"):
        wb.load_model(tmp_path / "a.model").predict(frame)
    assert wb.load_model(tmp_path / "a.model", header=frame).predict(frame).equals(model.predict(frame))


def test_a_model_of_format_1_still_opens():
    model = wb.load_model(FIXTURES / "iris-format-1.model")
    iris = wb.read(wb.bundled("iris"))
    assert model.spec.startswith("weka.filters.unsupervised.attribute.Standardize | weka.classifiers.trees.J48")
    assert (model.predict(iris)["predicted"] == iris["class"]).sum() == 147


def test_a_later_format_is_refused(tmp_path):
    saved = (FIXTURES / "iris-format-1.model").read_bytes()
    (tmp_path / "a.model").write_bytes(saved.replace(b'"format": 1', b'"format": 2'))
    with pytest.raises(wb.UsageError, match="newer wekabench"):
        wb.load_model(tmp_path / "a.model")


def test_only_a_model_is_ever_replaced(tmp_path):
    model = wb.train("ZeroR", wb.read(wb.bundled("iris")))
    (data := tmp_path / "data.csv").write_bytes(b"a,b\n")
    with pytest.raises(wb.UsageError, match="not be overwritten"):
        model.save(data)
    assert data.read_bytes() == b"a,b\n"
    wb.train("J48", wb.read(wb.bundled("iris"))).save(tmp_path / "a.model")
    model.save(tmp_path / "a.model")
    assert "ZeroR" in wb.load_model(tmp_path / "a.model").spec


OURS = "Normalize | unsupervised.attribute.NominalToBinary | Arcing -I 3 | J48"


def test_a_model_that_is_not_all_wekas_is_saved_whole(tmp_path):
    rows = wb.read(ARFF / "labor.arff")
    (model := wb.train(OURS, rows)).save(tmp_path / "a.model")
    loaded = wb.load_model(tmp_path / "a.model")
    assert (loaded.spec, str(loaded)) == (model.spec, str(model))
    pd.testing.assert_frame_equal(loaded.member(2).rules, model.member(2).rules)
    pd.testing.assert_frame_equal(loaded.explain(rows), model.explain(rows))
    assert np.array_equal(loaded.to_port().predict_proba(rows), shares(model.predict(rows)))


def test_a_model_of_format_2_still_opens():
    model, rows = wb.load_model(FIXTURES / "labor-format-2.model"), wb.read(ARFF / "labor.arff")
    assert model.members["scheme"].tolist() == ["J48"] * 3
    assert (model.predict(rows)["predicted"] == rows["class"]).sum() == 52


def test_an_estimator_is_loaded_through_the_allow_list(tmp_path):
    rows = wb.read(ARFF / "labor.arff")
    for estimator in (LogisticRegression(max_iter=999), ports.NaiveBayes(), ports.Bagging(ports.J48())):
        (model := wb.train(estimator, rows)).save(tmp_path / "a.model")
        assert wb.load_model(tmp_path / "a.model").predict(rows).equals(model.predict(rows))

    class Mine(DummyClassifier):
        pass

    (model := wb.train(Mine(), rows)).save(tmp_path / "a.model")
    with pytest.raises(wb.DataError, match="--trust"):
        wb.load_model(tmp_path / "a.model")
    assert wb.load_model(tmp_path / "a.model", trust=True).predict(rows).equals(model.predict(rows))


def test_a_damaged_zip_and_an_export_are_named(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.model", "w") as archive:
        archive.writestr("wekabench-model.json", '{"format": 2, "model": {"array": "9"}}')
    with pytest.raises(wb.DataError, match="damaged"):
        wb.load_model(tmp_path / "a.model")
    wb.train("J48", ARFF / "iris.arff").save(tmp_path / "a.py")
    with pytest.raises(wb.DataError, match="exported"):
        wb.load_model(tmp_path / "a.py")


@pytest.mark.parametrize("spec", ["J48", "Logistic", "IBk", "Bagging -I 3", "SMO"])
def test_rows_one_by_one_get_the_answers_that_they_get_together(spec):
    rows = wb.read(ARFF / "labor.arff")
    model = wb.train(spec, rows)
    together = model.predict(rows)
    alone = pd.concat([model.predict(rows.iloc[[row]]) for row in range(len(rows))])
    pd.testing.assert_frame_equal(alone, together, check_exact=True, check_index_type=False)
