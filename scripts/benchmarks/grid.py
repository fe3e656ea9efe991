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
    data = to_java(work.table.take(work.resampling.fold(0, index).train))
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
    # This compiles the ports if need be. The group ports says how long that takes.
    bench.command([*bench.wekabench, "run", PATHS[0], "--engine", "ports", "--folds", "2", "--out", "compiled"])
    ported = bench.command([*bench.wekabench, "run", "--engine", "ports", "--out", "ported"])
    correct, by_ports = (pd.read_csv(bench.scratch / out / "scores.csv")["correct"] for out in ("grid", "ported"))
    if not correct.equals(by_ports):
        sys.exit(f"The two engines differ in {(correct != by_ports).sum()} cells.")
    for name, function, targets in (
        ("the wrapper's loop", "loop", (2, 3)),
        ("the wrapper in 2 processes", "pool", (1.3, 2)),
    ):
        theirs = peer(bench, f"peers.{function}({PATHS!r})")
        if float(theirs.output.split()[-1]) != correct.sum():
            sys.exit(f"{name} classified {theirs.output} rows correctly, and we {correct.sum()}.")
        bench.compare(JOB, ours, name, theirs, target=targets[0])
        bench.compare(f"{JOB}, `--engine ports`", ported, name, theirs, target=targets[1])
    bench.compare(JOB, ours, "Weka's Experimenter", peer(bench, f"peers.experimenter({PATHS!r})"), target=2)

    warm = bench.command([sys.executable, "-c", WARM_FITS])
    floor = Measure(float(warm.output) / usable_cores(), warm.megabytes)
    over = ours.seconds / floor.seconds - 1
    bench.row(JOB, ours, "Weka's warm fits ÷ cores", floor, f"{over:+.0%}", "within 15%", over <= 0.15)

    (again,) = bench.commands(3, [*bench.wekabench, "run", "--out", "grid"])
    bench.compare("The same study again", again, "its first run", ours, target=20)
