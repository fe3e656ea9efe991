"""From what a user names to a learner: a classifier, and an ensemble around it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any, get_args

from wekabench.errors import UsageError, suggest
from wekabench.learners.base import Engine, Learner, Wrapper
from wekabench.learners.combiners import Blending, weka_combiner
from wekabench.learners.committees import AdaBoosting, Arcing, CrossValidatedCommittee
from wekabench.learners.compatibility import check_bases, joint_needs
from wekabench.learners.costs import Costs, CostSensitiveClassifier
from wekabench.learners.filtered import with_filters
from wekabench.learners.flags import Flag, FlaggedWrapper, read_flags
from wekabench.learners.noise import Noise
from wekabench.learners.paths import main_name, part_names, with_values
from wekabench.learners.sampling import SAMPLERS, SMOTE, WekaSampling
from wekabench.learners.scheme import Scheme
from wekabench.learners.search import Search, Tuned
from wekabench.learners.tuning import Tuning
from wekabench.measures.names import NONE
from wekabench.spec import Spec
from wekabench.weka.registry import candidates, elsewhere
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


def learner_for(
    classifier: Any,
    filters: Any = (),
    costs: Costs | None = None,
    engine: Engine = "weka",
    tune: Mapping[str, Any] | None = None,
) -> Learner:
    """A learner from a spec, the wrapper's ``Classifier``, a scikit-learn estimator or ``Tuned``, behind any filters.

    ``costs`` serve a CostSensitiveClassifier or a tuning that has none of its own.
    """
    if engine not in get_args(Engine):
        raise UsageError(f"The engine is weka or ports, not {engine!r}.")
    if isinstance(classifier, Tuned):
        base = with_filters(learner_for(classifier.classifier, classifier.filters, costs, engine), filters)
        learner = tuned(
            base, replace(classifier.search, costs=classifier.search.costs or costs or {}), classifier.classifier
        )
    else:
        whole = is_estimator(classifier) or isinstance(classifier, Learner)
        learner = with_filters(_assembled([classifier] if whole else as_spec(classifier).chain, costs, engine), filters)
    if tune and not isinstance(learner := tuned(learner, Search.of(tune, costs), classifier), Tuning):
        raise UsageError("Name at least one option to tune.")
    return learner


def _assembled(steps: Sequence[Any], costs: Costs | None, engine: Engine) -> Learner:
    """From the outside in: filters and wrappers, then the classifier."""
    *before, learner = steps
    if is_estimator(learner):
        from wekabench.learners.estimator import Estimator

        learner = Estimator(learner)
    found: Learner = learner if isinstance(learner, Learner) else _innermost(learner, costs, engine)
    for step in reversed(before):
        if step.name.lower() == "tuned":
            found = tuned(found, Search.parse(step, costs), steps[-1])
        else:
            ours = "." not in step.name and _is_ours(step)
            found = in_ensemble(step, found, costs) if ours else with_filters(found, step)
    return found


def tuned(learner: Learner, search: Search, main: Any = None, later: Sequence[str] = ()) -> Learner:
    """With some options tuned as well. A path that names no part of the learner is an option of ``main``.

    ``later`` names the parts that are yet to be put in.
    """
    main = main.classifier if isinstance(main, Tuned) else main
    if not search.dimensions and not isinstance(learner, Tuning):
        return learner
    base = learner.base if isinstance(learner, Tuning) else learner
    search = search.within([*part_names(base), *later], main_name(base if main is None else main))
    search = learner.search.joined(search) if isinstance(learner, Tuning) else search
    return Tuning(base, search, _varied)


def _varied(learner: Learner, values: dict[str, Any]) -> Learner:
    return _assembled(with_values(learner, values), None, "ports" if "ports" in learner.engine else "weka")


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
    if isinstance(base, Wrapper) and base.STAYS_OUTSIDE:
        return replace(base, base=in_ensemble(spec, base.base, costs))
    if name in COMBINERS:
        return combined(spec, [base])
    if not _is_ours(spec):
        if name not in _WEKAS and not candidates(spec.name, "classifier"):
            unknown = f"There is no ensemble named {name!r}; {suggest(name, _NAMES.values())}"
            raise UsageError(elsewhere(spec.name, "classifier") or unknown)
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
    if ensemble_name(spec) != "Blending" and any(isinstance(member, Tuning) for member in members):
        whole = combined(spec, [member.base if isinstance(member, Tuning) else member for member in members])
        return reduce(tuned, (member.search for member in members if isinstance(member, Tuning)), whole)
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
