import os
import subprocess
import sys

import pytest

from wekabench.learners.fingerprint import fingerprint
from wekabench.spec import Spec

NOTEBOOK = """
import functools, threading
import numpy as np
from scipy.stats import uniform
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import RandomizedSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

SCALE, LOCK = 11, threading.Lock()

@functools.cache
def factor(n):
    return factor(n - 1) if n else SCALE

def shifter(by):
    def shift(X, extra=22):
        return X + by + extra
    return shift

class Base(ClassifierMixin, BaseEstimator):
    cut = 33

    @staticmethod
    def side(x):
        return x > 44

    @property
    def classes_(self):
        return np.arange(55)

class Mine(Base):
    def __init__(self, depth=66):
        super().__init__()
        self.depth = depth

    def fit(self, X, y):
        with LOCK:
            return self

    def predict(self, X):
        return [self.side(x * factor(1)) for x in np.abs(X) if x not in {"one", "two", "three"}]

steps = FunctionTransformer(shifter(77)), FunctionTransformer(functools.partial(lambda X, k: X * k - 88, k=99))
model = RandomizedSearchCV(make_pipeline(*steps, Mine()), {"mine__depth": uniform(0, 111)})
"""


def model_of(source):
    cells = {"__name__": "__main__"}
    exec(source, cells)
    return cells["model"]


@pytest.mark.parametrize("part", [*map(str, range(11, 100, 11)), "0, 111", "three"])
def test_every_part_of_the_users_code_counts(part):
    changed = NOTEBOOK.replace(part, part + "1", 1)
    assert fingerprint(model_of(changed)) != fingerprint(model_of(NOTEBOOK))


def test_comments_and_other_variables_do_not_count():
    assert fingerprint(model_of(f"# A note.\nunused = 1\n{NOTEBOOK}")) == fingerprint(model_of(NOTEBOOK))


@pytest.mark.parametrize(
    "use", ["import own_{0}\ndef model(): return own_{0}.f()", "def model():\n import own_{0}\n own_{0}.f()"]
)
def test_a_module_of_the_users_counts_by_its_code(use, tmp_path, monkeypatch):
    name, found = len(use), []
    monkeypatch.syspath_prepend(tmp_path)
    for value in (1, 1, 200):
        (tmp_path / f"own_{name}.py").write_text(f"def f(): return {value}", encoding="utf-8")
        found.append(fingerprint(model_of(use.format(name))))
        del sys.modules[f"own_{name}"]
    assert found[0] == found[1] != found[2]


def test_identity_is_the_same_in_another_process_and_needs_no_java():
    from wekabench.learners.estimator import Estimator

    ending = """
from wekabench.learners.estimator import Estimator
from wekabench.weka import jvm
from wekabench.spec import Spec
print(Estimator(model).inside(Spec("Bagging")).identity, jvm.is_running())
"""
    command, environment = [sys.executable, "-c", NOTEBOOK + ending], {**os.environ, "PYTHONHASHSEED": "5"}
    printed = subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout
    assert printed.strip() == f"{Estimator(model_of(NOTEBOOK)).inside(Spec('Bagging')).identity} False"


def test_a_librarys_version_counts(monkeypatch):
    import sklearn.naive_bayes

    from wekabench.learners.fingerprint import _library

    before = fingerprint(sklearn.naive_bayes.GaussianNB())
    monkeypatch.setattr(sklearn, "__version__", "0.1")
    _library.cache_clear()
    after = fingerprint(sklearn.naive_bayes.GaussianNB())
    _library.cache_clear()
    assert before != after
