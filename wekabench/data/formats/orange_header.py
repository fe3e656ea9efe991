"""The lines above an Orange table. They are also how such a table is told from any other."""

import csv
import re
from itertools import zip_longest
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


def looks_like_orange(lines: list[str], *, by_ending: bool) -> bool:
    """Whether the first three lines are Orange's. Without its ending, single letters may be some table's data."""
    try:
        (names, kinds, roles), _ = _cells(lines)
    except Fault:
        return False
    prefixed = [bool(_PREFIX.fullmatch(name)) for name in names]
    if any(prefixed) if by_ending else len(names) > 1 and all(prefixed):
        return True
    words = [word for cell in roles for word in _words(cell) if "=" not in word]
    known = [kind for kind in kinds if kind in TYPES]
    typed = all(kind in TYPES or " " in kind or not kind for kind in kinds)
    cast = all(word in _ROLES for word in words)
    # Where one of the two lines is beyond doubt, a slip in the other is better named than read as data.
    sure_types, sure_roles = typed and bool({"continuous", "discrete"} & set(known)), cast and "class" in words
    if by_ending:
        return sure_types or sure_roles or (typed and cast and bool(known))
    return typed and cast and (sure_types or sure_roles)


def read_columns(lines: list[str], first_line: int) -> tuple[list[Column], str, int]:
    """The columns, the delimiter, and how many lines declare them."""
    (names, kinds, roles), delimiter = _cells(lines)
    if any(map(_PREFIX.fullmatch, names)) and not any(kind in TYPES for kind in kinds):
        return list(map(_prefixed, names)), delimiter, 1
    columns = []
    for number, (name, kind, cell) in enumerate(zip_longest(names, kinds, roles, fillvalue=""), 1):
        if not (name or kind or cell):
            continue
        if kind and kind not in TYPES and " " not in kind:
            cause = f"{shown(kind)} is not a type; Orange has continuous, discrete, string, time, or a list of labels"
            raise Fault(cause, first_line + 1)
        words = [word for word in _words(cell) if "=" not in word]
        if unknown := [word for word in words if word not in _ROLES]:
            raise Fault(f"{shown(unknown[0])} is not a role; Orange has class, meta, ignore and weight", first_line + 2)
        columns.append(Column(name or f"att{number}", kind, {_ROLES[word] for word in words}))
    return columns, delimiter, 3


def _prefixed(name: str) -> Column:
    flags, name = found.groups() if (found := _PREFIX.fullmatch(name)) else ("", name)
    kind = "".join(filter(str.isupper, flags)).lower()
    return Column(name.strip(), kind, {_ROLES[flag] for flag in flags if flag.islower()})


def _cells(lines: list[str]) -> tuple[list[list[str]], str]:
    lines = [*lines, "", "", ""][:3]
    delimiter = "\t" if "\t" in lines[0] else max(",;", key=lines[0].count)
    try:
        rows = [next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []) for line in lines]
    except csv.Error as error:
        raise Fault(f"the header cannot be read ({error})") from error
    return [[cell.strip() for cell in row] for row in rows], delimiter


def _words(cell: str) -> list[str]:
    """A backslash keeps a space inside a word."""
    return [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) +", cell) if word]
