import pytest

from wekabench.study import fold


@pytest.fixture
def fits(monkeypatch):
    """The spec of every fold that is really fitted."""
    seen, run_fold = [], fold.run_fold
    monkeypatch.setattr(fold, "run_fold", lambda table, fit: seen.append(fit.learner.spec) or run_fold(table, fit))
    return seen
