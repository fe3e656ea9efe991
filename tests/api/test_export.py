"""A model without Java: the exported file and ``to_port``, held to Weka's own probabilities."""

import ast
import datetime
import pickle
import runpy
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wekabench as wb
from tests.support import ARFF, MIRROR, weka

BASES = ["NaiveBayes", "Logistic -M 30", "OneR", "J48", "RandomForest -I 10", "REPTree", "RandomTree", "DecisionStump"]
OPTIONS = [
    *("J48 -A -B", "J48 -U -M 1", "RandomTree -N 3", "RandomTree -U", "REPTree -P", "REPTree -I 1 -R", "ZeroR"),
    *("NaiveBayes -K", "NaiveBayes -D", "AdaBoostM1 -W J48 -- -A", "AdaBoostM1 -Q -W REPTree"),
]
FILTERS = [
    *("ReplaceMissingValues", "NumericToNominal", "MergeInfrequentNominalValues -N 9 -R first-last", "RemoveUseless"),
    *("Remove -R 1,3", "Normalize -S 2 -T -1", "Standardize", "supervised.instance.Resample"),
    *(f"unsupervised.attribute.{name}" for name in ("Discretize", "Discretize -D -F -B 3", "NominalToBinary -A -N")),
    *(f"supervised.attribute.{name}" for name in ("Discretize", "NominalToBinary")),
]
PUBLIC = sorted((Path(MIRROR).parent / "arff-uci").glob("*.arff")) if MIRROR else []

_BARE = """
import importlib.util, pickle, sys
sys.path[:0] = sys.argv[1:3]
assert not any(map(importlib.util.find_spec, ["pandas", "scipy", "sklearn", "jpype", "wekabench"]))
rows, names = pickle.load(sys.stdin.buffer)
models = map(importlib.import_module, names)
pickle.dump([(m.predict_proba if m.CLASSES else m.predict)(rows).tolist() for m in models], sys.stdout.buffer)
"""


def around(ensemble, base):
    name, _, options = base.partition(" ")
    return f"{ensemble} -I 4 -W {name} -- {options}"


def answers(model, rows):
    found = model.predict(rows)
    return (found.filter(regex="^p_") if model.classes else found["predicted"]).to_numpy(float)


def exported(model, folder):
    model.save(folder / "model.py")
    return runpy.run_path(str(folder / "model.py"))


def assert_alone_with_numpy(models, rows, folder):
    """Run the exported models in a process that can import the standard library and NumPy, and nothing else."""
    (only := folder / "only").mkdir()
    for part in Path(np.__file__).parent.parent.glob("numpy*"):
        if part.name in ("numpy", "numpy.libs"):
            (only / part.name).symlink_to(part)
    names = [f"model{number}" for number in range(len(models))]
    for name, model in zip(names, models, strict=True):
        model.save(folder / f"{name}.py")
    lists = {name: [None if pd.isna(cell) else cell for cell in rows[name].tolist()] for name in rows}
    command = [sys.executable, "-I", "-S", "-B", "-W", "error", "-c", _BARE, only, folder]
    ran = subprocess.run(command, input=pickle.dumps((lists, names)), capture_output=True)
    assert not ran.returncode, ran.stderr.decode()
    for model, found in zip(models, pickle.loads(ran.stdout), strict=True):
        np.testing.assert_allclose(found, answers(model, rows), rtol=0, atol=1e-9, err_msg=model.spec)


def test_every_scheme_and_filter_needs_only_numpy(tmp_path):
    rows = wb.read(ARFF / "labor.arff")
    specs = [*BASES, *OPTIONS, *(around(way, base) for way in ("Bagging", "AdaBoostM1") for base in BASES[3:])]
    models = [wb.train(spec, rows[:40]) for spec in [*specs, around("AdaBoostM1", "NaiveBayes")]]
    models += [wb.train("NaiveBayes", rows[:40], filters=[name]) for name in FILTERS]
    models += [wb.train("Logistic", rows[:40], filters=FILTERS[4:9])]
    assert_alone_with_numpy(models, rows, tmp_path)


