"""A large text table block by block. A first pass learns the types, so that they rest on all the values here too."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from wekabench.data import limits
from wekabench.data.faults import Fault, collecting, option, shown
from wekabench.data.frames import WEIGHT, kind_of
from wekabench.data.options import Options
from wekabench.data.pieces import Piece, Pieces
from wekabench.data.tables.delimited import Delimited, QuoteFault
from wekabench.data.tables.labels import Tally, labelled
from wekabench.data.tables.reader import Body, Shape, check_totals, find_shape, table_of
from wekabench.data.tables.values import plain_numbers, type_columns

_SAMPLE_ROWS = 1000


class _Irregular(Exception):
    """A later block is not laid out as the first, so only the whole file can tell how it is meant."""


def table_blocks(pieces: Pieces, options: Options, usual: str) -> Iterator[tuple[pd.DataFrame, float]] | None:
    """Each frame with the share of the work that is then done. None if the file has to be read whole."""
    try:
        table = _Table(pieces, options, usual)
        return table.frames(*table.survey())
    except (_Irregular, QuoteFault):
        return None


class _Table:
    def __init__(self, pieces: Pieces, options: Options, usual: str) -> None:
        self._pieces, self._options = pieces, options
        grid = Delimited(next(_whole_rows(pieces)).text, options, usual=usual)
        self._shape: Shape = find_shape(grid, options)[0]
        self._grid = grid

    def _blocks(self) -> Iterator[tuple[dict[str, pa.Array], Body, float]]:
        for piece in _whole_rows(self._pieces):
            grid = self._grid.continued(piece) if piece.above else self._grid
            body = Body(grid, 0 if piece.above else self._shape.start)
            if grid.quote != self._grid.quote or (columns := self._shape.columns(body)) is None:
                raise _Irregular
            if len(next(iter(columns.values()))):
                yield columns, body, piece.reached

    def survey(self) -> tuple[dict[str, pa.Array], dict[str, Tally]]:
        """For each column, enough of its values to decide its type; and the tallies of those that may be text."""
        samples: dict[str, pa.Array] = {}
        tallied = {WEIGHT, *(name for name, kind in (self._options.types or {}).items() if kind != "numeric")}
        again = True
        # Numbers that turn out to be labels need a second pass, for the labels above that place.
        while again:
            again, tallies = False, dict[str, Tally]()
            for number, block in enumerate(self._blocks()):
                for name, text in block[0].items():
                    if name not in tallied and not isinstance(plain_numbers(name, text, self._options), np.ndarray):
                        tallied.add(name)
                        again |= number > 0
                        samples[name] = text.unique() if number else text[:0]
                    samples.setdefault(name, pa.concat_arrays([text[:_SAMPLE_ROWS]]))
                    if name in tallied:
                        tallies.setdefault(name, Tally(len(block[0]))).add(text, self._options.markers("?", "NA"))
        if not samples:
            raise _Irregular
        if self._options.ignore_lines != []:
            check_totals(block[0], block[1].line_of)
        for name, tally in tallies.items():
            samples[name] = tally.distinct if tally.complete else pa.concat_arrays([tally.distinct, samples[name]])
        return {name: samples[name] for name in block[0]}, tallies

    def frames(self, samples: dict[str, pa.Array], tallies: dict[str, Tally]) -> Iterator[tuple[pd.DataFrame, float]]:
        """Each block is typed together with the samples, and so comes to the same decisions."""
        asked, delimiter = self._options.types or {}, self._grid.delimiter
        models = {
            name: pd.Series(model)
            for name, model in type_columns(samples, self._options, delimiter, lambda row: None).items()
        }
        texts = [name for name, model in models.items() if kind_of(model) in ("nominal", "string")]
        labels = {name: _labels(name, models[name], tallies[name], asked.get(name)) for name in texts}
        options = replace(self._options, types={**asked, **dict.fromkeys(texts, "string")})
        weighted = WEIGHT in models and bool((models[WEIGHT] != 1).any())
        for columns, body, reached in self._blocks():
            joined = {name: pa.concat_arrays([samples[name], text]) for name, text in columns.items()}
            with collecting():
                typed = type_columns(joined, options, delimiter, lambda row: None)
            for name, column in typed.items():
                typed[name] = column = column[len(samples[name]) :]
                if (own := labels.get(name)) is not None:
                    typed[name] = labelled(pa.array(column), own)
                elif name not in labels and column.dtype != models[name].dtype:
                    advice = f"give it, as in {option('types', {name: 'string'}, f'{name}:string')}"
                    raise Fault(f"the type of {shown(name)} changes below this line; {advice}", body.line_of(0))
            del joined, columns
            yield table_of(typed, body, weighted=weighted), reached


def _labels(name: str, model: "pd.Series[Any]", tally: Tally, asked: str | None) -> pa.Array | None:
    """A column's labels, or None if it is free text."""
    if asked == "nominal":
        if not tally.complete:
            raise Fault(f"{shown(name)} has too many different values to be nominal in a file this large")
        return pa.array(model.cat.categories.tolist(), pa.large_string())
    distinct = pa.array(model.dropna().unique().tolist(), pa.large_string())
    return None if asked == "string" else tally.labels(distinct)


def _whole_rows(pieces: Pieces) -> Iterator[Piece]:
    """The pieces, cut so that none ends inside a quoted field of several lines."""
    rest = b""
    for piece in pieces:
        text, above = rest + piece.text, piece.above - rest.count(b"\n")
        end = len(text)
        if b'"' in text and text.count(b'"') % 2:
            # A quote that is still open much further on is more likely a stray one, as in 5" nail.
            tail = np.frombuffer(text, np.uint8)[: -limits.BLOCK_BYTES // 2 : -1]
            closed = np.flatnonzero(np.logical_xor.accumulate(tail == ord('"')) & (tail == ord("\n")))
            end -= int(closed[0]) if len(closed) else 0
        rest = text[end:]
        yield Piece(text[:end], above, piece.reached)
    if rest:
        yield Piece(rest, above + text.count(b"\n", 0, end), 1)
