"""The lines above an Orange table. They are also how such a table is told from any other."""

import csv
import io
import re
from itertools import islice, zip_longest
from typing import NamedTuple

from wekabench.data.faults import Fault, shown

TYPES = {
    **dict.fromkeys(("c", "continuous", "numeric", "n"), "numeric"),
    **dict.fromkeys(("d", "discrete", "categorical"), "nominal"),
    **dict.fromkeys(("s", "string", "text"), "string"),
    **dict.fromkeys(("t", "time"), "date"),
}
_ROLES = {key: role for role in ("class", "meta", "ignore", "weight") for key in (role, role[0])}
_PREFIX = re.compile(r"([cimw][CDST]?|[CDST][cimw]?)#(.+)")


class Column(NamedTuple):
    name: str
    #: As written: a key of ``TYPES``, a list of labels, or nothing.
    kind: str
    roles: set[str]

    @property
    def labels(self) -> list[str]:
        return [] if self.kind in TYPES else _words(self.kind)


class _Head(NamedTuple):
    names: list[str]
    kinds: list[str]
    roles: list[str]
    #: The numbers of those three lines.
    lines: list[int]
    delimiter: str


def looks_like_orange(text: bytes, *, by_ending: bool) -> bool:
    """Whether the first lines are Orange's. Without its ending, single letters may be some table's data."""
    try:
        head = _head(text)
    except Fault:
        return False
    prefixed = [bool(_PREFIX.fullmatch(name)) for name in head.names]
    if any(prefixed) if by_ending else len(prefixed) > 1 and all(prefixed):
        return True
    words, known = _role_words(head.roles), [kind for kind in head.kinds if kind in TYPES]
    sound = all(kind in TYPES or " " in kind or not kind for kind in head.kinds) and set(words) <= set(_ROLES)
    spelled = bool({"continuous", "discrete"} & set(known)) or "class" in words
    # Where most of it is beyond doubt, a slip is better named than read as data.
    return (sound and (spelled or (by_ending and bool(known)))) or (spelled and 2 * len(known) > len(head.kinds))


def read_columns(text: bytes) -> tuple[list[Column], str, int]:
    """The columns, the delimiter, and the last line that declares them."""
    head = _head(text)
    if any(map(_PREFIX.fullmatch, head.names)) and not any(kind in TYPES for kind in head.kinds):
        return list(map(_prefixed, head.names)), head.delimiter, head.lines[0]
    columns = []
    for number, (name, kind, cell) in enumerate(zip_longest(head.names, head.kinds, head.roles, fillvalue=""), 1):
        if kind and kind not in TYPES and " " not in kind:
            cause = f"{shown(kind)} is not a type; Orange has continuous, discrete, string, time, or a list of labels"
            raise Fault(cause, head.lines[1])
        if unknown := [word for word in _role_words([cell]) if word not in _ROLES]:
            raise Fault(f"{shown(unknown[0])} is not a role; Orange has class, meta, ignore and weight", head.lines[2])
        columns.append(Column(name or f"att{number}", kind, {_ROLES[word] for word in _role_words([cell])}))
    while len(columns) > 1 and columns[-1] == Column(f"att{len(columns)}", "", set()):
        columns.pop()
    return columns, head.delimiter, head.lines[2]


def _prefixed(name: str) -> Column:
    flags, name = found.groups() if (found := _PREFIX.fullmatch(name)) else ("", name)
    kind = "".join(filter(str.isupper, flags)).lower()
    return Column(name.strip(), kind, {_ROLES[flag] for flag in flags if flag.islower()})


def _head(text: bytes) -> _Head:
    lines = [line.decode() for line in islice(io.BytesIO(text), 100)]
    used = [(number, line) for number, line in enumerate(lines, 1) if line.strip(" \t\n,;")][:3]
    used += [(len(lines) + more, "") for more in range(1, 4 - len(used))]
    delimiter = "\t" if "\t" in used[0][1] else max(",;", key=used[0][1].count)
    try:
        rows = [next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []) for _, line in used]
    except csv.Error as error:
        raise Fault(f"the header cannot be read ({error})") from error
    (names, second, third), (top, middle, low) = [[cell.strip() for cell in row] for row in rows], [n for n, _ in used]
    # A blank line stands for the types or the roles, unless they are seen to follow it.
    if middle > top + 1 and _are_roles(second):
        return _Head(names, [], second, [top, middle - 1, middle], delimiter)
    if low > middle + 1 and not _are_roles(third):
        third, low = [], middle + 1
    return _Head(names, second, third, [top, middle, low], delimiter)


def _are_roles(cells: list[str]) -> bool:
    words = _role_words(cells)
    return set(words) <= set(_ROLES) and ("" in cells or any(len(word) > 1 for word in words))


def _role_words(cells: list[str]) -> list[str]:
    """Notes such as ``unit=cm`` share the line."""
    return [word for cell in cells for word in _words(cell) if "=" not in word]


def _words(cell: str) -> list[str]:
    """A backslash keeps a space inside a word."""
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) +", cell) if word]
