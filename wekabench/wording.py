"""Counts and lists, as a sentence says them."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str], *, most: int = 5) -> str:
    """``a, b and c``, with the end of a long list only counted."""
    shown = list(names) if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1:,} others"]
    between = "; " if any(", " in name for name in shown) else ", "
    return " and ".join(filter(None, [between.join(shown[:-1]), shown[-1]]))
