"""Our reader and writer against Weka's own ArffLoader."""

import random
import re
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wekabench as wb
from tests.data.frames_support import awkward_text, frames, plain
from tests.support import ARFF, MIRROR, needs_mirror
from wekabench.data.arff.dates import parse_dates
from wekabench.data.faults import DataWarning
from wekabench.weka.jvm import java

KINDS = ("numeric", "nominal", "string", "date", "relational")


def load_in_weka(path):
    loader = java("weka.core.converters.ArffLoader")()
    loader.setFile(java("java.io.File")(str(path)))
    return loader.getDataSet()


def plain_instances(data):
    attributes = [data.attribute(index) for index in range(data.numAttributes())]
    header, columns = [], []
    for index, attribute in enumerate(attributes):
        kind = KINDS[attribute.type()]
        labels = [str(attribute.value(code)) for code in range(attribute.numValues())] if kind != "relational" else []
        header.append((str(attribute.name()), kind, labels if kind == "nominal" else None))
        values = np.array(data.attributeToDoubleArray(index)).tolist()
        columns.append([None if np.isnan(value) else _cell(attribute, kind, labels, value) for value in values])
    weights = [float(data.instance(row).weight()) for row in range(data.numInstances())]
    return {"attributes": header, "rows": [list(row) for row in zip(*columns, strict=True)], "weights": weights}


def _cell(attribute, kind, labels, value):
    if kind == "relational":
        return plain_instances(attribute.relation(int(value)))
    return labels[int(value)] if kind in ("nominal", "string") else value


@given(st.booleans().flatmap(lambda sparse: frames(sparse=sparse)))
def test_weka_loads_what_we_write_unchanged(tmp_path_factory, frame):
    path = tmp_path_factory.getbasetemp() / "written.arff"
    wb.write(frame, path)
    assert plain_instances(load_in_weka(path)) == plain(frame)


@st.composite
def spelled(draw, text):
    """One of the many ways to write a token."""
    if text not in ("", "?") and all(c > " " and c not in ",%'\"{}" for c in text) and draw(st.booleans()):
        return text
    mark, style = draw(st.sampled_from("'\"")), draw(st.sampled_from(["least", "octal", "eager"]))
    escapes = {"\n": "\\n", "\r": "\\r", "\\": "\\\\", mark: f"\\{mark}"}
    if style == "octal":
        escapes = {c: f"\\{ord(c):03o}" for c in text if ord(c) < 256}
    elif style == "eager":
        escapes |= {"\t": "\\t", "%": "\\%", "'": "\\'", '"': '\\"', "é": "\\é"}
    return mark + "".join(escapes.get(c, c) for c in text) + mark


@st.composite
def arff_texts(draw):
    """Valid files as people and programs write them."""

    def line(*tokens):
        gaps = st.sampled_from([",", ", ", " ", "\t", " , ", ",,"])
        ends = st.sampled_from(["\n", "\r\n", ",\n", " % it's {a} \"note\n", "\n\n", "\n% 'x\n"])
        return "".join(token + draw(gaps) for token in tokens[:-1]) + tokens[-1] + draw(ends)

    numbers = st.floats(allow_nan=False, allow_infinity=False).map(repr) | st.sampled_from(
        ["+1", ".5", "5.", "1E3", "007", "-Infinity", "NaN", "1e999", "1.5f", "' 2 '", "0.1234567890123456789012"]
    )
    text, columns = line("@RELATION", "r"), []
    for name in draw(st.lists(awkward_text, min_size=1, max_size=4, unique=True)):
        kind = draw(st.sampled_from(["numeric", "REAL", "Integer", "string", "nominal"]))
        labels = draw(st.lists(awkward_text, min_size=1, max_size=3, unique=True))
        declared = ["{", *(draw(spelled(label)) for label in labels), "}"] if kind == "nominal" else [kind]
        text += line("@Attribute", draw(spelled(name)), *declared)
        values = st.sampled_from(labels).flatmap(spelled) if kind in ("string", "nominal") else numbers
        columns.append((kind, values | st.just("?")))
    text += line("@data")
    for _ in range(draw(st.integers(0, 5))):
        row = [draw(values) for _, values in columns]
        if draw(st.integers(0, 3)) == 0:
            kept = [at for at, (kind, _) in enumerate(columns) if kind == "string" or draw(st.booleans())]
            row = ["{" + ",".join(f"{at} {row[at]}" for at in kept) + "}"]
        text += line(*row, *draw(st.sampled_from([[], [], ["{2.5}"], ["{ 0 }"]])))
    return text


