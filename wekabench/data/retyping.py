"""Giving columns the types that ``read(types=...)`` asks for, whatever the format."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wekabench.data.columns import TEXT
from wekabench.data.faults import Fault, option, shown
from wekabench.data.frames import STRINGS, WEIGHT, kind_of, label_text, nominal_dtype
from wekabench.data.options import Options
from wekabench.data.slips import NUMBER
from wekabench.errors import suggest


def with_types(frame: pd.DataFrame, options: Options) -> pd.DataFrame:
    """Change the columns in place. One that its reader has already given the type is left alone."""
    for name, kind in (options.types or {}).items():
        if name not in frame.columns or name == WEIGHT:
            advice = suggest(name, (each for each in frame.columns if each != WEIGHT)).rstrip(".?")
            raise Fault(f"types names the column {shown(name)}, which is not there; {advice}")
        if (held := kind_of(frame[name])) == "relational":
            raise Fault(f"{shown(name)} is relational, and cannot be made {kind}")
        if held != kind:
            frame[name] = _retyped(frame[name], kind, options)
    return frame


def _retyped(column: "pd.Series[Any]", kind: str, options: Options) -> Any:
    # Numbers and dates become labels in order of value, as in Weka's NumericToNominal.
    codes, distinct = pd.factorize(
        column.to_numpy(object if column.dtype.kind in "iu" else None), sort=kind_of(column) in ("numeric", "date")
    )
    dated = distinct.dtype.kind == "M"
    labels = pd.DatetimeIndex(distinct).astype(str).tolist() if dated else list(map(label_text, distinct.tolist()))
    if kind == "nominal":
        return pd.Categorical.from_codes(codes, dtype=nominal_dtype(tuple(labels)))
    if kind == "string":
        return pd.array(labels, dtype=STRINGS).take(codes, allow_fill=True)
    text = pc.utf8_trim_whitespace(pa.array(labels, TEXT))
    if kind == "numeric":
        if (wrong := ~np.asarray(pc.match_substring_regex(text, NUMBER))).any():
            cause = f"{shown(labels[wrong.argmax()])} in row {(codes == wrong.argmax()).argmax() + 1} is not a number"
            raise Fault(f"{shown(column.name)} cannot be made numeric, as {cause}")
        return np.append(np.asarray(text.cast(pa.float64())), np.nan)[codes]
    from wekabench.data.tables.dates import parse_dates

    dates = parse_dates(text, options.date_format) if labels else np.array([], "datetime64[us]")
    if dates is None:
        advice = f"give their pattern, as in {option('date_format', '%d/%m/%Y')}"
        raise Fault(f"the values of {shown(column.name)}, such as {shown(labels[0])}, are not all dates; {advice}")
    return np.append(dates, np.datetime64("NaT"))[codes]
