"""From the tokens of some rows to their values."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from wekabench.data.arff.header import Declaration
from wekabench.data.arff.tokens import CLOSE, OPEN, UNCLOSED, Ints, Tokens, tokenize
from wekabench.data.faults import Fault, shown
from wekabench.data.slips import NUMBER

#: Attributes are converted a group at a time, so that 5,000 columns cost no more calls than three.
NUMBERS, LABELS, TEXT = GROUPS = range(3)


class Cells(NamedTuple):
    """One group's values, column by column: numbers, label codes or an arrow array."""

    values: Any
    #: Only for sparse rows: each value's row, the columns that have values, and how many each has.
    rows: Any = None
    columns: Any = None
    counts: Any = None


@dataclass(frozen=True)
class Block:
    #: How many lines of text the block had, and the line of each row among them.
    length: int
    lines: Ints
    weights: NDArray[np.float64]
    cells: list[Cells]
    #: The lines whose last value has no closing quote.
    unclosed: tuple[int, ...] = ()


class RowReader:
    def __init__(self, attributes: tuple[Declaration, ...], *, sparse: bool) -> None:
        self.attributes, self.sparse = attributes, sparse
        self.groups = np.array([{"numeric": NUMBERS, "nominal": LABELS}.get(each.kind, TEXT) for each in attributes])
        # A label's code is looked up in two steps: its place among all the labels, then that paired with its column.
        sizes = np.array([len(each.labels) for each in attributes])
        declared = pa.array(chain.from_iterable(each.labels for each in attributes), pa.string()).dictionary_encode()
        self._labels = declared.dictionary
        self._pairs = pa.array(self._pair(np.repeat(np.arange(len(sizes)), sizes), declared.indices.to_numpy()))
        self._first_pair = np.cumsum(sizes) - sizes
        self.code_type = np.min_scalar_type(-sizes.max() - 1)

    def read(self, text: bytes) -> Block:
        tokens = tokenize(text)
        unclosed = tokens.unclosed.tolist()
        try:
            block = self._block(tokens)
        except Fault as fault:
            # Text that goes on in the next line shows its fault there.
            if near := [line for line in unclosed if fault.line in (line, line + 1)]:
                raise Fault(UNCLOSED, near[0]) from None
            raise
        if unclosed:
            last = tokens.text(tokens.stops[np.searchsorted(tokens.lines, unclosed)] - 1)
            if (hides_weight := np.asarray(pc.match_substring_regex(last, r"\{[\d.eE+ -]+\}\s*$"))).any():
                raise Fault(UNCLOSED, unclosed[hides_weight.argmax()])
        return replace(block, unclosed=tuple(unclosed))

    def _block(self, tokens: Tokens) -> Block:
        firsts, stops, marks = tokens.firsts, tokens.stops, tokens.marks
        weighted = (stops - firsts > 3) & (marks[stops - 1] == CLOSE) & (marks[np.maximum(stops - 3, 0)] == OPEN)
        stops = stops - 3 * weighted
        sparse = marks[firsts] == OPEN
        self._check_shape(tokens, stops, sparse, weighted)
        weights = np.ones(len(firsts))
        if weighted.any():
            weights[weighted] = self._weights(tokens, stops[weighted] + 1)

        cells = []
        if self.sparse:
            at, rows, columns = self._sparse_cells(tokens, stops, sparse)
            # Numpy sorts narrow integers in linear time.
            order = np.argsort(columns.astype(np.min_scalar_type(len(self.groups))), kind="stable")
            groups = self.groups[columns[order]]
            for group in GROUPS:
                own = order[groups == group]
                owners = columns[own]
                starts = np.flatnonzero(np.diff(owners, prepend=-1))
                values, counts = self._values(group, tokens, at[own], owners), np.diff(starts, append=len(own))
                cells.append(Cells(values, rows[own].astype(np.int32), owners[starts], counts))
        else:
            for group in GROUPS:
                columns = np.flatnonzero(self.groups == group)
                at = (columns[:, None] + firsts).ravel()
                cells.append(Cells(self._values(group, tokens, at, columns.repeat(len(firsts)))))
        return Block(tokens.length, tokens.lines, weights, cells)

    def _check_shape(self, tokens: Tokens, stops: Ints, sparse: NDArray[np.bool_], weighted: NDArray[np.bool_]) -> None:
        counts = stops - tokens.firsts
        braces = np.flatnonzero((tokens.marks == OPEN) | (tokens.marks == CLOSE))
        stray = np.diff(np.searchsorted(braces, tokens.stops), prepend=0) != 2 * sparse + 2 * weighted
        unclosed = sparse & (tokens.marks[stops - 1] != CLOSE)
        wrong = stray | unclosed | np.where(sparse, counts % 2 == 1, counts != len(self.attributes))
        if not wrong.any():
            return
        row = wrong.argmax()
        if sparse[row]:
            cause = "a sparse row is pairs of an index and a value in braces, as in {0 2.5,3 yes}"
        elif stray[row]:
            cause = "a brace is out of place; a weight is written {2} at the row's end, and text with braces is quoted"
        else:
            cause = f"the row has {counts[row]} values for {len(self.attributes)} attributes; "
            cause += (
                "text that holds a space or a comma needs quotes, and decimals take a point"
                if counts[row] > len(self.attributes)
                else "a missing value is written ?, and text that holds % needs quotes"
            )
        raise Fault(cause, int(tokens.lines[row]))

    def _sparse_cells(self, tokens: Tokens, stops: Ints, sparse: NDArray[np.bool_]) -> tuple[Ints, Ints, Ints]:
        """The token, row and column of every value that is written. Dense rows may be among the sparse ones."""
        counts = np.where(sparse, (stops - tokens.firsts - 2) // 2, len(self.attributes))
        rows = np.arange(len(counts)).repeat(counts)
        columns = np.arange(len(rows)) - (np.cumsum(counts) - counts).repeat(counts)
        indexed = sparse.repeat(counts)
        at = tokens.firsts.repeat(counts) + np.where(indexed, 2 * columns + 2, columns)
        where = at[indexed] - 1
        indices = _numbers(tokens, where)
        if (wrong := ~((indices >= 0) & (indices < len(self.attributes)) & (indices == np.floor(indices)))).any():
            first = where[wrong.argmax()]
            cause = f"the index {shown(tokens.word(first))} is not from 0 to {len(self.attributes) - 1}"
            raise Fault(cause, tokens.line_of(first))
        columns[indexed] = indices
        if (wrong := (columns[1:] <= columns[:-1]) & (rows[1:] == rows[:-1])).any():
            raise Fault("the indices of a sparse row must rise", int(tokens.lines[rows[wrong.argmax()]]))
        return at, rows, columns

    def _weights(self, tokens: Tokens, at: Ints) -> NDArray[np.float64]:
        weights = _numbers(tokens, at)
        if (wrong := ~(np.isfinite(weights) & (weights >= 0))).any():
            first = at[wrong.argmax()]
            raise Fault(f"the weight {shown(tokens.word(first))} is not a number from 0 up", tokens.line_of(first))
        return weights

    def _values(self, group: int, tokens: Tokens, at: Ints, columns: Ints) -> Any:
        if group == NUMBERS:
            return _numbers(tokens, at, lambda cell: f" for {shown(self.attributes[columns[cell]].name)}")
        if group == TEXT:
            return tokens.text(at)
        codes = self._codes(tokens.text(at), columns)
        if len(wrong := np.flatnonzero((codes < 0) & ~tokens.missing[at])):
            cell = wrong[at[wrong].argmin()]
            label, name = tokens.word(at[cell]), self.attributes[columns[cell]].name
            raise Fault(f"the label {shown(label)} is not declared for {shown(name)}", tokens.line_of(at[cell]))
        return codes

    def _codes(self, text: pa.Array, columns: Ints) -> Ints:
        """Each label's place in its own column's list, or -1."""
        places = pc.index_in(text, self._labels).fill_null(-1).to_numpy()
        pairs = pc.index_in(self._pair(columns, places), self._pairs).fill_null(-1).to_numpy()
        codes: Ints = np.maximum(pairs - self._first_pair[columns], -1).astype(self.code_type)
        return codes

    def _pair(self, columns: Ints, places: Ints) -> Ints:
        return columns.astype(np.int64) * (len(self._labels) + 1) + places


def _numbers(tokens: Tokens, at: Ints, owner: Callable[[int], str] = lambda cell: "") -> NDArray[np.float64]:
    text = tokens.text(at)
    try:
        return np.asarray(text.cast(pa.float64()))
    except pa.ArrowInvalid:
        # Java also allows padding inside quotes, and a type letter as in 1.5f.
        text = pc.replace_substring_regex(pc.ascii_trim_whitespace(text), r"([\d.])[dDfF]$", r"\1")
    if len(wrong := np.flatnonzero(~np.asarray(pc.match_substring_regex(text, NUMBER).fill_null(True)))):
        cell = wrong[at[wrong].argmin()]
        raise Fault(f"expected a number{owner(cell)}, not {shown(tokens.word(at[cell]))}", tokens.line_of(at[cell]))
    return np.asarray(text.cast(pa.float64()))
