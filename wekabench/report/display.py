"""A result made of titled parts, as text for a terminal and as HTML for a notebook."""

from abc import ABC, abstractmethod
from html import escape
from typing import Any

import pandas as pd

#: Beyond this many rows or columns a notebook shows only the ends of a table, as it does for any frame.
_MOST = 60
#: These two classes tell Jupyter to leave dollar signs alone, where it would otherwise see formulae.
_FRAME = '<div class="tex2jax_ignore mathjax_ignore">{}</div>'


class Shown(ABC):
    @abstractmethod
    def _sections(self) -> list[tuple[str, Any]]:
        """Each part's title, which may be empty, and its text, Series or frame."""

    def __str__(self) -> str:
        return as_text(self._sections())

    def __repr__(self) -> str:
        return as_text(self._sections(), most=_MOST)

    def _repr_html_(self) -> str:
        parts = []
        for title, part in self._sections():
            parts += [f"<h4>{escape(title)}</h4>"] if title else []
            if isinstance(part, str):
                parts.append(f'<pre style="white-space: pre-wrap">{escape(part)}</pre>')
            else:
                parts.append(_cells(part).to_html(header=part.ndim == 2, max_rows=_MOST, max_cols=_MOST, border=0))
        return _FRAME.format("\n".join(parts))


def as_text(sections: list[tuple[str, Any]], most: int | None = None) -> str:
    parts = []
    for title, part in sections:
        parts += [f"=== {title} ==="] if title else []
        if isinstance(part, str):
            parts.append(part.strip("\n"))
        else:
            with pd.option_context("display.max_colwidth", None):
                parts.append(_cells(part).to_string(header=part.ndim == 2, max_rows=most, max_cols=most))
    return "\n\n".join(parts)


def number(value: Any) -> str:
    """Four decimals at most, or four digits of a small number; a dash for missing. Anything else as it is."""
    if pd.isna(value):
        return "-"
    if not isinstance(value, float):
        return str(value)
    return f"{value:.4g}" if abs(value) < 0.001 else f"{value:.4f}".rstrip("0").rstrip(".")


def _cells(part: Any) -> pd.DataFrame:
    if part.ndim == 1:
        return pd.DataFrame(part.astype(object).map(number))

    def column(values: Any) -> Any:
        # Decimals line up in a column, unless it holds only counts or very small numbers.
        known = values.dropna()
        if values.dtype == float and (known % 1).any() and known.abs().max() >= 0.01:
            return values.map(lambda value: "-" if pd.isna(value) else f"{value:.3f}")
        return values.astype(object).map(number)

    return pd.DataFrame(part.apply(column))
