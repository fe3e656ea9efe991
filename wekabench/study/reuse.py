"""Taking over the folds of format 1, whose keys left out Java's arithmetic and the version of our own code."""

import json
import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wekabench.errors import WekabenchError
from wekabench.learners.scheme import Scheme
from wekabench.progress import progress_bar
from wekabench.spec import Spec
from wekabench.study.definition import Study
from wekabench.study.fold import Fit
from wekabench.study.keys import format_1_key, uses_java
from wekabench.study.locking import say
from wekabench.study.plan import PlannedCell
from wekabench.study.pool import Pool
from wekabench.study.records import FoldResult
from wekabench.study.store import Place, Store
from wekabench.weka.registry import has
from wekabench.weka.threads import result_of


@dataclass(frozen=True, eq=False)
class _Heir:
    work: PlannedCell
    old_key: str
    #: In order. The store may hold more, which are known to be wrong.
    places: list[Place]


class OldFolds:
    """The folds of format 1 that a plan's cells lack, and that no known fault of that version has touched."""

    def __init__(self, store: Store, study: Study, work: Sequence[PlannedCell]) -> None:
        self._store, self._study = store, study
        cells = {one.cell.key: one for one in work}
        others = store.keys() - cells.keys()
        self._heirs = []
        for one in cells.values() if others else ():
            # An estimator's folds lost their moved thresholds, and its key already changes with every release.
            if any(part.ENGINE == "scikit-learn" for part in one.learner.parts()):
                continue
            old_key = format_1_key(one.table, one.learner, one.resampling)
            if old_key in others and (places := self._still_right(one, old_key)):
                self._heirs.append(_Heir(one, old_key, places))

    def __bool__(self) -> bool:
        return bool(self._heirs)

    @property
    def places(self) -> dict[str, list[Place]]:
        """By each cell's key."""
        return {heir.work.cell.key: heir.places for heir in self._heirs}

    def take_over(self, pool: Pool, progress: bool) -> None:
        """Fit each cell's first and last fold again, and keep its folds if those two are the same to the last bit.

        If one of Weka's own schemes differs, the folds come from another arithmetic, and none of Java's is kept.
        """
        trials = [(heir, place) for heir in self._heirs for place in {heir.places[0], heir.places[-1]}]
        differing, failing = set(), set()
        with progress_bar("Checking earlier folds", len(trials), show=progress) as advance:
            for start in range(0, len(trials), step := 8 * max(pool.slots(), 1)):
                batch = trials[start : start + step]
                futures = [pool.submit(heir.work.table, self._fit(heir.work, place)) for heir, place in batch]
                for (heir, place), future in zip(batch, futures, strict=True):
                    if isinstance(outcome := result_of(future), WekabenchError):
                        failing.add(heir)
                    elif not _alike(outcome[0], self._store.result(heir.old_key, place)):
                        differing.add(heir)
                    advance(1)
                if any(isinstance(heir.work.learner, Scheme) for heir in differing):
                    say("The earlier folds came from a Java with another arithmetic, so they are fitted again.")
                    differing.update(heir for heir in self._heirs if uses_java(heir.work.learner))
                    break
        for heir in self._heirs:
            kept = [] if heir in differing or heir in failing else heir.places
            self._store.refile(heir.old_key, heir.work.cell.key, kept)
        for heir in differing:
            self._store.forget_folds(heir.old_key)

    def _fit(self, work: PlannedCell, place: Place) -> Fit:
        return Fit(work.learner, work.resampling.fold(*place), seconds=self._study.limits.seconds)

    def _still_right(self, work: PlannedCell, old_key: str) -> list[Place]:
        learner, store, study = work.learner, self._store, self._study
        specs = [spec for step in Spec.parse(learner.spec).chain for spec in step.walk()]
        # Threads shared a date's formatter, and a random tree seeds itself from a row's text.
        if any(one.kind == "date" for one in work.table.header.attributes) and any(has(s, "seed") for s in specs):
            return []
        # IBk, LWL and some filters changed as they predicted, so only a model's first answer was right.
        remembers = any(has(spec, "memory") for spec in specs)
        if remembers and any(part.ENGINE == "python" for part in learner.parts()):
            return []
        wanted = store.finished(old_key, study.store) - store.finished(work.cell.key, study.store)
        return [
            place
            for place, found in store.results(old_key, study.repeats).items()
            if place in wanted
            and np.array_equal(found.test.rows, work.resampling.fold(*place).test)
            and not (remembers and self._asked_twice(old_key, place, found))
        ]

    def _asked_twice(self, key: str, place: Place, found: FoldResult) -> bool:
        """Whether the model also gave training or member predictions, or was part of a larger one."""
        if found.training is not None or (found.member_predictions is not None and found.members):
            return True
        # Each size that was read off one fit got its members' share of that fit's time.
        return any(
            other != key and members >= found.members and math.isclose(pace, found.fit_seconds / found.members)
            for other, members, pace in self._ensembles[place]
            if found.members
        )

    @cached_property
    def _ensembles(self) -> dict[Place, list[tuple[str, int, float]]]:
        """Each stored ensemble's key, members and seconds a member."""
        found = defaultdict(list)
        for key, place, text in self._store.facts():
            if members := (facts := json.loads(text))["members"]:
                found[place].append((key, members, facts["fit_seconds"] / members))
        return found


def _alike(new: FoldResult, old: FoldResult) -> bool:
    parts = ("actual", "weights", "predicted", "prior")
    same = all(np.array_equal(getattr(new.test, one), getattr(old.test, one), equal_nan=True) for one in parts)
    return same and new.members == old.members and new.test.moved is None and not new.chosen
