"""A file gives one result, whether pandas reads it or we do."""

import runpy

import numpy as np
import pandas as pd
import pytest

import wekabench as wb


@pytest.fixture
def path(tmp_path):
    days = np.random.default_rng(0).integers(50, size=120)
    frame = pd.DataFrame(
        {
            "joined": pd.Timestamp("2023-01-01") + pd.to_timedelta(days, "D"),
            "extras": ["None", "tv", "phone"] * 40,
            "churn": days > 25,
        }
    )
    frame.to_csv(tmp_path / "churn.csv", index=False)
    return tmp_path / "churn.csv"


def test_true_and_false_are_predicted_as_booleans(path, tmp_path):
    model, frame = wb.train("J48", path), pd.read_csv(path, keep_default_na=False)
    model.save(tmp_path / "m.model")
    for each in (model, wb.load_model(tmp_path / "m.model", trust=True)):
        assert each.predict(frame)["predicted"].tolist() == frame["churn"].tolist()
    assert list(model.predict(path))[-2:] == [f"p_{label}" for label in frame["churn"].unique()]
    model.save(tmp_path / "m.py")
    assert set(runpy.run_path(str(tmp_path / "m.py"))["CLASSES"]) == {True, False}
    ours = wb.read(path)
    assert wb.train("J48", ours).predict(ours)["predicted"].tolist() == ours["churn"].tolist()


def test_dates_as_text_are_dates(path):
    frame = pd.read_csv(path, keep_default_na=False)
    assert wb.evaluate("J48", frame).summary.equals(wb.evaluate("J48", path).summary)
    with pytest.raises(wb.DataError, match=r"'joined'.*day or the month first.*pd\.to_datetime"):
        wb.evaluate("J48", frame.assign(joined=["01/02/2023", "03/04/2023"] * 60))


def test_the_advice_on_ambiguous_dates_can_be_followed(path, tmp_path):
    model, new = wb.train("J48", path), tmp_path / "new.csv"
    new.write_text("joined,extras\n01/02/2023,tv\n01/03/2023,tv\n", "utf-8")
    with pytest.raises(wb.DataError, match=r"read=\{'date_format': '%m/%d/%Y'\} \(--read"):
        model.predict(new)
    assert model.predict(new, read={"date_format": "%m/%d/%Y"})["predicted"].tolist() == [False, False]
    with pytest.raises(wb.DataError, match=r"pd\.to_datetime"):
        model.predict(pd.read_csv(new))


def test_a_label_that_pandas_made_missing_is_named(path, recwarn):
    model = wb.train("J48", path)
    model.predict(path)
    assert not recwarn
    with pytest.warns(wb.DataWarning, match="never 'None' in 'extras'"):
        model.predict(pd.read_csv(path))
