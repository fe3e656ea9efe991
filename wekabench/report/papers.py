"""A comparison as LaTeX or Markdown tables, with marks of significance."""

import itertools
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from wekabench.analysis.answer import picked, rival
from wekabench.analysis.comparison import Comparison
from wekabench.analysis.tables import CELL
from wekabench.analysis.tests import BETTER, NOT_SIGNIFICANT, WORSE
from wekabench.measures.names import NONE
from wekabench.wording import counted, listed

#: As many columns of scores as fit across a page.
_COLUMNS = 5
_NO_SCORE = "n/a"
_LATEX = str.maketrans(
    {letter: f"\\{letter}" for letter in "&%$#_{}"}
    | {letter: f"{{{letter}}}" for letter in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"±": r"$\pm$", "<": r"\textless{}", ">": r"\textgreater{}", "`": r"\`{}"}
)


@dataclass(frozen=True)
class _Entry:
    text: str = ""
    #: The standard deviation over the folds.
    spread: str = ""
    verdict: str = ""
    #: The highest in a row is bold.
    merit: float = -math.inf


@dataclass(frozen=True)
class _Column:
    classifier: str
    ensemble: str
    method: str
    #: For each dataset, and then each row of the foot.
    entries: list[_Entry]


def _columns(comparison: Comparison) -> Iterator[_Column]:
    measure = comparison.measure
    cells = comparison.cells.assign(spread=comparison.spreads)
    cells = cells.merge(comparison.by_dataset[[*CELL, "verdict"]], on=CELL, how="left")
    found = {
        (row["dataset"], row["method"]): _Entry(
            text := measure.show(row["value"]),
            "" if np.isnan(row["spread"]) else measure.show(row["spread"]),
            row["verdict"],
            float(text) * measure.sign,  # Scores that look equal are equally bold.
        )
        for row in cells.dropna(subset="value").to_dict("records")
    }
    for (classifier, ensemble), method in comparison.names.items():
        entries = [found.get((dataset, method), _Entry(_NO_SCORE)) for dataset in comparison.values.index]
        counts = [sum(entry.verdict == verdict for entry in entries) for verdict in (BETTER, NOT_SIGNIFICANT, WORSE)]
        rank = comparison.ranking.mean_ranks.get(method)
        foot = ["/".join(map(str, counts)) if any(counts) else "", "" if rank is None else f"{rank:.2f}"]
        yield _Column(classifier, "Plain" if ensemble == NONE else ensemble, method, [*entries, *map(_Entry, foot)])


def _tables(comparison: Comparison) -> list[list[_Column]]:
    """The columns, split between classifiers wherever that can be done, and otherwise evenly."""
    groups = [list(own) for _, own in itertools.groupby(_columns(comparison), lambda column: column.classifier)]
    if all(len(own) == 1 for own in groups):
        groups = [[column for (column,) in groups]]
    tables: list[list[_Column]] = [[]]
    for own in groups:
        size = math.ceil(len(own) / math.ceil(len(own) / _COLUMNS))
        for piece in (own[start : start + size] for start in range(0, len(own), size)):
            if len(tables[-1]) + len(piece) > _COLUMNS:
                tables.append([])
            tables[-1] += piece
    return tables


def _rows(comparison: Comparison, columns: list[_Column]) -> Iterator[tuple[str, list[tuple[_Entry, bool]]]]:
    """Each row's name and its entries, with whether they are the best in it."""
    names = [*comparison.values.index, "Better/neither/worse", "Mean rank"]
    for name, entries in zip(names, zip(*(column.entries for column in columns), strict=True), strict=True):
        best = max(entry.merit for entry in entries)
        yield name, [(entry, entry.merit == best > -math.inf and len(columns) > 1) for entry in entries]


def _caption(comparison: Comparison, columns: list[_Column]) -> tuple[str, str]:
    """The text before the two marks, and after them. It names what this table holds, so no two are alike."""
    classifiers = list(dict.fromkeys(column.classifier for column in columns))
    whole = sum(name in classifiers for name, _ in comparison.names) == len(columns) and not comparison.setting.labels
    names = classifiers if whole else [column.method for column in columns]
    before = f"{comparison.measure.heading} of {listed(names)}"
    if any(entry.spread for column in columns for entry in column.entries):
        before += ", pooled over the folds, ± the standard deviation between folds"
    before += ". The best in each row is bold." if len(columns) > 1 else "."
    test = f"corrected resampled t-test on the folds, level {comparison.alpha:g}"
    after = f"significantly better or worse than {rival(comparison)} ({test})."
    if any(entry.text == _NO_SCORE for column in columns for entry in column.entries):
        after += f" A cell with no score is marked {_NO_SCORE}."
    ranking = comparison.ranking
    if ranking.methods_left_out or ranking.datasets_left_out:
        datasets, methods = ranking.ranks.shape
        after += f" Ranks are among the {counted(methods, 'method')} with scores on {counted(datasets, 'dataset')}."
    elif len(columns) < len(comparison.names):
        after += f" Ranks are among all {len(comparison.names):,} methods."
    return before, after + " Settings were compared on the test rows, so the best is optimistic." * bool(
        picked(comparison)
    )


