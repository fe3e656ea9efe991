"""Tables as people save them."""

import random
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wekabench as wb
from tests.data.frames_support import cells
from wekabench.data.faults import DataWarning, collecting
from wekabench.data.frames import DECLARED, STRINGS
from wekabench.data.tables import plain

pytestmark = pytest.mark.filterwarnings("ignore::wekabench.data.faults.DataWarning")

CLEAN = "plot,rain,count,crop\nSüd,12.5,1200,rye\nO'Hara,-7.75,,oats\nmünchen,0.5,35,rye\neast,1000.25,4,\n"
HEAD, *LINES = CLEAN.splitlines(keepends=True)
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def numbered(header, start=1, name="{}"):
    return header + "".join(f"{name.format(number)},{line}" for number, line in enumerate(LINES, start))


SAVED = {
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 with no mark": CLEAN.encode("utf-16-le"),
    "windows code page": CLEAN.encode("cp1252"),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip("\n"),
    "semicolons and decimal commas": SEMICOLONS,
    "thousands points": SEMICOLONS.replace("1200", "1.200").replace("1000,", "1.000,"),
    "thousands spaces": SEMICOLONS.replace("1200", "1\xa0200").replace("1000,", "1\u202f000,"),
    "thousands commas": CLEAN.replace("1200", '"1,200"').replace("1000.25", '"1,000.25"'),
    "other minus signs": CLEAN.replace("-", "−"),
    "accountants' brackets": CLEAN.replace("-7.75", "(7.75)"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "runs of spaces": CLEAN.replace(",,", ",?,").replace(",\n", ",? \n").replace(",", "   "),
    "padded cells": CLEAN.replace(",", " , "),
    "padded quotes": CLEAN.replace(",rye", ', "rye" '),
    "everything quoted": "".join(
        '"' + line.replace(",", '","') + '"\n' for line in CLEAN.replace(",\n", ",NA\n").splitlines()
    ),
    "empty rows": CLEAN.replace("rye\n", "rye\n\n,,,\n"),
    "rows of spaces": CLEAN.replace("rye\n", "rye\n   \n"),
    "an empty last column": CLEAN.replace("\n", ",\n"),
    "a comma after some rows": CLEAN.replace("rye\n", "rye,\n"),
    "a title": "Rainfall, by plot\n\n" + CLEAN,
    "a title from a spreadsheet": "Rainfall,,,\n,,,\n" + CLEAN,
    "export details": "Exported,2024-05-01\nRows,4\n" + CLEAN,
    "group names": "Site,Measured,,\n" + CLEAN,
    "excel's separator line": "sep=;\n" + SEMICOLONS,
    "r's write.csv": numbered('"",' + HEAD, name='"{}"').replace(",,", ",NA,"),
    "r's write.table": numbered('"plot","rain","count","crop"\n', name='"{}"'),
    "pandas' index": numbered("," + HEAD, start=0),
    "question marks": CLEAN.replace(",,", ",?,").replace(",\n", ",?\n"),
    "NA": CLEAN.replace(",,", ",NA,").replace(",\n", ",NA\n"),
    "a spreadsheet error": CLEAN.replace(",,", ",#DIV/0!,"),
    "separate accents": CLEAN.replace("ü", "u\u0308"),
    "zeros after text": CLEAN.replace("oats", "oats\0"),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_saved_table_gives_the_clean_one(read_text, how):
    pd.testing.assert_frame_equal(read_text(SAVED[how]), read_text(CLEAN))


def outcome(read, text):
    with collecting() as notes:
        try:
            frame = read(text)
        except wb.DataError as error:
            return str(error)
    return (
        cells(frame),
        frame.dtypes.tolist(),
        [list(frame[c].cat.categories) for c in frame.select_dtypes("category")],
        notes,
    )


LATE_CELLS = [
    "7",
    "007",
    " 07",
    '"07"',
    " 7 ",
    "9007199254740993",
    "1.200",
    '"1,200"',
    '"1,5"',
    "NA",
    '"NA"',
    '""',
    "N/A",
]
LATE_CELLS += [
    "x",
    "Rye",
    '"a,b"',
    '"a\nb"',
    '"a',
    'a"b',
    ' "a,b"',
    "é",
    "inf",
    "Total",
    "",
    "2024-01-31",
    "1\r2",
    "1e3",
]


@pytest.mark.parametrize("top", ["a,b,c\n", "", "Rain\n\na,b,c\n", '"0","1","2"\n', '\ufeffa,b,"c"\r\n'])
@pytest.mark.parametrize("usual", ["1.5,3,rye", "rye,oats,wheat", "1.200,2,3"])
def test_the_quick_way_changes_nothing(read_text, monkeypatch, top, usual):
    chance, taken, quick = random.Random(top + usual), [], plain.read_plain
    monkeypatch.setattr(plain, "_SPAN_BYTES", 1000)
    lates = [
        ",".join(chance.choice([cell, cell, chance.choice(LATE_CELLS)]) for cell in usual.split(",")) for _ in range(8)
    ]
    for late in [usual, ",,", " , ,", top.strip().rpartition("\n")[2], *lates]:
        text = (
            top
            + f"{usual}\n{usual.replace('3', '4').replace('ts', 't')}\n" * 110
            + late
            + chance.choice(["", "\n", f"\n{usual}\n"])
        )
        monkeypatch.setattr(plain, "read_plain", lambda *given: taken.append(quick(*given)) or taken[-1])
        found = outcome(read_text, text)
        if taken[-1] is not None:
            monkeypatch.setattr(plain, "read_plain", lambda *given: None)
            assert found == outcome(read_text, text), late
    assert any(frame is not None for frame in taken) or '"0"' in top


def test_the_clean_table(read_text, recwarn):
    frame = read_text(CLEAN)
    assert cells(frame) == {
        "plot": ["Süd", "O'Hara", "münchen", "east"],
        "rain": [12.5, -7.75, 0.5, 1000.25],
        "count": [1200, None, 35, 4],
        "crop": ["rye", "oats", "rye", None],
    }
    assert list(frame["crop"].cat.categories) == ["rye", "oats"]
    assert DECLARED not in frame.attrs
    assert not recwarn.list


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,a\n2,b\n3,a\n", {"att1": [1, 2, 3], "att2": ["a", "b", "a"]}),
        ("?,x\n2,y\n4,x\n", {"att1": [None, 2, 4], "att2": ["x", "y", "x"]}),
        ("wet,no\nwet,yes\ndry,no\n", {"att1": ["wet", "wet", "dry"], "att2": ["no", "yes", "no"]}),
        ("name,colour\nann,red\nbob,blue\n", {"name": ["ann", "bob"], "colour": ["red", "blue"]}),
        ("city\nNew York\nSan Luis Obispo\nRome\n", {"city": ["New York", "San Luis Obispo", "Rome"]}),
        ("depth\n1,5\n2,25\n", {"depth": [1.5, 2.25]}),
        ('"",mpg\nMazda,21\nFiat,32\n', {"att1": ["Mazda", "Fiat"], "mpg": [21, 32]}),
        ("a,b\n'rye, seeded',1\n'it\\'s',2\n", {"a": ["rye, seeded", "it's"], "b": [1, 2]}),
        ("a,b\n'80s,1\n'Tis',2\nthe dogs',3\n", {"a": ["'80s", "'Tis'", "the dogs'"], "b": [1, 2, 3]}),
        ('a\tb\n"big" one\t1\n5" nail\t2\n', {"a": ['"big" one', '5" nail'], "b": [1, 2]}),
        ("land,n\nUS,1\nNA,2\nDE,3\n", {"land": ["US", "NA", "DE"], "n": [1, 2, 3]}),
        ("a,n\ntrue,1\nTRUE,2\nfalse,3\n", {"a": ["true", "true", "false"], "n": [1, 2, 3]}),
        ('picks,n\n"1,2",0.5\n"3,4",1.5\n', {"picks": ["1,2", "3,4"], "n": [0.5, 1.5]}),
        ("id,n\n9007199254740993,1\n,2\n", {"id": [9007199254740993, None], "n": [1, 2]}),
        ("d,n\n31/01/2024,1\n1/2/2024,2\n", {"d": ["2024-01-31 00:00:00", "2024-02-01 00:00:00"], "n": [1, 2]}),
        ("d,n\n1/31/2024 2:30 PM,1\n?,2\n", {"d": ["2024-01-31 14:30:00", None], "n": [1, 2]}),
        ("d,n\n2024-01-31T10:00+02:00,1\n", {"d": ["2024-01-31 08:00:00"], "n": [1]}),
        ("d,n\n2024-01-31,1\n2024-02-31,2\n", {"d": ["2024-01-31", "2024-02-31"], "n": [1, 2]}),
        ("@weight,n\n2,1\n1,2\n", {"n": [1, 2], "@weight": [2, 1]}),
        ("a,b\n", {"a": [], "b": []}),
    ],
)
def test_what_is_read(read_text, text, expected):
    assert cells(read_text(text)) == expected


