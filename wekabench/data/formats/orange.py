"""Orange's tables. Lines of types and roles follow the names, or each name has a prefix such as ``cD#``."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from wekabench.data.faults import Fault, caution, shown
from wekabench.data.formats import stem
from wekabench.data.formats.orange_header import TYPES, Column, read_columns
from wekabench.data.formats.roles import in_roles
from wekabench.data.frames import DECLARED, RELATION, WEIGHT
from wekabench.data.options import Options
from wekabench.data.retyping import with_types
from wekabench.data.slips import lookalike_labels
from wekabench.data.source import load_text, without_lines
from wekabench.data.tables.delimited import Delimited
from wekabench.data.tables.reader import Body, read_table

_MISSING = ("?", ".", "~", "nan", "NA")


def read(path: Path, options: Options) -> pd.DataFrame:
    text = without_lines(load_text(path, options.encoding), options.ignore_lines)
    columns, delimiter, height = read_columns(text)
    weighing = [column.name for column in columns if "weight" in column.roles]
    if len(weighing) > 1:
        raise Fault(f"both {shown(weighing[0])} and {shown(weighing[1])} are weights", height)
    # What is left is an ordinary table with known types. Blank lines keep its rows on their line numbers.
    names = [WEIGHT if column.name in weighing else column.name for column in columns]
    header = delimiter.join('"{}"'.format(name.replace('"', '""')) for name in names)
    text = header.encode() + b"\n" * height + text.split(b"\n", height)[-1]
    unused = [column.name for column in columns if column.roles & {"meta", "ignore"}]
    types = {column.name: TYPES.get(column.kind, "nominal") for column in columns if column.kind}
    types = {name: kind for name, kind in (types | dict.fromkeys(unused, "string")).items() if name not in weighing}
    listed = {label for column in columns for label in column.labels}
    missing = [mark for mark in _MISSING if mark not in listed] if options.missing is None else options.missing
    given = dict(options.types or {})
    settled = replace(options, delimiter=delimiter, header=True, ignore_lines=[], missing=missing, types=types | given)
    grid = Delimited(text, settled, usual=delimiter)
    frame = with_types(read_table(grid, settled), settled)
    for column in columns:
        if types.get(column.name) == "nominal" and column.name not in given:
            frame[column.name] = _in_order(frame[column.name], column, Body(grid, 1))
    frame.attrs = {RELATION: stem(path)} | ({DECLARED: True} if all(column.kind for column in columns) else {})
    targets = [column.name for column in columns if "class" in column.roles and column.name not in unused]
    return in_roles(frame, targets, unused, options)


def _in_order(cells: Any, column: Column, body: Body) -> Any:
    """The listed labels, or else Orange's order, in which 9 comes before 10."""
    if not column.labels:
        if slip := lookalike_labels(cells.cat.categories.tolist()):
            caution(f"{shown(column.name)} {slip}")
        return cells.cat.reorder_categories(sorted(cells.cat.categories, key=_natural))
    ordered = cells.cat.set_categories(list(dict.fromkeys(column.labels)))
    if (wrong := (ordered.isna() & cells.notna() & ~cells.isin(_MISSING)).to_numpy()).any():
        row = int(wrong.argmax())
        raise Fault(f"the label {shown(cells.iloc[row])} is not listed for {shown(column.name)}", body.line_of(row))
    return ordered


def _natural(label: str) -> list[str]:
    return [part.zfill(20) if place % 2 else part for place, part in enumerate(re.split(r"(\d+)", label))]
