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
