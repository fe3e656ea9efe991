"""Dates written as text in a table."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from wekabench.data.faults import Fault, option
from wekabench.data.tables.numbers import matches

_ISO = r"^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)? ?(Z|[+-]\d\d(:?\d\d)?)?)?$"
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_TIME = r"( \d\d?:\d\d(:\d\d)?( [AaPp][Mm])?)?$"


def _shapes() -> Iterator[tuple[str, list[str]]]:
    """What dates may look like, and the patterns that could have written them."""
    for mark in "/.-":
        yield rf"^\d{{4}}[{mark}]\d\d?[{mark}]\d\d?", [mark.join(("%Y", "%m", "%d"))]
        yield (
            rf"^\d\d?[{mark}]\d\d?[{mark}]\d{{4}}",
            [f"%d{mark}%m{mark}%Y", f"%m{mark}%d{mark}%Y"][: 2 - (mark == ".")],
        )
    yield r"^\d\d?/\d\d?/\d\d", ["%d/%m/%y", "%m/%d/%y"]
    yield r"^\d\d? [A-Za-z]{3,9} \d{4}", ["%d %b %Y", "%d %B %Y"]
    yield r"^\d\d?-[A-Za-z]{3}-\d\d(\d\d)?", ["%d-%b-%Y", "%d-%b-%y"]
    yield r"^[A-Za-z]{3,9} \d\d?, \d{4}", ["%b %d, %Y", "%B %d, %Y"]


def dates_in(values: list[str | None]) -> NDArray[np.datetime64] | None:
    """For text in a frame, which no option of ``read`` can reach."""
    try:
        return parse_dates(pa.array(values, pa.large_string()), None)
    except Fault as fault:
        advice = "make them dates with pd.to_datetime and its format="
        raise Fault(f"{fault.cause.partition(';')[0]}; {advice}") from None


def parse_dates(text: pa.Array, date_format: str | None) -> NDArray[np.datetime64] | None:
    """None unless every value that is not null is a date in one pattern. Dates with a zone are given in UTC."""
    if date_format and (dates := _parse(text, [date_format])) is not None:
        return dates
    if not matches(text, r"^(\d+[-/. ]\w+[-/. ]\d|\w+ \d+, \d)"):
        return None
    if matches(text, _ISO):
        return _parse(text, ["ISO8601"])
    days = next((days for shape, days in _shapes() if matches(text, shape + _TIME)), [])
    readings = {day: dates for day in days if (dates := _parse(text, [day + time for time in _TIMES])) is not None}
    if len({dates.tobytes() for dates in readings.values()}) > 1:
        first = text.drop_null()[0].as_py()
        time = next(time for time in _TIMES if _parse(pa.array([first]), [days[0] + time]) is not None)
        advice = " or ".join(option("date_format", day + time, repr(day + time)) for day in readings)
        raise Fault(f"dates such as {first} may have the day or the month first; say which with {advice}")
    return next(iter(readings.values()), None)


def _parse(text: pa.Array, patterns: list[str]) -> NDArray[np.datetime64] | None:
    """Each value by the first pattern that fits it."""
    values, dates = text.to_numpy(zero_copy_only=False), np.full(len(text), "NaT", "datetime64[us]")
    waiting = np.asarray(text.is_valid())
    for pattern in patterns:
        try:
            parsed = pd.to_datetime(values[waiting], format=pattern, errors="coerce", utc=True)
        except ValueError as error:
            raise Fault(f"{pattern!r} is not a date_format ({error})") from error
        dates[waiting] = parsed.tz_localize(None).to_numpy()
        if not (waiting := waiting & np.isnat(dates)).any():
            return dates
    return None
