"""Giving a type to each column of text. Every decision rests on all of a column's values."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wekabench.data.columns import TEXT, strings_of
from wekabench.data.faults import Fault, caution, option, shown
from wekabench.data.frames import STRINGS
from wekabench.data.options import Options
from wekabench.data.slips import NUMBER, lookalike_labels, stray_text
from wekabench.data.tables.dates import parse_dates
from wekabench.data.tables.grid import LITERAL, PADDING
from wekabench.data.tables.labels import encoded_column, nominal_column, string_column, text_column
from wekabench.data.tables.numbers import NO_NUMBER, Numerals, matches, numerals
from wekabench.data.threads import in_order

#: Gives the line of a row, if it is known.
LineOf = Callable[[int], int | None]

_NO_NUMBER = pa.array(sorted(NO_NUMBER), TEXT)
_CELLS_AT_A_TIME = 100_000
_DIGITS = r"(?i)^(\d+|nan)$"
#: A point that cannot be a thousands mark.
_SURE_POINT = r"\.(\d{0,2}|\d{4,})$|^-?(0?|\d{4,})\."


@dataclass(frozen=True)
class _Undecided:
    """Numbers whose decimal mark the other columns may have to settle: the distinct values, and each row's."""

    numerals: Numerals
    written: pa.Array
    places: pa.Array

    @property
    def has_commas(self) -> bool:
        return matches(self.numerals.text, ",", any_=True)


