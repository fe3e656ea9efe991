"""The main job: five classifiers, plain, bagged and boosted, on ten small datasets. Start-up and report included."""

import sys

import pandas as pd
from harness import ARFF, HERE, Measure

from wekabench.cores import usable_cores
from wekabench.data.bundled import DEFAULT_STUDY

PATHS = [str(ARFF / f"{name}.arff") for name in DEFAULT_STUDY]
JOB = "5 × 3 grid, ten small datasets"

# Weka's buildClassifier alone, one fit at a time, in a Java that has already run every cell once.
WARM_FITS = """
import time
from wekabench.study.arguments import make_plan
from wekabench.study.options import StudyOptions
from wekabench.weka.instances import to_java
from wekabench.weka.specs import build

def fit(work, index):
    model = build(work.learner.full)
    data = to_java(work.table.take(work.folding.fold(work.table, 0, index).train))
    started = time.perf_counter()
    model.buildClassifier(data)
    return time.perf_counter() - started

cells = make_plan(None, StudyOptions()).work
[fit(work, index) for work in cells for index in range(2)]
print(sum(fit(work, index) for work in cells for index in range(10)))
"""


def peer(bench, call):
    return bench.command([sys.executable, "-c", f"import sys; sys.path.insert(0, {str(HERE)!r}); import peers; {call}"])


def run(bench):
    ours = bench.command([*bench.wekabench, "run", "--out", "grid"])
    correct = pd.read_csv(bench.scratch / "grid" / "scores.csv")["correct"].sum()
    for name, function, target in (("the wrapper's loop", "loop", 2), ("the wrapper in 2 processes", "pool", 1.3)):
        theirs = peer(bench, f"peers.{function}({PATHS!r})")
        if float(theirs.output.split()[-1]) != correct:
            sys.exit(f"{name} classified {theirs.output} rows correctly, and we {correct}.")
        bench.compare(JOB, ours, name, theirs, target=target)
    bench.compare(JOB, ours, "Weka's Experimenter", peer(bench, f"peers.experimenter({PATHS!r})"), target=2)

    warm = bench.command([sys.executable, "-c", WARM_FITS])
    floor = Measure(float(warm.output) / usable_cores(), warm.megabytes)
    over = ours.seconds / floor.seconds - 1
    bench.row(JOB, ours, "Weka's warm fits ÷ cores", floor, f"{over:+.0%}", "within 15%", over <= 0.15)

    (again,) = bench.commands(3, [*bench.wekabench, "run", "--out", "grid"])
    bench.compare("The same study again", again, "its first run", ours, target=20)