def test_regressions_and_a_target_in_the_middle(tmp_path):
    rows = wb.read(ARFF / "hepatitis.arff")
    number, label = rows.select_dtypes("number").columns[1], rows.select_dtypes("category").columns[3]
    specs = ["REPTree", "RandomTree -N 3", "DecisionStump", "Bagging", "RandomForest -I 5"]
    models = [wb.train(spec, rows[::2], target=number) for spec in specs]
    models += [wb.train("REPTree -P", rows[::2], target=number, filters=["supervised.attribute.NominalToBinary"])]
    models += [wb.train(spec, rows[::2], target=label) for spec in BASES]
    assert_alone_with_numpy(models, rows, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("path", [*sorted(ARFF.glob("*.arff")), *PUBLIC], ids=lambda path: "-".join(path.parts[-2:]))
def test_real_data(path, tmp_path):
    rows = wb.read(path).sample(frac=1, random_state=1)[:900]
    train = rows[: min(300, 2 * len(rows) // 3)]
    specs = [*BASES, around("Bagging", "J48"), *(around("AdaBoostM1", base) for base in ("J48", "NaiveBayes"))]
    specs[specs.index("OneR")] = "RemoveUseless | OneR"  # It fails on a column with no values.
    models = [wb.train(spec, train, keep_identifiers=True) for spec in specs]
    models += [wb.train("J48", train, filters=[FILTERS[0], *FILTERS[2:4], *FILTERS[-2:]], keep_identifiers=True)]
    assert_alone_with_numpy(models, rows, tmp_path)


@settings(max_examples=30)
@given(st.integers(0, 10**6), st.sampled_from(BASES + OPTIONS), st.sampled_from([None, "Bagging", "AdaBoostM1"]))
def test_small_tables_with_gaps_weights_and_ties(seed, spec, ensemble):
    random = np.random.default_rng(seed)
    rows = pd.DataFrame({name: random.integers(size, size=60) / 4 for name, size in (("a", 3), ("b", 40))})
    for name, size in (("c", 2), ("d", 12)):
        rows[name] = pd.Categorical.from_codes(random.integers(size, size=60), [f"l{n}" for n in range(size + 1)])
    rows = rows.mask(random.random(rows.shape) < 0.15)
    if spec != "OneR":
        rows["@weight"] = random.choice([0.5, 1, 3], 60)
    rows["y"] = pd.Categorical(random.choice(list("zyx"), 60, p=[0.6, 0.35, 0.05]), list("zyxw"))
    model = wb.train(around(ensemble, spec) if ensemble and "-W" not in spec else spec, rows[:40], target="y")
    port = model.to_port()
    expected = model.predict(rows)[[f"p_{label}" for label in port.classes_]]
    np.testing.assert_allclose(port.predict_proba(rows), expected, rtol=0, atol=1e-9)


@pytest.mark.slow
def test_a_model_saved_by_weka_with_several_filters(tmp_path):
    prefix = "weka.filters.unsupervised.attribute."
    filters = " ".join(f'-F "{prefix}{name}"' for name in ("ReplaceMissingValues", "Remove -R 2", "Discretize -B 4"))
    inner = ("-W", "weka.classifiers.meta.AdaBoostM1", "--", "-W", "weka.classifiers.trees.J48")
    files = ("-t", ARFF / "labor.arff", "-no-cv", "-d", tmp_path / "weka.model")
    weka("weka.classifiers.meta.FilteredClassifier", *files, "-F", f"weka.filters.MultiFilter {filters}", *inner)
    assert_alone_with_numpy([wb.load_model(tmp_path / "weka.model")], wb.read(ARFF / "labor.arff"), tmp_path)


def test_a_csv_file_with_an_identifier_text_and_a_committee(tmp_path):
    rows = wb.read(ARFF / "breast-cancer.arff")
    rows.insert(0, "id", range(1, len(rows) + 1))
    wb.write(rows, tmp_path / "rows.csv")
    models = [wb.train("J48 -U", tmp_path / "rows.csv", filters=filters) for filters in ([], ["Remove -R 2"])]
    models += [wb.train(f"{name} -I 3 -W J48", tmp_path / "rows.csv") for name in ("Arcing", "AdaBoosting -A")]
    assert_alone_with_numpy(models, wb.read(tmp_path / "rows.csv").drop(columns="id"), tmp_path)


@pytest.fixture(scope="module")
def mixed():
    random = np.random.default_rng(0)
    columns = {"windy": ["TRUE", "FALSE"], "sky": ["Sunny", "Rainy", "Grey"], "zone": ["01", "2", "3.5"]}
    rows = pd.DataFrame({name: pd.Categorical(random.choice(labels, 80)) for name, labels in columns.items()})
    rows["day"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(40, size=80), "D")
    rows["size"], rows["sail"] = random.normal(size=80), random.random(80) < 0.5
    return wb.train("RandomForest -I 10", rows)


def test_values_match_as_in_predict(mixed, tmp_path):
    rows = {
        "windy": [True, False, None],
        "sky": [" sunny", b"Rainy", "?"],
        "zone": [1, 2.0, 3.5],
        "day": ["2024-01-05", "2024-02-01", None],
        "size": ["0.5", "-1", "NA"],
    }
    frame, model = pd.DataFrame(rows), exported(mixed, tmp_path)
    dated = frame.assign(day=pd.to_datetime(frame["day"]), windy=frame["windy"].astype("boolean"))
    days = {**rows, "day": [datetime.date(2024, 1, 5), datetime.datetime(2024, 2, 1), np.nan]}
    for given_rows in (rows, frame, dated, days):
        np.testing.assert_allclose(model["predict_proba"](given_rows), answers(mixed, frame), atol=1e-12)
    assert model["CLASSES"] == [False, True]
    assert model["predict"](rows).tolist() == mixed.predict(frame)["predicted"].tolist()
    assert model["predict_proba"](frame[:0]).shape == (0, 2)


def test_bad_rows_are_named(mixed, tmp_path):
    predict = exported(mixed, tmp_path)["predict"]
    rows = {"windy": [True] * 6, "sky": ["Grey"] * 6, "zone": [1] * 6, "day": [None] * 6, "size": [0] * 6}
    with pytest.warns(UserWarning, match="'Foggy'"):
        predict({**rows, "sky": ["Foggy", *["Grey"] * 5]})
    for change, message in (({"sky": [0] * 6}, "spell"), ({"size": ["big"] * 6}, "'big'"), ({"size": [0]}, "length")):
        with pytest.raises(ValueError, match=message):
            predict({**rows, **change})
    with pytest.raises(ValueError, match="no column 'windy'"):
        predict({"sky": ["Grey"]})


def test_names_and_labels_stay_data(tmp_path):
    odd = ['"""\nraise SystemExit', "'''+1/0#\\", "é\u2028{0}"]
    rows = pd.DataFrame({odd[0]: pd.Categorical(odd * 4), odd[1]: pd.Categorical(odd * 4)})
    model = exported(wb.train("J48", rows), tmp_path)
    assert (model["COLUMNS"], model["TARGET"], model["predict"](rows).tolist()) == (odd[:1], odd[1], odd * 4)


def test_the_carried_modules_do_not_redefine_each_others_names(mixed, tmp_path):
    mixed.save(tmp_path / "model.py")
    names = Counter()
    for node in ast.parse((tmp_path / "model.py").read_text("utf-8")).body:
        names.update([getattr(node, "name", None), *map(ast.unparse, getattr(node, "targets", []))])
    assert [name for name, count in names.items() if name and count > 1] == []


@pytest.mark.parametrize(
    ("spec", "filters", "named"),
    [("IBk", [], "IBk"), ("Bagging -W SMO", [], "SMO"), ("J48", ["unsupervised.attribute.Center"], "filter Center")],
)
def test_anything_else_is_refused_by_name(spec, filters, named, tmp_path):
    model = wb.train(spec, ARFF / "iris.arff", filters=filters)
    for export in (model.to_port, lambda: model.save(tmp_path / "model.py")):
        with pytest.raises(wb.UsageError, match=f"{named} cannot"):
            export()
    assert not list(tmp_path.iterdir())


def test_only_an_export_is_overwritten(mixed, tmp_path):
    (program := tmp_path / "train.py").write_text("print('mine')")
    with pytest.raises(wb.UsageError, match="overwritten"):
        mixed.save(program)
    assert program.read_text() == "print('mine')"
    mixed.save(tmp_path / "model.py")
    assert exported(wb.train("J48", ARFF / "iris.arff"), tmp_path)["TARGET"] == "class"


@pytest.mark.slow
def test_the_port_is_an_estimator_that_unpickles_without_java(tmp_path):
    rows = wb.read(ARFF / "glass.arff")
    model, (X, y) = wb.train("J48", rows), (rows.iloc[:, :-1], rows.iloc[:, -1])
    port, predicted = model.to_port(), model.predict(rows)["predicted"]
    assert list(port.classes_) == sorted(model.classes) != model.classes
    assert port.predict(X.to_numpy()).tolist() == port.predict(X.iloc[:, ::-1]).tolist() == predicted.tolist()
    assert port.score(X, y) == (predicted == y).mean()
    with pytest.raises(wb.UsageError, match="fitted again"):
        port.fit(X, y)
    (tmp_path / "port").write_bytes(pickle.dumps((port, X)))
    code = "import pickle, sys; p, X = pickle.load(open('port', 'rb')); print(p.predict(X)[0], 'jpype' in sys.modules)"
    ran = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert ran.stdout.strip() == f"{predicted[0]} False"


def test_sparse_rows(tmp_path):
    rows = wb.read(ARFF / "glass.arff")
    rows = rows.astype(dict.fromkeys(rows.columns[:-1], pd.SparseDtype(float, 0.0)))
    for spec in ("OneR", "Logistic -M 9", "NaiveBayes"):
        model = wb.train(spec, rows, filters=["ReplaceMissingValues", "Standardize"])
        np.testing.assert_allclose(exported(model, tmp_path)["predict_proba"](rows), answers(model, rows), atol=1e-9)
        assert model.to_port().predict(rows).tolist() == model.predict(rows)["predicted"].tolist()


@pytest.mark.slow
def test_a_text_column_that_wekas_model_removes(tmp_path):
    header = "@relation r\n@attribute name string\n@attribute x numeric\n@attribute y {a,b}\n@data\n"
    (path := tmp_path / "named.arff").write_text(header + "".join(f"n{n},{n},{'ab'[n > 8]}\n" for n in range(20)))
    files = ("-t", path, "-no-cv", "-d", tmp_path / "weka.model")
    weka("weka.classifiers.meta.FilteredClassifier", *files, "-F", "weka.filters.unsupervised.attribute.Remove -R 1")
    model, rows = wb.load_model(tmp_path / "weka.model"), wb.read(path)
    assert_alone_with_numpy([model], rows, tmp_path)
    for found in (model.to_port().predict(rows), model.explain(rows)["predicted"]):
        assert found.tolist() == rows["y"].tolist()


def test_numbers_become_labels_with_javas_rounding(tmp_path):
    seen = [0.007813, 0.007812, -0.007813, 0, 1e-6, 12345678901.5, 1e20, 0.1]
    rows = pd.DataFrame({"x": seen * 2, "y": pd.Categorical(list("abcdefgh") * 2)})
    model = wb.train("NumericToNominal | NaiveBayes", rows, keep_identifiers=True)
    new = pd.DataFrame({"x": [*seen, 2**-7, -(2**-7), 5e-7, 6e-7, -1e-9, -0.0, 0.1000004, 7, np.nan]})
    np.testing.assert_allclose(exported(model, tmp_path)["predict_proba"](new), answers(model, new), atol=1e-12)
