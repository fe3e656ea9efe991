"""libsvm, SVMlight, XRFF, Weka's JSON, KEEL, Orange and folders of texts, without Java."""

import gzip
import json
import os
import threading

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

import wekabench as wb
from tests.data.frames_support import cells, frames, plain
from tests.support import ARFF
from wekabench.data.dataset import target_name
from wekabench.data.faults import DataWarning
from wekabench.data.files import checksum, find_files
from wekabench.data.formats import as_arff, weka_json, xrff
from wekabench.data.frames import is_sparse, kind_of

LIBSVM = "-1 1:1 3:0.5\n+1 2:-2e3\n-1\n"
KEEL = """@relation pumps
@attribute Class{worn, new}
@attribute Serial integer [1, 9]
@attribute Heat real[-5.0, 5.0]
@inputs Heat
@outputs Class
@data
worn, 1, <null>
new, 2, 0.5
"""
ORANGE = "walk\tname\tdoors\tsky\theat\tw\nd\tstring\tdiscrete\tsun light\\ rain\tc\tc\nclass\tmeta\t\t\t\tweight\n"
ORANGE += "yes\tAnn\t10\tlight rain\t1.5\t1\nno\tBo\t9\t?\t~\t2\n"
XRFF = """<dataset name="r"><header><attributes>
<attribute name="kind" type="nominal" class="yes"><labels><label> a </label><label>b</label></labels></attribute>
<attribute name="x" type="numeric"/>
</attributes></header><body><instances>
<instance><value>a</value><value>1.5</value></instance>
<instance weight="2"><value>
  b
</value><value missing="yes"/></instance>
<instance type="sparse"><value index="2">3</value></instance>
</instances></body></dataset>
"""
JSON = """{"header": {"relation": "r", "attributes": [
{"name": "kind", "type": "nominal", "class": true, "labels": ["a", "b"]},
{"name": "x", "type": "numeric"}]}, "data": [
{"values": ["a", 1.5]},
{"weight": 2, "values": ["b", null]},
{"sparse": true, "values": ["1:3"]}]}
"""


@pytest.mark.parametrize("name", ["a.libsvm", "a.svm", "a.txt", "a9a", "a.data", "a.csv"])
def test_libsvm_is_known_by_its_lines(read_text, name):
    frame = read_text(f"# made by hand\n{LIBSVM}", name)
    assert cells(frame) == {"att_1": [1, 0, 0], "att_2": [0, -2000, 0], "att_3": [0.5, 0, 0], "class": [-1, 1, -1]}
    assert frame["att_1"].sparse.npoints == 1


def test_svmlight_has_two_classes_comments_and_queries(read_text):
    with pytest.warns(DataWarning, match="qid"):
        frame = read_text("-1 qid:1 2:5 1:4 # doc 3:3\n1 qid:2 0:7\n", "a.dat")
    assert cells(frame) == {"att_0": [0, 7], "att_1": [4, 0], "att_2": [5, 0], "class": ["-1", "+1"]}


@pytest.mark.parametrize("seed", range(3))
def test_libsvm_agrees_with_scikit_learn_both_ways(tmp_path, seed):
    random = np.random.default_rng(seed)
    x = (random.normal(size=(30, 8)) * (random.random((30, 8)) < 0.3)).round(9)
    x[0, -1], y = 1, random.integers(3, size=30)
    dump_svmlight_file(x, y, str(tmp_path / "a.libsvm"), zero_based=False)
    frame = wb.read(tmp_path / "a.libsvm")
    assert np.array_equal(frame.to_numpy(float), np.column_stack([x, y]))
    wb.write(frame, tmp_path / "b.libsvm.gz")
    again = load_svmlight_file(str(tmp_path / "b.libsvm.gz"), zero_based=False)
    assert np.array_equal(again[0].toarray(), x) and np.array_equal(again[1], y)


def test_a_last_column_of_zeros_is_not_lost(tmp_path):
    wb.write(pd.DataFrame({"a": [1.0, 2], "b": 0.0, "y": pd.Categorical(["7", "3"])}), tmp_path / "a.libsvm")
    assert (tmp_path / "a.libsvm").read_text("utf-8") == "7 1:1 2:0\n3 1:2\n"


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (pd.DataFrame({"a": [np.nan], "y": 1}), "'a' has missing values"),
        (pd.DataFrame({"a": ["some text"], "y": 1}), "'a' is of type string"),
        (pd.DataFrame({"a": [1], "y": 1, "@weight": 2}), "weights"),
    ],
)
def test_libsvm_refuses_what_it_would_lose(tmp_path, frame, cause):
    with pytest.raises(wb.DataError, match=cause):
        wb.write(frame, tmp_path / "a.libsvm")


