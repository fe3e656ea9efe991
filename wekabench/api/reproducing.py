"""The published studies by name."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from wekabench.api.running import run_plan
from wekabench.errors import UsageError, suggest
from wekabench.experiments.published.diabetes_curve import diabetes_curve
from wekabench.experiments.published.opitz_maclin.design import NAME as OPITZ_MACLIN
from wekabench.experiments.published.opitz_maclin.design import opitz_maclin_plan
from wekabench.experiments.published.opitz_maclin.reproduction import opitz_maclin
from wekabench.experiments.published.slides.corrected import slides_corrected
from wekabench.experiments.published.slides.reproduction import slides
from wekabench.experiments.published.study import (
    HOW_TO_GET,
    Planned,
    Reproduction,
    Request,
    Run,
    plan_study,
    study_fields,
)
from wekabench.learners.base import Engine
from wekabench.study.options import StudyOptions

#: Each study by its words on the command line: its name, then the flags that choose a variant of it.
STUDIES: dict[tuple[str, ...], Callable[[Run], Reproduction]] = {
    ("slides",): slides,
    ("slides", "--corrected"): slides_corrected,
    ("diabetes-curve",): diabetes_curve,
    (OPITZ_MACLIN,): opitz_maclin,
    (OPITZ_MACLIN, "--full"): opitz_maclin,
}


def words_for(name: str, *, data: Sequence[Path] = (), **variants: bool) -> tuple[str, ...]:
    """The key in ``STUDIES`` of a study with some flags."""
    if (name,) not in STUDIES:
        raise UsageError(f"No published study is named {name!r}; {suggest(name, (words[0] for words in STUDIES))}")
    words = name, *(f"--{flag}" for flag, given in variants.items() if given)
    if words not in STUDIES:
        raise UsageError(f"The study {name} cannot be run with {' and '.join(words[1:])}.")
    if data and name != OPITZ_MACLIN:
        raise UsageError(f"The study {name} cannot be run with --data.")
    return words


def plan_of(request: Request) -> Planned:
    """What ``carry_out`` would run."""
    if request.words[0] == OPITZ_MACLIN:
        return opitz_maclin_plan(request)
    return plan_study(study_fields("-".join(word.removeprefix("--") for word in request.words)), request)


def carry_out(request: Request) -> Reproduction:
    planned, options = plan_of(request), request.options
    parts = {
        place: run_plan(plan, replace(options, out=options.out and Path(options.out, place)))
        for place, plan in planned.plans.items()
    }
    reproduction = STUDIES[request.words](Run(parts, planned.unavailable))
    if options.out is not None:
        reproduction.save()
    return reproduction


def reproduce(
    name: str,
    *,
    out: str | Path | None = None,
    offline: bool = False,
    corrected: bool = False,
    full: bool = False,
    data: str | Path | Sequence[str | Path] = (),
    engine: Engine | None = None,
    jobs: int | None = None,
    client: Any = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Run a published study with Weka, and return its values beside ours.

    The table has the published values' key columns, then ``published``, ``reproduced`` and ``status``: ``match``,
    ``match-with-slip`` (it repeats a mistake of the authors), ``depends-on-processor``, ``differs`` or
    ``unavailable``. Its ``attrs["headline"]`` says the result in a sentence.
    Opitz and Maclin's errors cannot match exactly, so they are ``close``, ``differs``, ``not-run`` or ``unavailable``.

    Args:
        name: ``"slides"``, ``"diabetes-curve"`` or ``"opitz-maclin"``.
        out: A folder for ``comparison.csv``, ``comparison.html`` and all that ``run`` writes, which ``load`` opens.
            Finished folds there are reused.
        offline: Never touch the network, and check what is at hand. Otherwise a file that cannot be had is warned of.
        corrected: For the slides, run all twenty datasets soundly. The table then sets the slides' conclusions
            against the measured wins, ties and losses.
        full: For Opitz and Maclin, run the whole design in place of the quick subset. It is work for a cluster.
        data: For Opitz and Maclin, your own files, named as in the paper (``sick.arff``). A folder gives the datasets
            that the catalogue lacks.
        engine, jobs, client, progress: As in ``run``.

    >>> reproduce("diabetes-curve").attrs["headline"]
    '11 of 11 published values match.'
    """
    paths = tuple(map(Path, [data] if isinstance(data, str | Path) else data))
    words = words_for(name, data=paths, corrected=corrected, full=full)
    options = StudyOptions(out=out, engine=engine, jobs=jobs, client=client, progress=progress)
    done = carry_out(Request(words=words, data=paths, offline=offline, options=options))
    if done.run.unavailable and not offline:
        warnings.warn(" ".join([*done.run.unavailable.values(), HOW_TO_GET]), stacklevel=2)
    done.comparison.attrs["headline"] = done.headline
    return done.comparison
