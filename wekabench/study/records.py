"""What a study leaves behind: plain arrays and facts, from which every score and chart is computed."""

import dataclasses
from dataclasses import dataclass, field
from typing import Any, Literal

from wekabench.data.table import Floats
from wekabench.measures.predictions import Predictions
from wekabench.resampling.folds import Resampling

Status = Literal["ok", "failed", "timeout", "pending"]


@dataclass(frozen=True, eq=False)
class FoldResult:
    test: Predictions
    #: Members really built; None for a model that is no ensemble.
    members: int | None
    #: In a size sweep, a smaller ensemble gets its members' share of the one fit.
    fit_seconds: float
    predict_seconds: float
    #: Predictions for the training rows, if the study keeps them.
    training: Predictions | None = None
    #: Shape (members, test rows): each member's class position or number, if the study keeps them.
    member_predictions: Floats | None = None
    #: What the model chose or selected.
    chosen: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Keep:
    """What to store beyond the test predictions: those for the training rows, and each ensemble member's."""

    training: bool = False
    members: bool = False


@dataclass(frozen=True)
class DesignInfo:
    """How a dataset was split."""

    #: In one repeat. The user's own splits may give each dataset another number.
    folds: int
    #: In words, such as ``10-fold cross-validation``.
    description: str
    #: The test rows of all folds over their training rows, which the corrected t-test needs.
    test_to_training: float
    #: Whether one repeat tests each row exactly once.
    tests_every_row: bool = True
    #: The end of a sentence on why tests over these folds give no verdict; empty if they may.
    no_verdict: str = ""

    @classmethod
    def of(cls, resampling: Resampling) -> "DesignInfo":
        return cls(**{one.name: getattr(resampling, one.name) for one in dataclasses.fields(cls)})


@dataclass(frozen=True)
class DatasetInfo:
    name: str
    #: The path, or ``frame``.
    source: str
    #: Of the file's bytes, or of the frame's content.
    sha256: str
    rows: int
    #: Not counting the target.
    features: int
    target: str
    #: Empty in a regression.
    labels: tuple[str, ...]
    design: DesignInfo
    #: Columns that the models did not see, with the reason.
    left_out: dict[str, str] = field(default_factory=dict)
    group: str | None = None
    #: Actual classes down and predicted ones across, if the study has costs.
    costs: list[list[float]] | None = None


@dataclass(frozen=True)
class Sweep:
    """Where a classifier or an ensemble stands among its siblings."""

    #: The name without the swept options.
    family: str
    values: dict[str, Any]


@dataclass(frozen=True)
class Cell:
    """One dataset, classifier and ensemble, at one level of noise."""

    dataset: str
    classifier: str
    ensemble: str
    #: The learner in full.
    spec: str
    #: A checksum of all that decides the predictions. The store files folds under it.
    key: str
    #: Members asked for.
    size: int | None = None
    #: Percent; None in a study without noise.
    noise: float | None = None
    classifier_sweep: Sweep | None = None
    ensemble_sweep: Sweep | None = None
    #: The ensemble is a remedy for unbalanced classes.
    balances: bool = False
    #: What fitted it: ``weka``, ``ports`` or ``scikit-learn``.
    engine: str = "weka"

    @property
    def names(self) -> dict[str, str]:
        """As tables show them. Noise stands with the classifier, so an ensemble meets the plain one at its level."""
        classifier = f"{self.classifier}, {self.noise:g}% noise" if self.noise else self.classifier
        return {"dataset": self.dataset, "classifier": classifier, "ensemble": self.ensemble}


@dataclass(frozen=True)
class Manifest:
    """The plan of the study that last ran in a folder."""

    name: str
    #: A checksum of the definition, the data and the versions. If it is unchanged, so is the plan.
    digest: str
    #: The most that a dataset has.
    folds: int
    repeats: int
    seed: int
    datasets: tuple[DatasetInfo, ...]
    cells: tuple[Cell, ...]
    versions: dict[str, str]
    #: The shell command that repeats the study; empty if it took Python objects.
    command: str = ""
    keep: Keep = Keep()
    #: The ``name`` and options of the experiment that started the study; empty for an ordinary one.
    experiment: dict[str, Any] = field(default_factory=dict)

    def dataset(self, name: str) -> DatasetInfo:
        return next(info for info in self.datasets if info.name == name)


def manifest_of(fields: dict[str, Any]) -> Manifest:
    """The inverse of ``asdict``."""
    infos = (
        one | {"labels": tuple(one["labels"]), "design": DesignInfo(**one["design"])} for one in fields["datasets"]
    )
    datasets = tuple(DatasetInfo(**info) for info in infos)
    cells = (cell | {k: Sweep(**v) for k, v in cell.items() if k.endswith("_sweep") and v} for cell in fields["cells"])
    parts: dict[str, Any] = {
        "datasets": datasets,
        "cells": tuple(Cell(**cell) for cell in cells),
        "keep": Keep(**fields["keep"]),
    }
    fields = fields | parts
    return Manifest(**fields)
