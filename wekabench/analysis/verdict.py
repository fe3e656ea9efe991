"""The table that opens a report: each method's change in each score, small enough to take in at a glance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from wekabench.analysis.answer import rival, show_p
from wekabench.analysis.selection import Method
from wekabench.analysis.tests import BETTER, DECIDED, WORSE, Tests
from wekabench.measures.names import Measure
from wekabench.wording import counted

_MOST_ROWS = 12
#: With more ensembles than this, the methods go down the side.
_MOST_GROUPS = 3
_SHORT = {"tpr_macro": "TPR", "auc_macro": "ROC area", "rrse": "RRSE", "rae": "RAE", "average_cost": "Cost"}


@dataclass(frozen=True)
class Entry:
    text: str
    #: Wins and losses, such as ``8–1``.
    record: str = ""
    #: The change, made positive where it is for the better.
    gain: float = 0
    significant: bool = False
    #: The test's result in full.
    detail: str = ""


@dataclass(frozen=True)
class Column:
    measure: Measure
    #: One for each row; None where the study has no such method.
    entries: list[Entry | None]

    @property
    def heading(self) -> str:
        return _SHORT.get(self.measure.name, self.measure.heading.removesuffix(" (%)"))


@dataclass(frozen=True)
class Verdict:
    #: How to read it.
    key: str
    rows: list[str]
    #: A title and its columns. The first holds scores, and the others changes.
    groups: list[tuple[str, list[Column]]]


def verdict_of(scores: Sequence[Tests]) -> Verdict | None:
    """Of one task's scores, the main one first. None if nothing can be compared."""
    main = scores[0]
    if main.overall["change"].isna().all():
        return None
    scores = [found for found in scores if found.overall["change"].notna().any()]
    entries = [dict(_entries(found)) for found in scores]
    ensembles = main.overall["ensemble"].unique().tolist()
    # For each group of columns, the method that each row stands for.
    places: list[tuple[str, list[Method]]]
    if main.within_classifier and len(ensembles) <= _MOST_GROUPS and not main.setting.labels:
        rows = main.cells["classifier"].unique().tolist()
        places = [(name, [(row, name) for row in rows]) for name in [main.baseline, *ensembles]]
        places[0] = ("Plain" if main.baseline == "none" else main.baseline, places[0][1])
    else:
        rows, methods = list(main.names.values()), list(main.names)
        places = [("Mean" if len(main.values) > 1 else "Score", methods), (f"Change from {rival(main)}", methods)]

    def interest(row: int) -> tuple[bool, bool, float]:
        """A baseline for all, then significant changes, then large gains."""
        found = [[by_method.get(methods[row], Entry("")) for _, methods in places[1:]] for by_method in entries]
        significant = any(entry.significant for some in found for entry in some)
        return rows[row] == main.baseline, significant, max(entry.gain for entry in found[0])

    shown = sorted(sorted(range(len(rows)), key=interest, reverse=True)[:_MOST_ROWS])
    means = {method: Entry(_show(main.measure, main.means[name])) for method, name in main.names.items()}

    def column(found: Tests, by_method: dict[Method, Entry], methods: list[Method]) -> Column:
        return Column(found.measure, [by_method.get(methods[row]) for row in shown])

    groups = [(places[0][0], [column(main, means, places[0][1])])]
    groups += [
        (title, [column(*pair, some) for pair in zip(scores, entries, strict=True)]) for title, some in places[1:]
    ]
    cut = (
        f" Of {len(rows):,} rows, {_MOST_ROWS} are shown: first any with a significant change, then the largest gains."
    )
    cut *= len(rows) > _MOST_ROWS
    return Verdict(_key(scores) + cut, [rows[row] for row in shown], groups)


def _show(measure: Measure, value: float) -> str:
    return "–" if np.isnan(value) else measure.show(value) + "%" * (measure.scale == 100)


def _entries(found: Tests) -> Iterator[tuple[Method, Entry]]:
    measure, several = found.measure, len(found.values) > 1
    for row in found.overall.to_dict("records"):
        method, change, verdict = (row["classifier"], row["ensemble"]), row["change"], row["verdict"]
        if np.isnan(change):
            yield method, Entry("–", detail="No score")
            continue
        detail = verdict.capitalize() + (f", {show_p(row['p'])}" if verdict in DECIDED else "")
        record = f"{row['wins']}–{row['losses']}" if several else ""
        text = measure.show(change, signed=change != 0)
        yield method, Entry(text, record, change * measure.sign, verdict in (BETTER, WORSE), detail)


def _key(scores: Sequence[Tests]) -> str:
    main, datasets = scores[0], len(scores[0].values)
    change = f"Change from {rival(main)} on {main.values.index[0]}."
    if datasets > 1:
        change = f"Mean change from {rival(main)} over {counted(datasets, 'dataset')}, with datasets won–lost."
    if datasets > 1 and main.overall["left_out"].any():
        change += " A dataset on which a cell has no score is left out for that method."
    measures = [found.measure for found in scores]
    parts = [change, "Percentages change in points." * any(measure.scale == 100 for measure in measures)]
    if any(found.overall["verdict"].isin(DECIDED).any() for found in scores):
        parts.append(f"A star marks a significant change (level {main.alpha:g}).")
    if "tpr_macro" in (names := {measure.name for measure in measures}):
        parts.append("TPR is the true positive rate, as a mean over the classes.")
    if "rae" in names:
        parts.append("RRSE and RAE are the squared and the absolute error, relative to always guessing the mean.")
    if any(measure.sign < 0 for measure in measures):
        parts.append("For errors, costs and times, less is better.")
    return " ".join(filter(None, parts))
