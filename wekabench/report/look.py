"""Colours and the size of text, which pages share with charts. Nothing here imports matplotlib."""

from collections.abc import Iterable

#: For series, such as ensembles or classes. It has no blue or orange, which mean better and worse everywhere.
#: Neighbours differ in lightness too, for the colour-blind.
PALETTE = ("#00875f", "#dd86ba", "#757b85", "#b5a800", "#7e57c2", "#8c6239", "#57c9b4", "#c62848")
#: Okabe and Ito's, which people with any common colour blindness can tell apart.
BETTER, WORSE = "#0072b2", "#d55e00"
#: The same two as the ground for a number.
PALE_BETTER, PALE_WORSE = "#56b4e9", "#ee8f3f"
#: These four follow a page into dark mode. Any other colour stays as it is.
INK, MUTED, RULE, PAPER = "#1c2024", "#5f6770", "#d9dde1", "#ffffff"
FONT_POINTS = 9


def colour(number: int) -> str:
    """The colour of a series, counted from 0. After eight they repeat, so vary markers or split the chart."""
    return PALETTE[number % len(PALETTE)]


def text_inches(texts: Iterable[str]) -> float:
    """About how wide the longest of some labels is, for choosing margins without a trial draw."""
    widths = (sum(0.72 if letter.isupper() else 0.58 if letter < "ᄀ" else 1 for letter in text) for text in texts)
    return max(widths, default=0) * FONT_POINTS / 72


def shortened(text: object, most: int | None) -> str:
    """On one line, and cut in the middle to ``most`` letters."""
    plain = " ".join(str(text).split())
    if most is not None and len(plain) > most:
        plain = f"{plain[: most // 2]}…{plain[len(plain) - (most - 1) // 2 :]}"
    return plain
