"""A real Dask cluster, on the loopback address only."""

import os
import threading
import time

import dask
import numpy as np
import psutil
import pytest
from distributed import Client, LocalCluster, WorkerPlugin

import wekabench as wb
from tests.support import ARFF, wekabench
from wekabench.data.table import Table
from wekabench.learners.scheme import Scheme
from wekabench.study import cluster, keys
from wekabench.weka import complaints

pytestmark = pytest.mark.slow
LOOPBACK = {
    "threads_per_worker": 1,
    "host": "127.0.0.1",
    "dashboard_address": None,
    "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
}
STUDY = {"data": [ARFF / "glass.arff", ARFF / "labor.arff"], "classifiers": ["J48", "RandomTree"], "repeats": 2}


@pytest.fixture
def client():
    with LocalCluster(n_workers=2, **LOOPBACK) as started, Client(started) as connected:
        yield connected


@pytest.fixture(scope="module")
def local():
    return wb.run(**STUDY)


def assert_same_predictions(found, expected):
    assert set(found.scores["status"]) == {"ok"}
    for ours, theirs in zip(found.evidence.cells(), expected.evidence.cells(), strict=True):
        for first, second in zip(ours.folds, theirs.folds, strict=True):
            np.testing.assert_array_equal(first.test.rows, second.test.rows)
            np.testing.assert_array_equal(first.test.predicted, second.test.predicted)


def folds_done(client):
    return client.run(lambda dask_worker: dask_worker.state.executed_count, on_error="ignore")


def test_a_cluster_gives_the_local_predictions(client, local, tmp_path):
    def count_tables(dask_worker):
        def unpickle(table, state):
            dask_worker.tables_received += 1
            table.__dict__.update(state)

        dask_worker.tables_received, Table.__setstate__ = 0, unpickle

    client.run(count_tables)
    assert_same_predictions(wb.run(**STUDY, client=client), local)
    assert all(count > 10 for count in folds_done(client).values())
    assert list(client.run(lambda dask_worker: dask_worker.tables_received).values()) == [2, 2]
    assert not any(
        "wekabench" in str(names) for names in client.run(lambda dask_worker: [*dask_worker.plugins]).values()
    )
    arguments = ["--classifier", "J48", "--ensemble", "none", "--cluster", client.scheduler.address]
    assert wekabench("run", ARFF / "iris.arff", *arguments, "--out", tmp_path).returncode == 0
    assert wb.load(tmp_path).scores["accuracy"].item() == 0.96


def test_a_killed_workers_folds_are_redone(client, local):
    victim = psutil.Process(next(iter(client.cluster.workers.values())).pid)
    done_at_kill = []

    def kill_when_busy():
        while min(folds_done(client).values()) < 10:
            time.sleep(0.02)
        done_at_kill.append(sum(folds_done(client).values()))
        victim.kill()

    threading.Thread(target=kill_when_busy, daemon=True).start()
    assert_same_predictions(wb.run(**STUDY, client=client), local)
    assert done_at_kill[0] < 200


def test_a_worker_with_another_weka_is_refused(client):
    def pretend():
        from wekabench.weka import settings

        settings._weka_version = lambda: "3.8.6"

    client.run(pretend, workers=list(client.nthreads())[:1])
    with pytest.raises(wb.UsageError, match=r"another Weka \(3\.8\.6"):
        wb.run(**STUDY, client=client)


def test_a_worker_with_another_arithmetic_is_refused_and_complaints_come_home(client, monkeypatch):
    monkeypatch.setattr(complaints, "_shown", set())
    study = {"classifiers": "J48 -C 0.7", "ensembles": "none", "client": client}
    with pytest.warns(complaints.WekaWarning, match="confidence") as seen:
        wb.run(ARFF / "iris.arff", **study)
    assert len(seen) == 1
    client.run(lambda: keys._wekas().update(arithmetic="other"))
    with pytest.raises(wb.UsageError, match="another arithmetic"):
        wb.run(ARFF / "iris.arff", **study)


@pytest.fixture
def one_worker():
    """Dask gives up a task after one death here, and after four by default."""
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        LocalCluster(n_workers=0, **LOOPBACK) as started,
        Client(started) as connected,
    ):
        yield connected


def test_a_fold_that_kills_its_worker_costs_only_its_cell(one_worker, monkeypatch):
    class Deadly(WorkerPlugin):
        def setup(self, worker):
            fit = Scheme.fit
            Scheme.fit = lambda self, train: os._exit(1) if "ZeroR" in self.spec else fit(self, train)

    said = []
    one_worker.register_plugin(Deadly())
    monkeypatch.setattr(cluster, "say", lambda message: (said.append(message), one_worker.cluster.scale(1)))
    study = {"classifiers": ["ZeroR", "OneR", "J48"], "ensembles": "none", "folds": 2}
    scores = wb.run(ARFF / "iris.arff", client=one_worker, **study).scores
    assert scores["status"].tolist() == ["failed", "ok", "ok"]
    assert said[0].startswith("Waiting for a worker")
