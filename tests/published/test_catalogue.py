import csv
from pathlib import Path

import pandas as pd
import pytest

import wekabench as wb
from tests.support import MIRROR, needs_mirror
from wekabench.data.dataset import identifiers
from wekabench.data.download import Unavailable
from wekabench.experiments.published import catalogue
from wekabench.experiments.published.study import study_fields

#: Rows, columns and classes after each recipe.
SHAPES = {
    "abalone": (4177, 9, 3),
    "acute-inflammations": (120, 7, 2),
    "arrhythmia": (452, 263, 4),
    "blood-transfusion": (748, 5, 2),
    "breast-cancer": (286, 10, 2),
    "bupa": (345, 6, 2),
    "echocardiogram": (74, 8, 2),
    "glass": (214, 10, 6),
    "cleveland": (303, 14, 5),
    "hungarian": (294, 13, 2),
    "switzerland": (123, 12, 5),
    "va": (200, 13, 5),
    "hepatitis": (155, 20, 2),
    "horse-colic": (300, 23, 2),
    "parkinsons": (195, 24, 2),
    "protein-localization": (336, 8, 8),
    "soybean-large": (307, 36, 19),
    "soybean-small": (47, 36, 4),
    "statlog-heart": (270, 14, 2),
    "wine": (178, 14, 3),
    "iris": (150, 5, 3),
    "kr-vs-kp": (3196, 37, 2),
    "labor": (57, 17, 2),
    "letter": (20000, 17, 26),
    "satellite": (6435, 37, 6),
    "segmentation": (2310, 20, 7),
    "sonar": (208, 61, 2),
    "soybean": (683, 36, 19),
    "vehicle": (846, 19, 4),
}


@needs_mirror
@pytest.mark.parametrize("name", SHAPES)
def test_a_recipe_gives_a_dataset_fit_for_a_study(name):
    frame = catalogue.dataset(name, offline=True)
    assert (*frame.shape, len(frame.iloc[:, -1].cat.categories)) == SHAPES[name]
    assert frame.iloc[:, -1].notna().all()
    assert identifiers(frame) == {}


@needs_mirror
@pytest.mark.parametrize("name", [name for name, entry in catalogue.entries().items() if entry.bundled and entry.files])
def test_a_bundled_copy_equals_the_original(name):
    entry = catalogue.entry(name)
    original = wb.read(catalogue.fetcher(offline=True).fetch_joined(entry.remotes), **entry.read)
    rebuilt = catalogue.dataset(name, original=True, offline=True)
    pd.testing.assert_frame_equal(
        rebuilt, original.set_axis(entry.columns, axis=1), check_exact=True, check_dtype=False
    )


@needs_mirror
def test_addresses_and_checksums_are_the_mirrors(monkeypatch):
    monkeypatch.undo()  # Nothing is fetched here, and the real addresses are the point.
    with Path(MIRROR, "MANIFEST.csv").open(encoding="utf-8") as file:
        listed = {row["path"]: (row["sha256"], row["legacy_url"], row["zip_url"]) for row in csv.DictReader(file)}
    for entry in catalogue.entries().values():
        for remote in entry.remotes:
            assert (remote.sha256, remote.url, remote.zip_url) == listed[remote.path]


@needs_mirror
def test_a_person_is_a_group():
    entry = catalogue.study_entry(catalogue.fetcher(offline=True), "parkinsons")
    assert set(catalogue.prepare(entry)[entry.group].value_counts()) == {6, 7}


def test_the_corrected_study_has_the_slides_twenty():
    assert [entry["name"] for entry in study_fields("slides-corrected")["datasets"]] == list(SHAPES)[:20]


def test_without_files_only_bundled_datasets_can_be_had(no_mirror):
    assert catalogue.dataset("wine").shape == (178, 14)
    with pytest.raises(Unavailable, match=r"glass/glass\.data could not be downloaded"):
        catalogue.dataset("glass")


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(wb.UsageError, match="did you mean abalone"):
        catalogue.dataset("abalon")
