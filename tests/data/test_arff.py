import random
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wekabench as wb
from tests.data.frames_support import cells, frames, plain
from tests.support import ARFF
from wekabench.data import limits
from wekabench.data.arff import reader
from wekabench.data.arff.header import Declaration
from wekabench.data.arff.plain import read_plain
from wekabench.data.arff.reader import read_arff
from wekabench.data.arff.rows import RowReader
from wekabench.data.faults import DataWarning, Fault
from wekabench.data.frames import STRINGS

HEADER = "@relation r\n@attribute x numeric\n@attribute c {a,'b c'}\n@data\n"
TEXTS = HEADER.replace("{a,'b c'}", "string")
CASES = Path(__file__).parent / "cases"


@pytest.mark.parametrize("ending", ["arff", "parquet"])
@pytest.mark.parametrize("sparse", [False, True])
@given(data=st.data())
def test_write_then_read_is_the_identity(tmp_path_factory, ending, sparse, data):
    frame, path = data.draw(frames(sparse=sparse)), tmp_path_factory.getbasetemp() / f"identity.{ending}"
    frame.attrs = {"declared": True, "relation": "it's {a} name"}
    wb.write(frame, path)
    back = wb.read(path)
    assert plain(back) == plain(frame)
    assert back.dtypes.tolist() == frame.dtypes.tolist()
    assert back.attrs.items() >= frame.attrs.items()


@pytest.mark.filterwarnings("ignore::wekabench.data.faults.DataWarning")
@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (HEADER + "1,a\n2\n", 6, "1 values for 2 attributes"),
        (HEADER + "1,b c\n", 5, "3 values for 2 attributes"),
        (HEADER + "\n% note\nabc,a\n", 7, "a number for 'x', not 'abc'"),
        (HEADER + "'?',a\n", 5, "a number for 'x', not '?'"),
        (HEADER + "1,'b c\n2,a'\n", 5, "never closed"),
        (HEADER + "'1,a\n", 5, "never closed"),
        (TEXTS + "1,'two\nlines\nor three'\n", 5, "never closed"),
        (TEXTS + "1,'heavy,{2}\n", 5, "never closed"),
        (TEXTS + "{0 1,1 'a}\n", 5, "never closed"),
        ("@relation r\n@attribute c {a,'b}\n@data\n", 2, "never closed"),
        ("@relation r\n@attribute c unknown\n@data\n", 2, "the types are numeric, real, integer, string, date"),
        ("@relation r\n@attribute x date yyyy-MM-DD\n@data\n2021-06-15\n", 4, "the day of the month is dd"),
        (HEADER + "1,a,{heavy}\n", 5, "not 'heavy'"),
        (HEADER + "1,a,{-2}\n", 5, "the weight '-2'"),
        (HEADER + "1,a}\n", 5, "brace is out of place"),
        (HEADER + "{0 1}\n{2 a}\n", 6, "index '2' is not from 0 to 1"),
        (HEADER + "{1 a,0 1}\n", 5, "must rise"),
        (HEADER + "{0 1,1}\n", 5, "pairs of an index and a value"),
        (HEADER + "{0 1\n", 5, "pairs of an index and a value"),
        ("@attribute x numeric\n@data\n", 1, "starts with @relation"),
        ("@relation r\n@attribute x numeric\n", 2, "no @data line"),
        ("@relation r\n@data\n", 2, "no attributes"),
        ("@relation r\n@attribute leaf width numeric\n@data\n", 2, "'width' is not a type"),
        ("@relation r\n@attribute x {very low,very high}\n@data\n", 2, "'very' twice"),
        ("@relation r\n@attribute x {5%,10%}\n@data\n", 2, "do not end with }"),
        ("@relation r\n@attribute x numeric {2}\n@data\n", 2, "attribute weight"),
        ("@relation r\n@attribute @weight numeric\n@data\n", 2, "kept for row weights"),
        ("@relation r\n@attribute x date qq\n@data\n", 2, "letter 'q'"),
        ("@relation r\n@attribute x date yyyy-MM-dd\n@data\n2023-02-28\n2023-02-29\n", 5, "'2023-02-29' is not a date"),
        ("@relation r\n@attribute x date yyyy-MM-dd\n@data\n'2023-02-28 10:00'\n", 4, "is not a date"),
        ("@relation r\n@attribute b relational\n@attribute x real\n@data\n", 4, "@end b"),
        ("@relation r\n@attribute b relational\n@attribute x real\n@end b\n@data\n'1\\n2'\n'3\\nz'\n", 7, "inside 'b'"),
    ],
)
def test_a_broken_file_is_refused_with_its_line_and_cause(read_text, text, line, cause):
    with pytest.raises(wb.DataError, match=rf"bad\.arff, line {line}: .*{re.escape(cause)}"):
        read_text(text, "bad.arff")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", " \t\n\n").encode(),
        lambda text: text.rstrip().encode("utf-16"),
        lambda text: text.encode() + b"\x1a",
    ],
)
def test_line_ends_and_encodings_change_nothing(read_text, save):
    path = CASES / "quoted_labels.arff"
    pd.testing.assert_frame_equal(read_text(save(path.read_text("utf-8")), "saved.arff"), wb.read(path))


