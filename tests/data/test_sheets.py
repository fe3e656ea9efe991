import zipfile
from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest

import wekabench as wb
from tests.data.frames_support import cells
from wekabench.data.faults import DataWarning
from wekabench.data.tables import sheets

TABLE = [["x", "c"], [1.5, "a"], [2, "b"]]
EXPECTED = {"x": [1.5, 2], "c": ["a", "b"]}


@pytest.fixture
def workbook(tmp_path):
    def save(merge=None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        if merge:
            sheet.merge_cells(merge)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


def test_the_only_table_is_found_among_notes(workbook):
    assert cells(wb.read(workbook(notes=[["Read me"], ["Made in May"]], empty=[], data=TABLE))) == EXPECTED


def test_a_sheet_must_be_chosen_among_tables(workbook):
    path = workbook(train=[["y", "z"], [1, 2]], test=TABLE)
    with pytest.raises(wb.DataError, match=r"'train', 'test' all hold tables.*--read sheet=train"):
        wb.read(path)
    assert cells(wb.read(path, sheet="test")) == cells(wb.read(path, sheet=1)) == EXPECTED
    with pytest.raises(wb.DataError, match="no sheet 'tset'; did you mean test"):
        wb.read(path, sheet="tset")


def test_a_table_may_stand_anywhere(workbook):
    path = workbook(data=[[], [None, "Survey"], [], *([None, *row] for row in TABLE)])
    with pytest.warns(DataWarning, match="starts on line 4"):
        assert cells(wb.read(path)) == EXPECTED


def test_a_merged_cell_counts_for_all_its_rows(workbook):
    assert cells(wb.read(workbook(data=[*TABLE, [3]], merge="B3:B4")))["c"] == ["a", "b", "b"]


def test_stored_numbers_are_never_taken_for_thousands(workbook):
    assert cells(wb.read(workbook(data=[["a", "b"], [1.234, "2,5"], [5.678, "3,5"]]))) == {
        "a": [1.234, 5.678],
        "b": [2.5, 3.5],
    }


def test_a_round_trip_keeps_16_digits_dates_and_empty_rows(tmp_path):
    frame = pd.DataFrame(
        {
            "x": [0.1234567890123456, 1e-7, np.nan, -np.inf],
            "when": [datetime(2024, 2, 29, 13, 30, 5), None, None, datetime(1999, 1, 1)],
            "old": [datetime(1850, 1, 1), None, None, None],
            "id": pd.array([2**60 + 1, 1, None, 2], "Int64"),
        }
    )
    wb.write(frame, tmp_path / "a.xlsx", sheet="Results")
    assert cells(wb.read(tmp_path / "a.xlsx", sheet="Results")) == cells(frame)


def test_text_stays_text(tmp_path):
    texts = ["=1+1", "{=A1}", "+1", "@SUM(A1)", "007", "http://example.org", "<r>bold</r>", "2024-01-01"]
    wb.write(pd.DataFrame({"=name": texts}), tmp_path / "a.xlsx")
    written = next(openpyxl.load_workbook(tmp_path / "a.xlsx").active.columns)
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in written] == [
        (t, "s", None) for t in ["=name", *texts]
    ]


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (pd.DataFrame({"a": ["x" * 40_000]}), "32,767 characters"),
        (pd.DataFrame({"a": range(1 << 20)}), "1,048,575 rows"),
    ],
)
def test_what_a_sheet_cannot_hold_is_refused(tmp_path, frame, cause):
    with pytest.raises(wb.DataError, match=cause):
        wb.write(frame, tmp_path / "a.xlsx")
    assert not list(tmp_path.iterdir())


def test_a_far_stray_cell_is_refused(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1000000"] = 1, 2
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(wb.DataError, match="reaches to cell XFD1000000"):
        wb.read(tmp_path / "far.xlsx")


def test_the_limit_of_cells_is_the_readers_own(tmp_path, monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD6200"] = 1, 2
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(wb.DataError, match="XFD6200, past the limit of 100,000,000 cells"):
        wb.read(tmp_path / "far.xlsx")
    monkeypatch.setattr(sheets, "_check_size", lambda content: None)
    with pytest.raises(wb.DataError, match="past the limit of 100,000,000 cells"):
        wb.read(tmp_path / "far.xlsx")


def test_a_damaged_workbook_is_refused(workbook, read_text, tmp_path):
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as archive:
        archive.writestr("a.txt", "a")
    for content in (workbook(data=TABLE).read_bytes()[:2000], b"a,b\n1,2\n", (tmp_path / "other.zip").read_bytes()):
        with pytest.raises(wb.DataError, match="not a whole Excel workbook"):
            read_text(content, "damaged.xlsx")
