"""libsvm and SVMlight: a line is a number for the class, then ``index:value`` for each value that is not zero."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from wekabench.data.columns import TEXT
from wekabench.data.dataset import target_name, text_columns
from wekabench.data.faults import Fault, caution, shown
from wekabench.data.formats import stem
from wekabench.data.frame_tables import encode
from wekabench.data.frames import RELATION, SPARSE, frame_of, nominal_dtype
from wekabench.data.lines import as_bytes, as_text, in_batches, join, join_groups
from wekabench.data.options import Options, Writing
from wekabench.data.source import line_at, load_text, spans_of_lines, without_lines
from wekabench.data.sparse import sparse_numbers
from wekabench.data.table import Attribute, Floats
from wekabench.data.threads import in_order

#: Every index up to the highest becomes a column, used or not.
HIGHEST_INDEX = 1_000_000
#: Key in ``frame.attrs``: true if a column that the frame lacks is zero throughout, as a file has no header to name it.
OPEN_ENDED = "open_ended"

_NUMBER = r"[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?|(?i:inf|infinity|nan))"
_PAIR = rf"\d+:{_NUMBER}"
_LINE = rf"^{_NUMBER}(?:[ \t]+{_PAIR})*$"


class _Block(NamedTuple):
    classes: Floats
    counts: NDArray[Any]
    indices: NDArray[np.int32]
    values: Floats


def read(path: Path, options: Options) -> pd.DataFrame:
    text = without_lines(load_text(path, options.encoding), options.ignore_lines)
    if b"#" in text:
        text = re.sub(rb"#.*", b"", text)
    if b"qid:" in text:
        text = re.sub(rb"[ \t]qid:\d+(?!\S)", b"", text)
        caution("the query numbers (qid) are left out, as in Weka")

    def parse(span: tuple[int, int]) -> _Block:
        try:
            return _parse(text[span[0] : span[1]])
        except Fault as fault:
            raise Fault(fault.cause, line_at(text, span[0]) + (fault.line or 0)) from None

    blocks = in_order(parse, list(spans_of_lines(text, 0, len(text), 1 << 20)))
    classes, counts, indices, values = map(np.concatenate, zip(*blocks, strict=True))
    if not (length := len(classes)):
        raise Fault("the file holds no rows")
    first, stop = int(indices.min(initial=1)), int(indices.max(initial=0)) + 1
    matrix = sparse.csr_array((values, indices, np.append(0, np.cumsum(counts))), (length, stop)).tocsc()
    matrix.eliminate_zeros()
    rows, edges = matrix.indices.astype(np.int32, copy=False), matrix.indptr.tolist()
    spans = (slice(edges[index], edges[index + 1]) for index in range(first, stop))
    columns = [*(sparse_numbers(matrix.data[own], rows[own], length) for own in spans), classes]
    names = [*(f"att_{index}" for index in range(first, stop)), "class"]
    frame = frame_of((([place], column) for place, column in enumerate(columns)), names, length)
    frame.attrs = {RELATION: stem(path), OPEN_ENDED: True} | ({SPARSE: True} if first == stop else {})
    return frame


def read_svmlight(path: Path, options: Options) -> pd.DataFrame:
    """As in Weka, a class of only 1 and -1 is nominal."""
    frame = read(path, options)
    if (np.abs(classes := frame["class"].to_numpy()) == 1).all():
        frame["class"] = pd.Categorical.from_codes((classes < 0).astype(np.int8), dtype=nominal_dtype(("+1", "-1")))
    return frame


def _parse(text: bytes) -> _Block:
    """A fault's line is counted from 0."""
    written = pc.ascii_trim_whitespace(pc.split_pattern(pa.array([text], TEXT), "\n").values)
    used = np.flatnonzero(np.asarray(pc.binary_length(written)))
    lines = written.take(used)
    if not (sound := np.asarray(pc.match_substring_regex(lines, _LINE))).all():
        raise Fault(_cause(lines[sound.argmin()].as_py()), int(used[sound.argmin()]))
    words = pc.ascii_split_whitespace(pc.replace_substring(lines, ":", " "))
    numbers, edges = np.asarray(words.values.cast(pa.float64())), np.asarray(words.offsets)
    counts = np.diff(edges) // 2
    indices, values = np.delete(numbers, edges[:-1]).reshape(-1, 2).T
    rows = np.arange(len(used)).repeat(counts)
    if (wrong := indices > HIGHEST_INDEX).any():
        cause = f"the index {indices[wrong.argmax()]:.0f} is past the limit of {HIGHEST_INDEX:,}"
        raise Fault(cause, int(used[rows[wrong.argmax()]]))
    if ((indices[1:] <= indices[:-1]) & (rows[1:] == rows[:-1])).any():
        # Weka takes the pairs in any order.
        order = np.lexsort((indices, rows))
        indices, values = indices[order], values[order]
        if (wrong := (indices[1:] == indices[:-1]) & (rows[1:] == rows[:-1])).any():
            raise Fault(f"the index {indices[wrong.argmax()]:.0f} is given twice", int(used[rows[wrong.argmax()]]))
    return _Block(numbers[edges[:-1]], counts, indices.astype(np.int32), values.copy())


