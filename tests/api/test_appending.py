import pandas as pd
import pytest

import wekabench as wb
from tests.data.frames_support import cells, plain
from tests.support import ARFF
from wekabench.api.appending import append
from wekabench.data import limits
from wekabench.data.faults import DataWarning
from wekabench.data.frames import is_sparse

FIRST = "@relation r\n@attribute x numeric\n@attribute sky {sun,rain}\n@attribute y {1,0}\n@data\n1.5,rain,0,{2}\n"


@pytest.fixture
def joined(tmp_path):
    def join(texts, out="all.arff", **options):
        for name, text in texts.items():
            (tmp_path / name).write_text(text, "utf-8")
        append([tmp_path / name for name in texts], out=tmp_path / out, **options)
        return wb.read(tmp_path / out)

    return join


@pytest.mark.filterwarnings("ignore::wekabench.data.faults.DataWarning")
@pytest.mark.parametrize("ending", ["arff", "parquet", "xrff", "json.gz"])
def test_columns_and_labels_are_matched_by_name(joined, ending):
    frame = joined({"a.arff": FIRST, "b.csv": "y,sky,x\n1,snow,2\n2,sun,\n"}, f"all.{ending}")
    assert plain(frame) == {
        "attributes": [
            ("x", "numeric", None),
            ("sky", "nominal", ["sun", "rain", "snow"]),
            ("y", "nominal", ["1", "0", "2"]),
        ],
        "rows": [[1.5, "rain", "0"], [2, "snow", "1"], [None, "sun", "2"]],
        "weights": [2, 1, 1],
    }


def test_a_column_that_a_file_lacks_is_missing_and_a_strange_one_is_refused(joined, tmp_path):
    with pytest.warns(DataWarning, match="b.csv: the file has no 'y'"):
        assert cells(joined({"a.arff": FIRST, "b.csv": "x,sky\n2,sun\n"}))["y"] == ["0", None]
    with pytest.raises(wb.DataError, match=r"b\.csv: .*'Sky light'"):
        joined({"a.arff": FIRST, "b.csv": "x,Sky light,y\n2,sun,1\n"}, "other.arff")
    assert not (tmp_path / "other.arff").exists()


def test_libsvm_files_of_different_widths(joined):
    frame = joined({"a.libsvm": "1 1:2\n", "b.libsvm": "-1 3:5\n"})
    assert cells(frame) == {"att_1": [2, 0], "att_2": [0, 0], "att_3": [0, 5], "class": [1, -1]}
    assert is_sparse(frame)


@pytest.mark.parametrize("ending", ["arff", "parquet", "csv"])
def test_many_blocks_give_the_same_rows(tmp_path, monkeypatch, ending):
    labor = wb.read(ARFF / "labor.arff")
    wb.write(labor.iloc[:, ::-1], tmp_path / "b.csv")
    monkeypatch.setattr(limits, "BLOCK_BYTES", 1500)
    report = append([ARFF / "labor.arff", tmp_path / "b.csv"], out=tmp_path / f"all.{ending}")
    assert report["rows"].tolist() == [57, 57]
    assert cells(wb.read(tmp_path / f"all.{ending}")) == cells(pd.concat([labor, labor]))


def test_nothing_is_replaced_unasked(joined, tmp_path):
    joined({"a.arff": FIRST})
    joined({"a.arff": FIRST})
    with pytest.raises(wb.UsageError, match="--overwrite"):
        joined({"a.arff": FIRST, "b.arff": FIRST})
    assert len(wb.read(tmp_path / "all.arff")) == 1
    assert len(joined({"a.arff": FIRST, "b.arff": FIRST}, overwrite=True)) == 2
    with pytest.raises(wb.UsageError, match="is an input"):
        append(tmp_path, out=tmp_path / "all.arff", overwrite=True)