def _latex(text: str) -> str:
    return re.sub("-(?=-)", "-{}", " ".join(text.split()).translate(_LATEX))


def _latex_entry(entry: _Entry, best: bool, digits: int) -> str:
    """A spread is padded to ``digits`` letters, so that the scores stay in line."""
    text = entry.text.replace("-", "$-$")
    marks = {BETTER: r"\rlap{$\,\circ$}", WORSE: r"\rlap{$\,\bullet$}"}
    short = digits - len(entry.spread) if entry.spread else 0
    pad = rf"\hphantom{{\tiny {'0' * short}}}" if short else ""
    spread = rf"{{\tiny$\pm${entry.spread}}}" if entry.spread else ""
    return (rf"\textbf{{{text}}}" if best else text) + spread + marks.get(entry.verdict, "") + pad


def _latex_heads(comparison: Comparison, columns: list[_Column]) -> list[str]:
    """Ensembles stand under their classifier, unless there are none or the methods have names of their own."""
    if comparison.setting.labels or all(ensemble == NONE for _, ensemble in comparison.names):
        return [" & ".join(["Dataset", *(_latex(column.method) for column in columns)]) + r" \\"]
    spans = [(name, len(list(own))) for name, own in itertools.groupby(column.classifier for column in columns)]
    ends = list(itertools.accumulate((width for _, width in spans), initial=1))
    return [
        "".join(rf" & \multicolumn{{{width}}}{{c}}{{{_latex(name)}}}" for name, width in spans) + r" \\",
        "".join(rf"\cmidrule(lr){{{start + 1}-{end}}}" for start, end in itertools.pairwise(ends)),
        " & ".join(["Dataset", *(_latex(column.ensemble) for column in columns)]) + r" \\",
    ]


def to_latex(comparison: Comparison, name: str) -> str:
    """Tables for the booktabs package, with the Experimenter's marks: a ring for better and a dot for worse.

    They are labelled ``tab:name``, and from the second on ``tab:name-2``.
    """
    lines, label = [r"% Needs \usepackage{booktabs}."], re.sub(r"[^A-Za-z0-9_]+", "-", name)
    for number, columns in enumerate(_tables(comparison), 1):
        before, after = map(_latex, _caption(comparison, columns))
        widths = [max(len(entry.spread) for entry in column.entries) for column in columns]
        size, gap = ("scriptsize", 4) if len(columns) == _COLUMNS else ("footnotesize", 5)
        rows = [
            " & ".join([_latex(title), *(_latex_entry(*pair, n) for pair, n in zip(entries, widths, strict=True))])
            + r" \\"
            for title, entries in _rows(comparison, columns)
        ]
        lines += [
            rf"\begin{{table}}[htbp]\centering\{size}",
            rf"\setlength{{\tabcolsep}}{{{gap}pt}}\setlength{{\belowcaptionskip}}{{4pt}}",
            rf"\caption{{{before} $\circ$, $\bullet$: {after}}}",
            rf"\label{{tab:{label}{f'-{number}' * (number > 1)}}}",
            rf"\begin{{tabular}}{{@{{}}l{'r' * len(columns)}}}",
            *(r"\toprule", *_latex_heads(comparison, columns)),
            *(r"\midrule", *rows[:-2], r"\midrule", *rows[-2:], r"\bottomrule"),
            *(r"\end{tabular}", r"\end{table}", ""),
        ]
    return "\n".join(lines)


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$&~]", r"\\\g<0>", " ".join(text.split()))


def _markdown_entry(entry: _Entry, best: bool) -> str:
    mark = {BETTER: "▲ ", WORSE: "▼ "}.get(entry.verdict, "")
    return mark + (f"**{entry.text}**" if best else entry.text) + f" ± {entry.spread}" * bool(entry.spread)


def to_markdown(comparison: Comparison) -> str:
    """Pipe tables, with ▲ for better and ▼ for worse."""
    lines = []
    for columns in _tables(comparison):
        before, after = map(_markdown, _caption(comparison, columns))
        rows = [["Dataset", *(_markdown(column.method) for column in columns)], ["---", *["---:"] * len(columns)]]
        for name, entries in _rows(comparison, columns):
            rows.append([_markdown(name), *itertools.starmap(_markdown_entry, entries)])
        lines += [f"{before} ▲, ▼: {after}", "", *(f"| {' | '.join(row)} |" for row in rows), ""]
    return "\n".join(lines)
