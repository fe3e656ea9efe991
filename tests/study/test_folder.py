"""Waiting for a folder, and the files in it."""

import errno
import os
import subprocess
import sys
import threading
import time

import filelock
import pytest

import wekabench as wb
from tests.support import ARFF, ROOT
from wekabench.study import fold, locking
from wekabench.study.arguments import make_plan
from wekabench.study.folder import completed
from wekabench.study.options import StudyOptions

STUDY = {"data": ARFF / "iris.arff", "classifiers": "OneR", "ensembles": "none", "folds": 2}
HOLDER = """
import socket, sys, time, filelock
socket.gethostname = lambda: "another-node"
with filelock.SoftFileLease(sys.argv[1], lease_duration=1):
    print(flush=True)
    time.sleep(60)"""


def test_a_run_says_that_it_waits_for_the_folder(tmp_path, monkeypatch):
    said = []
    with filelock.FileLock(tmp_path / ".wekabench.sqlite.lock", thread_local=False) as other:
        monkeypatch.setattr(locking, "say", lambda message: (said.append(message), other.release()))
        assert wb.run(**STUDY, out=tmp_path).scores["status"].item() == "ok"
    assert said == [f"Waiting for another run to finish in {tmp_path}."]


@pytest.mark.skipif(os.name != "posix", reason="needs flock")
def test_without_flock_a_run_waits_for_a_living_one_and_follows_a_killed_one(tmp_path, monkeypatch, capsys):
    def no_flock(*arguments):
        raise OSError(errno.ENOSYS, "Function not implemented")

    def kill():
        killed.append(time.monotonic())
        other.kill()

    killed = []
    monkeypatch.setattr("fcntl.flock", no_flock)
    monkeypatch.setattr(locking, "LEASE_SECONDS", 1)
    command = [sys.executable, "-c", HOLDER, tmp_path / ".wekabench.sqlite.lease"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        threading.Timer(2.5, kill).start()
        with locking.holding(tmp_path):
            assert killed
    assert "If that run was killed" in capsys.readouterr().err


def test_no_stale_export_stays_but_an_edited_one_does(tmp_path, capsys):
    results = wb.run(**STUDY, out=tmp_path)
    stale, edited = results.export(tmp_path / "paper" / "table.tex"), results.export(tmp_path / "table.md")
    edited.write_text("my notes")
    wb.run(**STUDY, out=tmp_path)
    assert stale.exists()
    wb.run(**STUDY, out=tmp_path, seed=2)
    assert (stale.exists(), edited.read_text()) == (False, "my notes")
    assert capsys.readouterr().err.endswith(": paper/table.tex.\n")
    stale.write_text("mine now")
    with pytest.raises(wb.UsageError, match="not written by this study"):
        wb.load(tmp_path).export(stale)


def test_the_manuals_slurm_script_gives_each_worker_its_cores():
    assert 'srun --cpus-per-task="$SLURM_CPUS_PER_TASK"' in (ROOT / "docs" / "cluster.md").read_text("utf-8")


def test_other_work_is_done_once_while_long_folds_run(tmp_path, monkeypatch):
    calls, called, run_fold = [], threading.Event(), fold.run_fold
    monkeypatch.setattr(fold, "run_fold", lambda *arguments: called.wait(30) and run_fold(*arguments))
    options = StudyOptions(classifiers="OneR", ensembles="none")
    with completed(make_plan(STUDY["data"], options), tmp_path, options, lambda: calls.append(called.set())) as study:
        assert (len(calls), next(study.cells()).status) == (1, "ok")