@pytest.mark.parametrize("ending", ["xrff", "json.gz"])
@given(frame=st.booleans().flatmap(lambda sparse: frames(sparse=sparse)))
def test_xrff_and_json_keep_everything_or_refuse(tmp_path_factory, ending, frame):
    path = tmp_path_factory.getbasetemp() / f"whole.{ending}"
    try:
        wb.write(frame, path)
    except wb.DataError as error:
        assert ("XML forbids" if ending == "xrff" else "is relational") in str(error)
        assume(False)
    assert plain(wb.read(path)) == plain(frame)


@pytest.mark.parametrize("ending", ["xrff", "json"])
def test_a_file_in_many_pieces(tmp_path, monkeypatch, ending):
    monkeypatch.setattr(as_arff, "_BATCH_BYTES", 300)
    monkeypatch.setattr(xrff, "_FEED_BYTES", 1013)
    monkeypatch.setattr(weka_json, "_BATCH_BYTES", 1000)
    labor = wb.read(ARFF / "labor.arff")
    wb.write(labor, path := tmp_path / f"labor.{ending}")
    pd.testing.assert_frame_equal(again := wb.read(path), labor)
    assert again.attrs == labor.attrs
    assert ending == "xrff" or len(json.loads(path.read_text("utf-8"))["data"]) == 57
    above, _, rest = path.read_text("utf-8").rpartition("good")
    path.write_text(f"{above}fine{rest}", "utf-8")
    with pytest.raises(wb.DataError, match=f"line {len(above.splitlines())}: the label 'fine' is not declared"):
        wb.read(path)


@pytest.mark.parametrize(("text", "name"), [(XRFF, "a.xrff"), (XRFF, "a.xml"), (JSON, "a.json"), (JSON, "a.json.txt")])
def test_the_class_is_the_target_wherever_it_stands(read_text, tmp_path, text, name):
    frame = read_text(text, name)
    assert cells(frame) == {"kind": ["a", "b", "a"], "x": [1.5, None, 3], "@weight": [1, 2, 1]}
    assert target_name(frame) == "kind" and is_sparse(frame)
    for ending in ("xrff", "json"):
        wb.write(frame, tmp_path / f"b.{ending}")
        assert target_name(wb.read(tmp_path / f"b.{ending}")) == "kind"


@pytest.mark.parametrize("ending", ["xrff", "json"])
def test_converting_a_table_declares_nothing_for_it(read_text, tmp_path, ending):
    wb.write(read_text("id,y\n1,0\n2,1\n"), tmp_path / f"a.{ending}")
    assert not wb.read(tmp_path / f"a.{ending}").attrs.get("declared")


def test_xrff_resolves_nothing(read_text, tmp_path):
    (tmp_path / "secret").write_text("b", "utf-8")
    (tmp_path / "outer.dtd").write_text('<!ENTITY x "b">', "utf-8")
    used = XRFF.replace("<value>a<", "<value>&x;<")
    for doctype, cause in (
        (f'[<!ENTITY x SYSTEM "{(tmp_path / "secret").as_uri()}">]', "line 1: the file declares an XML entity"),
        ('[<!ENTITY x "b">]', "line 1: the file declares an XML entity"),
        (f'SYSTEM "{(tmp_path / "outer.dtd").as_uri()}"', "line 5: the XML is broken .undefined entity"),
    ):
        for encoding in ("utf-8", "utf-16"):
            with pytest.raises(wb.DataError, match=cause):
                read_text(f"<!DOCTYPE dataset {doctype}>{used}".encode(encoding), "a.xrff")


@pytest.mark.parametrize("name", ["a.dat", "a.txt", "a.arff"])
def test_keel_outputs_go_last_and_other_columns_stay_out(read_text, name):
    with pytest.warns(DataWarning, match="left out 'Serial'"):
        frame = read_text(KEEL, name)
    assert cells(frame) == {"Heat": [None, 0.5], "Class": ["worn", "new"]}
    assert list(frame) == ["Heat", "Class"] and frame.attrs["declared"]
    assert list(read_text(KEEL, name, types={"Serial": "nominal"})) == ["Serial", "Heat", "Class"]


def test_several_outputs_are_all_targets(read_text):
    assert read_text(KEEL.replace("s Class", "s Class, Serial"), "a.dat").attrs["labels"] == ["Class", "Serial"]


