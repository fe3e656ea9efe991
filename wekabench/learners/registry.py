"""From what a user names to a learner: a classifier, and an ensemble around it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import Any, get_args

from wekabench.errors import UsageError, suggest
from wekabench.learners.base import Engine, Learner
from wekabench.learners.combiners import Blending, weka_combiner
from wekabench.learners.committees import AdaBoosting, Arcing, CrossValidatedCommittee
from wekabench.learners.compatibility import check_bases, joint_needs
from wekabench.learners.costs import Costs, CostSensitiveClassifier
from wekabench.learners.filtered import with_filters
from wekabench.learners.flags import Flag, FlaggedWrapper, read_flags
from wekabench.learners.noise import Noise
from wekabench.learners.sampling import SAMPLERS, SMOTE, WekaSampling
from wekabench.learners.scheme import Scheme
from wekabench.measures.names import NONE
from wekabench.spec import Spec
from wekabench.weka.registry import candidates
from wekabench.weka.specs import as_spec

#: The schemes of our own that go around one learner.
WRAPPERS: dict[str, type[FlaggedWrapper]] = {
    **{wrapper.__name__: wrapper for wrapper in (Arcing, AdaBoosting, CrossValidatedCommittee, SMOTE, Noise)},
    **dict.fromkeys(SAMPLERS, WekaSampling),
}
COST_SENSITIVE = CostSensitiveClassifier.__name__
#: Ensembles of several different classifiers.
COMBINERS = ("Vote", "Stacking", "Blending")
#: The remedies for unbalanced classes.
BALANCERS = (*SAMPLERS, "SMOTE", COST_SENSITIVE)
_WEKAS = ("Bagging", "AdaBoostM1", "RandomCommittee", "RandomSubSpace", "MultiClassClassifier", "LogitBoost")
_NAMES = {name.lower(): name for name in (*_WEKAS, "AdditiveRegression", *COMBINERS, *BALANCERS, *WRAPPERS)}


def is_estimator(classifier: Any) -> bool:
    return hasattr(classifier, "get_params") and hasattr(classifier, "fit")


def ensemble_name(spec: Spec) -> str:
    """The scheme's name as we spell it, whatever its case or hyphens. Needs no Java."""
    return _NAMES.get(spec.short_name.lower().replace("-", ""), spec.short_name)


def learner_for(classifier: Any, filters: Any = (), costs: Costs | None = None, engine: Engine = "weka") -> Learner:
    """A learner from a spec, the wrapper's ``Classifier`` or a scikit-learn estimator, behind any filters.

    ``costs`` serve a CostSensitiveClassifier that has none of its own.
    """
    if engine not in get_args(Engine):
        raise UsageError(f"The engine is weka or ports, not {engine!r}.")
    if is_estimator(classifier):
        from wekabench.learners.estimator import Estimator

        classifier = Estimator(classifier)
    if not isinstance(classifier, Learner):
        *steps, last = as_spec(classifier).chain

        def behind(learner: Learner, step: Spec) -> Learner:
            ours = "." not in step.name and _is_ours(step)
            return in_ensemble(step, learner, costs) if ours else with_filters(learner, step)

        classifier = reduce(behind, reversed(steps), _innermost(last, costs, engine))
    return with_filters(classifier, filters)


def _innermost(spec: Spec, costs: Costs | None, engine: Engine) -> Learner:
    if ensemble_name(spec) == "Blending":
        return combined(spec, [])
    if engine == "ports":
        from wekabench.learners.ported import ported

        if port := ported(spec):
            return port
    if not _is_ours(spec):
        check_bases(scheme := Scheme.of(spec))
        return scheme
    if (base := spec.child("W")) is None:
        raise UsageError(f"{ensemble_name(spec)} needs a base classifier, as in '{ensemble_name(spec)} -W J48'.")
    return in_ensemble(spec.with_base(None), _innermost(base, costs, engine), costs)


def _is_ours(spec: Spec) -> bool:
    """Given a matrix of costs, CostSensitiveClassifier is Weka's alone."""
    name, matrix = ensemble_name(spec), any(spec.get(flag) is not None for flag in ("cost-matrix", "C", "N"))
    return name in WRAPPERS or (name == COST_SENSITIVE and not matrix)


def in_ensemble(spec: Spec, base: Learner, costs: Costs | None = None) -> Learner:
    """``base`` inside an ensemble. If the ensemble names a base of its own, ``base`` goes inside that."""
    name = ensemble_name(spec)
    if name == NONE:
        return base
    if name in COMBINERS:
        return combined(spec, [base])
    if not _is_ours(spec):
        if name not in _WEKAS and not candidates(spec.name, "classifier"):
            raise UsageError(f"There is no ensemble named {name!r}; {suggest(name, _NAMES.values())}")
        return base.inside(spec)
    if middle := spec.child("W"):
        base = in_ensemble(middle, base, costs)
    elif spec.handed_on or spec.get("W") is not None:
        raise UsageError(f"{name} needs a base classifier after -W.")
    own = replace(spec.with_base(None), name=name)
    return CostSensitiveClassifier.of(own, base, costs) if name == COST_SENSITIVE else WRAPPERS[name].of(own, base)


def takes_all_classifiers(ensemble: Spec) -> bool:
    """Whether a study's classifiers are this ensemble's members. With ``-B``, each joins those that it names."""
    return ensemble_name(ensemble) in COMBINERS and not ensemble.values("B")


def combined(spec: Spec, members: Sequence[Learner]) -> Learner:
    """Vote, Stacking or Blending over ``members`` and those that the spec names with ``-B``."""
    name, everyone = ensemble_name(spec), (*members, *map(learner_for, spec.values("B")))
    if len(everyone) < 2:
        raise UsageError(f"{name} combines several classifiers; give the study two or more, or add some with -B.")
    if not joint_needs([member.needs for member in everyone]).tasks:
        raise UsageError(f"{name} cannot combine {', '.join(m.name for m in everyone)}: they have no task in common.")
    if name != "Blending":
        return weka_combiner(spec, members)
    fields = read_flags(spec, {**Blending.FLAGS, "-B": Flag("members", tuple), "-M": Flag("meta", str)})
    fields |= {"members": everyone, "meta": learner_for(fields["meta"]) if "meta" in fields else None}
    return Blending(**fields)