@pytest.mark.parametrize(
    ("text", "line", "cause", "options", "expected"),
    [
        ('n,c\n35,x\n"1,200",y\n', 3, "decimals or thousands", {"decimal": "."}, [35, 1200]),
        ('n,c\n35,x\n"1,200",y\n', 3, "decimals or thousands", {"decimal": ","}, [35, 1.2]),
        ("d,n\n01/02/2024,1\n", 2, "day or the month", {"date_format": "%d/%m/%Y"}, ["2024-02-01 00:00:00"]),
        ("2019,2020\n1.5,2.5\n3.5,1.5\n", 1, "header or data", {"header": True}, [1.5, 3.5]),
        ("2019,2020\n1.5,2.5\n3.5,1.5\n", 1, "header or data", {"header": False}, [2019, 1.5, 3.5]),
        ("abc,,\nd,3,4\ne,4,5\n", 1, "title or a row of data", {"header": False}, ["abc", "d", "e"]),
        ("h,w\ncm,kg\n170,60\n180,80\n", 2, "row of units", {"ignore_lines": [2]}, [170, 180]),
        ("c,n\na,1\nb,2\n\nTotal,3\n", 5, "looks like totals", {"ignore_lines": [5]}, ["a", "b"]),
        ("c,n\na,1\nb,2\nTotal,3\n", 4, "looks like totals", {"ignore_lines": []}, ["a", "b", "Total"]),
        ("a,b\n1,2\na,b\n3,4\n", 3, "header is repeated", {"ignore_lines": [3]}, [1, 3]),
        ('a,b\n1,"x\ny"\n2\n3,z\n', 4, "1 field where the table has 2", {"ignore_lines": [4]}, [1, 3]),
    ],
)
def test_a_doubt_names_the_option_that_settles_it(read_text, text, line, cause, options, expected):
    with pytest.raises(wb.DataError, match=rf"table\.csv, line {line}: .*{cause}.*--read {next(iter(options))}="):
        read_text(text)
    assert next(iter(cells(read_text(text, **options)).values())) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('a,b\n1,x\n2,"y\n3,z\n', "line 3: a field opens with a quote"),
        ("a,a\n1,2\n", "line 1: two columns are named 'a'"),
        ("id,price\n1,2,5\n2,3,5\n", "line 2: the row has 3 fields"),
        ("a;b\n1.5;x\n2,25;y\n", "line 3: 'a' mixes decimal points and commas"),
        ("a,b\n" + "1,2\n" * 500 + "\n3,4,5\n", "line 503: the row has 3 fields"),
        ("a,@weight\n1,2\n2,-1\n", "line 3: @weight must be"),
        ("", "the file is empty"),
        (" \n,,\n", "holds no table"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "does not look like text"),
    ],
)
def test_a_broken_table_is_refused(read_text, text, message):
    with pytest.raises(wb.DataError, match=re.escape(message)):
        read_text(text)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (SAVED["a title"], "starts on line 3, so 'Rainfall by plot' is left out"),
        (SAVED["windows code page"], "was read as Windows-125"),
        ("x,c\n0.5,a\nabout 2,b\n1.5,a\n2,b\n", "'x' holds numbers, but is text because of 'about 2'"),
        ("x,c\n$5,a\n$7,b\n$9,a\n", "'x' is text, because its numbers carry a unit"),
        ("x,c\n1,yes\n2,Yes\n3,no\n", "'c' has both 'yes' and 'Yes'"),
    ],
)
def test_what_was_guessed_is_said(read_text, text, note):
    with pytest.warns(DataWarning, match=note):
        read_text(text)


