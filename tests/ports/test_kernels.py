"""The pieces of Java's arithmetic that the kernels repeat, and how the kernels are run."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time

import jpype
import numba
import numpy as np
import pytest

from tests.support import ROOT
from wekabench import ports
from wekabench.data.table import Attribute, Header, Table
from wekabench.ports.exact.ranking import Ranked
from wekabench.ports.kernels.chance import row_hash
from wekabench.ports.kernels.logarithms import fill_logs, strict_log
from wekabench.weka.instances import to_java
from wekabench.weka.jvm import java

NUMBERS = np.r_[np.exp(np.random.default_rng(1).uniform(-12, 12, 5000)), 1 + np.arange(-40, 40) * 3e-8, 1:3000]


def test_logarithms_are_javas_to_the_bit():
    ours, log = NUMBERS.copy(), java("java.lang.Math").log
    fill_logs(ours)
    assert ours.tolist() == [log(number) for number in NUMBERS.tolist()]


def test_the_logarithm_for_other_processors_is_strict_maths():
    ours, log = numba.njit(lambda number: strict_log(number)), java("java.lang.StrictMath").log
    assert [ours(number) for number in NUMBERS] == [log(jpype.JDouble(number)) for number in NUMBERS]


@pytest.mark.slow
def test_a_rows_hash_code_is_that_of_wekas_text():
    random = np.random.default_rng(1)
    halves = (random.integers(0, 10**8, 2000) + 0.5) / 1e6
    odd = [0.0, -0.0, -1e-9, 5e-7, 1.5e-6, 0.9999995, 0.0078125, 123456.0000005, 1e8, 999999999.9999999, np.nan]
    ordinary = np.r_[halves, odd, random.normal(size=2000) * 10.0 ** random.integers(-8, 8, 2000)]
    huge = random.normal(size=len(ordinary)) * 10.0 ** random.integers(-3, 16, len(ordinary))
    header = Header((Attribute("a", "numeric"), Attribute("y", "nominal", ("\x1e",)), Attribute("b", "numeric")), 1)
    values = np.column_stack([ordinary, np.zeros(len(huge)), huge])
    ranked, hashed = Ranked.of(values, header), numba.njit(lambda data, spelling, row: row_hash(data, spelling, row))
    texts = [row.toStringNoWeight() for row in to_java(Table(header, values, np.ones(len(values))))]
    codes = [java("java.lang.String")(text).hashCode() for text in texts]
    assert [text for row, text in enumerate(texts) if hashed(ranked.data, ranked.spelling, row) != codes[row]] == []


def test_ctrl_c_stops_a_fit_and_its_thread():
    random = np.random.default_rng(1)
    X, y = random.normal(size=(20_000, 10)), random.integers(0, 2, 20_000)
    ports.RandomForest(n_estimators=1).fit(X[:9], y[:9])

    def working():
        return [thread for thread in threading.enumerate() if thread.name == "wekabench-kernel"]

    def interrupt():
        while not working():
            time.sleep(0.01)
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        ports.RandomForest(n_estimators=100_000).fit(X, y)
    for thread in working():
        thread.join(30)
    assert not working()


def python(code, folder=ROOT, **environment):
    environment = {**os.environ, "PYTHONPATH": str(folder), **environment}
    done = subprocess.run([sys.executable, "-c", code], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_numba_is_imported_only_to_fit():
    code = "import sys; from wekabench import ports; ports.port_for('Bagging'); print('numba' in sys.modules)"
    assert python(code) == ["False"]


@pytest.mark.slow
def test_compiled_code_is_kept_when_the_package_cannot_be_written(tmp_path):
    shutil.copytree(ROOT / "wekabench", tmp_path / "wekabench", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "wekabench/ports/kernels/__pycache__").touch()  # A file in its place stops even the superuser.
    code = (
        "import numpy; from wekabench.ports.kernels.logarithms import fill_logs as f; f(numpy.ones(1));"
        "print(len(f.stats.cache_hits))"
    )
    home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache"), "NUMBA_CACHE_DIR": ""}
    assert [python(code, tmp_path, **home) for _ in range(2)] == [["0"], ["1"]]
    nowhere = str(tmp_path / "wekabench/__init__.py")
    assert python(code, tmp_path, **home | {"HOME": nowhere, "XDG_CACHE_HOME": nowhere}) == ["0"]
