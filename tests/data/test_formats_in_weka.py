"""Files from Weka's own savers read as their ARFF does, and ours load in Weka."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import wekabench as wb
from tests.data.frames_support import frames, plain
from tests.data.test_arff_in_weka import load_in_weka, plain_instances
from tests.support import ARFF
from wekabench.data.frames import kind_of
from wekabench.weka.jvm import java

pytestmark = pytest.mark.filterwarnings("ignore::wekabench.data.faults.DataWarning")

CONVERTERS = {"xrff": "XRFF", "json": "JSON", "libsvm": "LibSVM", "dat": "SVMLight", "svmlight": "SVMLight"}
AWKWARD = r"""@relation 'r <x>'
@attribute 'n um' numeric
@attribute label {a,'b c','?','','it\'s','x\ny','\'(1-2]\''}
@attribute s string
@attribute d date "yyyy-MM-dd HH:mm"
@attribute k {u,v}
@data
-1.25,a,'he said "x"\n<y>&','2020-01-02 03:04',u,{2.5}
?,'?','?',?,?
1e20,'it\'s','a\\b% c:\\new','2021-01-02 03:04',v
1,'x\ny','\'q\'','2021-01-02 03:04',v
1,'\'(1-2]\'','','2021-01-02 03:04',v
{0 2.5,1 'b c',2 'x:y',3 '2021-01-02 03:04'}
{1 '',2 z,4 ?},{0.0001}
"""
BAGS = "@relation r\n@attribute bag relational\n@attribute x numeric\n@attribute y {p,q}\n@end bag\n"
BAGS += "@attribute k {u,v}\n@data\n'1,p\\n2,q',u\n?,v\n"


def converter(path, role):
    return java(f"weka.core.converters.{CONVERTERS[path.suffixes[0][1:]]}{role}")()


def save(arff, path):
    data, saver = load_in_weka(arff), converter(path, "Saver")
    data.setClassIndex(data.numAttributes() - 1)
    if path.suffix == ".gz":
        saver.setCompressOutput(True)
    saver.setInstances(data)
    saver.setFile(java("java.io.File")(str(path)))
    saver.writeBatch()
    return path


def load(path):
    loader = converter(path, "Loader")
    loader.setSource(java("java.io.File")(str(path)))
    return plain_instances(loader.getDataSet())


@pytest.mark.parametrize("ending", ["xrff", "xrff.gz", "json", "json.gz"])
@pytest.mark.parametrize("name", ["labor", "breast-cancer", "glass"])
def test_bundled_data_both_ways(tmp_path, name, ending):
    frame = wb.read(arff := ARFF / f"{name}.arff")
    theirs = wb.read(save(arff, tmp_path / f"theirs.{ending}"))
    pd.testing.assert_frame_equal(theirs, frame, check_exact=True)
    assert theirs.attrs == frame.attrs
    wb.write(frame, ours := tmp_path / f"ours.{ending}")
    assert load(ours) == plain(frame)


@pytest.mark.parametrize(("text", "ending"), [(AWKWARD, "xrff"), (AWKWARD, "json"), (BAGS, "xrff")], ids=range(3))
def test_what_weka_saves_reads_as_its_arff(tmp_path, text, ending):
    (arff := tmp_path / "a.arff").write_text(text, "utf-8")
    assert plain(wb.read(save(arff, tmp_path / f"a.{ending}"))) == plain(wb.read(arff))


def texts(frame):
    for name, column in frame.items():
        yield name
        if kind_of(column) == "relational":
            yield from (text for bag in column.dropna() for text in texts(bag))
        elif kind_of(column) in ("nominal", "string"):
            yield from column.astype("category").cat.categories


@pytest.mark.parametrize("ending", ["xrff", "json"])
@given(frame=st.booleans().flatmap(lambda sparse: frames(sparse=sparse, nested=True)))
def test_weka_loads_what_we_write_unchanged(tmp_path_factory, ending, frame):
    if ending == "xrff":
        # Weka's loader trims text, and XML has no control characters.
        assume(all(text == text.strip() and text.replace("\n", "").isprintable() for text in texts(frame)))
    else:
        # Weka's loader cannot tell these from its own quoting.
        assume(not any(text[:1] == "'" == text[-1:] for text in texts(frame)))
    wb.write(frame, path := tmp_path_factory.getbasetemp() / f"written.{ending}")
    assert load(path) == plain(frame)


def test_weka_loads_our_bags(tmp_path):
    (arff := tmp_path / "a.arff").write_text(BAGS, "utf-8")
    wb.write(wb.read(arff), tmp_path / "a.xrff")
    assert load(tmp_path / "a.xrff") == plain(wb.read(arff))


@pytest.mark.parametrize(("theirs", "ours"), [("a.libsvm", "b.libsvm"), ("a.dat", "b.svmlight")])
def test_libsvm_and_svmlight_both_ways(tmp_path, theirs, ours):
    frame = wb.read(arff := ARFF / "diabetes.arff")
    read = wb.read(saved := save(arff, tmp_path / theirs))
    assert plain(read) == load(saved)
    assert np.array_equal(read.iloc[:, :-1].to_numpy(float), frame.iloc[:, :-1].to_numpy())
    wb.write(frame, tmp_path / ours)
    assert load(tmp_path / ours) == load(saved)


def test_a_folder_has_the_rows_of_wekas_loader(tmp_path):
    for number in range(6):
        (path := tmp_path / f"class {number % 2}" / f"{number}.txt").parent.mkdir(exist_ok=True)
        path.write_bytes(f"text {number}\r\n".encode())
    loader = java("weka.core.converters.TextDirectoryLoader")()
    loader.setDirectory(java("java.io.File")(str(tmp_path)))
    theirs, ours = plain_instances(loader.getDataSet()), plain(wb.read(tmp_path))
    # Weka takes the files in whatever order the disk lists them.
    assert sorted(theirs["rows"]) == sorted(ours["rows"])
    assert [column[:2] for column in theirs["attributes"]] == [column[:2] for column in ours["attributes"]]
