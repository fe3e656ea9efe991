import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wekabench as wb
from tests import oracle
from tests.support import ARFF
from wekabench.data.frame_tables import encode
from wekabench.data.frames import STRINGS
from wekabench.weka.instances import to_java
from wekabench.weka.jvm import java


@st.composite
def frames(draw):
    rows = draw(st.integers(0, 8))

    def cells(values):
        return draw(st.lists(values, min_size=rows, max_size=rows))

    labels = draw(st.lists(st.text(max_size=4), min_size=1, max_size=4, unique=True))
    frame = pd.DataFrame(
        {
            "number": np.array(cells(st.floats()), dtype=float),
            draw(st.text(min_size=7, max_size=9)): pd.array(cells(st.none() | st.text(max_size=5)), dtype=STRINGS),
            "date": pd.array(cells(st.none() | st.integers(-(10**12), 10**12)), dtype="datetime64[ms]").as_unit("us"),
            "label": pd.Categorical(cells(st.none() | st.sampled_from(labels)), labels),
        }
    )
    if draw(st.booleans()) and rows:
        frame["number"] = pd.arrays.SparseArray(frame["number"] + 0.0, fill_value=0.0)
    if draw(st.booleans()) and rows:
        frame["@weight"] = cells(st.floats(1.5, 1e9))
    return frame


@given(frames())
def test_a_round_trip_keeps_every_bit(frame):
    back = wb.from_instances(wb.to_instances(frame))
    pd.testing.assert_frame_equal(back, frame, check_exact=True)
    assert (np.signbit(np.asarray(back["number"])) == np.signbit(np.asarray(frame["number"]))).all()


@pytest.mark.parametrize("name", ["labor", "soybean"])
def test_instances_equal_those_of_wekas_loader(name):
    ours, theirs = wb.to_instances(wb.read(ARFF / f"{name}.arff")).jobject, oracle.instances(ARFF / f"{name}.arff")
    assert ours.equalHeadersMsg(theirs) is None
    np.testing.assert_array_equal(*([row.toDoubleArray() for row in data] for data in (ours, theirs)))


def test_sparse_columns_stay_sparse_in_weka():
    frame = pd.DataFrame(np.eye(3)).astype(pd.SparseDtype(float, 0.0)).assign(y=pd.Categorical([*"aab"]))
    assert [str(row) for row in wb.to_instances(frame).jobject] == ["{0 1}", "{1 1}", "{2 1,3 b}"]


def test_relational_cells():
    bags = [pd.DataFrame({"wing": [1.5, 2.5]}), None, pd.DataFrame({"wing": [9.0]})]
    back = wb.from_instances(wb.to_instances(pd.DataFrame({"birds": pd.Series(bags, dtype=object), "y": [1.0, 2, 3]})))
    assert [cell if cell is None else cell["wing"].tolist() for cell in back["birds"]] == [[1.5, 2.5], None, [9.0]]


def test_nullable_and_boolean_columns():
    frame = pd.DataFrame(
        {"n": pd.array([1, None], "Int64"), "b": pd.array([None, True], "boolean"), "c": [True, False]}
    )
    assert [str(row) for row in wb.to_instances(frame).jobject] == ["1,?,True", "?,True,False"]


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), "Two columns are named 'a'"),
        (pd.DataFrame({"a": [1, "1"]}), "both written '1'"),
        (pd.DataFrame({"a": [1, 2], "@weight": [1, -1]}), "Row 1 has the weight -1"),
    ],
)
def test_what_weka_cannot_hold_is_refused(frame, message):
    with pytest.raises(wb.DataError, match=message):
        wb.to_instances(frame)


def with_bags(*bags):
    return pd.DataFrame({"bag": pd.Series([pd.DataFrame(bag) for bag in bags]), "y": [0.0, 1.0]})


@pytest.mark.parametrize("cells", [([True], [False]), (pd.Categorical(["a"]), pd.Categorical(["c", "a"]))])
def test_a_bag_keeps_labels_that_the_first_lacks(cells):
    back = wb.from_instances(wb.to_instances(with_bags(*({"u": cell} for cell in cells))))
    assert [bag["u"].tolist() for bag in back["bag"]] == [list(map(str, cell)) for cell in cells]


def test_bags_with_other_columns_are_refused():
    with pytest.raises(wb.DataError, match="same columns"):
        wb.to_instances(with_bags({"u": [1.0]}, {"u": [2.0], "v": [3.0]}))


def test_tables_share_no_date_formatter():
    table = encode(pd.DataFrame({"x": [1.5], "d": pd.to_datetime(["2024-01-31"]), "c": ["a"]}), "c", nominal={"c"})
    first, second = to_java(table), to_java(table)
    field = java("weka.core.Attribute").class_.getDeclaredField("m_AttributeInfo")
    field.setAccessible(True)
    shared = [field.get(first.attribute(name)) == field.get(second.attribute(name)) for name in "dc"]
    assert shared == [False, True]
    assert (first.classIndex(), str(first.instance(0))) == (2, "1.5,2024-01-31T00:00:00,a")