def test_options_override_the_guesses(read_text):
    assert cells(read_text("x,c\n-9,NA\n2,?\n", missing="-9")) == {"x": [None, 2], "c": ["NA", "?"]}
    assert cells(read_text("město\nPlzeň\n".encode("cp1250"), encoding="cp1250")) == {"město": ["Plzeň"]}
    assert cells(read_text("a:b\n1:2\n", delimiter=":")) == {"a": [1], "b": [2]}
    dated = read_text("d,n\n20240131,1\n", date_format="%Y%m%d")
    assert cells(dated) == {"d": ["2024-01-31 00:00:00"], "n": [1]}


def test_free_text_and_identifiers_are_not_labels(read_text):
    rows = "".join(f"k{row},note {row % 70},c{row % 40}\n" for row in range(120))
    assert read_text("key,note,class\n" + rows).dtypes.tolist() == [STRINGS, STRINGS, "category"]


@pytest.mark.parametrize("ending", ["csv", "tsv", "csv.gz"])
@given(st.lists(st.tuples(st.floats(), st.floats()), min_size=1, max_size=8))
def test_every_double_is_kept(tmp_path_factory, ending, rows):
    frame, path = pd.DataFrame(rows, columns=["x", "y"]), tmp_path_factory.getbasetemp() / f"doubles.{ending}"
    wb.write(frame, path)
    pd.testing.assert_frame_equal(wb.read(path), frame, check_exact=True)


