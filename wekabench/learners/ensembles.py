"""From the names in a study to learners: a classifier, and an ensemble around it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from wekabench.errors import UsageError, suggest
from wekabench.learners.base import Learner
from wekabench.learners.combiners import Blending, check_members, either, metas, weka_combiner
from wekabench.learners.committees import AdaBoosting, Arcing, CrossValidatedCommittee
from wekabench.learners.compatibility import check_bases, require_task
from wekabench.learners.costs import Costs, CostSensitiveClassifier, read_costs
from wekabench.learners.flags import Flag, read_flags, without_base
from wekabench.learners.noise import Noise
from wekabench.learners.sampling import SAMPLERS, SMOTE, WekaSampling
from wekabench.learners.scheme import Scheme
from wekabench.weka import options
from wekabench.weka.specs import is_scheme

#: The ensemble of a plain classifier.
NONE = "none"
COST_SENSITIVE = CostSensitiveClassifier.__name__
#: Ensembles of several different classifiers.
COMBINERS = ("Vote", "Stacking", "Blending")
#: The remedies for unbalanced classes.
BALANCERS = (*SAMPLERS, "SMOTE", COST_SENSITIVE)

_LAYERS: dict[str, Any] = {s.__name__: s for s in (Arcing, AdaBoosting, CrossValidatedCommittee, SMOTE, Noise)}
_OURS = (*_LAYERS, *SAMPLERS, "Blending")
_WEKAS = ("Bagging", "AdaBoostM1", "RandomCommittee", "RandomSubSpace", "MultiClassClassifier", "LogitBoost")
_NAMES = {name.lower(): name for name in (*_WEKAS, "AdditiveRegression", *COMBINERS, *BALANCERS, *_LAYERS)}


def is_estimator(classifier: Any) -> bool:
    return hasattr(classifier, "get_params") and hasattr(classifier, "fit")


def ensemble_name(spec: str) -> str:
    """The scheme's name as we spell it, whatever its case or hyphens. Needs no Java."""
    name = options.scheme_name(spec)
    return _NAMES.get(name.lower().replace("-", ""), name)


def learner_for(classifier: Any, costs: Costs | None = None) -> Learner:
    """A learner from a spec, the wrapper's ``Classifier`` or a scikit-learn estimator.

    ``costs`` serve a CostSensitiveClassifier that has none of its own.
    """
    if isinstance(classifier, Learner):
        return classifier
    if is_estimator(classifier):
        from wekabench.learners.estimator import Estimator

        return Estimator(classifier)
    if isinstance(classifier, str):
        name = ensemble_name(classifier)
        if name == "Blending" or (name == "Stacking" and _lacks_meta(classifier)):
            return combined(classifier, [])
        if _is_layer(classifier, costs):
            own, base = without_base(classifier)
            if base is None:
                raise UsageError(f"{name} needs a base classifier, as in '{name} -W J48'.")
            return _layer(own, learner_for(base, costs), costs)
    scheme = Scheme.of(classifier)
    check_bases(scheme)
    return scheme


def in_ensemble(ensemble: str, base: Learner, costs: Costs | None = None) -> Learner:
    """``base`` inside an ensemble. If the ensemble names a base of its own, ``base`` goes inside that."""
    if ensemble == NONE:
        return base
    name = ensemble_name(ensemble)
    if name in COMBINERS:
        return combined(ensemble, [base])
    if _is_layer(ensemble, costs):
        own, middle = without_base(ensemble)
        return _layer(own, in_ensemble(middle or NONE, base, costs), costs)
    if not is_scheme(ensemble, "classifier"):
        raise UsageError(f"There is no ensemble named {name!r}; {suggest(name, _NAMES.values())}")
    return base.inside(ensemble)


def takes_all_classifiers(ensemble: str) -> bool:
    """Whether a study's classifiers are this ensemble's members. With ``-B``, each joins those that it names."""
    return ensemble_name(ensemble) in COMBINERS and "-B" not in options.split(ensemble)


def _lacks_meta(spec: str) -> bool:
    words = options.split(spec)
    return words.count("-B") > 1 and "-M" not in words


def _is_layer(spec: str, costs: Costs | None) -> bool:
    name = ensemble_name(spec)
    if name != COST_SENSITIVE:
        return name in _OURS
    given = {flag for flag in ("cost", "cost-matrix", "C", "N") if options.get_option(spec, flag) is not None}
    if not given and not costs:
        raise UsageError(f"{name} needs costs: the study's, or its own as in '{name} -cost sick:healthy=5'.")
    return given <= {"cost"}


def _layer(spec: str, base: Learner, costs: Costs | None) -> Learner:
    name = ensemble_name(spec)
    spec = options.join([name, *options.split(spec)[1:]])
    if name not in ("CrossValidatedCommittee", "Noise"):
        require_task(name, base, "classification")
    if name in SAMPLERS:
        return WekaSampling.of(spec, base)
    if name == COST_SENSITIVE:
        fields = read_flags(spec, {**CostSensitiveClassifier.FLAGS, "-cost": Flag("costs", tuple)})
        return CostSensitiveClassifier(base, read_costs(fields.pop("costs", ())) or costs or {}, **fields)
    layer: Learner = _LAYERS[name](base, **read_flags(spec, _LAYERS[name].FLAGS))
    return layer


def combined(spec: str, members: Sequence[Learner]) -> Learner:
    """Vote, Stacking or Blending over ``members`` and those that the spec names with ``-B``."""
    name, words = ensemble_name(spec), options.split(spec)
    named = [learner_for(member) for flag, member in pairwise(words) if flag == "-B"]
    everyone = (*members, *named)
    check_members(name, everyone)
    if name != "Blending":
        return weka_combiner(spec, members)
    fields = read_flags(spec, {**Blending.FLAGS, "-B": Flag("members", tuple), "-M": Flag("meta", str)})
    chosen = [fields.pop("meta")] if "meta" in fields else metas(everyone)
    fields["members"] = everyone
    return either([Blending(meta=learner_for(meta), **fields) for meta in chosen])
