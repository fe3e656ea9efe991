"""New data against a training header."""

import io
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.io.arff import loadarff

import wekabench as wb
from tests.support import ARFF, ROOT
from wekabench.data.faults import DataWarning
from wekabench.data.frame_tables import encode
from wekabench.data.matching import as_labels, conform, judged_together, unknown_labels

FILES = ROOT / "tests/data/matching"


@pytest.fixture(autouse=True)
def no_stray_warning():
    with warnings.catch_warnings():
        warnings.simplefilter("error", DataWarning)
        yield


@pytest.fixture(scope="module")
def vote():
    return wb.read(ARFF / "vote.arff")


def header_of(**labels):
    return encode(pd.DataFrame({name: pd.Categorical([], list(each)) for name, each in labels.items()})).header


def codes(header, **columns):
    return np.nan_to_num(conform(pd.DataFrame(columns), header).values, nan=-1).T.tolist()


@pytest.mark.parametrize("dtype", [bool, "boolean", object, "category"])
def test_booleans_find_their_labels(dtype):
    new = pd.read_csv(io.StringIO("temp,windy\n1,TRUE\n2,FALSE\n")).astype({"windy": dtype})
    assert wb.train("J48", FILES / "sail.arff").predict(new)["predicted"].tolist() == ["yes", "no"]


def test_text_finds_the_labels_of_booleans():
    header = encode(pd.DataFrame({"windy": [True, False]})).header
    assert codes(header, windy=["TRUE", "false"]) == [[1, 0]]


def test_bytes_from_scipy_are_labels():
    path = FILES / "crop.arff"
    frame, model = pd.DataFrame(loadarff(path)[0]), wb.train("NaiveBayes", path)
    pd.testing.assert_frame_equal(model.predict(frame.iloc[:, :2]), model.predict(wb.read(path).iloc[:, :2]))
    pd.testing.assert_series_equal(*(wb.evaluate("NaiveBayes", data).summary for data in (frame, path)))
    assert encode(frame).digest == encode(wb.read(path)).digest
    assert wb.inspect(frame).columns.equals(wb.inspect(path).columns)


@pytest.mark.parametrize("respell", [str.upper, " {} ".format, "{}\xa0".format, str.encode])
def test_case_and_padding_do_not_matter(vote, respell):
    test = vote.apply(lambda column: column.cat.rename_categories(respell))
    pd.testing.assert_series_equal(*(wb.evaluate("J48", vote, test=each).summary for each in (test, vote)))


def test_labels_that_differ_only_in_case_stay_apart():
    with pytest.warns(DataWarning, match="'AB'"):
        assert codes(header_of(c=["ab", "Ab", "c"]), c=["Ab", "ab", "AB", "C"]) == [[1, 0, -1, 2]]


@pytest.mark.parametrize("rows", [1, 2, 435])
def test_labels_that_are_mostly_unknown_are_refused(vote, rows):
    test = vote.iloc[:rows, :-1].astype(object).replace({"y": "yes", "n": "no"})
    with pytest.raises(wb.DataError, match=r"'handicapped-infants' has 'no'.*training data has 'n' and 'y'"):
        conform(test, encode(vote, "Class").header)
    assert np.isnan(conform(test, encode(vote, "Class").header, quiet=True).values).all()


def test_one_renamed_column_is_refused():
    with pytest.raises(wb.DataError, match="'Y' and 'N' in 2 of 2 rows"):
        codes(header_of(windy=["TRUE", "FALSE"]), windy=["Y", "N"])
    with pytest.raises(wb.DataError, match="'male' in 6 of 10 rows"):
        codes(header_of(sex="mf"), sex=["male"] * 6 + ["f"] * 4)


def test_a_few_unknown_labels_give_one_warning(vote):
    test = vote.astype(object)
    test.loc[:1, "crime"], test.loc[5, "immigration"] = "absent", "maybe"
    with pytest.warns(DataWarning, match=r"'maybe' in 'immigration' \(1 row\) and 'absent' in 'crime' \(2") as said:
        conform(test, encode(vote, "Class").header)
    assert len(said) == 1
    assert unknown_labels(test, encode(vote, "Class").header) == {"immigration": ["maybe"], "crime": ["absent"]}


