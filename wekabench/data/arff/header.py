"""The declarations above ``@data``."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from wekabench.data import limits
from wekabench.data.arff.dates import DEFAULT_PATTERN, compile_pattern
from wekabench.data.arff.tokens import CLOSE, OPEN, UNCLOSED, tokenize
from wekabench.data.faults import Fault, shown
from wekabench.data.frames import WEIGHT, Kind

#: Starts the comment that keeps what ARFF has no place for.
NOTE = "% wekabench: "
DATA = re.compile(rb"^[\x00-\t\v- ,]*@data(?=[\x00- ,%])", re.IGNORECASE | re.MULTILINE)
_TYPES: dict[str, Kind] = {
    "numeric": "numeric",
    "real": "numeric",
    "integer": "numeric",
    "string": "string",
    "date": "date",
    "relational": "relational",
}


@dataclass(frozen=True, slots=True)
class Declaration:
    name: str
    kind: Kind
    labels: tuple[str, ...] = ()
    pattern: str = DEFAULT_PATTERN
    inner: tuple["Declaration", ...] = ()


class _Line(NamedTuple):
    number: int
    words: list[str]
    marks: bytes

    @property
    def keyword(self) -> str:
        return self.words[0].lower()


def read_header(text: bytes) -> tuple[str, tuple[Declaration, ...], int]:
    """The relation's name, its attributes, and the position where the rows start."""
    data = DATA.search(text)
    if data is None:
        raise Fault("there is no @data line, so this is not a whole ARFF file", text.count(b"\n"))
    lines = _lines(text[: data.end()] + b"\n")
    first = next(lines)
    if first.keyword != "@relation":
        raise Fault(f"an ARFF file starts with @relation, not {shown(first.words[0])}", first.number)
    return " ".join(first.words[1:]), _attributes(lines, None, 0), data.end()


def _lines(text: bytes) -> Iterator[_Line]:
    tokens = tokenize(text)
    if len(tokens.unclosed):
        raise Fault(UNCLOSED, int(tokens.unclosed[0]))
    words, marks = tokens.pieces[::2].to_pylist(), tokens.marks.tobytes()
    for number, first, stop in zip(tokens.lines.tolist(), tokens.firsts.tolist(), tokens.stops.tolist(), strict=True):
        yield _Line(number, words[first:stop], marks[first:stop])


def _attributes(lines: Iterator[_Line], within: str | None, depth: int) -> tuple[Declaration, ...]:
    found: dict[str, Declaration] = {}
    while (line := next(lines)).keyword == "@attribute":
        attribute = _attribute(line, lines, depth)
        if attribute.name in found:
            raise Fault(f"the attribute {shown(attribute.name)} is declared twice", line.number)
        if attribute.name == WEIGHT:
            raise Fault(f"the name {WEIGHT} is kept for row weights, so no attribute may have it", line.number)
        found[attribute.name] = attribute
    ending = ["@data"] if within is None else ["@end", within.lower()]
    if [word.lower() for word in line.words] != ending:
        raise Fault(f"expected @attribute or {' '.join(ending)}, not {shown(' '.join(line.words))}", line.number)
    if not found:
        raise Fault("no attributes are declared", line.number)
    return tuple(found.values())


def _attribute(line: _Line, lines: Iterator[_Line], depth: int) -> Declaration:
    if len(line.words) < 3 or line.marks[1] in (OPEN, CLOSE):
        raise Fault("@attribute needs a name and a type", line.number)
    name, declared = line.words[1:3]
    if line.marks[2] == OPEN:
        return Declaration(name, "nominal", labels=_labels(line))
    # A range may touch the type, as in real[0,1].
    kind = _TYPES.get(declared.lower().partition("[")[0])
    if kind is None:
        cause = f"{shown(declared)} is not a type of attribute {shown(name)}; "
        cause += "the types are numeric, real, integer, string, date, relational and a list of labels such as {yes,no}"
        cause += ", and a name that holds spaces needs quotes" * (len(line.words) > 3)
        raise Fault(cause, line.number)
    if kind == "date" and len(line.words) > 3 and line.marks[3] != OPEN:
        _check_rest(line, 4)
        try:
            compile_pattern(line.words[3])
        except Fault as fault:
            raise Fault(fault.cause, line.number) from None
        return Declaration(name, kind, pattern=line.words[3])
    _check_rest(line, 3)
    if kind != "relational":
        return Declaration(name, kind)
    if depth >= limits.NESTING:
        raise Fault(f"relational attributes are nested deeper than the limit of {limits.NESTING}", line.number)
    return Declaration(name, kind, inner=_attributes(lines, name, depth + 1))


def _labels(line: _Line) -> tuple[str, ...]:
    end = line.marks.find(CLOSE)
    if end < 0 or OPEN in line.marks[3:end]:
        cause = f"the labels of {shown(line.words[1])} do not end with }} on this line; labels with % or {{ need quotes"
        raise Fault(cause, line.number)
    _check_rest(line, end + 1)
    labels: dict[str, None] = {}
    for label in line.words[3:end]:
        if label in labels:
            cause = f"{shown(line.words[1])} lists the label {shown(label)} twice; labels that hold spaces need quotes"
            raise Fault(cause, line.number)
        labels[label] = None
    return tuple(labels)


def _check_rest(line: _Line, start: int) -> None:
    """Weka ignores what follows a type, unless it is a weight. A weight changes some models, and a frame has none."""
    rest = line.words[start:]
    if rest and line.marks[start] == OPEN and not re.fullmatch(r"\{1(\.0*)?\}", "".join(rest[:3])):
        raise Fault(f"{shown(line.words[1])} has an attribute weight, which a frame cannot hold", line.number)
    if any(word.lower() == "@attribute" for word in rest):
        raise Fault("two attributes are declared on one line", line.number)
