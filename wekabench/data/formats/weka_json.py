"""The JSON that Weka's ``JSONSaver`` writes: a ``header`` with attributes, and ``data`` with a list of values a row."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wekabench.data import attrs
from wekabench.data.arff.tokens import quote
from wekabench.data.columns import TEXT
from wekabench.data.faults import Fault, shown
from wekabench.data.formats.as_arff import Declared, RowFault, Rows, frame_from, spelled_out, without_collector
from wekabench.data.frames import label_text
from wekabench.data.lines import as_bytes, join, join_groups
from wekabench.data.options import Options, Writing
from wekabench.data.source import line_at, load_document

#: Weka's stand-in for a backslash. Its scanner misreads JSON's own escape for one.
_BACKSLASH = "@@-@@"
_ESCAPES = {"\\": _BACKSLASH, '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t", "\b": "\\b", "\f": "\\f"}
#: Weka saves a value as ARFF would quote it.
_QUOTED = r"^'(?:[^'\\\n\r]|\\[^\n\r])*'$"
_NOTE = "wekabench"
_BATCH_BYTES = 1 << 21


@without_collector()
def read(path: Path, options: Options) -> pd.DataFrame:
    text = load_document(path, options.encoding)
    try:
        whole = json.loads(text.decode(), strict=False)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":
            raise _foreign() from error
        raise Fault(f"the JSON is broken ({error.msg.removesuffix(' at').lower()})", error.lineno) from error
    except (RecursionError, ValueError) as error:
        raise _foreign() from error
    try:
        header, data = whole["header"], whole["data"]
        attributes = list(map(_attribute, header["attributes"]))
        relation, note = _restored(header.get("relation", "")), _restored(header.get(_NOTE, ""))
    except (TypeError, KeyError, AttributeError) as error:
        raise _foreign() from error
    if not isinstance(data, list):
        raise _foreign()
    size = _BATCH_BYTES * len(data) // len(text) + 1
    batches = (_rows(data[start : start + size], start) for start in range(0, len(data), size))
    try:
        return frame_from(relation, attributes, batches, note, partial(_line_of, text))
    except UnicodeEncodeError as error:
        raise Fault(f"the text {error.object[error.start : error.end]!a} is not valid Unicode") from error


def _foreign() -> Fault:
    return Fault(
        "this is not Weka's JSON, which has a header of attributes and a list of data; "
        "read other JSON with pandas.read_json, and pass the frame"
    )


def _restored(text: object) -> str:
    if not isinstance(text, str | int | float):
        raise Fault(f"the header has {shown(json.dumps(text))} where a name or a label should be")
    return label_text(text).replace(_BACKSLASH, "\\")


def _attribute(given: dict[str, Any]) -> Declared:
    labels = ["?" if label == "'?'" else _restored(label) for label in given.get("labels", ())]
    pattern = _restored(given.get("dateformat") or "")
    weight = str(given.get("weight", 1))
    return Declared(_restored(given["name"]), str(given["type"]), given.get("class") is True, weight, labels, pattern)


def _rows(data: list[Any], above: int) -> Rows:
    for row, each in enumerate(data, above):
        if not (isinstance(each, dict) and isinstance(each.get("values"), list)):
            raise RowFault(f'row {row + 1} of the data has no list of "values"', row)
    values = [each["values"] for each in data]
    try:
        lists = pa.array(values, pa.large_list(TEXT))
    except pa.ArrowTypeError:
        # Other programs write numbers without quotes.
        lists = pa.array([[v if v is None else _bare(v) for v in row] for row in values], pa.large_list(TEXT))
    cells, edges = pc.replace_substring(lists.values, _BACKSLASH, "\\"), np.asarray(lists.offsets)
    sparse = np.array([each.get("sparse") is True for each in data])
    indices = pa.nulls(len(cells), pa.int64())
    if (indexed := sparse.repeat(np.diff(edges))).any():
        pairs = pc.extract_regex(cells, r"(?s)^(?P<index>\d{1,9}):(?P<value>.*)")
        if (wrong := indexed & np.asarray(pairs.is_null())).any():
            row = above + int(np.searchsorted(edges, wrong.argmax(), side="right")) - 1
            raise RowFault(f'a sparse value is written as in "3:2.5", not {shown(cells[wrong.argmax()])}', row)
        index, value = pairs.flatten()
        indices, cells = pc.if_else(indexed, index, None).cast(pa.int64()), pc.if_else(indexed, value, cells)
    ready = pc.or_(pc.equal(cells, "?"), pc.match_substring_regex(cells, _QUOTED))
    weights = pa.array([None if (weight := each.get("weight", 1)) == 1 else str(weight) for each in data], TEXT)
    return Rows(pc.if_else(ready, cells, quote(cells)), indices, edges, sparse, weights)


def _bare(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _line_of(text: bytes, part: str, number: int) -> int | None:
    """Python's parser keeps no lines, but each attribute and each row has a key of its own to count."""
    key = rb'(?<!\\)"%s"\s*:' % (b"name" if part == "attribute" else b"values")
    found = next(islice(re.finditer(key, text), number, None), None)
    return line_at(text, found.start()) if found else None


