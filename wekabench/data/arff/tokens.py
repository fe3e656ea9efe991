"""ARFF's lexical rules, for reading and for writing.

Commas, spaces and control characters separate tokens, and ``%`` starts a comment. A brace is a token by itself. Text in
single or double quotes is one token, with Java's backslash escapes. A bare ``?`` is a missing value.

The tokenizer works on whole arrays of bytes: a Python loop over tokens is several times slower than Weka.
"""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Bytes = NDArray[np.uint8]
#: Where each quoted text or comment opens and closes, and which bytes they cover.
Spans = tuple[Ints, Ints, NDArray[np.bool_]]

OPEN, CLOSE, MISSING = b"{}?"
_NEWLINE, _SPACE, _COMMA, _COMMENT, _SINGLE, _DOUBLE, _BACKSLASH = b"\n ,%'\"\\"
_UNESCAPED = np.frombuffer(bytes.maketrans(b"abfnrtv", b"\a\b\f\n\r\t\v"), np.uint8)
_OCTAL = re.compile(rb"[0-3][0-7]{2}|[0-7]{1,2}")
_ESCAPES = {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r", "\t": "\\t", "\0": "\\000"}
UNCLOSED = "a quote is never closed; text that holds an apostrophe needs double quotes around it"
#: A regular expression for text that is one token without quotes, here and in readers that unescape words too.
WORD = r"""[^\x00- ,%'"{}\\]+"""


@dataclass(frozen=True)
class Tokens:
    #: Each token's text, followed by whatever lies between it and the next. The array shares the file's bytes.
    pieces: pa.Array
    #: Each token's first byte as written, which tells braces and quoted text from words.
    marks: Bytes
    missing: NDArray[np.bool_]
    #: For each line that has tokens: its number from 1, its first token and the token after its last.
    lines: Ints
    firsts: Ints
    stops: Ints
    #: The number of lines, with tokens or without.
    length: int
    #: The lines with a quote that is never closed. As in Weka, its text runs to the end of the line.
    unclosed: Ints

    def text(self, at: Ints) -> pa.Array:
        """The tokens at these positions, unquoted, and null where missing."""
        return self.pieces.take(pa.array(2 * at, mask=self.missing[at]))

    def word(self, at: int) -> str:
        return str(self.pieces[2 * int(at)].as_py())

    def line_of(self, at: int) -> int:
        return int(self.lines[np.searchsorted(self.stops, at, side="right")])


def tokenize(text: bytes) -> Tokens:
    """Split UTF-8 text that ends with a line feed."""
    data = np.frombuffer(text, np.uint8)
    newlines = np.flatnonzero(data == _NEWLINE)
    word = (data > _SPACE) & (data != _COMMA)
    opens = closes = escapes = np.empty(0, np.intp)
    if any(mark in text for mark in (b"'", b'"', b"%")):
        escapes = _escaping_backslashes(data) if b"\\" in text else escapes
        opens, closes, inside = _paired_quotes(data, escapes, newlines) or _quotes_and_comments(data, escapes, newlines)
        word &= ~inside
        escapes = escapes[inside[escapes]]
        quoted = data[opens] != _COMMENT
        opens, closes = opens[quoted], closes[quoted]
    unclosed = np.searchsorted(newlines, closes[data[closes] == _NEWLINE]) + 1
    braces = np.flatnonzero(word & ((data == OPEN) | (data == CLOSE))) if b"{" in text or b"}" in text else opens[:0]
    word[braces] = False

    first, last = word.copy(), word.copy()
    first[1:] &= ~word[:-1]
    last[:-1] &= ~word[1:]
    first[opens] = last[closes] = first[braces] = last[braces] = True
    starts = np.flatnonzero(first)
    bounds = np.zeros(2 * len(starts) + 1, np.int32)
    bounds[:-1:2], bounds[1::2] = starts, np.flatnonzero(last) + 1
    marks = data[starts]
    missing = (marks == MISSING) & (bounds[1::2] - bounds[:-1:2] == 1)
    if len(opens):
        margin = (marks == _SINGLE) | (marks == _DOUBLE)
        bounds[:-1:2] += margin
        bounds[1::2] -= margin
    bounds[-1] = len(data)
    if len(escapes):
        data, dropped = _unescape(text, escapes)
        bounds -= np.searchsorted(dropped, bounds).astype(np.int32)

    stops = np.searchsorted(starts, newlines)
    counts = np.diff(stops, prepend=0)
    used = np.flatnonzero(counts)
    pieces = pa.Array.from_buffers(pa.string(), len(bounds) - 1, [None, pa.py_buffer(bounds), pa.py_buffer(data)])
    return Tokens(pieces, marks, missing, used + 1, (stops - counts)[used], stops[used], len(newlines), unclosed)


def _escaping_backslashes(data: Bytes) -> Ints:
    """The first, third, fifth... backslash of every run."""
    at = np.flatnonzero(data == _BACKSLASH)
    run_starts = np.maximum.accumulate(np.where(np.diff(at, prepend=-2) > 1, at, 0))
    escaping: Ints = at[(at - run_starts) % 2 == 0]
    return escaping


def _paired_quotes(data: Bytes, escapes: Ints, newlines: Ints) -> Spans | None:
    """The usual case, and a shortcut: no comments, and quotes of one kind that simply pair off within their lines."""
    marks = (data == _SINGLE) | (data == _DOUBLE) | (data == _COMMENT)
    quotes = data == data[marks.argmax()]
    quotes[escapes + 1] = False
    at = np.flatnonzero(quotes)
    if not len(at) or len(at) % 2 or data[at[0]] == _COMMENT:
        return None
    inside = _covered(at[::2], at[1::2] + 1, len(data))
    return None if inside[newlines].any() or (marks & ~inside).any() else (at[::2], at[1::2], inside)


def _quotes_and_comments(data: Bytes, escapes: Ints, newlines: Ints) -> Spans:
    at = np.flatnonzero((data == _SINGLE) | (data == _DOUBLE) | (data == _COMMENT) | (data == _NEWLINE))
    marks, order = data[at], np.arange(len(at), dtype=np.int32)
    escaped = np.zeros(len(data), bool)
    escaped[escapes + 1] = True
    can_close, ends_line = ~escaped[at], marks == _NEWLINE

    # For every mark, find the one that would close it if it opened something.
    closer = order.copy()
    for mark in (_SINGLE, _DOUBLE, _COMMENT):
        if (same := marks == mark).any():
            candidates = ends_line if mark == _COMMENT else ends_line | (same & can_close)
            following = np.minimum.accumulate(np.where(candidates, order, order[-1])[::-1])[::-1]
            np.copyto(closer[:-1], following[1:], where=same[:-1])

    # A line's first mark does open something, and so does the mark after its closer. Follow all the lines' chains at
    # once, doubling the stride, so that thousands of quotes in a line take a dozen steps.
    stride = np.where(ends_line[closer], closer, closer + 1)
    reached = np.flatnonzero(np.append(True, ends_line[:-1]) & ~ends_line)
    opening = np.zeros(len(at), bool)
    opening[reached] = True
    while len(ahead := stride[reached]) and not ends_line[ahead].all():
        ahead = ahead[~ends_line[ahead]]
        opening[ahead] = True
        reached, stride = np.concatenate([reached, ahead]), stride[stride]

    opens, closes = at[opening], at[closer[opening]]
    return opens, closes, _covered(opens, closes + 1, len(data))


def _covered(starts: Ints, stops: Ints, length: int) -> NDArray[np.bool_]:
    edges = np.append(np.column_stack([starts, stops]), length)
    return np.repeat(np.tile([False, True], len(starts) + 1)[:-1], np.diff(edges, prepend=0))


def _unescape(text: bytes, escapes: Ints) -> tuple[Bytes, Ints]:
    """The text with the escapes at these places replaced, and the places of the bytes that this removes."""
    data = np.frombuffer(text, np.uint8).copy()
    letters = data[escapes + 1]
    data[escapes + 1] = _UNESCAPED[letters]
    kept = np.ones(len(data), bool)
    kept[escapes] = False
    for at in escapes[(letters >= ord("0")) & (letters <= ord("7"))].tolist():
        if digits := _OCTAL.match(text, at + 1):
            character = chr(int(digits[0], 8)).encode()
            start = digits.end() - len(character)
            data[start : digits.end()], kept[at:start] = list(character), False
    return data[kept], np.flatnonzero(~kept)


def quote(text: pa.Array) -> pa.Array:
    """Each text as one token that reads back as itself."""
    needs_quotes = pc.or_(pc.invert(pc.match_substring_regex(text, f"^{WORD}$")), pc.equal(text, "?"))
    if not pc.any(needs_quotes).as_py():
        return text
    escaped, held = text, text.buffers()[2].to_pybytes()
    for character, escape in _ESCAPES.items():
        if character.encode() in held:
            escaped = pc.replace_substring(escaped, character, escape)
    mark, nothing = pa.scalar("'", text.type), pa.scalar("", text.type)
    return pc.if_else(needs_quotes, pc.binary_join_element_wise(mark, escaped, mark, nothing), text)
