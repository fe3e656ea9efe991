"""Signs of a slip of the hand in a column of text. Such text is never altered, only pointed out."""

import pyarrow as pa
import pyarrow.compute as pc

from wekabench.data.faults import shown
from wekabench.data.labels import folded

#: A number as programs write it.
NUMBER = r"(?i)^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf|infinity|nan)$"


def stray_text(column: pa.Array) -> str | None:
    """The end of a sentence, if a few words make text of a column of measurements."""
    counted = column.drop_null().value_counts()
    distinct, sizes = counted.field("values"), counted.field("counts")
    numeric = pc.match_substring_regex(distinct, NUMBER)
    words = pc.sum(sizes.filter(pc.invert(numeric)), min_count=0).as_py()
    if not 0 < 4 * words <= len(column) - column.null_count:
        return None
    # A few whole numbers beside a word, as in 2, 3, 4 and more, are ordinary labels.
    if numeric.true_count <= 5 and not pc.match_substring(distinct.filter(numeric), ".").true_count:
        return None
    others = f" and {words - 1:,} more" if words > 1 else ""
    return f"holds numbers, but is text because of {shown(distinct.filter(pc.invert(numeric))[0])}{others}"


def lookalike_labels(labels: list[str]) -> str | None:
    """The end of a sentence, if two labels differ only in case, width, padding or a final point."""
    spellings: dict[str, str] = {}
    for label in labels:
        key = folded(label).rstrip(".")
        if len(key) > 1 and (other := spellings.setdefault(key, label)) != label:
            return f"has both {shown(other)} and {shown(label)}, which count as different labels"
    return None