def test_lines_can_be_left_out_but_declarations_stay(read_text):
    text = "Exported today\n" + HEADER + "1,a\nbroken\n3,a\n"
    assert cells(read_text(text, "a.arff", ignore_lines=[1, 3, 7, 99])) == {"x": [1, 3], "c": ["a", "a"]}


def test_whole_numbers_are_written_whole(tmp_path):
    frame = pd.DataFrame({"id": [31.0, -12345678901234.0, 2.0**53, 1e300, 12345678901.5, np.inf]})
    for name in ("a.arff", "a.csv"):
        wb.write(frame, tmp_path / name)
        assert (tmp_path / name).read_text("utf-8").split()[-6:-2] == ["31", "-12345678901234", str(2**53), "1e+300"]
        assert cells(wb.read(tmp_path / name)) == cells(frame)


def test_arff_is_known_by_its_content(read_text):
    assert cells(read_text("% made by hand\n" + HEADER + "1,a\n", "data.arff.txt")) == {"x": [1], "c": ["a"]}


def test_a_file_with_no_rows_keeps_its_types(read_text):
    frame = read_text(HEADER.replace("@data", "@attribute s string\n@attribute d date\n@data"), "empty.arff")
    assert frame.dtypes.tolist() == ["float64", "category", STRINGS, "datetime64[us]"]
    assert len(frame) == 0


def test_sparse_numbers_are_never_spread_out(read_text):
    header = "@relation r\n" + "".join(f"@attribute w{n} numeric\n" for n in range(2000)) + "@data\n"
    frame = read_text(header + "{7 2,1999 ?}\n" * 5000, "wide.arff")
    assert frame.shape == (5000, 2000)
    assert frame.memory_usage().sum() < 200_000
    assert frame["w7"].sum() == 10_000


def test_what_a_sparse_row_omits_is_not_another_rows(read_text):
    frame = read_text("@relation r\n@attribute s string\n@attribute d date yyyy\n@data\n{0 x,1 2001}\n{}\n", "a.arff")
    assert cells(frame) == {"s": ["x", ""], "d": ["2001-01-01 00:00:00", "1970-01-01 00:00:00"]}


@pytest.mark.parametrize("name", ["labor.arff", "soybean.arff", "sparse.arff", "weights.arff", "string_escapes.arff"])
def test_the_size_of_a_block_changes_nothing(monkeypatch, name):
    path = ARFF / name if (ARFF / name).exists() else CASES / name
    whole = wb.read(path)
    monkeypatch.setattr(reader, "_BLOCK_BYTES", path.stat().st_size // 40)
    pd.testing.assert_frame_equal(wb.read(path), whole)


@given(frames(sparse=True))
def test_sparse_rows_of_every_type_merge_across_blocks(tmp_path_factory, frame):
    path = tmp_path_factory.getbasetemp() / "blocks.arff"
    wb.write(frame, path, sparse=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reader, "_BLOCK_BYTES", 10)
        assert plain(wb.read(path)) == plain(frame)


def test_an_error_in_a_late_block_names_its_line(read_text, monkeypatch):
    monkeypatch.setattr(reader, "_BLOCK_BYTES", 50)
    with pytest.raises(wb.DataError, match="line 205: the label 'z'"):
        read_text(HEADER + "1,a\n" * 100 + "\n" * 100 + "1,z\n" + "1,a\n" * 100, "late.arff")
    with pytest.raises(wb.DataError, match="line 204: 'z' is not a date"):
        read_text("@relation r\n@attribute d date y\n@data\n" + "1999\n\n" * 100 + "z\n", "late.arff")


@pytest.mark.parametrize("kind", ["nominal", "string"])
def test_arrow_is_used_only_where_it_gives_the_tokenizers_answer(kind):
    labels = ("a", "b c", "?", "", "'", "a,b", "n", "a'b", "a\\b", "ab") if kind == "nominal" else ()
    rows = RowReader((Declaration("x", "numeric"), Declaration("c", kind, labels)), sparse=False)
    numbers = ["1", "-.5e3", "?", " 2", "3\t", "NaN", "", "'4'", "'?'", "1f", "5%", "\ufeff1", "1 2"]
    words = ["a", "'b c'", "b c", "?", "'?'", "''", "", " a", "a%", "'\\''", "'", "a,", '"a"', "a,{2}", "'a,b'"]
    words += ["'\\n'", "'a''b'", "a\\b", "'a'b", '"\'"']
    taken = 0
    for text in (f"{number},{word}\n".encode() for number in numbers for word in words):
        if quick := read_plain(text, 0, len(text), rows):
            taken += 1
            for ours, reference in zip(quick.cells, rows.read(text).cells, strict=True):
                np.testing.assert_array_equal(np.asarray(ours.values), np.asarray(reference.values))
    assert taken > 30


def mutate(text, chance):
    pieces = [*(bytes([mark]) for mark in b"'\"%{},?\\ \n\t\0-e9"), b"@data", b"@end", b"date", b"relational", b"\\377"]
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(text) + 1)
        other = chance.randrange(len(text) + 1)
        inserted = chance.choice([b"", chance.choice(pieces), chance.choice(pieces), text[other : other + 12]])
        text = text[:at] + inserted + text[at + chance.choice([0, 0, 1, 3]) :]
    return text.decode(errors="ignore").encode() + b"\n"


