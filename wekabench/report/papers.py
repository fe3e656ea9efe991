"""A comparison as LaTeX or Markdown tables, with marks of significance."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from wekabench.analysis.answer import rival
from wekabench.analysis.comparison import Comparison
from wekabench.analysis.tables import CELL
from wekabench.analysis.tests import BETTER, METHOD, NOT_SIGNIFICANT, WORSE
from wekabench.measures.names import NONE

#: As many columns of scores as fit across a page.
_COLUMNS = 6
_LATEX = str.maketrans(
    {letter: f"\\{letter}" for letter in "&%$#_{}"}
    | {letter: f"{{{letter}}}" for letter in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "`": r"\`{}"}
)


@dataclass(frozen=True)
class _Column:
    classifier: str
    ensemble: str
    method: str
    #: For each dataset and then each row of the foot, its text and its verdict.
    entries: list[tuple[str, str]]


def _columns(comparison: Comparison) -> Iterator[_Column]:
    cells = comparison.cells.merge(comparison.by_dataset[[*CELL, "verdict"]], on=CELL, how="left")
    for (classifier, ensemble), found in cells.groupby(METHOD, sort=False):
        method, rows = found["method"].iloc[0], found.set_index("dataset").reindex(comparison.values.index)
        texts = ["" if pd.isna(value) else comparison.measure.show(value) for value in rows["value"]]
        counts = [(rows["verdict"] == verdict).sum() for verdict in (BETTER, NOT_SIGNIFICANT, WORSE)]
        rank = comparison.ranking.mean_ranks.get(method)
        foot = ["/".join(map(str, counts)) if any(counts) else "", "" if rank is None else f"{rank:.2f}"]
        entries = [*zip(texts, rows["verdict"], strict=True), *((text, "") for text in foot)]
        yield _Column(str(classifier), "Plain" if ensemble == NONE else str(ensemble), method, entries)


def _tables(comparison: Comparison) -> list[list[_Column]]:
    """The columns, split between classifiers wherever that can be done."""
    tables: list[list[_Column]] = [[]]
    for _, group in itertools.groupby(_columns(comparison), lambda column: column.classifier):
        own = list(group)
        for piece in (own[start : start + _COLUMNS] for start in range(0, len(own), _COLUMNS)):
            if len(tables[-1]) + len(piece) > _COLUMNS:
                tables.append([])
            tables[-1] += piece
    return tables


def _rows(comparison: Comparison, columns: list[_Column]) -> list[tuple[str, tuple[tuple[str, str], ...]]]:
    names = [*comparison.values.index, "Better/neither/worse", "Mean rank"]
    return list(zip(names, zip(*(column.entries for column in columns), strict=True), strict=True))


def _caption(comparison: Comparison) -> tuple[str, str]:
    """The text before the two marks, and after them."""
    test = f"corrected resampled t-test, level {comparison.alpha:g}"
    return f"{comparison.measure.heading}.", f"significantly better or worse than {rival(comparison)} ({test})."


def _latex(text: str) -> str:
    return re.sub("-(?=-)", "-{}", " ".join(text.split()).translate(_LATEX))


def to_latex(comparison: Comparison) -> str:
    """Tables for the booktabs package, with the Experimenter's marks: a ring for better and a dot for worse."""
    marks = {BETTER: r"\rlap{$\,\circ$}", WORSE: r"\rlap{$\,\bullet$}"}
    before, after = map(_latex, _caption(comparison))
    lines = [r"% Needs \usepackage{booktabs}."]
    for columns in _tables(comparison):
        spans = [(name, len(list(own))) for name, own in itertools.groupby(column.classifier for column in columns)]
        ends = list(itertools.accumulate((width for _, width in spans), initial=1))
        rows = [
            " & ".join([_latex(name), *(text.replace("-", "$-$") + marks.get(v, "") for text, v in entries)]) + r" \\"
            for name, entries in _rows(comparison, columns)
        ]
        lines += [
            r"\begin{table}[htbp]\centering\small",
            rf"\caption{{{before} $\circ$, $\bullet$: {after}}}",
            rf"\begin{{tabular}}{{l{'r' * len(columns)}}}",
            r"\toprule",
            "".join(rf" & \multicolumn{{{width}}}{{c}}{{{_latex(name)}}}" for name, width in spans) + r" \\",
            "".join(rf"\cmidrule(lr){{{start + 1}-{end}}}" for start, end in itertools.pairwise(ends)),
            " & ".join(["Dataset", *(_latex(column.ensemble) for column in columns)]) + r" \\",
            *(r"\midrule", *rows[:-2], r"\midrule", *rows[-2:], r"\bottomrule"),
            *(r"\end{tabular}", r"\end{table}", ""),
        ]
    return "\n".join(lines)


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$&~]", r"\\\g<0>", " ".join(text.split()))


def to_markdown(comparison: Comparison) -> str:
    """Pipe tables, with ▲ for better and ▼ for worse."""
    marks = {BETTER: "▲ ", WORSE: "▼ "}
    before, after = map(_markdown, _caption(comparison))
    lines = [f"{before} ▲, ▼: {after}", ""]
    for columns in _tables(comparison):
        rows = [["Dataset", *(_markdown(column.method) for column in columns)], ["---", *["---:"] * len(columns)]]
        for name, entries in _rows(comparison, columns):
            rows.append([_markdown(name), *(marks.get(verdict, "") + text for text, verdict in entries)])
        lines += [*(f"| {' | '.join(row)} |" for row in rows), ""]
    return "\n".join(lines)
