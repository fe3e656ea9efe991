"""XRFF, Weka's XML form of ARFF."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser
from xml.parsers import expat

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wekabench.data import attrs, limits
from wekabench.data.arff.header import Declaration
from wekabench.data.arff.tokens import quote
from wekabench.data.columns import TEXT
from wekabench.data.faults import Fault, shown
from wekabench.data.formats.as_arff import (
    Declared,
    RowFault,
    Rows,
    arff_lines,
    frame_from,
    rows_of,
    spelled_out,
    without_collector,
)
from wekabench.data.lines import as_bytes, join, join_groups
from wekabench.data.options import Options, Writing
from wekabench.data.source import line_at, load_document

_FEED_BYTES = 1 << 20
#: What Java's ``trim`` takes off, as far as XML allows it.
_PADDING = " \t\r\n"
_NOTE = "wekabench "
#: The part of the prolog that gives every value a default attribute, which would double the parser's work.
_DEFAULTS = re.compile(rb'<!ATTLIST (?:value missing|instance type) \([\w|]+\) "(?:no|normal)">')
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
_FORBIDDEN = "[\0-\b\v\f\x0e-\x1f\ufffe\uffff]"
_ELEMENTS = "dataset header notes attributes attribute labels label body instances instance value"
# Weka's loader validates, so the file must declare whatever it uses.
_PROLOG = """<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE dataset [
{}
<!ATTLIST dataset name CDATA #IMPLIED version CDATA #IMPLIED xml:space (preserve) #IMPLIED>
<!ATTLIST attribute name CDATA #IMPLIED type CDATA #IMPLIED format CDATA #IMPLIED class CDATA #IMPLIED>
<!ATTLIST instance type CDATA #IMPLIED weight CDATA #IMPLIED>
<!ATTLIST value index CDATA #IMPLIED missing CDATA #IMPLIED>
]>
""".format("\n".join(f"<!ELEMENT {name} ANY>" for name in _ELEMENTS.split()))


@without_collector()
def read(path: Path, options: Options) -> pd.DataFrame:
    text = load_document(path, options.encoding)
    # The parser fetches nothing, and with no entity declared it has nothing to expand.
    if (found := text.find(b"<!ENTITY")) >= 0:
        raise Fault("the file declares an XML entity, which XRFF has no use for; remove it", line_at(text, found))
    trees = _growing_tree(text)
    root = next((root for root in trees if root.find("body") is not None or root.tag != "dataset"), Element(""))
    if (declared := root.find("header/attributes")) is None or root.tag != "dataset":
        raise Fault("this XML is not XRFF, which is a <dataset> with a <header> of <attributes> and a <body>")
    padding = "" if root.get("{http://www.w3.org/XML/1998/namespace}space") == "preserve" else _PADDING
    attributes = _attributes(declared, padding, 0)
    notes = root.findtext("header/notes", "")
    note = notes.removeprefix(_NOTE) if notes.startswith(_NOTE) else None
    batches = _batches(chain([root], trees), attributes, padding)
    return frame_from(root.get("name", ""), attributes, batches, note, partial(_line_of, text))


def _growing_tree(text: bytes) -> Iterator[Element]:
    """The root as the parser goes, so that rows can be taken out and the tree stays small. At the end, a mark."""
    builder = TreeBuilder()
    holder = builder.start("", {})
    parser = XMLParser(target=builder, encoding="utf-8")
    try:
        for start in range(0, len(text), _FEED_BYTES):
            piece = text[start : start + _FEED_BYTES]
            parser.feed(piece if start else _DEFAULTS.sub(b"", piece, 2))
            yield from holder
        parser.close()
    except ParseError as error:
        raise Fault(f"the XML is broken ({str(error).partition(':')[0]})", error.position[0]) from error
    if (instances := holder.find("*/body/instances")) is not None:
        instances.append(Element("instance"))
    yield from holder


def _attributes(parent: Element, padding: str, depth: int) -> list[Declared]:
    if depth > limits.NESTING:
        raise Fault(f"relational attributes are nested deeper than the limit of {limits.NESTING}")
    return [
        Declared(
            each.get("name", ""),
            each.get("type", ""),
            each.get("class") == "yes",
            next((p.text or "" for p in each.iterfind("metadata/property") if p.get("name") == "weight"), "1").strip(),
            [(label.text or "").strip(padding) for label in each.iterfind("labels/label")],
            each.get("format"),
            [inner for group in each.findall("attributes") for inner in _attributes(group, padding, depth + 1)],
        )
        for each in parent.findall("attribute")
    ]


def _batches(trees: Iterator[Element], attributes: list[Declared], padding: str) -> Iterator[Rows]:
    above = 0
    for root in trees:
        # The last row may still be open.
        if (parent := root.find("body/instances")) is not None and (done := parent[:-1]):
            del parent[:-1]
            yield _rows(done, attributes, padding, above)
            above += len(done)
    if parent is None or len(root.findall("body/*")) > 1:
        raise Fault("the <body> must hold one <instances>")


def _rows(instances: list[Element], attributes: list[Declared], padding: str, above: int) -> Rows:
    values = list(chain.from_iterable(instances))
    counts = np.fromiter(map(len, instances), np.int64, len(instances))
    edges = np.append(0, np.cumsum(counts))

    def fault(cause: str, cell: int) -> RowFault:
        return RowFault(cause, above + int(np.searchsorted(edges, cell, side="right")) - 1)

    if stray := next((row for row, each in enumerate(instances, 1) if each.tag != "instance"), 0):
        raise RowFault(f"<{instances[stray - 1].tag}> stands where an <instance> should", above + stray - 1)
    sparse = np.array([each.get("type") == "sparse" for each in instances], bool)
    columns = np.arange(len(values)) - edges[:-1].repeat(counts)
    if (indexed := sparse.repeat(counts)).any():
        written = pa.array([value.get("index", "") for value in values], TEXT)
        sound = np.asarray(pc.match_substring_regex(written, r"^\d{1,9}$"))
        columns = np.where(indexed, np.asarray(pc.if_else(sound, written, "0").cast(pa.int64())) - 1, columns)
        if (wrong := indexed & ((columns < 0) | (columns >= len(attributes)))).any():
            cell = int(wrong.argmax())
            raise fault(f"the index {shown(written[cell])} is not from 1 to {len(attributes)}", cell)
    texts = [None if value.get("missing") == "yes" else value.text or "" for value in values]
    for cell in np.flatnonzero(np.fromiter(map(len, values), np.int64, len(values))).tolist():
        inner = attributes[columns[cell]].inner if columns[cell] < len(attributes) else []
        if not inner or values[cell].find("instances") is None:
            raise fault(f"a value holds <{values[cell][0].tag}>; in text, < is written &lt;", cell)
        try:
            lines = arff_lines(_rows(values[cell].findall("instances/*"), inner, padding, 0), len(inner))
        except RowFault as error:
            raise fault(f"inside {shown(attributes[columns[cell]].name)}, {error.cause}", cell) from None
        texts[cell] = "\n".join(lines.to_pylist())
    cells = quote(pc.ascii_trim(pa.array(texts, TEXT), padding))
    weights = pa.array([each.get("weight") for each in instances], TEXT)
    return Rows(cells, pa.array(columns, mask=~indexed), edges, sparse, weights)


def _line_of(text: bytes, part: str, number: int) -> int | None:
    """The tree keeps no lines, so a fault costs a second pass."""
    parser, lines = expat.ParserCreate("utf-8"), []
    path: list[str] = []

    def start(tag: str, _: object) -> None:
        if tag == "attribute" if part == "attribute" else path[1:] == ["body", "instances"]:
            lines.append(parser.CurrentLineNumber)
        path.append(tag)
        if len(lines) > number:
            raise StopIteration

    parser.StartElementHandler, parser.EndElementHandler = start, lambda _: path.pop()
    with suppress(StopIteration, expat.ExpatError):
        parser.Parse(text, True)
    return lines[number] if len(lines) > number else None


def write(frame: pd.DataFrame, writing: Writing) -> Iterator[Any]:
    attributes, target, batches = spelled_out(frame, writing)
    note = attrs.note_of(frame)
    lines = [
        f'{_PROLOG}<dataset name="{_escaped(writing.relation)}" xml:space="preserve">\n<header>',
        *([f"<notes>{_NOTE}{_escaped(note)}</notes>"] if note else []),
        *_declarations(attributes, target),
        "</header>\n<body>\n<instances>\n",
    ]
    yield "\n".join(lines).encode()
    for rows in batches:
        yield as_bytes(_instances(rows, attributes))
    yield b"</instances>\n</body>\n</dataset>\n"


def _declarations(attributes: tuple[Declaration, ...], target: str | None) -> Iterator[str]:
    yield "<attributes>"
    for each in attributes:
        marks = f' format="{_escaped(each.pattern)}"' * (each.kind == "date") + ' class="yes"' * (each.name == target)
        labels = "".join(f"<label>{_escaped(label)}</label>" for label in each.labels)
        content = f"<labels>{labels}</labels>" if each.kind == "nominal" else ""
        content += "".join(_declarations(each.inner, None)) if each.inner else ""
        yield f'<attribute name="{_escaped(each.name)}" type="{each.kind}"{marks}>{content}</attribute>'
    yield "</attributes>"


def _instances(rows: Rows, attributes: tuple[Declaration, ...]) -> pa.Array:
    cells, held = rows.cells, set(np.flatnonzero([attribute.inner != () for attribute in attributes]).tolist())
    if held:
        places = np.arange(len(cells)) - rows.edges[:-1].repeat(np.diff(rows.edges))
        columns = pc.coalesce(rows.indices, pa.array(places)).to_pylist()
        pairs = zip(cells.to_pylist(), columns, strict=True)
        cells = pa.array(
            [
                text and _bag(text, attributes[column]) if column in held else text and _escaped(text)
                for text, column in pairs
            ],
            TEXT,
        )
        cells = pc.if_else(np.isin(columns, list(held)), join("<instances>", cells, "</instances>"), cells)
    else:
        if pc.any(wrong := pc.match_substring_regex(cells, _FORBIDDEN)).as_py():
            _escaped(cells.filter(wrong)[0].as_py())
        for character, escape in _ESCAPES.items():
            cells = pc.replace_substring(cells, character, escape)
    index = join(' index="', pc.add(rows.indices, 1).cast(TEXT), '"')
    rest = join(">", cells, "</value>").fill_null(' missing="yes"/>')
    values = join_groups(join("<value", index, rest, missing=""), rows.edges, "")
    kind = pa.array(["", ' type="sparse"'], TEXT).take(rows.sparse.astype(np.int8))
    return join("<instance", kind, join(' weight="', rows.weights, '"'), ">", values, "</instance>", missing="")


def _bag(text: str, attribute: Declaration) -> str:
    return "".join(_instances(rows_of(f"{text}\n".encode()), attribute.inner).to_pylist())


def _escaped(text: str) -> str:
    if found := re.search(_FORBIDDEN, text):
        raise Fault(f"the text {shown(text)} holds the character {found[0]!a}, which XML forbids; write ARFF instead")
    return text.translate(str.maketrans(_ESCAPES))