def _cause(line: str) -> str:
    label, *pairs = re.split(r"[ \t]+", line)
    if re.fullmatch(r"\d+(,\d+)+", label):
        return f"the row has the classes {shown(label)}, but only one class a row can be read"
    if not re.fullmatch(_NUMBER, label, re.ASCII):
        return f"a row starts with its class, which is a number, not {shown(label)}"
    wrong = next((pair for pair in pairs if not re.fullmatch(_PAIR, pair, re.ASCII)), line)
    return f"expected an index and a number, as in 3:0.5, not {shown(wrong)}"


def write(frame: pd.DataFrame, writing: Writing, *, signs: bool = False) -> Iterator[Any]:
    name = target_name(frame)
    table = encode(frame, name, nominal=text_columns(frame) & {name})
    attributes, target = table.header.attributes, table.header.target_attribute
    if other := next((each for each in attributes if each.kind not in ("numeric", "nominal")), None):
        raise Fault(f"{shown(other.name)} is of type {other.kind}, but this format holds only numbers")
    if (table.weights != 1).any():
        raise Fault("the rows have weights, which this format cannot hold")
    matrix = sparse.csr_array(table.values)
    if (gaps := np.isnan(matrix.data)).any():
        name = shown(attributes[matrix.indices[gaps.argmax()]].name)
        raise Fault(f"{name} has missing values, which this format would turn into zeros; fill them first")
    classes = table.y if target.kind == "numeric" else _class_numbers(target, signs)[table.y.astype(np.intp)]
    features = [place for place, each in enumerate(attributes) if each is not target]
    if coded := [each.name for each in attributes if each is not target and each.labels not in ((), ("0", "1"))]:
        more = f" and {len(coded) - 1:,} more columns" if len(coded) > 1 else ""
        caution(f"the labels of {shown(coded[0])}{more} are written as their positions from 0, as in Weka")
    matrix = matrix[:, features]
    matrix.sort_indices()
    # Readers count the columns by the highest index, so files that are cut from one table must all name it.
    unnamed = features and len(table) and not (matrix.indices == len(features) - 1).any()

    def batch(start: int, size: int) -> pa.Array:
        part = matrix[start : start + size]
        pairs = join(" ", pa.array(part.indices + 1).cast(TEXT), ":", as_text(pa.array(part.data)))
        last = np.zeros(part.shape[0], np.int8)
        last[0] = bool(unnamed) and not start
        ends = pa.array(["", f" {len(features)}:0"], TEXT).take(last)
        return join(as_text(pa.array(classes[start : start + size])), join_groups(pairs, part.indptr, ""), ends)

    return map(as_bytes, in_batches(batch, len(table), (1 << 17) * len(table) // (matrix.nnz + len(table) + 1) + 1))


def write_svmlight(frame: pd.DataFrame, writing: Writing) -> Iterator[Any]:
    return write(frame, writing, signs=True)


def _class_numbers(target: Attribute, signs: bool) -> Floats:
    """Labels that are numbers stand for themselves, but SVMlight wants two classes as 1 and -1."""
    labels = target.labels
    own = [float(label) for label in labels if re.fullmatch(r"[+-]?\d{1,15}(\.\d+)?", label, re.ASCII)]
    signs = signs and len(labels) == 2
    if len(set(own)) == len(labels) and (not signs or set(own) == {1, -1}):
        return np.array(own)
    numbers = np.array([1.0, -1.0]) if signs else np.arange(len(labels), dtype=np.float64)
    pairs = ", ".join(f"{shown(label)} as {number:g}" for label, number in zip(labels[:5], numbers, strict=False))
    caution(f"the classes are written as numbers: {pairs}{' and so on' * (len(labels) > 5)}")
    return numbers
