"""Labels, dates and huge numbers as Weka writes them. A random tree seeds itself from the text of one row."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import Any

import numpy as np

from wekabench.data.table import Header
from wekabench.ports.kernels.records import Data

#: Beyond this a number's shortest text may have under six decimals that its exact value does not round to.
_HUGE = 1e9
_ESCAPES = str.maketrans(
    {"\\": r"\\", "'": r"\'", "\t": r"\t", "\n": r"\n", "\r": r"\r", '"': r"\"", "%": r"\%", "\x1e": r"\u001E"}
)
_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)


def spell(header: Header, data: Data) -> tuple[Any, Any, Any]:
    """The ``starts``, ``hashes`` and ``powers`` of a ``Spelling``."""
    starts, codes, count = np.full(len(header.attributes), -1, np.int64), [], 0
    ends = np.abs(data.distinct[np.stack([data.starts, data.starts + data.levels - 1])])
    for column, (attribute, huge) in enumerate(zip(header.attributes, (ends >= _HUGE).any(axis=0), strict=True)):
        if attribute.kind == "nominal":
            codes.append(_label_codes(attribute.labels))
        elif attribute.kind == "date" or huge:
            numbers = data.distinct[data.starts[column] :][: data.levels[column]]
            codes.append(_codes(_dates(numbers) if attribute.kind == "date" else list(map(_number, numbers.tolist()))))
        else:
            continue
        starts[column], count = count, count + codes[-1].shape[1]
    hashes, powers = np.concatenate(codes, axis=1)
    return starts, hashes, powers


def _dates(milliseconds: Any) -> list[str]:
    return list(np.datetime_as_string(milliseconds.astype(np.int64).astype("datetime64[ms]"), "s"))


def _number(number: float) -> str:
    shortest = Decimal(repr(number))
    digits = shortest if int(shortest.as_tuple().exponent) >= -6 else Decimal(number)
    return format(_WIDE.quantize(digits, Decimal("1e-6")), "f").rstrip("0").rstrip(".")


@lru_cache(4096)
def _label_codes(labels: tuple[str, ...]) -> Any:
    escaped = (label.translate(_ESCAPES) for label in labels)
    return _codes([f"'{text}'" if text in ("", "?") or re.search(r"[\\{}, ]", text) else text for text in escaped])


def _codes(texts: list[str]) -> Any:
    """Each text's hash code, and below it 31 to the power of its length. Java counts in UTF-16."""
    codes = np.empty((2, len(texts)), np.int64)
    for place, text in enumerate(texts):
        units, code = memoryview(text.encode("utf-16", "surrogatepass")).cast("H")[1:], 0
        for unit in units:
            code = (code * 31 + unit) % 2**32
        codes[:, place] = code, pow(31, len(units), 2**32)
    return codes