@pytest.mark.parametrize("ending", ["csv", "tsv"])
@given(
    st.lists(
        st.sampled_from(["NA", "?", "", None])
        | st.from_regex(r"""[ ,;"'\t]{0,2}[a-cé][a ,;|"'\n\t%\\]{0,4}[a ]""", fullmatch=True),
        min_size=1,
        max_size=6,
    )
)
def test_text_is_kept(tmp_path_factory, ending, texts):
    frame = pd.DataFrame({"n": np.arange(len(texts) + 1) + 0.5, "a, b": [*texts, "plain"]})
    path = tmp_path_factory.getbasetemp() / f"texts.{ending}"
    wb.write(frame, path)
    assert cells(wb.read(path)) == cells(frame)


NAMES = "| comment\nyes, no. | the classes\n\nage: continuous.\nid: ignore.\nband: 0.5, a\\,b,\n  very high.\n"


def test_names_declare_the_columns(read_text, tmp_path):
    (tmp_path / "a.names").write_text(NAMES, "utf-8")
    frame = read_text("|1x3 Cross validator\n30, k1, very high, no.\n?, k2, 0.5, no. | note\n", "a.test")
    assert cells(frame) == {"age": [30, None], "band": ["very high", "0.5"], "class": ["no", "no"]}
    assert list(frame["band"].cat.categories) == ["0.5", "a,b", "very high"]
    assert frame.attrs[DECLARED]
    with pytest.raises(wb.DataError, match="line 2: 'maybe' is not a label of 'class'"):
        read_text("1,k,0.5,yes\n2,k,0.5,maybe\n", "a.data")


def test_an_ignored_column_is_kept_only_on_request(read_text, tmp_path):
    (tmp_path / "a.names").write_text(NAMES, "utf-8")
    assert list(read_text("1,k,0.5,yes\n", "a.data")) == ["age", "band", "class"]
    assert cells(read_text("1,k,0.5,yes\n", "a.data", types={"id": "string"}))["id"] == ["k"]


def test_names_may_pick_the_class(read_text, tmp_path):
    (tmp_path / "a.names").write_text("sick.\nsick: t, f.\nage: continuous.\n", "utf-8")
    assert list(cells(read_text("t,3\n", "a.data")).items()) == [("age", [3]), ("sick", ["t"])]


@pytest.mark.parametrize("prose", ["1. Title: Plants\n\n2. Sources:\n  (a) Creator: nobody\n", "", "Made in 1990.\n"])
def test_prose_names_are_no_error(read_text, tmp_path, prose):
    (tmp_path / "a.names").write_text(prose, "utf-8")
    assert cells(read_text("1,a\n2,a\n", "a.data")) == {"att1": [1, 2], "att2": ["a", "a"]}


def test_points_before_three_digits_are_ambiguous_beside_semicolons(tmp_path):
    (path := tmp_path / "t.csv").write_text("v;y\n1.200;hi\n900;lo\n2.500;hi\n")
    with pytest.raises(wb.DataError, match="decimals or thousands"):
        wb.read(path)
    assert [wb.read(path, decimal=mark)["v"][0] for mark in ".,"] == [1.2, 1200]
    path.write_text("v;w\n1.200;0.5\n900;2\n")
    assert wb.read(path)["v"][0] == 1.2
    path.write_text("v;y\n5 314,5;hi\n1 000 000,25;lo\n12,5;hi\n")
    assert wb.read(path)["v"].tolist() == [5314.5, 1000000.25, 12.5]


