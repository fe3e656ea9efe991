"""A study's answer in two or three sentences. ``answer`` has the long form, for one score."""

from collections.abc import Iterator, Sequence

import pandas as pd

from wekabench.analysis.answer import best_change, best_score, picked, ranked, rival, significant_cells, undecided
from wekabench.analysis.tests import BETTER, DECIDED, LEFT_OUT, WORSE, Tests
from wekabench.measures.names import NONE
from wekabench.wording import counted, listed

#: Of more methods than this, those with the largest changes are named.
_MOST_NAMED = 4


def brief(scores: Sequence[Tests], noun: str = "dataset") -> str:
    """What the tests of one task's scores found. The first is the main score, and ``noun`` is a dataset's."""
    main = scores[0]
    if main.cells["value"].isna().all():
        return f"No cell has a score for {main.measure.title}, so there is nothing to compare."
    datasets = len(main.values)
    if (main.by_dataset["verdict"] == LEFT_OUT).all():
        sentences = [f"No two cells can be compared in {main.measure.title}.", best_score(main)]
    elif datasets == 1:
        sentences = [*_found(scores, f"On {main.values.index[0]}"), undecided(main), best_score(main)]
    elif main.overall["verdict"].isin(DECIDED).any():
        up_to = "up to " * bool(main.overall["left_out"].any())
        sentences = list(_found(scores, f"Across {up_to}{counted(datasets, noun)}"))
        quiet = len(sentences) == 1 and main.within_classifier
        sentences += [best_change(main) * quiet, ranked(main)]
    else:
        sentences = [
            f"On {counted(datasets, noun)}, {tally}" if (tally := _tally(main)) else "",
            undecided(main),
            f"A verdict on data in general needs scores on at least {main.datasets_needed} datasets.",
            best_score(main),
        ]
    return " ".join(filter(None, [*sentences, picked(main)]))


def _tally(main: Tests) -> str:
    verdicts = main.by_dataset["verdict"]
    if not (tested := int(verdicts.isin(DECIDED).sum())):
        return ""
    subject = f"{counted(tested, 'comparison')} of {main.measure.title} with {rival(main)}"
    if not (moved := verdicts.isin([BETTER, WORSE]).sum()):
        return f"none of the {subject} was significant." if tested > 1 else f"the {subject[2:]} was not significant."
    luck = f" (luck alone could give about {round(tested * main.alpha):,})" * (tested * main.alpha >= 1)
    verb = "was" if moved == 1 else "were"
    return f"{moved:,} of {subject} {verb} significant{luck}: {significant_cells(main, most=3)}."


def _found(scores: Sequence[Tests], where: str) -> Iterator[str]:
    """What was significant, and then in which scores nothing was."""
    tested = [found for found in scores if found.overall["verdict"].isin(DECIDED).any()]
    idle = [found.measure.title for found in tested if not found.overall["verdict"].isin([BETTER, WORSE]).any()]
    clauses = [clause for verdict in (BETTER, WORSE) for clause in _clauses(tested, verdict)]
    if clauses:
        yield f"{where}, {'; '.join(clauses)}."
        if idle:
            yield f"No change in {_either(idle)} was significant."
    elif idle and tested[0].baseline == NONE:
        rows = tested[0].overall
        ensembles = rows.loc[rows["verdict"].isin(DECIDED), "ensemble"].unique().tolist()
        yield f"{where}, {listed(ensembles, most=3)} made no significant difference to {_either(idle)}."
    elif idle:
        yield f"{where}, no method differed significantly from {rival(tested[0])} in {_either(idle)}."


def _either(titles: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(titles[:-1]), titles[-1]]))


def _clauses(scores: Sequence[Tests], verdict: str) -> Iterator[str]:
    """Scores in which the same methods got the verdict share a clause."""
    shared: dict[frozenset[str], tuple[pd.DataFrame, list[str]]] = {}
    for found in scores:
        if len(rows := found.overall[found.overall["verdict"] == verdict]):
            if len(rows) > _MOST_NAMED:
                rows = rows.sort_values("change", key=lambda sizes: -sizes.abs(), kind="stable")
            shared.setdefault(frozenset(found.methods(rows)), (rows, []))[1].append(found.measure.title)
    for rows, titles in shared.values():
        main = scores[0]
        ensembles, classifiers = (rows[role].unique().tolist() for role in ("ensemble", "classifier"))
        if main.baseline == NONE and len(rows) == len(ensembles) * len(classifiers) and not main.setting.labels:
            verb = "improved" if verdict == BETTER else "worsened"
            yield f"{listed(ensembles, most=3)} significantly {verb} the {listed(titles)} of {listed(classifiers)}"
        else:
            who = f"{listed(main.methods(rows), most=_MOST_NAMED)} {'was' if len(rows) == 1 else 'were'}"
            yield f"{who} significantly {verdict} than {rival(main)} in {listed(titles)}"
