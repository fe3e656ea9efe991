"""Block by block, a file gives what it gives whole."""

import gzip
import random
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wekabench as wb
from tests.data.frames_support import frames, plain
from tests.support import ARFF
from wekabench.data import limits
from wekabench.data.blocks import read_blocks, write_blocks
from wekabench.data.faults import collecting
from wekabench.data.parquet import reader as parquet_reader

pytestmark = pytest.mark.filterwarnings("ignore::wekabench.data.faults.DataWarning")

HEADER = "@relation r\n@attribute x numeric\n@attribute c {a,'b c'}\n@data\n"


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(limits, "BLOCK_BYTES", 600)


def check_blocks(path, **options):
    shares = []
    with collecting() as notes:
        blocks = list(read_blocks(path, advance=shares.append, **options))
    with collecting() as whole_notes:
        whole = wb.read(path, **options)
    assert len(blocks) > 1 and sum(shares) == pytest.approx(1)
    assert all(block.attrs == whole.attrs and block.dtypes.equals(whole.dtypes) for block in blocks)
    pd.testing.assert_frame_equal(pd.concat(blocks), whole, check_exact=True)
    assert len(notes) == len(whole_notes)


@pytest.mark.parametrize("ending", ["arff", "arff.gz", "csv", "tsv.gz", "parquet"])
@pytest.mark.parametrize("name", ["labor", "iris"])
def test_blocks_are_read_and_written_as_the_whole(tmp_path, small_blocks, name, ending):
    whole, blocks = tmp_path / f"whole.{ending}", tmp_path / f"blocks.{ending}"
    wb.write(frame := wb.read(ARFF / f"{name}.arff"), whole)
    assert write_blocks(read_blocks(ARFF / f"{name}.arff"), blocks) == frame.shape
    pd.testing.assert_frame_equal(wb.read(blocks), wb.read(whole))
    check_blocks(blocks)


@pytest.mark.parametrize("ending", ["arff", "parquet"])
@settings(max_examples=20)
@given(st.booleans().flatmap(lambda sparse: frames(sparse=sparse, nested=True)))
def test_every_type_goes_through_blocks(tmp_path_factory, ending, frame):
    path = tmp_path_factory.getbasetemp() / f"blocks.{ending}"
    write_blocks((frame[row : row + 2] for row in range(0, len(frame), 2)), path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "BLOCK_BYTES", 12)
        assert plain(pd.concat(read_blocks(path))) == plain(frame)


@pytest.mark.parametrize(
    ("last", "options"),
    [
        ("2,a,{3}\n", {}),
        ("2,a % {3}\n", {}),
        ("{1 'b c'}\n", {}),
        ("2,'b c\n", {}),
        ("% nothing but comments\n" * 99, {}),
        ("broken\n", {"ignore_lines": [5, 405]}),
        ("0.5,a\n", {"types": {"x": "nominal", "c": "string"}}),
    ],
)
def test_what_comes_last_in_arff_counts_from_the_first_block(tmp_path, small_blocks, last, options):
    (path := tmp_path / "a.arff").write_text(HEADER + "1,a\n" * 400 + last, "utf-8")
    check_blocks(path, **options)


def rows_of(*columns, rows=300, delimiter=","):
    """Each column is its usual values, and the value of the last row."""
    chance = random.Random(0)
    lines = [[chance.choice(usual) for usual, _ in columns] for _ in range(rows)] + [[last for _, last in columns]]
    return "".join(delimiter.join(line) + "\n" for line in lines)


NUMBERS = (["1.5", "2", "", "1.50"], "3")
TABLES = {
    "a late word": "x,n\n" + rows_of((["1.0", "2", "3"], "many"), NUMBERS),
    "a late code": "x,n\n" + rows_of((["1", "20"], "007"), NUMBERS),
    "a late long number": "x,n\n" + rows_of((["1", "20"], "9007199254740993"), NUMBERS),
    "a late label": "x,n\n" + rows_of((["b", " a", "a", "?"], "c"), NUMBERS),
    "a late value": "x,n\n" + rows_of(([""], "2024-01-31"), NUMBERS),
    "a late day": "x,n\n" + rows_of((["01/02/2024", "02/03/2024"], "31/01/2024"), NUMBERS),
    "a late country": "x,n\n" + rows_of((["NA", "US"], "DE"), NUMBERS),
    "a late decimal comma": "x;n\n" + rows_of((["1.200", "900"], "1.200,5"), (["10"], "2"), delimiter=";"),
    "a late weight": "@weight,n\n" + rows_of((["1"], "2"), NUMBERS),
    "weights of 1": "@weight,n\n" + rows_of((["1"], "1"), NUMBERS),
    "true and TRUE": "x,n\n" + rows_of((["true", "false"], "TRUE"), NUMBERS),
    "free text": "x,n\n" + "".join(f"note {n},1\n" for n in range(300)),
    "lines in quotes": "x,n\n" + rows_of((['"a\nb\n\nc"', '"say ""hi""\n!"', "d"], '"NA"'), NUMBERS),
    "inches": "x,n\n" + rows_of((['5" nail', "screw"], "bolt"), NUMBERS),
    "a title and no header": "Rain\n\n" + rows_of((["a", "b"], "c"), NUMBERS, NUMBERS),
    "row numbers": ",x\n" + "".join(f"{n},{n % 7}.5\n" for n in range(300)),
    "windows": ("x,n\n" + rows_of((["a", "b"], "Süd münchen"), NUMBERS)).replace("\n", "\r\n").encode("cp1252"),
    "utf-16": ("x,n\n" + rows_of((["a", "緑"], "c"), NUMBERS)).encode("utf-16"),
    "a byte order mark": gzip.compress(("x,n\n" + rows_of((["a", "緑"], "c"), NUMBERS)).encode("utf-8-sig")),
}