@pytest.mark.filterwarnings("ignore::wekabench.data.faults.DataWarning")
@pytest.mark.parametrize("rounds", [1000, pytest.param(30_000, marks=pytest.mark.slow)])
def test_fuzzed_files_raise_only_our_errors(rounds):
    chance, seeds = random.Random(rounds), [path.read_bytes() for path in sorted(CASES.glob("*.arff"))]
    refused = 0
    for _ in range(rounds):
        text = mutate(chance.choice(seeds), chance)
        try:
            read_arff(text)
        except Fault as fault:
            refused += 1
            assert 1 <= fault.line <= text.count(b"\n")
    assert 0.3 * rounds < refused < 0.99 * rounds


@pytest.mark.filterwarnings("ignore::wekabench.data.faults.DataWarning")
@settings(max_examples=150)
@given(st.text("yMdHhmsSaEzXD'-/: 1", max_size=12), st.text("0129-/: aZ", max_size=14))
def test_fuzzed_date_patterns_raise_only_our_errors(pattern, value):
    try:
        frame = read_arff(f'@relation r\n@attribute d date "{pattern}"\n@data\n"{value}"\n'.encode())
    except Fault as fault:
        assert fault.line in (2, 4)
    else:
        assert frame["d"].notna().all()


def test_nesting_has_a_limit(read_text):
    def nested(depth):
        return (
            "@relation r\n"
            + "@attribute b relational\n" * depth
            + "@attribute x real\n"
            + "@end b\n" * depth
            + "@data\n"
        )

    assert read_text(nested(limits.NESTING), "deep.arff").shape == (0, 1)
    with pytest.raises(wb.DataError, match=r"line 18: .*nested deeper than the limit of 16"):
        read_text(nested(5000), "deep.arff")


def test_texts_that_sparse_rows_imply_have_a_limit(read_text):
    header = "@relation r\n" + "".join(f"@attribute w{n} string\n" for n in range(5001)) + "@data\n"
    with pytest.raises(wb.DataError, match="limit of 500,000,000"):
        read_text(header + "{}\n" * 100_000, "vast.arff")


def test_pandas_own_types_are_written(tmp_path):
    frame = pd.DataFrame(
        {
            0: pd.array([1, None], "Int64"),
            "flag": pd.array([True, None], "boolean"),
            "single": np.float32([0.1, np.inf]),
            "objects": ["a", None],
            "codes": pd.Categorical([3.0, 1.0]),
            "bins": pd.cut([1, 9], [0, 5, 10]),
            "zoned": pd.to_datetime(["2024-07-01 12:00", None]).tz_localize("Europe/Oslo"),
        }
    ).astype({"objects": object})
    wb.write(frame, tmp_path / "a.arff")
    assert cells(wb.read(tmp_path / "a.arff")) == {
        "0": [1, None],
        "flag": ["True", None],
        "single": [float(np.float32(0.1)), np.inf],
        "objects": ["a", None],
        "codes": ["3", "1"],
        "bins": ["(0, 5]", "(5, 10]"],
        "zoned": ["2024-07-01 10:00:00", None],
    }


def test_microseconds_are_not_cut_in_silence(tmp_path):
    with pytest.warns(DataWarning, match="cut to milliseconds"):
        wb.write(pd.DataFrame({"t": pd.to_datetime(["2024-01-01 00:00:00.123456"])}), tmp_path / "a.arff")


def test_sparse_rows_are_written_on_request(tmp_path):
    wb.write(pd.DataFrame({"x": [0, 2.5], "c": pd.Categorical(["b", "a"])}), tmp_path / "a.arff", sparse=True)
    assert (tmp_path / "a.arff").read_text("utf-8").endswith("@data\n{1 b}\n{0 2.5}\n")


def test_frames_with_one_header_share_nothing(read_text):
    first, second = (read_text(HEADER + "1,a\n", "twin.arff") for _ in range(2))
    first.columns.name, first.iloc[0, 0] = "named", 5.0
    assert (second.columns.name, second.iloc[0, 0], read_text(HEADER, "twin.arff").columns.name) == (None, 1.0, None)
