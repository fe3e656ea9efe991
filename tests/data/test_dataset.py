"""What a model sees."""

import numpy as np
import pandas as pd
import pytest

import wekabench as wb
from tests.support import ROOT
from wekabench.data.dataset import CLASSIFICATION, TASKS, Dataset, Requirements

FILES = ROOT / "tests/data/matching"
ROWS = 100
COUNT = np.arange(1, ROWS + 1)


def noise(declared=False, **first):
    """Sorted by class, with nothing to learn."""
    chance = np.random.default_rng(0)
    frame = pd.DataFrame({**first, "a": chance.normal(size=ROWS), "b": chance.normal(size=ROWS)})
    frame["class"] = pd.Categorical(np.repeat(["no", "yes"], ROWS // 2))
    frame.attrs = {"declared": True} if declared else {}
    return frame


def left_out(frame, needs=None, **options):
    dataset, needs = Dataset.of(frame, TASKS, **options), needs or Requirements()
    found = list(dataset.left_out(needs))
    assert dataset.table(needs).header.names == [name for name in frame if name not in found]
    return found


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("id", COUNT),
        ("n", COUNT - 1),
        ("Unnamed: 0", COUNT * 3),
        ("PassengerId", COUNT * 37 + 5000),
        ("customer_id", np.where(COUNT == 7, np.nan, COUNT + 1900)),
        ("ID number", np.random.default_rng(1).permutation(10**5)[:ROWS]),
        ("key", [f"k{n}" for n in [1, *COUNT[:-1]]]),
    ],
)
def test_identifiers_are_left_out_with_gaps_and_in_any_order(name, values):
    frame = noise(**{name: values})
    for rows in (frame, frame.drop(index=[0, 40]), frame.sample(frac=0.8, random_state=0)):
        assert left_out(rows) == [name]
    assert left_out(frame, keep_identifiers=True) == []


@pytest.mark.parametrize("name", ["year", "Year", "vintage", "model_year"])
def test_years_are_a_measurement(name):
    years = np.arange(1980, 2020)
    frame = pd.DataFrame({name: years, "rain": np.random.default_rng(0).random(40), "crop": years * 0.37})
    assert left_out(frame) == left_out(frame, keep_identifiers=False) == []
    assert wb.evaluate("LinearRegression", frame).summary["correlation"] > 0.99


@pytest.mark.parametrize("name", ["age", "day", "dose_mg", "WaterDepth", "x"])
def test_a_count_that_is_named_like_a_measurement_is_one(name):
    assert left_out(noise(**{name: COUNT})) == left_out(noise(True, **{name: COUNT})) == []


@pytest.mark.parametrize(
    "frame",
    [
        noise(True, id=COUNT),
        noise(True, n=COUNT).sample(frac=0.9, random_state=0),
        noise(q=COUNT + 500),
        noise(q=COUNT**2),
        noise(q=COUNT).assign(**{"class": np.sin(COUNT / 15)}),
    ],
)
def test_the_user_is_asked_where_a_column_may_give_the_target_away(frame):
    name = frame.columns[0]
    with pytest.raises(wb.UsageError, match=f"'{name}'.*--drop-identifiers.*--keep-identifiers"):
        left_out(frame)
    assert left_out(frame, keep_identifiers=True) == []
    assert left_out(frame, keep_identifiers=False) == [name]
    assert left_out(frame, group=name) == left_out(frame, hidden={name: "names the folds"}) == [name]


def test_a_declared_identifier_that_tells_nothing_stays():
    for seed in range(50):
        assert left_out(noise(True, id=np.random.default_rng(seed).permutation(COUNT))) == []


def test_measurements_are_never_taken_for_identifiers():
    chance = np.random.default_rng(0)
    for spread in (3, 30, 300, 30_000):
        columns = {f"m{n}": np.round(chance.normal(COUNT > 50, 0.5) * spread) for n in range(40)}
        assert left_out(noise(**columns)) == left_out(noise(**columns)[40:60]) == []


@pytest.mark.parametrize("declared", [True, False])
def test_free_text_needs_a_filter(declared):
    reviews = wb.read(FILES / "reviews.arff")
    reviews.attrs = {"declared": declared}
    for frame in (reviews, pd.concat([reviews, reviews[:9]])):
        with pytest.raises(wb.DataError, match=r"'review'.*StringToWordVector"):
            wb.evaluate("NaiveBayes", frame)
        assert left_out(frame, Requirements(text=True)) == []


def test_declared_text_beside_other_columns():
    frame = noise(True, note=[f"seen on day {n}" for n in COUNT])
    with pytest.raises(wb.DataError, match=r"'note'.*StringToWordVector"):
        left_out(frame)
    assert left_out(frame, keep_identifiers=False) == ["note"]
    named = frame.assign(doc_id=[f"d{n}" for n in COUNT])
    assert left_out(named, Requirements(text=True), target="class") == ["doc_id"]


def test_a_model_needs_a_predictor():
    with pytest.raises(wb.DataError, match="only the target"):
        wb.evaluate("NaiveBayes", noise()[["class"]])


def test_a_label_for_nearly_every_row_is_a_hazard():
    found = wb.inspect(noise(ticket=[f"t{n % 76}" for n in COUNT])).hazards
    assert found[["kind", "column"]].to_numpy().tolist() == [["many labels", "ticket"]]


@pytest.mark.parametrize("count", [2, -2])
def test_other_labels_are_no_features(count):
    songs = wb.read(FILES / "songs.arff")
    if count < 0:
        songs = songs.iloc[:, ::-1]
        songs.attrs = {"declared": True, "relation": "songs: -C -2 -split-number 9"}
    with pytest.raises(wb.UsageError, match=r"2 targets, '(calm|loud)' and '(calm|loud)'.*--target"):
        wb.evaluate("J48", songs)
    assert wb.evaluate("J48", songs, target="calm").left_out == {"loud": "is another target"}
    assert wb.inspect(songs).hazards["kind"].tolist()[0] == "several targets"


def test_weights_that_are_all_zero_are_refused():
    frame = noise().assign(**{"@weight": 0.0})
    for rows in (frame, pd.concat([frame, frame[:1].assign(**{"@weight": 1.0, "class": None})])):
        with pytest.raises(wb.DataError, match="weight 0"):
            Dataset.of(rows, CLASSIFICATION)


def test_class_codes_have_one_spelling():
    found = wb.evaluate("J48", noise().assign(**{"class": 1.0 * (COUNT > 50)}))
    assert sorted(set(found.predictions["actual"].astype(object).map(str))) == ["0", "1"]
    assert list(map(str, found.confusion.index)) == ["0", "1"] and "p_0" in found.predictions


@pytest.mark.parametrize("spell", ["{:.3f} kg".format, "${:,.2f}".format, lambda n: "n.a." if n == 7 else f"{n / 7}"])
def test_amounts_that_were_read_as_text_are_not_dropped(spell):
    frame = noise(load=[spell(n) for n in COUNT])
    with pytest.raises(wb.DataError, match="'load' holds amounts, but is text because of"):
        left_out(frame)
    assert left_out(frame, keep_identifiers=False) == ["load"]
    assert left_out(noise(load=[f"{n:05}" for n in COUNT])) == ["load"]