def write(frame: pd.DataFrame, writing: Writing) -> Iterator[Any]:
    attributes, target, batches = spelled_out(frame, writing)
    declared = []
    for each in attributes:
        if each.inner:
            raise Fault(f"{shown(each.name)} is relational, which Weka's JSON cannot hold; write ARFF or XRFF instead")
        labels = ", ".join(_string("'?'" if label == "?" else label) for label in each.labels)
        more = {"nominal": f', "labels": [{labels}]', "date": f', "dateformat": {_string(each.pattern)}'}
        facts = f'"type": "{each.kind}", "class": {json.dumps(each.name == target)}, "weight": 1.0'
        declared.append(f'{{"name": {_string(each.name)}, {facts}{more.get(each.kind, "")}}}')
    note = f'"{_NOTE}": {_string(note)}, ' if (note := attrs.note_of(frame)) else ""
    yield f'{{"header": {{"relation": {_string(writing.relation)}, {note}"attributes": [\n'.encode()
    yield ",\n".join(declared).encode() + b'\n]}, "data": [\n'
    for number, rows in enumerate(batches):
        lines = memoryview(as_bytes(_lines(rows)))
        yield from (b",\n" * bool(number), lines[: -len(",\n")])
    yield b"\n]}\n"


def _lines(rows: Rows) -> pa.Array:
    cells = rows.cells
    if pc.any(wrong := pc.match_substring(cells, _BACKSLASH)).as_py():
        _string(cells.filter(wrong)[0].as_py())
    # Weka's loader leaves the quotes on a string, so only text that would be misread without them gets any.
    unclear = pc.or_(pc.equal(cells, "?"), pc.match_substring_regex(cells, _QUOTED))
    cells = (pc.if_else(unclear, quote(cells), cells) if pc.any(unclear).as_py() else cells).fill_null("?")
    for character, escape in _ESCAPES.items():
        cells = pc.replace_substring(cells, character, escape)
    values = join_groups(join('"', join(rows.indices.cast(TEXT), ":"), cells, '"', missing=""), rows.edges, ", ")
    # Weka's scanner wants a point in a weight, and no exponent.
    weights = [np.format_float_positional(float(w), trim="0") if w else "1.0" for w in rows.weights.to_pylist()]
    sparse = pa.array(rows.sparse).cast(TEXT)
    return join('{"sparse": ', sparse, ', "weight": ', pa.array(weights, TEXT), ', "values": [', values, "]},")


def _string(text: str) -> str:
    if _BACKSLASH in text:
        raise Fault(f"the text {shown(text)} holds {_BACKSLASH}, which in Weka's JSON means a backslash")
    return f'"{text.translate(str.maketrans(_ESCAPES))}"'
