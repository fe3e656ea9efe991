"""The unit of work: one fold of one cell. Threads, processes and clusters all run this."""

import threading
import time
from concurrent.futures import CancelledError
from dataclasses import dataclass, field

import numpy as np

from wekabench.data.table import Rows, Table
from wekabench.errors import OutOfMemory, WekabenchError
from wekabench.learners.base import Learner
from wekabench.learners.ported import warm_up
from wekabench.measures.predictions import Predictions, decide, prior_of
from wekabench.resampling.folds import Fold
from wekabench.study.isolation import in_process
from wekabench.study.records import FoldResult, Keep
from wekabench.weka import complaints
from wekabench.weka.threads import interruptible

Outcome = list[FoldResult] | WekabenchError
#: As a size: the first member, as a plain model and not as an ensemble of one.
PLAIN = 0


@dataclass(frozen=True, eq=False)
class Fit:
    learner: Learner
    fold: Fold
    #: The ensemble sizes to read off the one fit; None is the whole model.
    sizes: tuple[int | None, ...] = (None,)
    keep: Keep = field(default_factory=Keep)
    seconds: float | None = None


def run_fold(table: Table, fit: Fit) -> list[FoldResult]:
    """Fit once and predict, giving one result for each size."""
    train, test = table.take(fit.fold.train), table.take(fit.fold.test)
    started = time.perf_counter()
    model = fit.learner.fit(train)
    fit_seconds = time.perf_counter() - started
    prior, built = prior_of(train), model.members

    def predictions(part: Table, rows: Rows, size: int | None) -> Predictions:
        predicted, moved = model.answer(part, 1 if size == PLAIN else size)
        return Predictions(rows, part.y.copy(), part.weights, predicted, prior, moved)

    votes = None
    if fit.keep.members:
        decided = [decide(found, bool(table.header.labels)) for found in model.member_distributions(test)]
        votes = np.array(decided, dtype=np.float64).reshape(-1, len(test))
    results = []
    for size in fit.sizes:
        started = time.perf_counter()
        tested = predictions(test, fit.fold.test, size)
        predict_seconds = time.perf_counter() - started
        used = built if built is None or size is None else min(built, max(size, 1))
        share = used / built if used and built else 1.0
        members = None if size == PLAIN else used
        training = predictions(train, fit.fold.train, size) if fit.keep.training else None
        own_votes = None if votes is None else votes[:size]
        results.append(
            FoldResult(tested, members, fit_seconds * share, predict_seconds, training, own_votes, model.chosen)
        )
    return results


def attempt(table: Table, fit: Fit, stop: threading.Event | None = None) -> Outcome:
    """``run_fold`` under its time limit. A failure is returned, not raised."""
    try:
        engines = {part.ENGINE for part in fit.learner.parts()}
        if engines & {"ports", "scikit-learn"}:
            interruptible(lambda: warm_up(fit.learner), stop=stop)
        if fit.seconds is not None and "scikit-learn" in engines:  # A thread in scikit-learn cannot be stopped.
            return in_process(run_fold, (table, fit), seconds=fit.seconds, stop=stop)
        with complaints.held():
            return interruptible(lambda: run_fold(table, fit), seconds=fit.seconds, stop=stop)
    except WekabenchError as error:
        return error
    except CancelledError:
        raise
    except MemoryError:
        return OutOfMemory("Python ran out of memory.")
    except Exception as error:  # A Python learner may raise anything.
        failure = WekabenchError(f"{type(error).__name__}: {' '.join(str(error).split())}")
        failure.__cause__ = error
        return failure
