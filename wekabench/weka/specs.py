"""From a spec, as a user types it, to a configured Weka object."""

import re
from collections import defaultdict
from functools import cache, lru_cache
from typing import Any, Literal

from wekabench.data.dataset import Requirements, Task
from wekabench.errors import UsageError, WekaError, suggest
from wekabench.weka import options, settings
from wekabench.weka.jvm import java, start, translated
from wekabench.weka.references import counts_columns
from wekabench.weka.threads import interruptible

Role = Literal["classifier", "filter"]

_BASES = {"classifier": "weka.classifiers.Classifier", "filter": "weka.filters.Filter"}
#: The options under which Weka's schemes take other classifiers and filters.
_NESTING = ("-W", "-B", "-M", "-F")
_TEXT_SCHEMES = re.compile(r"\.(\w*StringTo\w+|StringKernel|\w+Text|Tweet\w+)\b")


@cache
def _classes() -> dict[str, list[str]]:
    """Full class names by their last part in lower case."""
    start()  # Fixes the add-ons before they are listed.
    found = defaultdict(list)
    for name in settings.class_names():
        found[name.rpartition(".")[2].lower()].append(name)
    return dict(found)


def _load(name: str) -> Any:
    if settings.current().packages:
        return java("weka.core.WekaPackageClassLoaderManager").forName(name)
    return java(name).class_


def _candidates(name: str, role: Role) -> list[str]:
    ending = f".{name.lstrip('.')}".lower()
    named = [full for full in _classes().get(ending.rpartition(".")[2], []) if f".{full}".lower().endswith(ending)]
    is_abstract = java("java.lang.reflect.Modifier").isAbstract
    base = java(_BASES[role]).class_
    return [
        full for full in named if base.isAssignableFrom(_load(full)) and not is_abstract(_load(full).getModifiers())
    ]


def is_scheme(spec: str, role: Role) -> bool:
    with translated():
        return bool(_candidates(next(iter(options.split(spec)), ""), role))


def _class_name(name: str, role: Role) -> str:
    found = _candidates(name, role)
    if len(found) > 1:
        choices = " or ".join(full.split(".", 2)[2] for full in found)
        raise UsageError(f"Weka has more than one {role} named {name}; write {choices}.")
    if not found:
        known = [full for names in _classes().values() for full in names if full.startswith(f"weka.{role}s.")]
        families = (".attribute.", ".instance.", ".bayes.", ".functions.", ".lazy.", ".meta.", ".rules.", ".trees.")
        usual = (full.rpartition(".")[2] for full in known if f".{full.split('.')[-2]}." in families)
        near = [short for short in usual if _candidates(short, role)]
        raise UsageError(f"Weka has no {role} named {name!r}; {suggest(name.rpartition('.')[2], near)}")
    return found[0]


def _expand(words: list[str], role: Role) -> list[str]:
    """Write class names in full, nested ones too. Weka finds some short names ambiguous, such as Logistic."""
    if not words:
        raise UsageError(f"The {role} spec is empty.")
    name = _class_name(words[0], role)
    own = words[1 : words.index("--")] if "--" in words else words[1:]
    rest = words[len(own) + 2 :]
    has_base = java("weka.classifiers.SingleClassifierEnhancer").class_.isAssignableFrom(_load(name))
    for index, flag in enumerate(own[:-1]):
        if flag not in _NESTING or not re.match(r"\.?[A-Za-z][\w.]*(\s|$)", own[index + 1]):
            continue
        nested = options.split(own[index + 1])
        nested_role: Role = "filter" if flag == "-F" else "classifier"
        if flag == "-W" and has_base:
            own[index + 1], *rest = _expand([*nested, *rest], "classifier")
        elif _candidates(nested[0], nested_role):
            own[index + 1] = options.join(_expand(nested, nested_role))
    return [name, *own, "--", *rest] if rest else [name, *own]


def build(full_spec: str) -> Any:
    """A new Weka object from a spec that ``resolve`` gave."""
    name, *words = options.split(full_spec)
    scheme = _load(name).getConstructor().newInstance()
    remaining = java("java.lang.String")[:](words)
    if isinstance(scheme, java("weka.core.OptionHandler")):
        scheme.setOptions(remaining)  # It blanks the options that it knows.
    java("weka.core.Utils").checkForRemainingOptions(remaining)
    return scheme


def spec_of(scheme: Any) -> str:
    """The full spec of a Weka object, with every option that it reports."""
    reported = scheme.getOptions() if isinstance(scheme, java("weka.core.OptionHandler")) else []
    words = [str(word) for word in reported]
    while words and not words[-1]:  # Older schemes pad their options.
        words.pop()
    return options.join([str(scheme.getClass().getName()), *words])


def dump(*objects: Any) -> bytes:
    """The objects, one after another, in one Java object stream."""

    def work() -> bytes:
        buffer = java("java.io.ByteArrayOutputStream")()
        with java("java.io.ObjectOutputStream")(buffer) as stream:
            for one in objects:
                stream.writeObject(one)
        return bytes(memoryview(buffer.toByteArray()))

    return interruptible(work)


def resolve(spec: Any, role: Role) -> str:
    """Check a spec, or one of the wrapper's objects, and give it in full: class names and default options."""
    if hasattr(spec, "jobject"):
        return spec_of(spec.jobject)
    if not isinstance(spec, str):
        raise UsageError(f"A {role} must be a Weka spec, not a {type(spec).__name__}.")
    return _resolve(spec, role)


@lru_cache(maxsize=1024)
def _resolve(spec: str, role: Role) -> str:
    try:
        with translated():
            expanded = options.join(_expand(options.split(spec), role))
            scheme = build(expanded)
    except WekaError as error:
        raise UsageError(f"Weka refuses {options.shorten(spec)!r}: {error}") from error
    # A few schemes report their options with loss. Two different models must never share a full spec.
    try:
        with translated():
            reported = spec_of(scheme)
            return reported if reported == expanded or dump(build(reported)) == dump(scheme) else expanded
    except WekaError:
        return expanded


@lru_cache(maxsize=1024)
def needs_of(full_spec: str) -> Requirements:
    abilities = java("weka.core.Capabilities$Capability")
    with translated():
        capabilities = build(full_spec).getCapabilities()
    handled: dict[Task, bool] = {
        "classification": capabilities.handles(abilities.BINARY_CLASS),
        "regression": capabilities.handles(abilities.NUMERIC_CLASS),
    }
    return Requirements(
        frozenset(task for task, able in handled.items() if able),
        text=_TEXT_SCHEMES.search(full_spec) is not None,
        positions=counts_columns(full_spec, lambda name: spec_of(build(name))),
    )


def has_seed(full_spec: str) -> bool:
    return _implements(full_spec, "weka.core.Randomizable")


def takes_weights(full_spec: str) -> bool:
    return _implements(full_spec, "weka.core.WeightedInstancesHandler")


def _implements(full_spec: str, interface: str) -> bool:
    return bool(java(interface).class_.isAssignableFrom(_load(options.split(full_spec)[0])))
