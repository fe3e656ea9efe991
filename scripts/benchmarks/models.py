"""Training, predicting, explaining and exporting, beside the nearest way with python-weka-wrapper3.

Both sides start with a fitted model and a warm JVM, and end with pandas or a file. Nothing of ours is cached.
"""

import json
import re
import shutil
import subprocess
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from harness import ARFF, Measure
from inputs import clusters

import wekabench as wb

#: Each side is repeated for about this long, the two taking turns, and its best time counts.
SECONDS = 0.7


def _weka(spec, data):
    from weka.core.classes import from_commandline

    model = from_commandline(f"weka.classifiers.{spec}", classname="weka.classifiers.Classifier")
    model.build_classifier(data)
    return model


def _instances(frame, data):
    """A frame's rows for the wrapper, with the class left missing."""
    from weka.core.dataset import Instance

    for values in frame.to_numpy(float):
        row = Instance.create_instance(np.append(values, np.nan))
        row.dataset = data
        yield row


def _rules_from_text(text):
    rules, path = [], []
    for bars, test, label, rows, wrong in re.findall(
        r"^([| ]*)(\S+ [<>]=? [^:\n]+)(?:: (\S+) \(([\d.]+)/?([\d.]*))?", text, re.M
    ):
        path[bars.count("|") :] = [test]
        if label:
            rules.append((" and ".join(path), label, float(rows), float(wrong or 0)))
    return pd.DataFrame(rules, columns=["rule", "predicted", "coverage", "errors"])


