"""Frames into Weka, and evaluations and filters on large ones."""

import json

from harness import Measure
from inputs import clusters

import wekabench as wb

OURS = "import wekabench as wb; from inputs import clusters; wb.evaluate('J48', clusters(50, 6)); frame = {}"
THEIRS = "import peers; from inputs import clusters; peers.start(); peers.predictions('trees.J48', peers.instances(clusters(50, 6))); frame = {}"  # noqa: E501

# Sparse frames are handed to the wrapper dense, since it takes no other matrix.
EVALUATIONS = [
    ("J48, 100,000 rows × 10", "trees.J48", "clusters(100_000, 10)", 2),
    ("NaiveBayes, 500 rows × 5,000", "bayes.NaiveBayes", "clusters(500, 5000)", None),
    ("NaiveBayes, 10,000 rows, 100 classes", "bayes.NaiveBayes", "clusters(10_000, 10, 100)", None),
    ("SMO, sparse 2,000 rows × 1,000", "functions.SMO", "clusters(2000, 1000, sparse=True)", None),
    ("J48, 150 rows × 6", "trees.J48", "clusters(150, 6, 3)", None),
]

INSPECT = "assert 'Rows: {:,}' in str(wb.inspect('look.arff'))"
SUMMARY = "assert 'Num Instances:  {}' in peers.load('look.arff').jobject.toSummaryString()"

MEMORY = """
import gc, json, psutil, wekabench as wb
from wekabench.weka.jvm import java

def memory_after(count):
    for seed in range(count):
        wb.evaluate(f"J48 -M {seed % 7 + 1}", frame.sample(100, random_state=seed), folds=3, seed=seed).predictions
    gc.collect(), java("java.lang.System").gc()
    runtime = java("java.lang.Runtime").getRuntime()
    return {"java": (runtime.totalMemory() - runtime.freeMemory()) / 1e6, "objects": len(gc.get_objects()),
            "resident": psutil.Process().memory_info().rss / 1e6}

frame = wb.read(wb.bundled("iris"))
before = memory_after(300)
"""


def run(bench):
    frame = "clusters(30_000, 24)"
    ours = bench.python("wb.to_instances(frame)", setup=OURS.format(frame), repeat=3)
    matrices = (
        "peers.create_instances_from_matrices(frame.iloc[:, :-1].to_numpy(), frame['y'].cat.codes.to_numpy(float))"
    )
    theirs = bench.python(matrices, setup=THEIRS.format(frame))
    bench.compare("Frame to Weka, 30,000 × 25", ours, "`create_instances_from_matrices`", theirs, target=50)

    for job, scheme, frame, target in EVALUATIONS:
        repeat = 5 if "150" in frame else 1
        ours = bench.python(f"wb.evaluate({scheme!r}, frame).predictions", setup=OURS.format(frame), repeat=repeat)
        code = f"peers.predictions({scheme!r}, peers.instances(frame))"
        theirs = bench.python(code, setup=THEIRS.format(frame), repeat=repeat)
        bench.compare(f"`evaluate` {job}, to pandas", ours, "the wrapper", theirs, target=target)

    frame = "clusters(20_000, 10)"
    ours = bench.python("wb.apply_filters(frame, 'Standardize')", setup=OURS.format(frame))
    theirs = bench.python("peers.filtered(frame, 'Standardize')", setup=THEIRS.format(frame))
    bench.compare("`apply_filters`, 20,000 rows", ours, "the wrapper", theirs)

    for job, rows, width in (
        ("150 rows × 5", 150, 5),
        ("100,000 rows × 20", 100_000, 20),
        ("2 rows × 200,000", 2, 200_000),
    ):
        wb.write(clusters(rows, width), bench.scratch / "look.arff")
        repeat = 1 if width > 1000 else 3
        ours = bench.python(INSPECT.format(rows), setup="import wekabench as wb; wb.inspect", repeat=repeat)
        theirs = bench.python(SUMMARY.format(rows), setup="import peers; peers.start()", repeat=repeat)
        bench.compare(f"`inspect`, {job}, once started", ours, "Weka's summary, in the wrapper", theirs, target=1)

    many = bench.python("print(json.dumps([before, memory_after(1000)]))", setup=MEMORY)
    before, after = json.loads(many.output)
    java, objects = (after[name] - before[name] for name in ("java", "objects"))
    bench.row(
        "1,000 evaluations in one process",
        Measure(many.seconds, after["resident"]),
        "before them",
        Measure(0, before["resident"]),
        f"Java heap {java:+.1f} MB, Python objects {objects:+d}",
        "flat",
        java < 2 and objects < 1000 and after["resident"] < 1.1 * before["resident"],
    )