def test_a_single_row_may_have_a_rare_label():
    with pytest.warns(DataWarning, match="'Oslo'"):
        assert codes(header_of(city=["Rome", "Bern"], sex="mf"), city=["Oslo"], sex=["f"]) == [[-1], [1]]


def test_new_labels_are_expected_where_there_are_many():
    header = header_of(ticket=[f"t{n}" for n in range(300)])
    with pytest.warns(DataWarning, match="70 rows"):
        codes(header, ticket=[f"t{n}" for n in range(270, 370)])
    with pytest.raises(wb.DataError, match="100 of 100"):
        codes(header, ticket=[f"ticket {n}" for n in range(100)])


def test_marks_for_missing_are_not_unknown_labels():
    assert codes(header_of(c=["a", "NA"]), c=["?", "", "NA", "?", "?", "?"]) == [[-1, -1, 1, -1, -1, -1]]


@pytest.mark.parametrize("days", [["2024-01-25", "2024-01-26"], ["25/01/2024", "26/01/2024"]])
def test_dates_as_text(days):
    found = wb.train("LinearRegression", FILES / "sales.arff").predict(pd.DataFrame({"day": days}))
    np.testing.assert_allclose(found["predicted"], [60, 62], rtol=1e-4)


def test_dates_that_could_be_either_are_refused():
    with pytest.raises(wb.DataError, match=r"'day'.*day or the month first"):
        conform(pd.DataFrame({"day": ["01/02/2024"]}), encode(wb.read(FILES / "sales.arff"), "sold").header)


def test_dates_find_labels_that_were_text():
    assert codes(header_of(day=["2024-01-25", "2024-01-26"]), day=pd.to_datetime(["2024-01-26"])) == [[1]]


def test_numbers_as_text():
    header = encode(pd.DataFrame({"x": [1.0]})).header
    assert codes(header, x=["007", " 1.5", "?", None]) == [[7, 1.5, -1, -1]]
    with pytest.raises(wb.DataError, match="'tall' is not a number"):
        codes(header, x=["1", "tall"])


@pytest.mark.parametrize("cell", [[1, 2], {"a": 1}, np.zeros(2)])
def test_a_column_of_lists_is_refused(cell):
    frame = pd.DataFrame({"c": ["a", cell], "y": ["p", "q"]})
    for call in (wb.inspect, encode, lambda frame: conform(frame, header_of(c="ab"))):
        with pytest.raises(wb.DataError, match="'c' holds lists"):
            call(frame)
    assert conform(frame, header_of(y="pq")).values.tolist() == [[0], [1]]


def test_actual_classes_are_spelled_as_predictions():
    target = header_of(y=["TRUE", "FALSE"]).attributes[0]
    assert as_labels(pd.Series([False, " true", "odd", "?"]), target).tolist() == ["FALSE", "TRUE", "odd", np.nan]


@pytest.mark.parametrize("name", ["labor", "vote", "iris"])
def test_rows_are_matched_alike_however_they_come(name):
    frame, chance = wb.read(ARFF / f"{name}.arff"), np.random.default_rng(0)
    table = encode(frame, frame.columns[-1])
    for size in (1, 2, 16, 17, 50):
        rows = chance.choice(len(frame), size)
        some = frame.iloc[rows, chance.permutation(frame.shape[1])]
        for given in (some, some.astype(object), pd.read_csv(io.StringIO(some.to_csv(na_rep="?")))):
            np.testing.assert_array_equal(conform(given, table.header).values, table.values[rows])
            hidden = conform(given, table.header, hide_target=True)
            np.testing.assert_array_equal(hidden.values, table.take(rows).with_y(np.nan).values)


def test_the_blocks_of_a_file_are_judged_together():
    header = header_of(city=["Rome", "Bern"])

    def in_blocks(*blocks):
        with judged_together(header):
            for block in blocks:
                codes(header, city=block)

    with pytest.warns(DataWarning, match=r"'Oslo' and 'Riga' in 'city' \(9 rows\)") as said:
        in_blocks(["Oslo"] * 8, ["Rome"] * 5, ["Bern", None] * 20, ["Riga"])
    assert len(said) == 1
    with pytest.raises(wb.DataError, match="6 of 8 rows"):
        in_blocks(*[["Oslo"]] * 6, ["Rome", None, "Bern"])
