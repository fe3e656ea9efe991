"""Data whose names and types are in a C4.5 ``.names`` file beside it."""

import re
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wekabench.data.columns import TEXT
from wekabench.data.faults import Fault, collecting, shown
from wekabench.data.frames import DECLARED
from wekabench.data.options import Options
from wekabench.data.slips import NUMBER
from wekabench.data.source import decoded
from wekabench.data.tables.delimited import Delimited
from wekabench.data.tables.grid import PADDING
from wekabench.data.tables.labels import labelled, string_column, text_column
from wekabench.data.tables.reader import Body
from wekabench.data.tables.values import without

#: For each column, its labels, or one of the words below.
Declarations = dict[str, list[str]]

_COMMENT = r"(?<!\\)\|.*"
# A point ends an entry only before white space, so that labels such as 0.5 need no escape.
_ENTRY_END = r"(?<!\\)\.(?=\s|\Z)|\n(?=[^\n:,]*(?<!\\):)"
_NUMERIC, _FREE = "continuous", re.compile(r"ignore|label|discrete \d+")


def read_names(path: Path) -> Declarations | None:
    """The columns in the order of the data, or None if the file is absent or is prose, as most of UCI's are."""
    if not path.is_file():
        return None
    text = re.sub(_COMMENT, "", _text_of(path))
    classes, *entries = [entry for entry in re.split(_ENTRY_END, text) if entry.strip()] or [""]
    parts = [re.split(r"(?<!\\):", entry) for entry in entries]
    if not parts or re.search(r"(?<!\\):", classes) or any(len(part) != 2 for part in parts):
        return None
    declared = {_unescape(name): _items(kind) for name, kind in parts}
    labels = _items(classes)
    lists = [labels, *declared.values()]
    if len(declared) < len(parts) or any(item.count(" ") > 5 for items in lists for item in items):
        return None
    if any(len(items) == 1 and " " in items[0] and not _FREE.fullmatch(items[0]) for items in declared.values()):
        return None
    # C5.0 names the class attribute where C4.5 lists the classes.
    if len(labels) == 1 and labels[0] in declared:
        return declared | {"": labels}
    return declared | {"class_" if "class" in declared else "class": labels}


def _text_of(path: Path) -> str:
    # Most of these files are prose that is passed over, so their encoding is not worth a word.
    with collecting():
        try:
            return decoded(path.read_bytes(), None).replace("\r\n", "\n").replace("\r", "\n")
        except Fault:
            return ""


def _items(entry: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(_unescape, re.split(r"(?<!\\),", entry)))))


def _unescape(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", " ".join(text.split()))


def read_c45(text: bytes, declared: Declarations, options: Options) -> pd.DataFrame:
    target = declared.pop("", [None])[0]
    # Rows may have a comment, and may end with a point.
    text = re.sub(rb"\.[ \t]*\n", b"\n", re.sub(_COMMENT.encode(), b"", text) if b"|" in text else text)
    grid = Delimited(text, replace(options, delimiter=options.delimiter or ("," if b"," in text else None)), usual=",")
    body = Body(grid, int(bool(options.header)))
    if not list(islice(grid.rows(), 1)):
        raise Fault("the file holds no table")
    columns = {}
    for (name, items), cells in zip(declared.items(), body.columns(len(declared), len(declared)), strict=True):
        # A column that was kept could be learned from, at the latest once the file is converted.
        if items in (["ignore"], ["label"]) and name != target and name not in (options.types or {}):
            continue
        cells = pc.replace_substring_regex(pc.utf8_trim(cells, PADDING), r"\\(.)", r"\1")
        markers = options.markers("?", "N/A")
        columns[name] = _column(name, items, without(cells, [mark for mark in markers if mark not in items]), body)
    if target is not None:
        columns[target] = columns.pop(target)
    frame = pd.DataFrame(columns)
    frame.attrs[DECLARED] = True
    return frame


def _column(name: str, items: list[str], cells: pa.Array, body: Body) -> Any:
    if len(items) == 1 and _FREE.fullmatch(items[0]):
        return text_column(cells) if items[0].startswith("discrete") else string_column(cells)
    numeric = items == [_NUMERIC]
    fits = pc.match_substring_regex(cells, NUMBER) if numeric else pc.is_in(cells, pa.array(items, TEXT))
    if (wrong := ~np.asarray(pc.or_kleene(fits, cells.is_null()))).any():
        row = int(wrong.argmax())
        expected = "a number" if numeric else "a label"
        raise Fault(f"{shown(cells[row])} is not {expected} of {shown(name)}, by the .names file", body.line_of(row))
    if numeric:
        return np.asarray(cells.cast(pa.float64()))
    return labelled(cells, pa.array(items, TEXT))
