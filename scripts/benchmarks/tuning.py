"""A tuned study beside scikit-learn's nested search around the wrapper, on the same folds."""

from harness import ARFF

OURS = "import wekabench as wb\nwb.run(path, classifiers='ZeroR', ensembles='none')"
WRAPPER = """
import numpy as np, peers, wekabench as wb
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import GridSearchCV, cross_val_score
from weka.classifiers import Classifier
from weka.core.dataset import Instances
peers.start()
data = peers.load(path)

class Wrapped(ClassifierMixin, BaseEstimator):
    # X holds row numbers, which spares the wrapper its slow conversion of arrays.
    def __init__(self, a=None, b=None):
        self.a, self.b = a, b

    def fit(self, X, y):
        rows = Instances.template_instances(data, len(X))
        for row in X[:, 0].tolist():
            rows.jobject.add(data.jobject.get(row))
        name, *options = template.format(a=self.a, b=self.b).split()
        self.model_, self.classes_ = Classifier("weka.classifiers." + name, options=options), np.unique(y)
        self.model_.build_classifier(rows)
        return self

    def predict(self, X):
        return np.array([self.model_.classify_instance(data.get_instance(row)) for row in X[:, 0].tolist()], int)

y = np.array(data.values(data.class_index), int)
X, cv = np.arange(len(y))[:, None], wb.WekaKFold
"""
SEARCH = """
search = GridSearchCV(Wrapped(), dict(zip("ab", options.values())), cv=cv(5))
print(round(cross_val_score(search, X, y, cv=cv(5)).mean(), 10))
"""
TUNED = """
found = wb.run(path, classifiers=wb.Tuned(spec, options), ensembles=[], folds=5)
print(round(found.fold_scores["accuracy"].mean(), 10))
"""
#: The job, the data, our spec, the wrapper's, the options in alphabetical order, and the target.
JOBS = (
    (
        "J48 over 15 settings",
        "diabetes",
        "J48",
        "trees.J48 -C {a} -M {b}",
        {"C": [0.05, 0.25, 0.5], "M": [1, 2, 5, 10, 20]},
        2,
    ),
    ("IBk over 8 settings", "ionosphere", "IBk", "lazy.IBk -K {a}", {"K": [1, 3, 5, 7, 9, 15, 21, 31]}, 2),
    (
        "bagged J48 over 5 sizes × 2 settings",
        "diabetes",
        "Bagging -W J48",
        "meta.Bagging -I {a} -W weka.classifiers.trees.J48 -- -M {b}",
        {"I": [10, 20, 30, 40, 50], "W.M": [2, 10]},
        5,
    ),
)


def run(bench):
    for job, name, spec, template, options, target in JOBS:
        given = f"path, spec, template, options = {(str(ARFF / f'{name}.arff'), spec, template, options)!r}\n"
        ours, theirs = bench.pythons(1, (TUNED, given + OURS), (SEARCH, given + WRAPPER))
        assert ours.output.split() == theirs.output.split(), (ours.output, theirs.output)
        bench.compare(f"Tune {job} on {name}", ours, "`GridSearchCV` around the wrapper", theirs, target=target)