def test_the_column_numbers_of_pandas_are_a_header(tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 3)).round(2)).assign(y=["a", "b"] * 25)
    wb.write(frame.set_axis(range(4), axis=1), tmp_path / "t.csv")
    assert wb.read(tmp_path / "t.csv").shape == (50, 4)


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx"])
@pytest.mark.parametrize("names", [[0], [0, 1], [0, 1, 2], [2020, 2021, 2019], ["1.5", "x"], range(900)])
def test_names_that_are_numbers_read_back_as_the_header(tmp_path, ending, names):
    frame = pd.DataFrame(np.arange(4 * len(names)).reshape(4, -1) * 1.5, columns=names)
    wb.write(frame, tmp_path / f"t.{ending}")
    assert cells(wb.read(tmp_path / f"t.{ending}")) == cells(frame.rename(columns=str))


@pytest.mark.parametrize("index", [False, True])
def test_so_do_those_that_pandas_writes(read_text, index):
    frame = pd.DataFrame(np.arange(12).reshape(4, 3) * 1.5)
    assert cells(read_text(frame.to_csv(index=index))) == cells(frame.rename(columns=str))


def test_a_name_that_is_also_a_label_reads_back_as_the_header(tmp_path):
    wb.write(frame := pd.DataFrame({"yes": ["yes", "no"], "red": ["NA", "red"]}), tmp_path / "t.csv")
    assert cells(wb.read(tmp_path / "t.csv")) == cells(frame)


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_labels_that_look_missing_are_kept(tmp_path, ending):
    labels = ["NA", "?", "??", " padded ", None, "plain", *[""] * (ending == "csv")]
    frame = pd.DataFrame({"c": labels, "n": [None if label is None else 1.5 for label in labels]})
    wb.write(frame, tmp_path / f"t.{ending}")
    assert cells(wb.read(tmp_path / f"t.{ending}")) == cells(frame)


def test_empty_quotes_are_missing_where_all_text_is_quoted(read_text):
    assert cells(read_text('"c","n"\n"New York",1\n"",2\n')) == {"c": ["New York", None], "n": [1, 2]}


@pytest.mark.parametrize(
    ("values", "kind", "expected"),
    [
        ("007 07 7 ? NaN", None, ["007", "07", "7", None, None]),
        ("0 10 7", None, [0, 10, 7]),
        ("007 0.5 7", None, [7, 0.5, 7]),
        ("007 07 7 N/A", "numeric", [7, 7, 7, None]),
        ("10 9 1.50 NA", "nominal", ["10", "9", "1.50", None]),
        ("1e3 2024-01-31 x", "string", ["1e3", "2024-01-31", "x"]),
        ("2024-01-31 2024-02-01", "nominal", ["2024-01-31", "2024-02-01"]),
        ("? ?", "nominal", [None, None]),
    ],
)
def test_codes_keep_their_spelling_unless_a_type_is_given(read_text, values, kind, expected):
    frame = read_text("v,c\n" + "".join(f"{value},a\n" for value in values.split()), types=kind and {"v": kind})
    assert cells(frame)["v"] == expected


def test_each_of_many_columns_has_its_own_type(read_text):
    names = ",".join(f"w{n}" for n in range(1500))
    for odd, expected in (("1.5", 1.5), ("07", "07"), ("9007199254740993", 9007199254740993), ("x", "x")):
        frame = read_text(f"{names}\n" + f"{'2.5,' * 1499}{odd}\n" * 3)
        assert cells(frame[["w1498", "w1499"]]) == {"w1498": [2.5] * 3, "w1499": [expected] * 3}


def test_uci_files_pad_their_numbers_with_zeros(read_text):
    assert cells(read_text("00202,01,a\n00043,12,a\n", "a.data", types={"att2": "nominal"})) == {
        "att1": [202, 43],
        "att2": ["01", "12"],
        "att3": ["a", "a"],
    }


def test_numbers_made_nominal_are_in_order_of_value(read_text):
    assert list(read_text("v\n10\n9\n1.5\n", types={"v": "nominal"})["v"].cat.categories) == ["1.5", "9", "10"]
    with pytest.raises(wb.DataError, match="line 3: 'v' cannot be made numeric, as 'few' is not a number"):
        read_text("v,c\n1,a\nfew,a\n2,a\n3,a\n", types={"v": "numeric"})


def test_an_index_that_clashes_with_a_column_is_not_dropped(tmp_path):
    frame = pd.DataFrame({"id": [5, 6], "x": [1.5, 2.5]})
    wb.write(frame.set_index("id", drop=False), tmp_path / "t.csv")
    assert list(wb.read(tmp_path / "t.csv")) == ["id", "x"]
    with pytest.raises(wb.DataError, match="both named 'id'"):
        wb.write(frame.rename_axis("id"), tmp_path / "t.csv")
