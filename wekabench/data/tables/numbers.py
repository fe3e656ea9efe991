"""Numbers as people and spreadsheets write them."""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

#: In lower case, what stands for a missing value in a column that otherwise holds only numbers or dates.
NO_NUMBER = frozenset(
    {"", "?", "na", "n/a", "n.a.", "<na>", "nan", "nat", "null", "-", "--", "–", "—", "."}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)

_REWRITES = (
    (r"^[−–]", "-"),
    (r"^\(([\d.,]*\d)\)$|^([\d.,]*\d)-$", r"-\1\2"),
    (r"(\d)[\x{a0}\x{202f}\x{2009}'’](\d\d\d)", r"\1\2"),
    (r"(\d)[\x{a0}\x{202f}\x{2009}'’](\d\d\d)", r"\1\2"),
    # Without decimals, 555 123 is as likely a code.
    (r"^(-?[1-9]\d{0,2})(?: (\d\d\d))?(?: (\d\d\d))? (\d\d\d[.,]\d+)$", r"\1\2\3\4"),
)
_OTHER = {".": ",", ",": "."}


def _style(decimal: str) -> str:
    whole = rf"[1-9]\d{{0,2}}([{_OTHER[decimal]}]\d\d\d)+|\d+"
    return rf"(?i)^[+-]?((({whole})([{decimal}]\d*)?|[{decimal}]\d+)(e[+-]?\d+)?|inf|infinity)$"


@dataclass(frozen=True)
class Numerals:
    """Text that is all numbers, though perhaps not all with the same decimal mark."""

    text: pa.Array
    #: For each decimal mark, which values it can explain.
    fits: dict[str, pa.Array]

    @property
    def marks(self) -> set[str]:
        """The decimal marks that explain every value."""
        return {mark for mark, fits in self.fits.items() if pc.all(fits, min_count=0).as_py()}

    def plain(self, decimal: str) -> pa.Array:
        """The text with no thousands marks, and a decimal point."""
        return pc.replace_substring(pc.replace_substring(self.text, _OTHER[decimal], ""), decimal, ".")


def numerals(text: pa.Array) -> Numerals | None:
    """None unless every value that is not null is a number in some style."""
    if len(text) > 500 and numerals(text[:100]) is None:
        return None
    for pattern, replacement in _REWRITES:
        text = pc.replace_substring_regex(text, pattern, replacement)
    if matches(text, "[０-９]", any_=True):
        text = pc.utf8_normalize(text, "NFKC")
    fits = {mark: pc.match_substring_regex(text, _style(mark)) for mark in _OTHER}
    return Numerals(text, fits) if pc.all(pc.or_(*fits.values()), min_count=0).as_py() else None


def matches(text: pa.Array, pattern: str, *, any_: bool = False) -> bool:
    """Whether every value that is not null matches, or with ``any_`` whether one does."""
    # The first few values mostly settle it.
    if len(text) > 500 and matches(text[:100], pattern, any_=any_) == any_:
        return any_
    return bool((pc.any if any_ else pc.all)(pc.match_substring_regex(text, pattern), min_count=0).as_py())
