import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wekabench.errors import DataError, UsageError
from wekabench.study.recipe import apply_recipe
from wekabench.study.steps import RecipeStep

FRAME = pd.DataFrame({"a": [3.0, 1.0, 3.0], "b": [5.0, 6.0, 7.0], "c": pd.Categorical(["x", None, "y"], ["y", "x"])})


def cooked(frame, *steps):
    return apply_recipe(frame, [RecipeStep(**step) for step in steps], None)


@given(st.lists(st.floats(allow_infinity=False), min_size=1))
def test_numeric_undoes_nominal(values):
    frame = pd.DataFrame({"a": values})
    np.testing.assert_array_equal(cooked(frame, {"nominal": ["a"]}, {"numeric": ["a"]})["a"], values)


def test_numeric_refuses_words():
    with pytest.raises(DataError, match=r"step 1 \(numeric\): Column 'c' has a label that is no number"):
        cooked(FRAME, {"numeric": ["c"]})


def test_positions_follow_the_declared_order():
    np.testing.assert_array_equal(cooked(FRAME, {"positions": ["c"]})["c"], [1, np.nan, 0])


def test_first_rows():
    assert cooked(FRAME, {"first_rows": 2})["b"].tolist() == [5, 6]


def test_a_range_stands_for_its_columns_unless_it_is_a_name():
    assert list(cooked(FRAME, {"keep": ["c", "1-2"]})) == ["c", "a", "b"]
    assert list(cooked(FRAME.rename(columns={"c": "1-2"}), {"drop": ["1-2"]})) == ["a", "b"]


@pytest.mark.parametrize(("span", "cause"), [("3-1", "runs backwards"), ("2-9999999999", "no column '4'")])
def test_a_wrong_range_is_refused(span, cause):
    with pytest.raises(UsageError, match=cause):
        cooked(FRAME, {"drop": [span]})