@settings(max_examples=80)
@given(arff_texts())
def test_we_read_generated_files_as_weka_does(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "generated.arff"
    path.write_bytes(text.encode())
    assert plain(wb.read(path)) == plain_instances(load_in_weka(path))


@pytest.mark.parametrize(
    "pattern",
    [
        "yyyy-MM-dd",
        "yyyyMMddHHmmssSSS",
        "d/M/yy h:mm a",
        "EEE, dd MMM yyyy HH:mm:ss Z",
        "EEEE d MMMM yyyy G",
        "EEE MMM dd HH:mm:ss zzz yyyy",
        "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
        "yyyy.DDD kk 'o''clock'",
        "KK:mm a",
        "MM-yyyy",
    ],
)
def test_date_patterns_mean_what_they_do_in_weka(tmp_path, pattern):
    formatter, lines = java("java.text.SimpleDateFormat")(pattern), []
    moments = np.random.default_rng(1).integers(100e9, 1.7e12, 30).tolist()
    for moment, zone in zip(moments, ["UTC", "America/New_York", "GMT+05:30"] * 10, strict=True):
        formatter.setTimeZone(java("java.util.TimeZone").getTimeZone(zone))
        lines.append(f'"{formatter.format(java("java.util.Date")(moment))}"\n')
    path = tmp_path / "dates.arff"
    path.write_text(f'@relation r\n@attribute d date "{pattern}"\n@data\n{"".join(lines)}', "utf-8")
    assert plain(wb.read(path)) == plain_instances(load_in_weka(path))


@pytest.mark.filterwarnings("ignore::wekabench.data.faults.DataWarning")
@pytest.mark.parametrize(
    "pattern",
    [
        "yyyy-MM-DD",
        "YYYY-MM-dd",
        "YYYY-MM-DD",
        "YY-MM-dd EEE",
        "yyyy-MM-dd HH:MM",
        "yyyy-mm-dd HH:mm",
        "yyyy-MM-dd EEE",
        "yyyy-MM u",
        "EEE",
        "yyyy-DD dd",
        "yyyy YYYY",
        "YYYY yyyy",
        "HH:mm a",
        "kk hh",
        "KK a",
        "yyyy MMM MM",
        "yyyy-MM-dd HH zzz",
    ],
)
def test_odd_dates_are_read_or_refused_as_in_weka(pattern):
    """Each field is drawn by itself, so they often contradict one another."""
    chance, parser = random.Random(pattern), java("java.text.SimpleDateFormat")(pattern)
    parser.setLenient(False)
    words = {"EEE": "Mon Tue Sun", "MMM": "Jan Jun", "a": "AM PM", "zzz": "BST IST AEST AEDT NZST NZDT ACST AKST NST"}
    words |= dict.fromkeys(["yyyy", "YYYY"], "2017 2020 2021 2022") | {"u": "1 3 7"}
    texts = [
        re.sub(r"(\w)\1*", lambda field: chance.choice(words.get(field[0], "01 01 06 12 13 15 31").split()), pattern)
        for _ in range(150)
    ]
    parsed = [parser.parse(text, java("java.text.ParsePosition")(0)) for text in texts]
    ours = parse_dates(pa.array(texts), pattern).astype("M8[ms]")
    assert any(parsed)
    assert [None if np.isnat(each) else int(each.astype(int)) for each in ours] == [
        None if each is None else int(each.getTime()) for each in parsed
    ]


def test_a_week_year_is_pointed_out(read_text):
    with pytest.warns(DataWarning, match="the year is yyyy"):
        read_text("@relation r\n@attribute d date YYYY-MM-dd\n@data\n2021-06-15\n", "a.arff")


def test_a_last_value_needs_no_closing_quote(tmp_path):
    path = tmp_path / "notes.arff"
    rows = "good,'fine'\nbad,'too late, 50% off’\ngood,\"it's hot\nbad,'\ngood,warm\n"
    path.write_text("@relation r\n@attribute c {good,bad}\n@attribute s string\n@data\n" + rows, "utf-8")
    with pytest.warns(DataWarning, match="on line 6 and 2 more the last value has no closing quote"):
        assert plain(wb.read(path)) == plain_instances(load_in_weka(path))


def check_folder(folder):
    paths = sorted(folder.glob("*.arff"))
    assert len(paths) > 10
    for path in paths:
        assert plain(wb.read(path)) == plain_instances(load_in_weka(path)), path


def test_the_bundled_files_read_as_in_weka():
    check_folder(ARFF)


@pytest.mark.slow
@needs_mirror
def test_the_public_arff_files_read_as_in_weka():
    check_folder(Path(MIRROR).parent / "arff-uci")
