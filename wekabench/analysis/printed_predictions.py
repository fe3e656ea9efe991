"""The table that Weka prints for ``-p`` or "Output predictions", as plain text or as CSV."""

import re
from typing import Any

import numpy as np
import pandas as pd

from wekabench.data.arff.tokens import tokenize
from wekabench.data.faults import Fault, shown

_NUMBER = r"(?:-?(?:\d+(?:\.\d+)?(?:E-?\d+)?|Infinity)|NaN|\?)"
_SHARE = rf"\*?{_NUMBER}"
#: Weka quotes the actual label as ARFF does, but not the predicted one.
_ACTUAL = r"(?P<actual_at>\d+):(?P<actual>'(?:[^'\\]|\\.)*'|[^\s,']+)"
_PREDICTED = r"(?:(?P<predicted_at>\d+):(?P<predicted>.*?)|\?)"


def read_predictions(text: str, first_line: int, classes: list[str]) -> pd.DataFrame:
    """``text`` holds the table, and starts on ``first_line``. ``classes`` are the labels, if they are known."""
    lines = text.split("\n")
    top = next((n for n, line in enumerate(lines) if line.lstrip().startswith("inst#")), None)
    if top is None:
        return pd.DataFrame()
    pattern, names = _layout(lines[top].strip(" "))
    rows: list[dict[str, Any]] = []
    for number, line in enumerate(lines[top + 1 :], first_line + top + 1):
        if found := pattern.fullmatch(line.strip(" ")):
            rows.append(found.groupdict() | {"line": number})
        elif line.strip()[:1].isdigit():
            raise Fault(f"{shown(line.strip())} is not a row of predictions as Weka 3.8 and 3.9 print them", number)
    if not rows:
        return pd.DataFrame()
    instances = np.array([int(row["instance"]) for row in rows])
    # Each fold counts its rows from 1 again.
    columns: dict[str, Any] = {"fold": np.cumsum(np.diff(instances, prepend=instances[0]) <= 0), "instance": instances}
    if "shares" in pattern.groupindex:
        columns |= _classified(rows, classes, whole="distribution" in lines[top])
    else:
        columns |= {name: [_number(row[name]) for row in rows] for name in ("actual", "predicted")}
    cells = [_cells(row["more"] or "", len(names), row["line"]) for row in rows] if names else []
    for name, values in zip(names, zip(*cells, strict=True), strict=True):
        numeric = all(value is None or re.fullmatch(_NUMBER, value) for value in values)
        columns[f"{name}_" if name in columns else name] = np.array(values, float) if numeric else values
    return pd.DataFrame(columns)


def _layout(header: str) -> tuple[re.Pattern[str], list[str]]:
    """The pattern of a row, and the names of the attributes that follow the prediction."""
    nominal = re.search(r"error[ ,\t]+(prediction|distribution)", header)
    if (mark := header[len("inst#") :][:1]) in (",", "\t"):
        rest = header[nominal.end() :] if nominal else header.partition("error")[2]
        # A distribution has a field for each class, of which only the first has a title.
        untitled = max(len(rest) - len(names := rest.lstrip(mark)) - bool(names), 0)
        gap, flag, shares = mark, rf"{mark}\+?{mark}", rf"{_SHARE}(?:{mark}{_SHARE}){{{untitled}}}|\?"
        more, listed = rf"(?:{mark}(?P<more>.*))?", names.replace("'", "").split(mark) if names else []
    else:
        gap, flag, shares = " +", r" {3,}(?:\+ +)?", rf"{_SHARE}(?:,{_SHARE})*"
        more, listed = r"(?: +\((?P<more>.*)\))?", re.findall(r"[^,]+", header.partition("(")[2][:-1])
    if nominal:
        return re.compile(rf"(?P<instance>\d+){gap}{_ACTUAL}{gap}{_PREDICTED}{flag}(?P<shares>{shares}){more}"), listed
    numbers = rf"(?P<actual>{_NUMBER}){gap}(?P<predicted>{_NUMBER}){gap}{_NUMBER}"
    return re.compile(rf"(?P<instance>\d+){gap}{numbers}{more}"), listed


def _classified(rows: list[dict[str, Any]], classes: list[str], *, whole: bool) -> dict[str, Any]:
    spelled = {text: _cells(text, 1, None)[0] for text in {row["actual"] for row in rows}}
    actual, predicted = [spelled[row["actual"]] for row in rows], [row["predicted"] for row in rows]
    places = [int(row[f"{side}_at"] or 0) for side in ("actual", "predicted") for row in rows]
    seen = {place: label for place, label in zip(places, actual + predicted, strict=True) if label is not None}
    seen = dict(enumerate(classes, 1)) | seen
    labels = list(dict.fromkeys(seen[place] for place in sorted(seen)))
    columns: dict[str, Any] = {"actual": pd.Categorical(actual, labels), "predicted": pd.Categorical(predicted, labels)}
    shares = pd.DataFrame([list(map(_number, re.findall(_NUMBER, row["shares"]))) for row in rows])
    if not whole:
        return columns | {"probability": shares[0]}
    return columns | {f"p_{seen.get(place, f'#{place}')}": shares[place - 1] for place in range(1, shares.shape[1] + 1)}


def _cells(text: str, count: int, line: int | None) -> list[str | None]:
    try:
        tokens = tokenize(f"{text}\n".encode())
    except Fault as fault:
        raise Fault(fault.cause, line) from None
    cells: list[str | None] = tokens.text(np.arange(len(tokens.marks))).to_pylist()
    if len(cells) != count:
        raise Fault(f"the row has {len(cells)} attribute values where the table names {count}", line)
    return cells


def _number(text: str) -> float:
    return np.nan if text == "?" else float(text)
