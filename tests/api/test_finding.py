"""Listing schemes, their options, and what a wrong name or option is answered with."""

import json
import re

import pandas as pd
import pytest

import wekabench as wb
from tests.support import ARFF, wekabench
from wekabench.api.finding import options, schemes
from wekabench.learners.registry import learner_for
from wekabench.spec import Spec
from wekabench.weka.registry import KINDS
from wekabench.weka.specs import resolve


@pytest.mark.parametrize("kind", KINDS)
def test_every_listed_scheme_has_help_and_can_be_named(kind):
    listed = schemes(kind)
    assert len(listed) >= 3 and listed["name"].is_unique and listed["description"].str.len().min() > 10
    for name, group in zip(listed["name"], listed["group"], strict=True):
        table = options(name)
        assert table.attrs["description"] and table["option"].str.match(r"-\w").all(), name
        assert table["description"].str.len().all(), name
        if group != "wekabench":
            reported = {f"-{flag}" for flag, _ in resolve(name, kind).options}
            assert reported <= set(table["option"]), name


def test_options_have_their_defaults():
    defaults = options("j48").set_index("option")["default"]
    assert (defaults["-C"], defaults["-M"], defaults["-U"]) == ("0.25", "2", False)
    assert "-M" not in options("Bagging")["option"].tolist()  # REPTree's, not its own.
    assert options("RBFKernel").set_index("option")["default"]["-G"] == "0.01"
    assert options("PrincipalComponents", "evaluator").attrs["name"] == "attributeSelection.PrincipalComponents"


def test_our_schemes_show_the_defaults_that_they_use():
    for name in ("Arcing", "AdaBoosting", "CrossValidatedCommittee", "Noise"):
        used = Spec.parse(learner_for(f"{name} -W J48").spec).chain[0]
        shown = {option[1:]: value for option, _, value, _ in options(name).to_numpy() if isinstance(value, str)}
        assert {flag: value.removesuffix(".0") for flag, value in used.options} == {
            flag: value.removesuffix(".0") for flag, value in shown.items()
        }


def test_every_option_of_tuned_is_one_that_it_takes():
    values = {"-tune": "K=1,3", "-score": "total_cost", "-X": "3", "-samples": "2", "-S": "4", "-cost": "a:b=2"}
    assert list(values) == options("Tuned")["option"].tolist()
    spec = learner_for(f"Tuned {' '.join(map(' '.join, values.items()))} | IBk").spec
    assert {f"-{flag}" for flag, _ in Spec.parse(spec).chain[0].options} == set(values)


def test_data_narrows_the_list():
    def names(kind, data, **more):
        return set(schemes(kind, data, **more)["name"])

    iris = wb.read(ARFF / "iris.arff")
    assert {"J48", "Arcing"} <= names("classifiers", iris) - names("classifiers", iris, target=1)
    assert {"M5P", "LinearRegression"} <= names("classifier", iris, target=1) - names("classifier", iris)
    assert "SGD" in names("classifier", ARFF / "vote.arff") - names("classifier", iris)
    assert names("associator", iris) == {"FilteredAssociator"} and "FPGrowth" in names("associator", ARFF / "vote.arff")
    assert "EM" in names("clusterer", iris) and "InfoGainAttributeEval" not in names("evaluator", iris, target=1)
    texts = pd.DataFrame({"text": [f"these are the words of row {n}" for n in range(20)], "kind": ["a", "b"] * 10})
    assert "SGDText" in names("classifier", texts) and "J48" not in names("classifier", texts)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("J48 -Z 3", "J48 has no option -Z; it takes -U, -O, -C, -M"),
        ("Bagging -W J48 -- -Z 3", "J48 has no option -Z"),
        ("SMO -K 'RBFKernel -E 2'", "RBFKernel has no option -E; it takes"),
        ("Bagging -W J48 -C 0.1", "after --: write 'Bagging -W J48 -- -C 0.1'"),
        ("Bagging -L 3 -I 5", "write 'Bagging -I 5 -W REPTree -- -L 3'"),
        ("LibSVM", "add-on package LibSVM; .*--packages"),
        ("weka.classifiers.meta.MetaCost -W J48", "add-on package metaCost"),
        ("Bagging -W ADTree", "add-on package alternatingDecisionTrees"),
        ("SimpleKMeans -N 3", "is a clusterer, not a classifier; use wekabench cluster"),
        ("Apriori", "is an associator, not a classifier; use wekabench associate"),
        ("J84", "did you mean J48"),
    ],
)
def test_a_wrong_spec_is_answered_with_the_right_one(spec, message):
    with pytest.raises(wb.UsageError, match=message) as raised:
        learner_for(spec)
    if mended := re.search("write '(.*)'", str(raised.value)):
        assert learner_for(mended[1]).name == "Bagging"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: options("Discretize"), "supervised.attribute.Discretize or unsupervised.attribute.Discretize"),
        (lambda: options("XMeans"), "add-on package XMeans"),
        (lambda: options("NaiveBays"), "did you mean NaiveBayes"),
        (lambda: schemes("tree"), "choose from classifier, filter"),
    ],
)
def test_a_wrong_name_is_answered(call, message):
    with pytest.raises(wb.UsageError, match=message):
        call()


@pytest.mark.slow
def test_the_commands():
    listed = json.loads(wekabench("list", "clusterers", ARFF / "iris.arff", "--json").stdout)
    assert "SimpleKMeans" in [row["name"] for row in listed]
    assert "[default: 0.25]" in wekabench("help", "J48").stdout
    assert wekabench("help", "Discretize").stdout.count("attribute.Discretize\n") == 2
    assert "--clusterer" in wekabench("help", "cluster").stdout
