"""KEEL: ARFF with ``@inputs`` and ``@outputs``, and with ``<null>`` for a missing value."""

import re
from pathlib import Path

import pandas as pd

from wekabench.data.arff.reader import read_arff
from wekabench.data.arff.tokens import tokenize
from wekabench.data.faults import Fault, shown
from wekabench.data.formats.roles import in_roles
from wekabench.data.frames import WEIGHT
from wekabench.data.options import Options
from wekabench.data.source import line_at, load_text, without_lines

_ROLE = re.compile(rb"(?im)^[ \t]*@(input|output)s?(?![^\s])(.*)")
_DATA = re.compile(rb"(?im)^[ \t]*@data\b")
# Quoted text is matched only to be passed over.
_NULL = re.compile(rb"""('(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*")|(?<![^\s,])<null>(?![^\s,])""")


def read(path: Path, options: Options) -> pd.DataFrame:
    text = without_lines(load_text(path, options.encoding), options.ignore_lines)
    start = found.start() if (found := _DATA.search(text)) else len(text)
    header, rows = text[:start], text[start:]
    if b"<null>" in rows and b"<null>" not in header:
        quoted = b"'" in rows or b'"' in rows
        rows = _NULL.sub(lambda found: found[1] or b"?", rows) if quoted else rows.replace(b"<null>", b"?")
    frame = read_arff(_ROLE.sub(b"", header) + rows)
    names = dict.fromkeys(name for name in frame.columns if name != WEIGHT)
    roles: dict[bytes, list[str]] = {}
    for found in _ROLE.finditer(header):
        try:
            listed = tokenize(found[2] + b"\n").pieces[::2].to_pylist()
        except Fault as fault:
            raise Fault(fault.cause, line_at(header, found.start())) from None
        if unknown := [name for name in listed if name not in names]:
            cause = f"@{found[1].decode()}s names {shown(unknown[0])}, which is no attribute"
            raise Fault(cause, line_at(header, found.start()))
        roles.setdefault(found[1].lower(), []).extend(listed)
    inputs = set(roles.get(b"input") or names)
    others = [name for name in names if name not in inputs]
    targets = list(dict.fromkeys(roles.get(b"output", others)))
    return in_roles(frame, targets, [name for name in others if name not in targets], options)
