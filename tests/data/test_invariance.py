"""A result depends on the data, and not on the way that it came."""

import numpy as np
import pandas as pd
import pytest

import wekabench as wb
from tests.support import ROOT

ENDINGS = ["arff", "parquet", "xlsx", "tsv", "xrff", "json", "arff.gz"]


def table(seed, rows=60):
    """As people keep them: sorted by class, numbered, with labels, names, dates and gaps."""
    chance = np.random.default_rng(seed)
    y = np.sort(chance.integers(3, size=rows))
    frame = pd.DataFrame(
        {
            "id": np.sort(chance.choice(2 * rows, rows, replace=False)),
            "name": [f"Person {n}" for n in chance.permutation(rows)],
            "size": np.round(chance.normal(y, 2), 3),
            "visits": chance.poisson(2 + y),
            "town": chance.choice(["Old Town", "Ulm", "Köln", "it's"], rows),
            "smokes": chance.choice(["TRUE", "FALSE"], rows),
            "seen": (np.datetime64("2024-01-01") + chance.integers(90, size=rows)).astype(str),
        }
    )
    holes = chance.random(frame.shape) < 0.05
    holes[:, :2] = False
    return frame.mask(holes).assign(y=y if seed % 2 else np.array(["low", "mid", "high"])[y])


def converted(path, ending, folder):
    wb.convert(path, to=ending, out=folder / ending)
    (out,) = (folder / ending).iterdir()
    return out


def outcome(data, **options):
    # A forest feels the spelling and the order of labels, and the place of every column.
    found = wb.evaluate("RandomForest -I 3", data, task="classification", **options)
    return found.left_out, found.predictions.to_csv()


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_converting_changes_no_result(seed, tmp_path):
    path = tmp_path / "people.csv"
    table(seed).to_csv(path, index=False)
    expected = outcome(path, folds=2)
    assert list(expected[0]) == ["id", "name"]
    for ending in [*np.random.default_rng(seed).permutation(ENDINGS), "csv"]:
        path = converted(path, ending, tmp_path)
        assert outcome(path, folds=2) == expected, path.name


@pytest.mark.parametrize("ending", ENDINGS)
def test_class_codes_are_asked_about_in_every_format(ending, tmp_path):
    table(1).to_csv(tmp_path / "codes.csv", index=False)
    with pytest.raises(wb.UsageError, match="--task"):
        wb.evaluate("RandomForest", converted(tmp_path / "codes.csv", ending, tmp_path))


@pytest.mark.parametrize("ending", ["arff", "parquet", "xrff", "json"])
def test_a_file_remembers_its_other_targets(ending, tmp_path):
    songs = wb.read(ROOT / "tests/data/matching/songs.arff")
    wb.write(songs[["tempo", "loud", "mode", "calm"]], tmp_path / f"songs.{ending}")
    found = wb.evaluate("J48", tmp_path / f"songs.{ending}", target="loud")
    assert found.left_out == {"calm": "is another target"}


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_neither_the_format_nor_the_column_order_of_test_data_matters(seed, tmp_path):
    train, test, chance = tmp_path / "train.csv", tmp_path / "test.csv", np.random.default_rng(seed)
    table(seed).to_csv(train, index=False)
    new = table(seed + 2)[::-1]
    new.to_csv(test, index=False)
    expected = outcome(train, test=test)
    new[chance.permutation(new.columns)].to_csv(test, index=False)
    for given in (
        test,
        pd.read_csv(test),
        pd.read_csv(test, dtype=str),
        *(converted(test, e, tmp_path) for e in ENDINGS),
    ):
        assert outcome(train, test=given) == expected


def test_folds_that_run_at_once_do_not_disturb_each_other_through_dates():
    frame = table(2).astype({"seen": "datetime64[us]"})
    assert len({outcome(frame, folds=10)[1] for _ in range(30)}) == 1


def sorted_by_class(**first):
    return pd.DataFrame({**first, "size": np.random.default_rng(0).normal(size=100), "y": ["a"] * 50 + ["b"] * 50})


def test_sparse_rows_hide_no_identifier(tmp_path):
    frame = sorted_by_class(id=np.arange(100))
    wb.write(frame, tmp_path / "rows.arff", sparse=True)
    assert list(wb.evaluate("J48", tmp_path / "rows.arff").left_out) == ["id"]
    with pytest.warns(wb.DataWarning, match="written as numbers"):
        wb.write(frame, tmp_path / "rows.libsvm")
    assert wb.inspect(tmp_path / "rows.libsvm").hazards["kind"].tolist().count("identifier") == 1


def test_an_identifier_that_is_scaled_or_repeated_is_asked_about():
    scaled = wb.apply_filters(sorted_by_class(id=np.arange(100)), "Normalize")
    for frame in (scaled, sorted_by_class(patient_id=np.arange(100) // 2)):
        with pytest.raises(wb.UsageError, match="named like an identifier, yet it gives the target away"):
            wb.evaluate("J48", frame)
    for harmless in (np.arange(100) // 25, np.arange(100) % 25):
        assert not wb.evaluate("J48", sorted_by_class(shop_id=harmless)).left_out


def test_a_measurement_named_like_an_identifier_is_not_dropped_unasked():
    bore = np.random.default_rng(0).choice(900, 40, replace=False)
    with pytest.raises(wb.UsageError, match=r"'ID_mm'.*--keep-identifiers"):
        wb.evaluate("LinearRegression", pd.DataFrame({"ID_mm": bore, "wall": bore % 3, "flow": bore / 7}))


def test_a_table_keeps_a_single_meka_target_and_says_that_it_loses_several(tmp_path):
    rows = "@attribute calm {no,yes}\n@attribute loud {no,yes}\n@attribute pace numeric\n@data\nno,yes,1.5\n"
    for count in (1, 2):
        (tmp_path / f"{count}.arff").write_text(f"@relation 'songs: -C {count}'\n{rows}", "utf-8")
    done = wb.convert([tmp_path / "1.arff", tmp_path / "2.arff"], to="csv", out=tmp_path / "out")
    assert wb.inspect(tmp_path / "out/1.csv").target == "calm"
    assert "cannot mark 'calm' and 'loud' as targets" in str(done.iloc[1].tolist())


def test_a_gas_and_a_duration_are_measurements(tmp_path):
    rising = np.random.default_rng(1).random(100) + np.arange(100) // 50
    assert not wb.evaluate("J48", sorted_by_class(NO=rising)).left_out
    with pytest.raises(wb.UsageError, match=r"'NO'.*--keep-identifiers"):
        wb.evaluate("J48", sorted_by_class(NO=(rising * 5000).round()))
    waits = sorted_by_class(wait=pd.to_timedelta((rising * 5000).round(), "s"))
    wb.write(waits, tmp_path / "waits.csv")
    assert wb.read(tmp_path / "waits.csv")["wait"].tolist() == (rising * 5000).round().tolist()
    assert wb.evaluate("J48", waits).summary["accuracy"] > 0.95
