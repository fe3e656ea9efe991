"""A damaged store gives the right scores or an error, never other scores."""

import random
import shutil
from pathlib import Path

import pandas as pd
import pytest

import wekabench as wb
from tests.support import ARFF

FILE = "wekabench.sqlite"
STUDY = {"data": ARFF / "vote.arff", "classifiers": ["OneR", "NaiveBayes"], "ensembles": "none", "folds": 6}
SCORES = ["dataset", "classifier", "ensemble", "status", "accuracy", "auc_macro", "rae"]


@pytest.fixture(scope="module")
def sound():
    return wb.run(**STUDY)


def damaged(content, chance, kinds=("cut", "zeros", "noise", "bit")):
    content, kind = bytearray(content), chance.choice(kinds)
    if kind == "cut":
        return content[: -chance.choice([1, 500, 4096, chance.randrange(1, len(content))])]
    size = 1 if kind == "bit" else chance.choice([512, 4096] if kind == "blocks" else [8, 512, 4096])
    start = chance.randrange(len(content) // size) * size
    new = {"noise": chance.randbytes(size), "bit": [content[start] ^ 1 << chance.randrange(8)]}
    content[start : start + size] = new.get(kind, bytes(size))
    return content


def refusals(folder, source, tries, **kinds):
    shutil.copy(source / FILE, folder)
    expected, content, count = wb.load(folder).scores[SCORES], (source / FILE).read_bytes(), 0
    for seed in range(tries):
        (folder / FILE).write_bytes(damaged(content, random.Random(seed), **kinds))
        try:
            scores = wb.load(folder).scores[SCORES]
        except wb.DataError:
            count += 1
        else:
            pd.testing.assert_frame_equal(scores, expected, obj=f"seed {seed}")
    return count


def test_loading_never_gives_other_scores(tmp_path, sound):
    assert 50 < refusals(tmp_path, sound.folder, 200) < 200


def test_format_1_notices_lost_blocks_without_checksums(tmp_path):
    assert refusals(tmp_path, Path(__file__).parent / "fixtures" / "format-1", 60, kinds=("cut", "blocks")) > 20


def test_a_run_refits_only_what_is_damaged(tmp_path, sound, fits, capsys):
    content = bytearray((sound.folder / FILE).read_bytes())
    content[content.index(next(sound.evidence.cells()).folds[2].test.prior.tobytes()) + 100] ^= 1
    (tmp_path / FILE).write_bytes(content)
    with pytest.raises(wb.DataError, match="is damaged; run the study again"):
        _ = wb.load(tmp_path).scores
    pd.testing.assert_frame_equal(wb.run(**STUDY, out=tmp_path).scores[SCORES], sound.scores[SCORES])
    assert len(fits) == 1
    assert "11 sound folds are kept" in capsys.readouterr().err


def test_a_run_mends_any_damage_behind_the_header(tmp_path, sound, fits, monkeypatch):
    monkeypatch.setattr(wb.Results, "save", lambda self: None)
    content, mended = (sound.folder / FILE).read_bytes(), 0
    for seed in range(40):
        (tmp_path / FILE).write_bytes(broken := damaged(content, random.Random(seed)))
        if broken[:100] == content[:100]:
            pd.testing.assert_frame_equal(wb.run(**STUDY, out=tmp_path).scores[SCORES], sound.scores[SCORES])
            mended += 1
    assert mended < len(fits) < mended * 12 / 2