@pytest.mark.parametrize(("name", "delimiter"), [("a.tab", "\t"), ("a.tsv", "\t"), ("a.csv", ",")])
def test_orange_types_and_roles(read_text, name, delimiter):
    with pytest.warns(DataWarning, match="left out 'name'"):
        frame = read_text(ORANGE.replace("\t", delimiter), name)
    assert plain(frame) == {
        "attributes": [
            ("doors", "nominal", ["9", "10"]),
            ("sky", "nominal", ["sun", "light rain"]),
            ("heat", "numeric", None),
            ("walk", "nominal", ["no", "yes"]),
        ],
        "rows": [["10", "light rain", 1.5, "yes"], ["9", None, None, "no"]],
        "weights": [1, 2],
    }


def test_orange_with_single_letters_no_roles_or_prefixes(read_text):
    for text in ("x\ty\nc\td\n\tclass\n1\t2\n", "x\ty\nc\td\n\n1\t2\n", "cD#y\tC#x\n2\t1\n", "x\ty\n\td\n\tc\n1\t2"):
        assert list(cells(read_text(text, "a.tab")).items()) == [("x", [1]), ("y", ["2"])]


def test_blank_lines_and_a_title_do_not_hide_oranges_header(read_text):
    for text in ("y\tx\nd\tc\n \nclass\t\n2\t1\n", "\ny\tx\n\t\nd\tc\nc\t\n2\t1\n"):
        assert list(cells(read_text(text, "a.tab")).items()) == [("x", [1]), ("y", ["2"])]
    assert list(read_text("y\tx\n\t\nclass\t\na\t1\n", "a.tab")) == ["x", "y"]
    assert list(read_text("Trips\ny\tx\nd\tc\nclass\n2\t1\n", "a.tab", ignore_lines=[1])) == ["x", "y"]


def test_ordinary_tables_are_not_taken_for_other_formats(read_text):
    assert read_text("cap\tgill\nc\td\nm\tc\n", "a.tsv").shape == (2, 2)
    assert read_text("cap\tsize\nc\t1\nm\t2\n", "a.tab").shape == (2, 2)
    assert read_text("C# years,C#\n1,2\n", "a.csv").shape == (1, 2)
    assert read_text("1 10:15 11:45\n2 09:30 12:00\n", "a.txt").shape == (2, 3)
    assert read_text("<id>,size\n1,2\n").shape == (1, 2)
    assert read_text("1.5\n2.5\n", "a.txt").shape == (2, 1)