def _jobs(path):
    """Each job's name, our way, the wrapper's way, and what of their results must be equal."""
    import peers
    from weka.classifiers import Classifier

    frame, data = wb.read(path), peers.load(str(path))
    X, names, labels = frame.iloc[:, :-1], list(frame.columns[:-1]), data.class_attribute.values

    def both(spec):
        return wb.train(f"weka.classifiers.{spec}", frame), _weka(spec, data)

    def train():
        loaded = peers.load(str(path))
        _weka("bayes.NaiveBayes", loaded).serialize("peer.model", header=loaded.copy_structure())

    yield (
        "`train` from ARFF and `save`, NaiveBayes",
        lambda: wb.train("NaiveBayes", path).save("ours.model"),
        train,
        None,
    )
    assert str(wb.load_model("ours.model")) == str(wb.load_model("peer.model"))

    ours, peer = both("trees.J48 -U -J")

    def predict(rows):
        shares = np.array([peer.distribution_for_instance(row) for row in _instances(rows, data)])
        columns = {f"p_{label}": shares[:, at] for at, label in enumerate(labels)}
        return pd.DataFrame({"predicted": [labels[at] for at in shares.argmax(axis=1)], **columns}, rows.index)

    def explain(rows):
        """Weka says which nodes a row passes, level by level; the graph says what they test."""
        graph, queue, paths = peer.graph, [("N0", [])], []
        tests, below = dict(re.findall(r'^(N\d+) \[label="(.*?)"', graph, re.M)), {}
        for parent, child, answer in re.findall(r'^(N\d+)->(N\d+) \[label="(.*?)"', graph, re.M):
            below.setdefault(parent, []).append((child, f"{tests[parent]} {answer}"))
        for node, above in queue:
            paths.append(" and ".join(above))
            queue += [(child, [*above, test]) for child, test in below.get(node, [])]
        passed = (np.array(peer.jobject.getMembershipValues(row.jobject)) for row in _instances(rows, data))
        return predict(rows).assign(path=[paths[np.flatnonzero(nodes)[-1]] for nodes in passed])

    one, many = X[:1], X[:2000]
    yield "`predict`, one row", lambda: ours.predict(one), lambda: predict(one), lambda t: t.iloc[:, 1:]
    yield (
        "`rules`, J48",
        lambda: replace(ours).rules,
        lambda: _rules_from_text(str(peer)),
        lambda t: t[["coverage", "errors"]],
    )
    yield (
        f"`explain`, J48, {len(many):,} rows",
        lambda: replace(ours).explain(many),
        lambda: explain(many),
        lambda table: table["predicted"].map(labels.index),
    )
    yield (
        "`save` as code, J48",
        lambda: ours.save("tree.py"),
        lambda: Path("T.java").write_text(peer.to_source("T")),
        None,
    )
    if shutil.which("dot"):
        # Both sides draw every leaf, so the tree must be one that Graphviz is done with in seconds.
        ours, peer = both(f"trees.REPTree -P -L {4 if len(frame) < 1000 else 8}")
        yield (
            f"`plot_tree` to PNG, {len(ours.rules)} leaves",
            lambda: replace(ours).plot_tree(leaves=1000).figure.savefig("ours.png", dpi=96),
            lambda: subprocess.run(
                ["dot", "-Tpng", "-opeer.png"], input=peer.graph.encode(), check=True, capture_output=True
            ),
            None,
        )

    ours, peer = both("functions.Logistic -M 20")

    def coefficients():
        terms = [*re.findall(r"^(\S+)  ", str(peer).partition("Odds")[2], re.M)[1:], "(intercept)"]
        weights = pd.DataFrame(np.roll(np.array(peer.jobject.coefficients()), -1, axis=0), terms, labels[:-1])
        table = weights.melt(var_name="class", value_name="coefficient", ignore_index=False)
        return table.assign(odds_ratio=np.exp(table["coefficient"]))

    yield (
        "`coefficients`, Logistic",
        lambda: replace(ours).coefficients,
        coefficients,
        lambda table: table["coefficient"],
    )

    ours, peer = both("bayes.NaiveBayes")

    def tables():
        getters = {
            "mean": "getMean",
            "deviation": "getStdDev",
            "weight": "getSumOfWeights",
            "precision": "getPrecision",
        }
        rows = {
            (name, kept): [getattr(one, getter)() for one in by_class]
            for name, by_class in zip(names, peer.jobject.getConditionalEstimators(), strict=True)
            for kept, getter in getters.items()
        }
        return pd.DataFrame(rows.values(), pd.MultiIndex.from_tuples(rows), labels)

    yield "`tables`, NaiveBayes", lambda: replace(ours).tables, tables, lambda table: table[-4 * len(names) :]

    ours, peer = both("meta.AdaBoostM1")

    def members():
        found = re.findall(r"\n(Decision Stump)\n.*?Weight: ([\d.]+)", str(peer), re.S)
        return pd.DataFrame(found, columns=["scheme", "weight"]).astype({"weight": float})

    yield "`members`, AdaBoostM1", lambda: replace(ours).members, members, lambda table: table["weight"].round(2)

    forest = "trees.RandomForest -I 10"
    plain, (ours, peer) = wb.train(forest, frame), both(f"{forest} -attribute-importance")

    def importances(model: Classifier):
        found = np.array(model.jobject.computeAverageImpurityDecreasePerAttribute(None))
        return pd.Series(found[:-1], names).sort_values(ascending=False)

    job = "`importances`, 10 trees fitted"
    yield f"{job} with `-attribute-importance`", lambda: replace(ours).importances, lambda: importances(peer), np.array
    refitted = lambda: importances(_weka(f"{forest} -attribute-importance", data))  # noqa: E731
    yield f"{job} without it (the wrapper fits again)", lambda: replace(plain).importances, refitted, None


def measure(path, clock=time.perf_counter):
    """On a busy machine, pass a clock of CPU time."""
    import peers

    peers.start()
    for job, ours, peer, compared in _jobs(path):
        results, best, started = (ours(), peer()), [np.inf, np.inf], time.perf_counter()
        if compared and not np.allclose(*(np.array(compared(r), dtype=float) for r in results), rtol=1e-12, atol=0):
            raise AssertionError(f"{job}: the two sides disagree.")
        while best[1] == np.inf or time.perf_counter() < started + 2 * SECONDS:
            for side, work in enumerate((ours, peer)):
                before = clock()
                work()
                best[side] = min(best[side], clock() - before)
        print(json.dumps([job, *best]))


def run(bench):
    frame = clusters(20_000, 20, 2, seed=3)
    # With a third of the classes shuffled, a tree grows large too.
    frame.loc[::3, "y"] = np.random.default_rng(1).permutation(frame.loc[::3, "y"])
    wb.write(frame, large := bench.scratch / "large.arff")
    for size, path in (("diabetes", ARFF / "diabetes.arff"), ("20,000 × 20", large)):
        whole = bench.python(f"import models; models.measure({str(path)!r})")
        for job, *seconds in map(json.loads, whole.output.splitlines()):
            ours, peer = (Measure(side, whole.megabytes) for side in seconds)  # One process holds both.
            bench.compare(f"{job}; {size}", ours, "The wrapper", peer, target=1)
