import pytest
from hypothesis import given
from hypothesis import strategies as st

from wekabench.spec import Spec, join, shorten, split
from wekabench.weka.jvm import java
from wekabench.weka.specs import resolve


@given(st.lists(st.text("ab -\"'\\%\t\n", max_size=6), max_size=5))
def test_weka_splits_what_we_join(words):
    text = join(words)
    assert split(text) == words
    assert list(java("weka.core.Utils").splitOptions(text)) == words


@pytest.mark.parametrize(
    ("spec", "name", "value", "expected"),
    [
        ("J48 -C 0.25 -M 2", "C", 0.1, "J48 -C 0.1 -M 2"),
        ("Logistic -M -1", "-M", 5, "Logistic -M 5"),
        ("J48 -M 2", "U", True, "J48 -M 2 -U"),
        ("J48 -U -M 2", "U", False, "J48 -M 2"),
        ("Bagging -W RandomForest -- -I 5", "I", 3, "Bagging -W RandomForest -I 3 -- -I 5"),
        ("Bagging -W J48", "W.C", 0.1, "Bagging -W J48 -- -C 0.1"),
        ("Bagging -W SMO -- -K RBFKernel", "W.K.G", 2, 'Bagging -W SMO -- -K "RBFKernel -G 2"'),
    ],
)
def test_set_option(spec, name, value, expected):
    assert str(Spec.parse(spec).set(name, value)) == expected


def test_nesting_goes_to_the_innermost_place():
    assert (
        str(Spec.parse("Bagging -W AdaBoostM1 -- -I 3").around(Spec.parse("J48 -U")))
        == "Bagging -W AdaBoostM1 -- -I 3 -W J48 -- -U"
    )


@pytest.mark.parametrize(
    "spec",
    [
        "bagging -W j48 -- -C 0.1",
        "Bagging -W 'J48 -C 0.1'",
        ".meta.Bagging -W trees.J48 -- -C .1",
        "weka.classifiers.meta.Bagging -P 100 -S 1 -num-slots 1 -I 10 -W weka.classifiers.trees.J48 -- -C 0.1 -M 2",
    ],
)
def test_spellings_of_one_model_resolve_alike(spec):
    assert shorten(resolve(spec, "classifier")) == "Bagging -P 100 -S 1 -num-slots 1 -I 10 -W J48 -- -C 0.1 -M 2"