@pytest.mark.parametrize(
    ("text", "name"), [(LIBSVM, "a"), (KEEL, "a.dat"), (ORANGE, "a.tab"), (XRFF, "a.xrff"), (JSON, "a.txt")]
)
@pytest.mark.filterwarnings("ignore::wekabench.data.faults.DataWarning")
def test_gzip_and_windows_change_nothing(read_text, text, name):
    windows = text.replace("\n", "\r\n")
    for content in (gzip.compress(text.encode()), windows.encode("utf-8-sig"), windows.encode("utf-16")):
        assert plain(read_text(content, name + ".gz" * content.startswith(b"\x1f"))) == plain(read_text(text, name))


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        (LIBSVM + "1 2:x\n", "a.txt", "line 4: expected an index and a number, as in 3:0.5, not '2:x'"),
        (LIBSVM + "\nyes 2:1\n", "a.libsvm", "line 5: a row starts with its class"),
        (LIBSVM + "1 2:1 2:3\n", "a.libsvm", "line 4: the index 2 is given twice"),
        (LIBSVM + "1 99999999999:1\n", "a.libsvm", "line 4: the index 99999999999 is past the limit"),
        ("1,4 2:1\n2 1:1\n", "a.txt", "line 1: the row has the classes '1,4'"),
        ("# nothing\n", "a.libsvm", "holds no rows"),
        (XRFF.replace("1.5", "abc"), "a.xrff", "line 5: expected a number for 'x', not 'abc'"),
        (XRFF.replace("<value>a</value>", ""), "a.xrff", "line 5: the row has 1 values for 2 attributes"),
        (XRFF.replace('index="2"', 'index="3"'), "a.xrff", "line 9: the index '3' is not from 1 to 2"),
        (XRFF.replace('weight="2"', 'weight="-2"'), "a.xrff", "line 6: the weight '-2'"),
        (XRFF.replace("1.5", "1<b>5</b>"), "a.xrff", "line 5: a value holds <b>"),
        (XRFF.replace('"numeric"', '"real"'), "a.xrff", "line 3: 'x' has the type 'real'"),
        (XRFF.replace('"x"', '"kind"'), "a.xrff", "line 3: the attribute 'kind' is declared twice"),
        (XRFF[:-30], "a.xrff", "the XML is broken"),
        ("<table/>", "a.xrff", "not XRFF"),
        (JSON.replace('"b", null', '"c", null'), "a.json", "line 5: the label 'c' is not declared"),
        (JSON.replace('"1:3"', '"3"'), "a.json", "line 6: a sparse value is written"),
        (JSON.replace('"numeric"', '"numeric", "weight": 2'), "a.json", "line 3: 'x' has an attribute weight"),
        (JSON.replace('["a", 1.5]', "7"), "a.json", "row 1 of the data has no list"),
        (JSON[:-4], "a.json", "line 6: the JSON is broken"),
        ('[{"a": 1}]', "a.json", "not Weka's JSON"),
        ("[" * 100_000, "a.json", "not Weka's JSON"),
        (KEEL.replace("s Class", "s Klass"), "a.dat", "line 6: @outputs names 'Klass'"),
        (KEEL.replace("0.5", "warm"), "a.dat", "line 9: expected a number"),
        (ORANGE.replace("\tlight rain", "\tsnow"), "a.tab", "line 4: the label 'snow' is not listed for 'sky'"),
        (ORANGE.replace("~", "warm"), "a.tab", "line 5: .*'warm'"),
        (ORANGE.replace("meta", "mata"), "a.tab", "line 3: 'mata' is not a role"),
        (ORANGE.replace("string", "basket"), "a.tab", "line 2: 'basket' is not a type"),
        ('{"a": 1, "b": 2}\n{"a": 3, "b": 4}\n', "a.txt", "is JSON, which is not read"),
        ("<html><p>Sign in, please</p></html>", "a.csv", "is XML or HTML"),
        ("alpha\nbeta\ngamma\n", "a.log", "in none of the formats.*format='csv'"),
        ("alpha\nbeta\ngamma\n", "a.dat", "in none of the formats"),
        ("a,b\n1,2\n", "a.sav", r"\.sav files are not read"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_input_gets_its_file_line_and_cause(read_text, text, name, message):
    with pytest.raises(wb.DataError, match=f"{name}.*{message}"):
        read_text(text, name)


def test_a_broken_line_can_be_left_out(read_text):
    assert len(read_text(LIBSVM + "1 2:x\n", "a.libsvm", ignore_lines=[4])) == 3


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_read_once(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=(LIBSVM, "utf-8"), daemon=True).start()
    assert wb.read(pipe).shape == (3, 4)


@pytest.fixture
def reviews(tmp_path):
    files = {"pos/b.txt": "fine, 100%\r\n", "pos/a": "très bon", "neg/c.txt": "", "neg/.DS_Store": "x", "README": "x"}
    for name, text in files.items():
        (path := tmp_path / "reviews" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    (tmp_path / "reviews/neg/d.txt.gz").write_bytes(gzip.compress("dull".encode("utf-16")))
    return tmp_path / "reviews"


def test_a_folder_of_texts(reviews):
    frame = wb.read(reviews)
    assert cells(frame) == {"text": ["", "dull", "très bon", "fine, 100%\r\n"], "@@class@@": ["neg"] * 2 + ["pos"] * 2}
    assert kind_of(frame["text"]) == "string" and find_files(reviews) == [reviews]
    before = checksum(reviews)
    (reviews / "pos/b.txt").rename(reviews / "neg/e.txt")
    assert checksum(reviews) != before


def test_other_folders_are_not_taken_for_texts(reviews):
    (reviews / "pos/cat.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1")
    with pytest.raises(wb.DataError, match=r"'pos/cat\.png' cannot be read"):
        wb.read(reviews)
    with pytest.raises(wb.DataError, match="'reviews/neg' cannot be read, as it is no file"):
        wb.read(reviews.parent)
    (reviews / "pos/cat.png").replace(reviews / "pos/cat.csv")
    with pytest.raises(wb.DataError, match="a folder of data files"):
        wb.read(reviews)


def test_only_wekas_json_is_found_in_folders(tmp_path):
    (tmp_path / "a.json").write_text(JSON, "utf-8")
    (tmp_path / "about.json").write_text('{"licence": "CC0"}', "utf-8")
    assert find_files(tmp_path) == [tmp_path / "a.json"]
