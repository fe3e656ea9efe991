import socket
from types import SimpleNamespace

import pytest

from wekabench.experiments.published import catalogue


@pytest.fixture(autouse=True)
def no_uci(monkeypatch, tmp_path):
    """An empty cache, and in UCI's place a port of our own that refuses every connection."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setattr(catalogue, "SITE", f"http://127.0.0.1:{closed.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("WEKABENCH_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda seconds: None))  # No pause between tries.
        yield


@pytest.fixture
def no_mirror(monkeypatch):
    monkeypatch.delenv("WEKABENCH_MIRROR", raising=False)