def type_columns(
    columns: dict[str, pa.Array], options: Options, delimiter: str | None, line_of: LineOf
) -> dict[str, Any]:
    names, rows = list(columns), max(map(len, columns.values()))
    # Short columns are tried many at a time, and threads repay their start only on long ones.
    size = max(1, _CELLS_AT_A_TIME // max(rows, 1)) if len(names) > 100 else 1
    groups = [{name: columns[name] for name in names[start : start + size]} for start in range(0, len(names), size)]
    attempts = (in_order if rows * size > 20_000 else map)(lambda group: _plain_columns(group, options), groups)
    plain = {name: numbers for found in attempts for name, numbers in found.items() if numbers is not None}
    others = {name: _typed(name, text, options, line_of) for name, text in columns.items() if name not in plain}
    shown_marks = set()
    commas = any(isinstance(each, _Undecided) and each.has_commas for each in others.values())
    unsettled = delimiter == ";" and not any(matches(columns[name][:1000], _SURE_POINT, any_=True) for name in plain)
    if options.decimal == "," or commas or unsettled:
        # With commas or semicolons about, 1.200 may be twelve hundred, and the columns must settle one another.
        others |= {name: _typed(name, columns[name], options, line_of) for name in plain}
        numeric = (each.numerals.marks for each in others.values() if isinstance(each, _Undecided))
        shown_marks = {min(marks) for marks in numeric if len(marks) == 1}
    for name, column in others.items():
        if isinstance(column, _Undecided):
            decimal = _decimal(name, column, options.decimal, shown_marks, delimiter, line_of)
            if decimal is None and _asked(name, options) == "numeric":
                decimal = ","
            text = (column.written if decimal is None else column.numerals.plain(decimal)).take(column.places)
            others[name] = text_column(text) if decimal is None else _as_numbers(text)
    return {name: others[name] if name in others else plain[name] for name in columns}


def _asked(name: str, options: Options) -> str | None:
    return (options.types or {}).get(name)


def _plain_columns(columns: dict[str, pa.Array], options: Options) -> dict[str, Any]:
    if len(columns) > 1 and columns.keys().isdisjoint(options.types or ()):
        numbers = plain_numbers("", text := pa.concat_arrays(columns.values()), replace(options, types=None))
        # Codes and long whole numbers are a matter for each column.
        if (
            isinstance(numbers, np.ndarray)
            and not (np.abs(numbers) >= 2**53).any()
            and not matches(text, r"^0\d", any_=True)
        ):
            edges = np.cumsum([0, *map(len, columns.values())]).tolist()
            return {name: numbers[start:stop] for name, (start, stop) in zip(columns, pairwise(edges), strict=True)}
    return {name: plain_numbers(name, text, options) for name, text in columns.items()}


def plain_numbers(name: str, text: pa.Array, options: Options) -> Any:
    """The quick way for the commonest kind of column, or None."""
    asked, markers = _asked(name, options), options.markers("?", "NA")
    if asked != "numeric" and (asked or options.date_format):
        return None
    try:
        # A cast that fails is slow, so try it on a few values first.
        if len(text) > 500:
            without(text[:100], markers).cast(pa.float64())
        numbers = _as_numbers(text := without(text, markers))
    except pa.ArrowInvalid:
        return None
    if asked:
        return np.asarray(text.cast(pa.float64())) if numbers.dtype.kind not in "fi" else numbers
    return None if _are_codes(text) else numbers


def _typed(name: str, text: pa.Array, options: Options, line_of: LineOf) -> Any:
    encoded = text.dictionary_encode()
    distinct, places = pc.utf8_trim(encoded.dictionary, PADDING), encoded.indices
    if options.missing is None:
        bare = pc.utf8_trim(distinct, PADDING + LITERAL)
        short = pc.if_else(pc.less(pc.binary_length(bare), 10), bare, None)
        marked = pc.is_in(pc.utf8_lower(short), _NO_NUMBER)
        values = pc.if_else(marked, None, bare) if marked.true_count else bare
        distinct = without(distinct, ["", "?"] if _holds_country_codes(distinct) else ["", "?", "NA"])
    else:
        distinct = without(distinct, options.markers())
        values = without(pc.utf8_trim(distinct, PADDING + LITERAL), [""])
    asked = _asked(name, options)
    if distinct.null_count == len(distinct) and asked in (None, "numeric"):
        return np.full(len(text), np.nan)
    if values.null_count < len(values) and matches(values, r"\d|[０-９]|^[+-]?[Ii]nf"):
        try:
            dates = parse_dates(values, options.date_format) if asked in (None, "date") else None
        except Fault as fault:
            raise Fault(f"in {shown(name)}, {fault.cause}", line_of(_first(values.is_valid(), places))) from None
        if dates is not None:
            return dates[places.to_numpy()]
        if found := numerals(values):
            if asked == "numeric" or not (asked or _are_codes(values)):
                return _Undecided(found, distinct, places)
            distinct = values
    if asked == "numeric":
        return _no_numbers(name, values, places, line_of)
    # Trimming and tidying may have made two values one.
    if not (labels := _tidy(distinct)).equals(encoded.dictionary):
        encoded = labels.dictionary_encode()
        labels, places = encoded.dictionary, encoded.indices.take(places)
    if asked == "nominal":
        order = pc.sort_indices(labels.cast(pa.float64())) if matches(labels, NUMBER) else pa.array(range(len(labels)))
        return nominal_column(labels.take(order), pc.sort_indices(order).cast(pa.int32()).take(places))
    if asked:
        return string_column(labels.take(places))
    column = encoded_column(labels, places)
    if 2 * (len(values) - values.null_count) > len(text) > 2 and _carry_units(values):
        caution(f"{shown(name)} is text, because its numbers carry a unit, as in {shown(values.drop_null()[0])}")
    elif matches(labels, NUMBER, any_=True) and (slip := stray_text(labels.take(places))):
        caution(f"{shown(name)} {slip}; if that means missing, pass {option('missing', 'TEXT')}")
    elif isinstance(column, pd.Categorical) and (slip := lookalike_labels(column.categories.tolist())):
        caution(f"{shown(name)} {slip}")
    return column


def _no_numbers(name: str, values: pa.Array, places: pa.Array, line_of: LineOf) -> Any:
    """A column that was asked to be numeric, and is not: it is missing throughout, or else refused."""
    words = pc.invert(pc.match_substring_regex(values, NUMBER)).fill_null(False)
    if not words.true_count:
        return np.asarray(values.cast(pa.float64()).take(places))
    row = _first(words, places)
    cause = f"{shown(name)} cannot be made numeric, as {shown(values[places[row].as_py()])} is not a number"
    raise Fault(f"{cause}; if it means missing, pass {option('missing', 'TEXT')}", line_of(row))


def _carry_units(values: pa.Array) -> bool:
    return matches(values, r"^([$€£¥] ?[+-]?\d[\d.,]*|[+-]?\d[\d.,]*( ?[%$€£¥]| [^\s\d]{1,8}))$")


def without(text: pa.Array, markers: list[str]) -> pa.Array:
    """The text with these values made null."""
    marked = pc.is_in(text, pa.array(markers, TEXT))
    return pc.if_else(marked, None, text) if marked.true_count else text


def _as_numbers(text: pa.Array) -> Any:
    """Doubles, unless the column is whole numbers too long for them: long identifiers must stay distinct."""
    numbers = np.asarray(text.cast(pa.float64()))
    if not (np.abs(numbers) >= 2**53).any() or not matches(text, r"^-?\d+$"):
        return numbers
    try:
        return pd.Int64Dtype().__from_arrow__(text.cast(pa.int64()))  # type: ignore[attr-defined]
    except pa.ArrowInvalid:
        return text_column(text)


def _are_codes(text: pa.Array) -> bool:
    """Whole numbers of which some have leading zeros, as in 007, name things and measure nothing."""
    # The cheaper tests come first.
    if not matches(text[:100], _DIGITS):
        return False
    zeros = pc.and_(pc.starts_with(text, "0"), pc.greater(pc.binary_length(text), 1))
    return bool(zeros.true_count) and matches(text, _DIGITS)


def codes_as_numbers(frame: pd.DataFrame, options: Options) -> pd.DataFrame:
    """For UCI's files, which pad their measurements with zeros."""
    for name, dtype in frame.dtypes.items():
        if dtype.kind == "O" and not _asked(str(name), options) and _are_codes(text := strings_of(frame[name])):
            frame[name] = _as_numbers(text)
    return frame


def _holds_country_codes(distinct: pa.Array) -> bool:
    """Among US and DE, NA is Namibia or North America."""
    others = without(distinct, ["", "?", "NA", "OK", "NO"]).drop_null()
    return len(others) > 1 and matches(others, "^([A-Z]{2}|EMEA|APAC|LATAM)$")


def _tidy(text: pa.Array) -> pa.Array:
    """Make one label of spellings that nobody can tell apart, and of true and TRUE."""
    if not pc.all(pc.string_is_ascii(text), min_count=0).as_py():
        text = pc.replace_substring(pc.utf8_trim(text, LITERAL), "\xa0", " ")
        text = pa.array(pd.Series(text, dtype=STRINGS).str.normalize("NFC"), TEXT)
    if len(text) > 2 and matches(text, "(?i)^(true|false)$"):
        lower = pc.utf8_lower(text)
        return text.take(pc.index_in(lower, lower))
    return text


def _first(distinct_holds: pa.Array, places: pa.Array) -> int:
    """The first row whose value has some property."""
    return int(pc.index(distinct_holds.take(places), True).as_py())


def _decimal(
    name: str,
    column: _Undecided,
    given: str | None,
    shown_marks: set[str],
    delimiter: str | None,
    line_of: LineOf,
) -> str | None:
    """The column's decimal mark, or None if it is text after all."""
    text, marks = column.numerals.text, column.numerals.marks
    if given in marks or not matches(text, "[.,]", any_=True):
        return given or "."
    if not marks:
        point = column.numerals.fits["."]
        rows = [_first(pc.invert(fits), column.places) for fits in (point, column.numerals.fits[","])]
        first, second = (shown(column.written[column.places[row].as_py()]) for row in sorted(rows))
        raise Fault(f"{shown(name)} mixes decimal points and commas, as in {first} and {second}", line_of(max(rows)))
    if marks == {","} and (given == "." or (delimiter == "," and "." in shown_marks)):
        # Beside numbers with points, 1,2 is a list.
        return None
    if len(marks) == 1:
        return min(marks)
    if len(shown_marks) == 1:
        return min(shown_marks)
    if not shown_marks and column.has_commas == (delimiter == ";"):
        return "," if column.has_commas else "."
    row = _first(pc.match_substring_regex(text, "[.,]"), column.places)
    value = shown(column.written[column.places[row].as_py()])
    advice = f"{option('decimal', '.', 'point')} or {option('decimal', ',', 'comma')}"
    raise Fault(
        f"{value} in {shown(name)} may have decimals or thousands; name the decimal mark with {advice}", line_of(row)
    )
