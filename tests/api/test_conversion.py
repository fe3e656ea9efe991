import json
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

import wekabench as wb
from tests.data.frames_support import cells
from tests.support import ARFF, wekabench
from wekabench.api import conversion
from wekabench.weka.jvm import java


def make(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def listing(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def header_in_weka(path):
    return java("weka.core.Instances")(java("java.io.StringReader")(path.read_text("utf-8")))


@pytest.mark.parametrize("processes", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_folders_are_mirrored_and_a_failure_stops_no_other_file(tmp_path, monkeypatch, processes):
    monkeypatch.setattr(conversion, "_WORTH_PROCESSES", 0 if processes else 100)
    make(
        tmp_path / "in",
        {"a.csv": "Title\nx,y\n1,2\n", "deep/bad.csv": "x,y\n1,2\n3\n", "deep/er/a.tsv": "x\ty\n3\t4\n"},
    )
    report = wb.convert(tmp_path / "in", to="arff.gz", out=tmp_path / "out", jobs=2)
    assert listing(tmp_path / "out") == ["a.arff.gz", "deep/er/a.arff.gz"]
    assert cells(wb.read(tmp_path / "out/deep/er/a.arff.gz")) == {"x": [3], "y": [4]}
    assert report["status"].tolist() == ["ok", "failed", "ok"]
    assert "bad.csv, line 3" in report["error"][1]
    assert "'Title' is left out" in report["notes"][0]
    assert cells(report[["rows", "columns"]]) == {"rows": [1, None, 1], "columns": [2, None, 2]}


def test_a_clash_is_refused_before_anything_is_written(tmp_path):
    source = make(tmp_path / "in", {"a.csv": "x\n1\n", "b.data": "1\n", "B.test": "2\n"})
    with pytest.raises(wb.UsageError, match=r"B\.test and .*b\.data would both be written"):
        wb.convert(source, to="arff", out=tmp_path / "out")
    assert not (tmp_path / "out").exists()
    wb.convert([source, source / "a.csv"], to="arff", out=tmp_path / "out", keep_endings=True)
    assert listing(tmp_path / "out") == ["B.test.arff", "a.csv.arff", "b.data.arff"]


def test_an_input_is_overwritten_only_if_asked(tmp_path):
    source = make(tmp_path / "in", {"a.csv": "x;y\n1,5;2\n"})
    with pytest.raises(wb.UsageError, match="is an input"):
        wb.convert(source / "a.csv", to="csv", out=source / ".." / "in")
    assert (source / "a.csv").read_text("utf-8") == "x;y\n1,5;2\n"
    wb.convert(source, to="csv", out=source, overwrite=True)
    assert (source / "a.csv").read_text("utf-8") == "x,y\n1.5,2\n"


@pytest.mark.parametrize("to", ["arff", "csv.gz", "xlsx", "parquet"])
def test_another_file_is_kept_unless_it_would_not_change(tmp_path, to):
    source, output = make(tmp_path / "in", {"a.csv": "x\n1\n"}), tmp_path / "out" / f"a.{to}"
    for pause in (1.1 * (to == "xlsx"), 0):
        assert wb.convert(source, to=to, out=output.parent)["status"].tolist() == ["ok"]
        time.sleep(pause)
    output.write_bytes(b"mine")
    assert "pass --overwrite" in wb.convert(source, to=to, out=output.parent)["error"][0]
    assert [path.read_bytes() for path in output.parent.iterdir()] == [b"mine"]
    wb.convert(source, to=to, out=output.parent, overwrite=True)
    assert cells(wb.read(output)) == {"x": [1]}


def test_filtering_keeps_another_file_too(tmp_path):
    make(tmp_path, {"iris.arff": "mine"})
    assert wb.filter_files(ARFF / "iris.arff", "Normalize", out=tmp_path)["status"].tolist() == ["failed"]
    assert (tmp_path / "iris.arff").read_text("utf-8") == "mine"


def test_codes_keep_their_spelling(tmp_path):
    wb.convert(make(tmp_path / "in", {"a.csv": "agent,n\n007,1\n07,2\n7,3\n"}), to="arff", out=tmp_path)
    assert (tmp_path / "a.arff").read_text("utf-8").endswith("@data\n007,1\n07,2\n7,3\n")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize(("number", "to", "files"), [(signal.SIGINT, "csv.gz", 1), (signal.SIGTERM, "xlsx", 2)])
def test_a_stopped_conversion_leaves_nothing(tmp_path, number, to, files):
    header = "@relation r\n" + "".join(f"@attribute x{n} real\n" for n in range(10)) + "@data\n"
    rows = "".join(",".join(map(str, row)) + "\n" for row in np.random.default_rng(0).random((2000, 10)).tolist())
    make(tmp_path / "in", {f"{n}.arff": header + rows * (400 // files**3) for n in range(files)})
    command = [sys.executable, "-m", "wekabench", "convert", "in", "--to", to, "--out", "out", "--jobs", "2"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not list(tmp_path.glob("out/.*")):
            time.sleep(0.02)
        process.send_signal(number)
        assert "Traceback" not in process.communicate()[1]
    assert (process.returncode, listing(tmp_path / "out")) == (128 + number, [])


def test_outputs_inside_the_input_folder_are_not_converted_again(tmp_path):
    make(tmp_path, {"a.csv": "x\n1\n"})
    for _ in range(2):
        wb.convert(tmp_path, to="arff", out=tmp_path / "out")
    assert listing(tmp_path) == ["a.csv", "out/a.arff"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"to": "arf"}, "did you mean arff"),
        ({"read": {"shet": "a"}}, "did you mean sheet"),
        ({"jobs": 0}, "at least 1"),
    ],
)
def test_bad_usage_is_refused_first(tmp_path, arguments, cause):
    with pytest.raises(wb.UsageError, match=cause):
        wb.convert(ARFF, **{"to": "csv", "out": tmp_path, **arguments})
    assert not listing(tmp_path)


def test_a_common_header_makes_files_compatible_in_weka(tmp_path):
    source = make(
        tmp_path / "in",
        {
            "1.csv": "room,seen,sky,play\n01,2024-01-01,sun,no\n4B,2024-01-02,rain,yes\n",
            "2.csv": "sky,play,room,seen\nsnow,yes,1,\nsun,no,7,\n",
            "3.csv": "room,seen,sky\n7,2024-01-03,rain\n",
            "4.csv": "room,seen,skies,play\n7,,sun,no\n",
        },
    )
    wb.convert(source, to="arff", out=tmp_path / "apart")
    assert not header_in_weka(tmp_path / "apart/1.arff").equalHeaders(header_in_weka(tmp_path / "apart/2.arff"))

    report = wb.convert(source, to="arff", out=tmp_path / "out", common_header=True)
    first, *others = (header_in_weka(tmp_path / f"out/{name}.arff") for name in "123")
    assert [first.equalHeadersMsg(other) for other in others] == [None, None]
    second = wb.read(tmp_path / "out/2.arff")
    assert cells(second) == {"room": ["01", "7"], "seen": [None, None], "sky": ["snow", "sun"], "play": ["yes", "no"]}
    assert list(second["sky"].cat.categories) == ["sun", "rain", "snow"]
    assert "has no 'play'" in report["notes"][2]
    assert "no column 'skies'" in report["error"][3]


def test_a_common_header_reaches_into_relations_and_keeps_weights(tmp_path):
    text = "@relation r\n@attribute b relational\n@attribute c {{{0}}}\n@end b\n@data\n{0},{{2}}\n"
    source = make(tmp_path / "in", {"a.arff": text.format("x"), "b.arff": text.format("y")})
    wb.convert(source, to="arff", out=tmp_path / "out", common_header=True)
    frame = wb.read(tmp_path / "out/b.arff")
    assert (list(frame["b"][0]["c"].cat.categories), list(frame["b"][0]["c"])) == (["x", "y"], ["y"])
    assert frame["@weight"].tolist() == [2]


def test_dates_and_numbers_cannot_share_a_header(tmp_path):
    source = make(tmp_path / "in", {"a.csv": "d\n2024-01-01\n2024-01-02\n", "b.csv": "d\n5\n"})
    report = wb.convert(source, to="arff", out=tmp_path / "out", common_header=True)
    assert "'d' is numeric here and date in another file" in report["error"][1]


def test_the_command(tmp_path):
    make(tmp_path / "in", {"bad.csv": "x,y\n1,2\n3\n", "good.csv": "x,y\n-9,2\n"})
    shutil.copy(ARFF / "iris.arff", tmp_path / "in")
    done = wekabench("convert", "in", "--to", "parquet", "--out", "out", "--read", "missing=-9", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "Wrote 2 of 3 files to out.\n")
    assert len(done.stderr.splitlines()) == 1 and "bad.csv, line 3" in done.stderr
    assert cells(wb.read(tmp_path / "out/good.parquet")) == {"x": [None], "y": [2]}
    done = wekabench(
        "convert", "in/bad.csv", "--to", "tsv", "--out", "out", "--read", "ignore_lines=3", "--json", cwd=tmp_path
    )
    assert (done.returncode, json.loads(done.stdout)[0]["rows"]) == (0, 1)
