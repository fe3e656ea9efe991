"""The scikit-learn adapters beside python-weka-wrapper3, and train and predict beside Weka's command line."""

import numpy as np
import pandas as pd

import wekabench as wb

ROWS = 100_000

_DATA = """
import numpy as np
from scipy import sparse
X, y = np.load("X.npy"), np.load("y.npy")
words = sparse.load_npz("words.npz")
"""
_OURS = f"""{_DATA}
import pandas as pd, wekabench as wb
frame = pd.DataFrame(X).add_prefix("x")
model = wb.WekaClassifier("J48").fit(frame[:2000], y[:2000])
bare = wb.WekaClassifier("J48").fit(X[:2000], y[:2000])
"""
_WRAPPER = f"""{_DATA}
from weka.core import jvm
jvm.start(packages=False, logging_level=40)
from weka.classifiers import Classifier
from weka.core.dataset import Attribute, Instance, Instances
from weka.filters import Filter

def header(columns):
    attributes = [Attribute.create_numeric(f"x{{index}}") for index in range(columns)]
    data = Instances.create_instances("data", [*attributes, Attribute.create_nominal("class", ["0", "1"])], 0)
    data.class_is_last()
    return data

def rows(X, y):
    if not sparse.issparse(X):
        return map(Instance.create_instance, np.column_stack([X, y]))
    X = sparse.hstack([X, y[:, None]], format="csr", dtype=float)
    pairs = (list(zip(X.indices[a:b].tolist(), X.data[a:b].tolist())) for a, b in zip(X.indptr, X.indptr[1:]))
    return (Instance.create_sparse_instance(row, X.shape[1]) for row in pairs)

def instances(X, y):
    data = header(X.shape[1])
    for row in rows(X, y):
        data.add_instance(row)
    return data

def fit(name, X, y):
    model, data = Classifier("weka.classifiers." + name), instances(X, y)
    model.build_classifier(data)
    return model, data

def predict(model, data, X):
    found = []
    for row in rows(X, np.full(X.shape[0], np.nan)):
        row.dataset = data
        found.append(model.distribution_for_instance(row))
    return np.array(found)

def standardize(X, y):
    data, step = instances(X, y), Filter("weka.filters.unsupervised.attribute.Standardize")
    step.inputformat(data)
    return np.array([row.values[:-1] for row in step.filter(data)])

model = fit("trees.J48", X[:2000], y[:2000])
"""
#: The job, our code, the wrapper's code and the target. Both sides leave their answer in ``out``.
_JOBS = (
    ("`predict_proba`, J48, 100,000 × 20", "out = model.predict_proba(frame)", "out = predict(*model, X)", 20),
    (
        "`fit`, NaiveBayes, 50,000 × 20",
        "out = wb.WekaClassifier('NaiveBayes').fit(frame[:50_000], y[:50_000]).predict_proba(frame[:9])",
        "out = predict(*fit('bayes.NaiveBayes', X[:50_000], y[:50_000]), X[:9])",
        None,
    ),
    *(
        (
            f"`predict_proba`, 200 calls of {size} × 20",
            f"for _ in range(200): out = bare.predict_proba(X[:{size}])",
            f"for _ in range(200): out = predict(*model, X[:{size}])",
            1,
        )
        for size in (1, 100)
    ),
    (
        "`WekaFilter`, Standardize, 30,000 × 20",
        "out = wb.WekaFilter('Standardize').fit_transform(X[:30_000])",
        "out = standardize(X[:30_000], y[:30_000])",
        None,
    ),
    (
        "Sparse fit and predict, NaiveBayesMultinomial, 20,000 × 5,000",
        "out = wb.WekaClassifier('NaiveBayesMultinomial').fit(words, y[:20_000]).predict_proba(words)",
        "out = predict(*fit('bayes.NaiveBayesMultinomial', words, y[:20_000]), words)",
        None,
    ),
)


def run(bench):
    from scipy import sparse

    rng = np.random.default_rng(1)
    X = rng.normal(size=(ROWS, 20)).round(4)
    y = (X[:, :3].sum(axis=1) + rng.normal(size=ROWS) > 0).astype(int)
    np.save(bench.scratch / "X.npy", X)
    np.save(bench.scratch / "y.npy", y)
    sparse.save_npz(bench.scratch / "words.npz", sparse.random_array((20_000, 5000), density=0.004, rng=1).tocsr())

    for job, ours, peer, target in _JOBS:
        mine = bench.python(f"{ours}\nnp.save('ours.npy', out)", setup=_OURS, repeat=2)
        theirs = bench.python(f"{peer}\nnp.save('peer.npy', out)", setup=_WRAPPER, repeat=2)
        if not np.array_equal(*(np.load(bench.scratch / name) for name in ("ours.npy", "peer.npy"))):
            raise AssertionError(f"{job}: the two sides disagree.")
        bench.compare(job, mine, "The wrapper, row by row", theirs, target=target)

    splitter = "import wekabench as wb; list(wb.WekaKFold().split(X[:20], y[:20]))"
    ours = bench.python("list(wb.WekaKFold().split(X, y))", setup=_DATA + splitter, repeat=3)
    folds = "data.randomize(random), data.stratify(10), [data.train_cv(10, n, random) for n in range(10)]"
    setup = f"{_WRAPPER}\nfrom weka.core.classes import Random\nrandom = Random(1)"
    theirs = bench.python(f"data = instances(X[:, :1], y); {folds}", setup=setup, repeat=3)
    bench.compare("`WekaKFold`, 100,000 rows", ours, "The wrapper, row by row", theirs)

    wb.write(pd.DataFrame(X).add_prefix("x").assign(y=pd.Categorical(y)), bench.scratch / "data.arff")
    weka = [*bench.java, "weka.classifiers.bayes.NaiveBayes"]
    csv = "weka.classifiers.evaluation.output.prediction.CSV -distribution -decimals 17"
    commands = {
        "train": (
            ["data.arff", "--classifier", "NaiveBayes", "--out", "ours.model"],
            ["-t", "data.arff", "-no-cv", "-v", "-force-batch-training", "-d", "peer.model"],
        ),
        "predict": (["ours.model", "data.arff"], ["-l", "peer.model", "-T", "data.arff", "-classifications", csv]),
    }
    for name, (ours, peer) in commands.items():
        mine, theirs = bench.commands(3, [*bench.wekabench, name, *ours], [*weka, *peer])
        bench.compare(f"`wekabench {name}`, NaiveBayes, 100,000 × 20", mine, "Weka's command line", theirs)