@pytest.mark.parametrize("case", TABLES)
def test_the_types_of_a_table_rest_on_all_its_blocks(tmp_path, small_blocks, case):
    (path := tmp_path / "a.csv").write_bytes(text if isinstance(text := TABLES[case], bytes) else text.encode())
    check_blocks(path)


def test_a_table_takes_its_options_in_every_block(tmp_path, small_blocks):
    (path := tmp_path / "a.csv").write_text("x,n\n" + rows_of((["10", "9", "-9"], "07"), NUMBERS) + "oops\n", "utf-8")
    check_blocks(path, types={"x": "nominal", "n": "string"}, missing="-9", ignore_lines=[2, 303])


def test_a_table_that_changes_its_layout_is_read_whole(tmp_path, small_blocks):
    (path := tmp_path / "a.csv").write_text("x,n,\n" + rows_of(NUMBERS, NUMBERS, ([""], "late")), "utf-8")
    (frame,) = read_blocks(path)
    assert frame["att3"].count() == 1


def test_parquet_from_other_programs_has_one_header(tmp_path, small_blocks):
    words = ["b"] * 200 + ["a", None] * 50
    columns = {"text": words, "listed": pd.Categorical(words, ["a", "b", "z"]), "free": [f"k{n}" for n in range(300)]}
    pd.DataFrame(columns).to_parquet(tmp_path / "a.parquet", row_group_size=70)
    check_blocks(tmp_path / "a.parquet")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.arff", HEADER + "1,a\n" * 400 + "1,z\n", "line 405: the label 'z'"),
        ("a.csv", "x,n\n" + "1,2\n" * 400 + "3\n", "line 402: .* ignore_lines=402"),
        ("a.csv", "x,n\n" + "1,2\n" * 400 + "x,n\n1,2\n", "line 402: the header is repeated"),
        ("a.csv", "x,n\n" + "a,2\n" * 400 + "Total,800\n", "line 402: the row 'Total'"),
        ("a.csv", "x,n\n" + "a,2\n" * 400 + '"a,2\n', "line 402: a field opens with a quote"),
    ],
    ids=range(5),
)
def test_a_late_fault_names_its_line_and_nothing_is_written(tmp_path, small_blocks, name, text, message):
    (tmp_path / name).write_text(text, "utf-8")
    with pytest.raises(wb.DataError, match=rf"{name}, {message}"):
        write_blocks(read_blocks(tmp_path / name), tmp_path / "out.parquet")
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize("ending", ["arff", "parquet"])
def test_frames_with_other_headers_are_refused(tmp_path, ending):
    first, second = (pd.DataFrame({"c": pd.Categorical([label])}) for label in "ab")
    with pytest.raises(wb.DataError, match="other labels than in the rows before"):
        write_blocks([first, second], tmp_path / f"a.{ending}")
    with pytest.raises(wb.DataError, match="same columns"):
        write_blocks([first, first.add_prefix("x")], tmp_path / f"a.{ending}")


@pytest.mark.parametrize(("source", "to"), [("arff", "parquet"), ("parquet", "csv"), ("csv", "arff")])
def test_converting_holds_only_a_few_blocks(tmp_path, monkeypatch, source, to):
    frame = pd.DataFrame(np.random.default_rng(0).random((60_000, 10))).add_prefix("x")
    wb.write(frame, path := tmp_path / f"a.{source}")
    wb.convert(ARFF / "iris.arff", to=to, out=tmp_path / "warm")
    wb.read(path)
    monkeypatch.setattr(limits, "BLOCK_BYTES", 100_000)
    tracemalloc.start()
    try:
        wb.convert(path, to=to, out=tmp_path / "out")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 0.8 * frame.to_numpy().nbytes
    assert wb.read(tmp_path / "out" / f"a.{to}").equals(frame)


def test_data_larger_than_memory_gets_one_sentence(tmp_path, monkeypatch):
    wb.write(pd.DataFrame({"x": [1.5]}), tmp_path / "a.parquet")
    monkeypatch.setattr(parquet_reader, "_numbers", lambda *_: np.empty(1 << 58))
    with pytest.raises(wb.DataError, match=r"a\.parquet: the data does not fit in memory"):
        wb.read(tmp_path / "a.parquet")


def test_a_damaged_parquet_file_never_gives_other_values(tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).random((2000, 3))).add_prefix("x")
    wb.write(frame, path := tmp_path / "a.parquet")
    content, refused = path.read_bytes(), 0
    for place in range(100, len(content) - 3000, 997):
        path.write_bytes(content[:place] + bytes(8) + content[place + 8 :])
        try:
            assert wb.read(path).equals(frame)
        except wb.DataError as error:
            refused += "checksum" in str(error)
    assert refused > 40
