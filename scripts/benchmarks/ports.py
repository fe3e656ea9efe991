"""Ten-fold cross-validation with each port, against the same scheme in Weka through the wrapper."""

SETUP = """
import numpy as np, pandas as pd, wekabench as wb
from sklearn.datasets import make_classification
X, y = make_classification({rows}, 20, n_informative=10, n_classes=3, random_state=1)
frame = pd.DataFrame(X.round(2)).add_prefix("x")
for name in frame.columns[:5]:
    frame[name] = pd.cut(frame[name], 4, labels=list("abcd"), ordered=False)
frame = frame.mask(np.random.default_rng(1).random(frame.shape) < 0.05)
wb.write(frame.assign(y=pd.Categorical(y)), "{rows}.arff")
"""
OURS = """
import wekabench as wb
from sklearn.model_selection import cross_val_predict
from wekabench.ports import port_for
frame = wb.read("{rows}.arff")
"""
PEER = """
import peers
from weka.core.classes import from_commandline
peers.start()
data = peers.load("{rows}.arff")
model = from_commandline("weka.classifiers.{spec}", classname="weka.classifiers.Classifier")
"""
JOBS = {
    "bayes.NaiveBayes": 20_000,
    "rules.OneR": 20_000,
    "functions.Logistic": 20_000,
    "trees.J48": 5_000,
    "trees.RandomForest": 1_000,
    "meta.AdaBoostM1 -W weka.classifiers.bayes.NaiveBayes": 5_000,
}


def run(bench):
    for rows in set(JOBS.values()):
        bench.python(SETUP.format(rows=rows))
    for spec, rows in JOBS.items():
        code = f"cross_val_predict(port_for({spec!r}), frame.iloc[:, :-1], frame['y'], cv=10)"
        ours = bench.python(code, setup=OURS.format(rows=rows))
        peer = bench.python("peers.cross_validate(model, data)", setup=PEER.format(rows=rows, spec=spec))
        name = " of ".join(word.rpartition(".")[2] for word in spec.split(" -W "))
        bench.compare(f"{name} port, 10 folds of {rows:,} rows", ours, "Weka through the wrapper", peer)
