"""The verdict as plain text, for a terminal."""

from collections.abc import Iterator

from wekabench.analysis.verdict import Column, Verdict
from wekabench.report.look import shortened

WIDTH = 100


def verdict_lines(verdict: Verdict) -> Iterator[str]:
    """Groups that do not fit beside the others go below them."""
    names = _padded(["", "", *(shortened(name, 36) for name in verdict.rows)])
    lines = names
    for title, columns in verdict.groups:
        rows = ["  ".join(row) for row in zip(*map(_column, columns), strict=True)]
        block = _padded([shortened(title, 56), *rows])
        if len(lines[0]) + len(block[0]) + 2 > WIDTH and lines is not names:
            yield from [*map(str.rstrip, lines), ""]
            lines = names
        lines = [f"{line}  {more}" for line, more in zip(lines, block, strict=True)]
    yield from map(str.rstrip, lines)


def _column(column: Column) -> list[str]:
    texts = [
        entry.text + (" *"[entry.significant] if entry.detail else "") if entry else "" for entry in column.entries
    ]
    records = _padded([entry.record if entry else "" for entry in column.entries])
    width = max(map(len, texts))
    cells = [text.rjust(width) + record for text, record in zip(texts, records, strict=True)]
    if records[0]:
        cells = [f"{cell[:width]} {cell[width:]}" for cell in cells]
    return _padded([column.heading, *(cell.replace("–", "-") for cell in cells)])


def _padded(texts: list[str]) -> list[str]:
    width = max(map(len, texts))
    return [text.ljust(width) for text in texts]
