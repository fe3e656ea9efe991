"""Evening out the classes of the training rows. Test rows never pass through here."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any, ClassVar

import numpy as np

from wekabench.data.table import Attribute, Floats, Header, Table
from wekabench.errors import UsageError
from wekabench.learners.base import Learner, Model
from wekabench.learners.compatibility import labelled, require_task
from wekabench.learners.flags import SEED, Flag, FlaggedWrapper
from wekabench.learners.scheme import Scheme
from wekabench.spec import Spec
from wekabench.weka.filters import fit_filters
from wekabench.weka.specs import resolve

#: Weka's samplers, each with the options that make it even the classes out, which its own defaults do not.
SAMPLERS: dict[str, dict[str, int]] = {"SpreadSubsample": {"M": 1}, "Resample": {"B": 1}, "ClassBalancer": {}}


@dataclass(frozen=True)
class Sampling(FlaggedWrapper):
    CLASSIFIES = True

    def fit(self, train: Table) -> Model:
        return self.base.fit(self.sample(labelled(train)))

    @abstractmethod
    def sample(self, train: Table) -> Table: ...


@dataclass(frozen=True)
class WekaSampling(Sampling):
    full: Spec
    ENGINE = "weka"

    @classmethod
    def of(cls, spec: Spec, base: Learner) -> "WekaSampling":
        for option, value in SAMPLERS[spec.name].items():
            spec = spec.set(option, spec.get(option) or value)
        require_task(spec.name, base, "classification")
        if spec.name == "ClassBalancer" and isinstance(base, Scheme) and not base.takes_weights:
            raise UsageError(f"ClassBalancer weights the rows, which {base.name} cannot use; try Resample.")
        return cls(base, resolve(replace(spec, name=f"supervised.instance.{spec.name}"), "filter"))

    @property
    def step(self) -> str:
        return str(replace(self.full, name=self.full.short_name))

    @property
    def identity(self) -> str:
        # The same filter in front of a learner also sees the test rows, so the two must not share results.
        return repr(("training rows", str(self.full), self.base.identity))

    def sample(self, train: Table) -> Table:
        # The samplers look only at the class, so row numbers stand in for the other columns.
        header = Header((Attribute("row", "numeric"), replace(train.header.target_attribute, name="target")), 1)
        numbered = Table(header, np.column_stack([np.arange(len(train)), train.y]), train.weights)
        drawn = fit_filters([self.full], numbered)[1]
        return replace(train.take(drawn.column(0).astype(np.intp)), weights=drawn.weights)


@dataclass(frozen=True)
class SMOTE(Sampling):
    """Adds rows between each smaller class's neighbours until it is as large as the largest (Chawla et al., 2002).

    New rows are made from copies whose gaps hold the class's mean or commonest label. A class of one row is left
    as it is, and ``-K`` falls to what the smallest other class allows.
    """

    neighbours: int = 5
    seed: int = 1

    FLAGS: ClassVar[dict[str, Flag]] = {"-K": Flag("neighbours", int, 1), "-S": SEED}

    def __post_init__(self) -> None:
        super().__post_init__()
        if find_spec("imblearn") is None:
            raise UsageError("SMOTE needs imbalanced-learn; install wekabench with its 'smote' extra.")

    @property
    def identity(self) -> str:
        return repr((self.step, version("imbalanced-learn"), version("scikit-learn"), self.base.identity))

    def sample(self, train: Table) -> Table:
        from sklearn.metrics import pairwise_distances_argmin

        y = train.y.astype(np.intp)
        counts = np.bincount(y)
        wanted = {label: int(counts.max()) for label, count in enumerate(counts) if 1 < count < counts.max()}
        if not wanted:
            return train
        values = train.values.toarray() if train.is_sparse else train.values
        used = [index for index in np.flatnonzero(~np.isnan(values).all(axis=0)) if index != train.header.target]
        nominal = np.array([train.header.attributes[index].kind not in ("numeric", "date") for index in used])
        sampler = self._sampler(nominal, wanted, min(self.neighbours, int(counts[list(wanted)].min()) - 1))
        features, classes = sampler.fit_resample(_filled(values[:, used], y, nominal), y)
        new = np.full((len(classes) - len(y), values.shape[1]), np.nan)
        new[:, used], new[:, train.header.target] = features[len(y) :], classes[len(y) :]
        mean_weights = np.bincount(y, train.weights) / np.maximum(counts, 1)
        both = np.vstack([values, new])
        weights = np.concatenate([train.weights, mean_weights[classes[len(y) :]]])
        # A new row counts as a copy of the nearest old one, so that no inner split parts the two.
        sources = np.concatenate([np.arange(len(y)), pairwise_distances_argmin(features[len(y) :], features[: len(y)])])
        return replace(
            train.take(sources), values=type(train.values)(both) if train.is_sparse else both, weights=weights
        )

    def _sampler(self, nominal: Any, wanted: dict[int, int], neighbours: int) -> Any:
        from imblearn import over_sampling

        settings = {"sampling_strategy": wanted, "k_neighbors": neighbours, "random_state": self.seed}
        if nominal.all():
            return over_sampling.SMOTEN(**settings)
        if nominal.any():
            return over_sampling.SMOTENC(np.flatnonzero(nominal).tolist(), **settings)
        return over_sampling.SMOTE(**settings)


def _filled(values: Floats, y: Any, nominal: Any) -> Floats:
    """Gaps filled from the row's class, or from all rows where the class has no value."""
    filled, gaps = values.copy(), np.isnan(values)
    for index in np.flatnonzero(gaps.any(axis=0)):
        known = ~gaps[:, index]
        for label in np.unique(y[~known]):
            own = known & (y == label)
            seen = values[own if own.any() else known, index]
            typical = np.bincount(seen.astype(np.intp)).argmax() if nominal[index] else seen.mean()
            filled[~known & (y == label), index] = typical
    return filled
