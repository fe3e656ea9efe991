import os
import pickle
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

import wekabench as wb
from tests.support import ARFF, WEKA_JARS, wekabench
from wekabench.weka import registry, settings
from wekabench.weka.jvm import java
from wekabench.weka.specs import dump


def in_list(one):
    return java("java.util.ArrayList")([one])


@pytest.mark.parametrize(
    ("make", "name"),
    [
        (lambda: java("java.util.UUID")(1, 2), "java.util.UUID"),
        (lambda: in_list(java("java.awt.Point")(1, 2)), "java.awt.Point"),
        (lambda: java("java.awt.Point")[:, :](0), "java.awt.Point"),
        (lambda: java("weka.core.SerializedObject")("text"), "weka.core.SerializedObject"),
        (lambda: java("weka.classifiers.misc.SerializedClassifier")(), "weka.classifiers.misc.SerializedClassifier"),
    ],
)
def test_a_class_off_the_list_is_refused_by_name(make, name, tmp_path):
    (tmp_path / "a.model").write_bytes(dump(java("weka.classifiers.rules.ZeroR")(), make()))
    with pytest.raises(wb.DataError, match=f"holds the class {name}, which is not on the list"):
        wb.load_model(tmp_path / "a.model")


def test_a_pickle_goes_through_the_list():
    model = wb.WekaClassifier().fit([[0], [1]], [0, 1])
    model._model.classifier.model = in_list(java("java.util.UUID")(1, 2))
    with pytest.raises(wb.DataError, match=r"java\.util\.UUID"):
        pickle.loads(pickle.dumps(model))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[: len(data) // 2], "is damaged"),
        (lambda data: data[:4], "not a Weka classifier"),
        (lambda data: b"", "not a model file"),
        (lambda data: data.replace(b"trees.J48", b"trees.J99"), r"needs the class weka\.classifiers\.trees\.J99"),
        (lambda data: dump(java("weka.clusterers.EM")()), r"holds weka\.clusterers\.EM, not a Weka classifier"),
    ],
)
def test_a_file_that_is_no_model_is_explained(damage, message, tmp_path):
    wb.train("J48", wb.read(wb.bundled("iris"))).save(path := tmp_path / "a.model")
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(wb.DataError, match=message):
        wb.load_model(path)


@pytest.mark.parametrize("outer", ["InputMappedClassifier", "Bagging -I 1 -W InputMappedClassifier --"])
def test_a_model_that_would_read_another_file_is_refused(outer, tmp_path):
    iris, path = wb.bundled("iris"), tmp_path / "a.model"
    wb.train(f"{outer} -W J48", iris).save(path)
    assert len(wb.load_model(path).predict(iris)) == 150
    wb.train(f"{outer} -L '{path}'", iris).save(tmp_path / "b.model")
    with pytest.raises(wb.DataError, match=r"InputMappedClassifier that would read .*a\.model"):
        wb.load_model(tmp_path / "b.model")


def tiny_frames():
    """Each mix of column types, richest first, with a class and then with a number to predict."""
    rng = np.random.default_rng(0)
    columns = pd.DataFrame(
        {
            "a": rng.random(30),
            "b": rng.random(30),
            "c": pd.Categorical(rng.choice(list("xyz"), 30)),
            "d": pd.to_datetime(rng.integers(10**9, 2 * 10**9, 30), unit="s"),
            "t": rng.choice(["red fox", "blue fox", "red hen"], 30),
        }
    )
    targets = pd.Categorical(np.where(columns["a"] > 0.5, "p", "q")), columns["a"] + columns["b"]
    return [columns[list(names)].assign(y=y) for y in targets for names in ("abcdt", "abc", "ab", "c")]


def survives(path, classifier, filters=()):
    """Whether the scheme fits one of the frames. If it does, it must load and predict as it did."""
    for frame in tiny_frames():
        try:
            model = wb.train(classifier, frame, filters=filters)
        except wb.WekabenchError:
            continue
        model.save(path)
        assert wb.load_model(path).predict(frame).equals(model.predict(frame)), model.spec
        return True
    return False


@pytest.mark.parametrize(
    ("classifier", "filters"),
    [
        ("GaussianProcesses", ()),
        ("REPTree", ["MathExpression", "AddExpression -E a1*2"]),
        ("CostSensitiveClassifier -cost-matrix '[0 1; 2 0]' -W J48", ()),
        ("IBk -A weka.core.neighboursearch.KDTree", ["Remove -R 3-5"]),
        ("SMO -M -K weka.classifiers.functions.supportVector.RBFKernel", ["Remove -R 4"]),
        ("RandomForest -I 2 -num-slots 2 -O -attribute-importance", ()),
        ("NaiveBayes -K", ["Remove -R 4"]),
        (
            "J48",
            "StringToWordVector -stemmer weka.core.stemmers.LovinsStemmer -stopwords-handler "
            "weka.core.stopwords.Rainbow -tokenizer weka.core.tokenizers.NGramTokenizer",
        ),
    ],
)
def test_schemes_with_unusual_parts_load(classifier, filters, tmp_path):
    assert survives(tmp_path / "a.model", classifier, filters)


@pytest.mark.slow
@pytest.mark.parametrize(("role", "at_least"), [("classifier", 55), ("filter", 70)])
def test_every_scheme_in_weka_loads(role, at_least, tmp_path):
    names = [name for name in settings.class_names() if name.startswith(f"weka.{role}s.")]
    schemes = [
        [name] if role == "classifier" else ["REPTree", name] for name in names if registry.candidates(name, role)
    ]
    assert sum(survives(tmp_path / "a.model", *scheme) for scheme in schemes) >= at_least


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("javac"), reason="javac is needed to build an add-on")
def test_an_addons_classes_load_only_with_the_addon(tmp_path):
    package = tmp_path / "home" / "packages" / "plain"
    package.mkdir(parents=True)
    source = "package org.example; public class Plain extends weka.classifiers.rules.ZeroR {}"
    (tmp_path / "Plain.java").write_text(source, encoding="utf-8")
    build = ["javac", "-cp", WEKA_JARS / "weka.jar", "-d", tmp_path / "classes", tmp_path / "Plain.java"]
    subprocess.run(list(map(os.fspath, build)), check=True)
    shutil.move(shutil.make_archive(tmp_path / "plain", "zip", tmp_path / "classes"), package / "plain.jar")
    description = "PackageName=plain\nVersion=1.0.0\nDepends=weka (>=3.8.0)\nPackageURL=file:plain.zip\n"
    (package / "Description.props").write_text(description, encoding="utf-8")
    addons, model, iris = ("--packages", tmp_path / "home"), tmp_path / "a.model", ARFF / "iris.arff"
    trained = wekabench(*addons, "train", iris, "--classifier", "Plain", "--out", model)
    assert trained.returncode == 0, trained.stderr
    assert len(wekabench(*addons, "predict", model, iris).stdout.splitlines()) == 151
    assert "needs the class org.example.Plain" in wekabench("predict", model, iris).stderr
