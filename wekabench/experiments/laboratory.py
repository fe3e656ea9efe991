"""The experiments that a study may hold."""

from wekabench.experiments.balance.experiment import Balance
from wekabench.experiments.curve.experiment import Curve
from wekabench.experiments.diagnose.experiment import Diagnose
from wekabench.experiments.noise.experiment import Noise
from wekabench.report.page import Section
from wekabench.study.stored import StoredStudy

KINDS = (Curve(), Noise(), Diagnose(), Balance())


def sections(stored: StoredStudy) -> list[Section]:
    """The report's section for each. An ordinary study has none."""
    return [kind.section(*kind.tables(stored)) for kind in KINDS if kind.held_by(stored.manifest)]
