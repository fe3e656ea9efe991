"""Dates in the patterns of Java's SimpleDateFormat, with English names."""

import re
from datetime import date
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from wekabench.data.faults import Fault, shown

DEFAULT_PATTERN = "yyyy-MM-dd'T'HH:mm:ss"

_PARTS = re.compile(r"'(?:[^']|'')*'|([A-Za-z])\1*|.", re.DOTALL)
_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_ZONES: dict[str, float] = {"z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3}
_ZONES |= {"jst": 9, "est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
# Where a name has several meanings, this is Java's: IST is Israel's time, and BST is British.
_ZONES |= {"bst": 1, "ist": 2, "idt": 3, "msk": 3, "wat": 1, "cat": 2, "sast": 2, "eat": 3, "pkt": 5, "wib": 7}
_ZONES |= {"hkt": 8, "kst": 9, "awst": 8, "acst": 9.5, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13}
_ZONES |= {"nst": -3.5, "ndt": -2.5, "ast": -4, "adt": -3, "akst": -9, "akdt": -8, "hst": -10}
_RANGES = {"y": (1, 9999), "M": (1, 12), "d": (1, 31), "D": (1, 366), "H": (0, 23), "k": (1, 24), "K": (0, 11)}
_RANGES |= {"h": (1, 12), "m": (0, 59), "s": (0, 59), "S": (0, 999), "u": (1, 7), "Y": (1, 9999)}
_WORDS = {
    "month": f"(?:{'|'.join(_MONTHS)})(?:r?uary|ch|il|e|y|ust|t?ember|ober)?",
    "zone": r"(?:gmt)?[+-]\d\d?(?::?\d\d)?|" + "|".join(sorted(_ZONES, key=len, reverse=True)),
    "a": "am|pm",
    "E": "(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?",
    "G": "ad",
}
#: Fields that are another way to write the same thing.
_ALIKE = {"month": "M", "E": "u", "k": "H", "h": "K"}


@lru_cache(maxsize=64)
def compile_pattern(pattern: str) -> str:
    """A regular expression with a named group for each field. Of one that is repeated, the last counts, as in Java."""
    parts = [(match[0], _field(match[0]) if match[1] else None) for match in _PARTS.finditer(pattern)]
    fields = [field for _, field in parts if field]
    if not fields or "'" in (part for part, _ in parts):
        raise Fault(f"{shown(pattern)} is not a date pattern")
    pieces = []
    for (part, field), (_, following) in zip(parts, [*parts[1:], ("", None)], strict=True):
        fields = fields[1:] if field else fields
        group = "?:" if field in fields else f"?P<{field}>"
        if field is None:
            literal = "'" if part == "''" else part.removeprefix("'").removesuffix("'").replace("''", "'")
            pieces.append("".join(f"\\x{{{ord(character):x}}}" for character in literal))
        elif field in _WORDS:
            pieces.append(f" *({group}(?i:{_WORDS[field]}))")
        else:
            # The count of letters fixes the width only where two numbers touch, as in yyyyMMdd.
            width = min(len(part), 9) if following in _RANGES else "1,9"
            pieces.append(f" *({group}\\d{{{width}}})")
    return f"^{''.join(pieces)} *$"


def _field(letters: str) -> str:
    letter = "M" if letters[0] == "L" else letters[0]
    if letter == "M" and len(letters) > 2:
        return "month"
    if letter in "zZX":
        return "zone"
    if letter not in _RANGES and letter not in _WORDS:
        raise Fault(f"the date pattern letter {letter!r} is not supported")
    return letter


def parse_dates(text: pa.Array, pattern: str) -> NDArray[np.datetime64]:
    """Dates as written, or in UTC if they name a zone. Null, and text that does not fit the pattern, give NaT."""
    found = pc.extract_regex(text, compile_pattern(pattern))
    valid = found.is_valid().to_numpy(zero_copy_only=False)
    written: dict[str, pa.Array] = dict(zip((field.name for field in found.type), found.flatten(), strict=True))
    fields: dict[str, Any] = {}
    year = "y"
    for name, column in written.items():
        numbers = _numbers(name, column)
        if name in ("y", "Y"):
            year, numbers = name, _with_century(numbers, column, pattern)
        # The month and the day are checked below, where they count.
        if name in _RANGES and name not in ("M", "d"):
            valid &= (numbers >= _RANGES[name][0]) & (numbers <= _RANGES[name][1])
        fields[_ALIKE.get(name, name)] = numbers % {"k": 24, "h": 12}[name] if name in ("k", "h") else numbers
    years = fields.get(year, np.full(len(text), 1970))
    day = _first_week(years, fields) if year == "Y" else _day(years, fields)
    hours = fields.get("H", fields.get("K", 0) + fields.get("a", 0))

    # Weka's parser is strict: every field that is given must be true of the result.
    start = day.astype("datetime64[Y]")
    facts = {"D": (day - start).astype(int) + 1, "u": _weekday(day), "K": hours % 12, "a": hours // 12 * 12}
    if year == "y":
        month = day.astype("datetime64[M]")
        valid &= start.astype(int) + 1970 == years
        facts |= {"M": month.astype(int) % 12 + 1, "d": (day - month).astype(int) + 1}
    for name in facts.keys() & fields.keys():
        valid &= facts[name] == fields[name]

    seconds = (hours * 60 + fields.get("m", 0) - fields.get("zone", 0)) * 60 + fields.get("s", 0)
    moments = day.astype("datetime64[us]") + (seconds * 1000 + fields.get("S", 0)) * 1000
    return np.where(valid, moments, np.datetime64("NaT", "us"))


def pitfall(pattern: str) -> str | None:
    """The end of a sentence, if Java takes the pattern otherwise than its author is likely to have meant."""
    fields = [_field(match[0]) for match in _PARTS.finditer(pattern) if match[1]]
    if "Y" in fields:
        return "has YYYY, which makes every date fall in the first week of its year, as in Weka; the year is yyyy"
    if "D" in fields and {"M", "month"}.intersection(fields):
        return "has DD, the day of the year; the day of the month is dd"
    if fields.count("M") > 1 or fields.count("m") > 1:
        return "has a field twice, and only the last counts, as in Weka; months are MM and minutes mm"
    return None


def _with_century(years: NDArray[np.int64], written: pa.Array, pattern: str) -> NDArray[np.int64]:
    """Java takes two digits to mean the hundred years that began 80 years ago."""
    if not re.search("(?<![yY])[yY]{1,2}(?![yY])", re.sub("'[^']*'", "", pattern)):
        return years
    earliest = date.today().year - 80
    short = pc.equal(pc.binary_length(written), 2).fill_null(False).to_numpy(zero_copy_only=False)
    return np.where(short, earliest + (years - earliest) % 100, years)


def _day(years: NDArray[np.int64], fields: dict[str, Any]) -> Any:
    if "D" in fields and "d" not in fields:
        return (years - 1970).astype("datetime64[Y]").astype("datetime64[D]") + (fields["D"] - 1)
    first = ((years - 1970) * 12 + fields.get("M", 1) - 1).astype("datetime64[M]").astype("datetime64[D]")
    if "u" in fields and "d" not in fields:
        return first + (fields["u"] - _weekday(first)) % 7
    return first + (fields.get("d", 1) - 1)


def _first_week(years: NDArray[np.int64], fields: dict[str, Any]) -> Any:
    """YYYY is the year of a week, and Java then ignores month and day. Week 1 runs from Sunday and holds 1 January."""
    first = (years - 1970).astype("datetime64[Y]").astype("datetime64[D]")
    return first - _weekday(first) % 7 + fields.get("u", 7) % 7


def _weekday(days: Any) -> Any:
    """From 1 for Monday."""
    return (days.astype(int) + 3) % 7 + 1


def _numbers(field: str, text: pa.Array) -> NDArray[np.int64]:
    if field in _RANGES:
        return np.asarray(text.cast(pa.int64()).fill_null(0))
    words = pc.ascii_lower(text).dictionary_encode()
    meanings = pa.array([_meaning(field, word) for word in words.dictionary.to_pylist()], pa.int64())
    return np.asarray(meanings.take(words.indices).fill_null(0))


def _meaning(field: str, word: str) -> int:
    """A month's or a weekday's number, the hours that am or pm adds, or a zone's minutes east of UTC."""
    if field == "month":
        return _MONTHS.index(word[:3]) + 1
    if field == "E":
        return _DAYS.index(word[:3]) + 1
    if offset := re.search(r"([+-])(\d\d?):?(\d\d)?$", word):
        return (int(offset[2]) * 60 + int(offset[3] or 0)) * (-1 if offset[1] == "-" else 1)
    return 12 if word == "pm" else int(_ZONES.get(word, 0) * 60)
