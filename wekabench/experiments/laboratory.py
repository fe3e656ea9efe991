"""The experiments that a study may hold."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from wekabench.experiments.balance.experiment import Balance
from wekabench.experiments.curve.experiment import Curve
from wekabench.experiments.diagnose.experiment import Diagnose
from wekabench.experiments.kind import Kind
from wekabench.experiments.noise.experiment import Noise
from wekabench.report.lead import Lead
from wekabench.study.stored import StoredStudy

if TYPE_CHECKING:
    from wekabench.report.page import Section

KINDS = (Curve(), Noise(), Diagnose(), Balance())


def leads(stored: StoredStudy) -> list[Lead]:
    """The experiment that started a study leads its page. Any other that the study holds follows the usual sections."""
    options = dict(stored.manifest.experiment)
    started, found = options.pop("name", None), []
    for kind in KINDS:
        if kind.name == started:
            findings = (kind := replace(kind, **options)).findings(stored)
            found.append(Lead(kind.title, kind.answer(findings), partial(kind.sections, findings), noun=kind.noun))
        elif kind.held_by(stored.manifest):
            found.append(Lead(kind.title, [], partial(_following, kind, stored), first=False))
    return found


def _following(kind: Kind, stored: StoredStudy) -> list["Section"]:
    from wekabench.report.page import Section

    found = kind.findings(stored)
    return [Section(kind.title, [*kind.answer(found), *kind.sections(found)])]
