"""The ``--read KEY=VALUE`` option, shared by every command that takes data."""

import re
from typing import Annotated, Any

import typer

from wekabench.data.options import TYPES, check_options
from wekabench.errors import UsageError

_SWITCHES = {"yes": True, "true": True, "no": False, "false": False}
_DELIMITERS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}

ReadOption = Annotated[
    list[str] | None,
    typer.Option(
        "--read",
        metavar="KEY=VALUE",
        help="Settle how a file is read; repeat for more: sheet=NAME, encoding=cp1250, delimiter=tab, decimal=comma, "
        "header=no, ignore_lines=1-3,50, missing=MARK, date_format=%d/%m/%Y, format=csv, "
        "types=zip:nominal.",
    ),
]


def read_options(pairs: list[str] | None) -> dict[str, Any]:
    """The keywords of ``wb.read`` that ``--read`` options stand for."""
    options: dict[str, Any] = {}
    for pair in pairs or []:
        key, equals, value = pair.partition("=")
        key = key.strip().replace("-", "_")
        if not equals:
            raise UsageError(f"--read takes KEY=VALUE, such as header=no, not {pair!r}.")
        if key == "missing":
            options[key] = [*options.get(key, []), value]
        elif key == "types":
            options[key] = options.get(key, {}) | _types(value)
        else:
            options[key] = _parse(key, value)
    return check_options(options)


def _types(value: str) -> dict[str, str]:
    """A name may itself hold commas and colons, so only a comma after a type ends an entry."""
    parted = re.sub(rf"(:(?:{'|'.join(TYPES)})), *", "\\1\n", value)
    entries = [entry.rpartition(":") for entry in parted.split("\n")]
    if not all(name for name, _, _ in entries):
        raise UsageError(f"--read types takes COLUMN:TYPE, such as zip:nominal,born:date, not {value!r}.")
    return {name: kind for name, _, kind in entries}


def _parse(key: str, value: str) -> object:
    if key == "header":
        if value.lower() not in _SWITCHES:
            raise UsageError(f"--read header takes yes or no, not {value!r}.")
        return _SWITCHES[value.lower()]
    if key == "ignore_lines":
        if not re.fullmatch(r"none|\d{1,9}(-\d{1,6})?(,\d{1,9}(-\d{1,6})?)*", value):
            raise UsageError(f"--read ignore_lines takes line numbers such as 1-3,50, or none, not {value!r}.")
        spans = re.findall(r"(\d+)(?:-(\d+))?", value)
        return [line for first, last in spans for line in range(int(first), int(last or first) + 1)]
    if key in ("delimiter", "decimal"):
        return (_DELIMITERS | {"point": "."}).get(value.lower(), value)
    return value
