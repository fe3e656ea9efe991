"""Each port against the same scheme in a warm Weka, on one thread: a fit, and predictions for a tenth of the rows."""

import json
import sys

import numpy as np
import pandas as pd
from harness import ARFF, Measure

import wekabench as wb

FOREST, SMALL_FOREST, TREE = "trees.RandomForest", "trees.RandomForest -I 10", "trees.J48"
OTHERS = [
    "trees.REPTree",
    "bayes.NaiveBayes",
    "rules.OneR",
    "functions.Logistic",
    "meta.AdaBoostM1 -W weka.classifiers.trees.DecisionStump",
]

# Every job is repeated until it has had its time, and its best time counts. That is also what warms Java up.
TIMED = """
import json, time, numpy as np
best = {{}}
for path in {paths!r}:
    data = load(path)
    for spec in {specs!r}:
        times = []
        while len(times) < 2 or sum(times) < {seconds}:
            started = time.perf_counter()
            answers = job(spec, *data)
            times.append(time.perf_counter() - started)
        best.setdefault(spec, []).append(min(times))
        np.save(f"{{side}} {{spec}} {{len(best[spec])}}.npy", answers)
print(json.dumps(best))
"""
OURS = """
import numpy as np, wekabench as wb
from threadpoolctl import threadpool_limits
from wekabench.ports import port_for
side = "ours"
threadpool_limits(1)

def load(path):
    frame = wb.read(path)
    return frame.iloc[:, :-1], frame.iloc[:, -1], frame.iloc[: len(frame) // 10, :-1]

def job(spec, X, y, test):
    model = port_for(spec).fit(X, y)
    answers = np.zeros((len(test), len(y.cat.categories)))
    answers[:, y.cat.categories.get_indexer(model.classes_)] = model.predict_proba(test)
    return answers
"""
PEER = """
import jpype, numpy as np, peers
from weka.core.classes import from_commandline
side = "weka"
peers.start()

def load(path):
    data = peers.load(path).jobject
    return data, jpype.JClass("weka.core.Instances")(data, 0, data.numInstances() // 10)

def job(spec, data, test):
    model = from_commandline(f"weka.classifiers.{spec}", classname="weka.classifiers.Classifier").jobject
    model.buildClassifier(data)
    return np.array(model.distributionsForInstances(test))
"""
FIRST_FITS = """
for spec in ("NaiveBayes", "OneR", "J48", "RandomForest", "Bagging", "AdaBoostM1"):
    job(spec, *data)
"""


def made_up(bench, rows, columns, classes, *, mixed=False):
    """Ten columns tell the classes apart. ``mixed`` turns five into labels, and leaves 5% of the cells empty."""
    random = np.random.default_rng(1)
    y, X = random.integers(0, classes, rows), random.normal(size=(rows, columns))
    X[:, :10] += 0.7 * random.normal(size=(classes, 10))[y]
    frame = pd.DataFrame(X.round(3)).add_prefix("x")
    if mixed:
        frame = frame.assign(**{name: pd.cut(frame[name], 4, labels=list("abcd")) for name in frame.columns[:5]})
        frame = frame.mask(random.random(frame.shape) < 0.05)
    path = bench.scratch / f"{rows}-{columns}-{classes}-{mixed}.arff"
    wb.write(pd.concat([frame, pd.Series(y, dtype="category", name="y")], axis=1), path)
    return [str(path)]


def bundled(*names):
    return [str(ARFF / f"{name}.arff") for name in names]


def race(bench, data, paths, targets, *, seconds=0.4, memory=False):
    code = TIMED.format(paths=paths, specs=list(targets), seconds=seconds)
    sides = [bench.python(code, setup=setup) for setup in (OURS, PEER)]
    times = [json.loads(side.output.splitlines()[-1]) for side in sides]
    for spec, target in targets.items():
        for number in range(1, len(paths) + 1):
            ours, weka = (np.load(bench.scratch / f"{side} {spec} {number}.npy") for side in ("ours", "weka"))
            if not (gap := np.abs(ours - weka).max()) <= (1e-6 if "Logistic" in spec else 1e-9):
                sys.exit(f"{spec} on {paths[number - 1]} differs from Weka by {gap}.")
        ours, weka = (Measure(sum(own[spec]), side.megabytes) for own, side in zip(times, sides, strict=True))
        name = " ".join(word.rpartition(".")[2] for word in spec.split())
        bench.compare(f"`{name}` port, {data}", ours, "warm Weka", weka, target=target)
    if memory:
        ours, weka = (
            Measure(sum(map(sum, own.values())), side.megabytes) for own, side in zip(times, sides, strict=True)
        )
        share = ours.megabytes / weka.megabytes
        bench.row(f"Peak memory of those, {data}", ours, "Weka", weka, f"{share:.0%}", "at most 100%", share <= 1)


def run(bench):
    setup = f"{OURS}\ndata = load({bundled('labor')[0]!r})"
    usual = bench.environment
    bench.environment = {**usual, "NUMBA_CACHE_DIR": str(bench.scratch / "compiled")}
    first, later = (bench.python(FIRST_FITS, setup=setup) for _ in range(2))
    bench.row(
        "The first compile of all ports", first, "loading them later", later, f"{first.seconds - later.seconds:+.1f} s"
    )

    complete = bundled("diabetes", "ecoli", "glass", "ionosphere", "iris", "wine")
    race(bench, "six small complete datasets", complete, {FOREST: 3})
    gappy = bundled("breast-cancer", "hepatitis", "labor", "soybean", "vote")
    race(bench, "five small datasets with gaps", gappy, {FOREST: 1.7})
    race(bench, "5,000 rows", made_up(bench, 5000, 20, 3), {FOREST: 4, TREE: 3})
    mixed = made_up(bench, 5000, 20, 3, mixed=True)
    race(bench, "5,000 rows with labels and gaps", mixed, {SMALL_FOREST: 1.7, TREE: 3} | dict.fromkeys(OTHERS))
    race(bench, "100,000 rows", made_up(bench, 100_000, 20, 3), {SMALL_FOREST: 4, TREE: 3}, memory=True)
    race(bench, "1,000 rows of 2,000 columns", made_up(bench, 1000, 2000, 3), {FOREST: 3, TREE: None}, memory=True)
    race(bench, "5,000 rows of 50 classes", made_up(bench, 5000, 20, 50), {SMALL_FOREST: 4, TREE: 3}, memory=True)
    bench.environment = usual
