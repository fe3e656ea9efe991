"""From a spec, as a user types it, to a configured Weka object."""

import re
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from wekabench.errors import UsageError, WekaError
from wekabench.spec import Spec, shorten
from wekabench.weka import registry
from wekabench.weka.jvm import java, translated
from wekabench.weka.registry import Kind
from wekabench.weka.threads import interruptible

_CLASS = re.compile(r"\bweka(\.[a-z]\w*)+\.[A-Z]\w+")


@cache
def _usual_classes(name: str) -> dict[str, str]:
    """The options of a class that take another class, each with one that its default or its help names."""
    scheme = build(Spec(name))
    described = scheme.listOptions() if isinstance(scheme, java("weka.core.OptionHandler")) else []
    texts = {option.synopsis().split(" ")[0][1:]: option.description() for option in list(described)[::-1]}
    texts |= {flag: value or "" for flag, value in spec_of(scheme).options}
    return {flag: found[0] for flag, text in texts.items() if (found := _CLASS.search(text))}


def expand(spec: Spec, kind: Kind) -> Spec:
    """With class names in full at every depth. Weka takes any name that ends alike, so PolyKernel is ambiguous."""
    with translated():
        return _expand(spec, registry.class_name(spec.name, kind))


def _expand(spec: Spec, name: str) -> Spec:
    spec = replace(spec, name=name)
    for place, child in spec.children.items():
        flag = spec.options[place][0]
        if (usual := _usual_classes(name).get(flag)) and (full := registry.class_like(child.name, usual)):
            child = _expand(child, full)
            is_base = flag == "W" and registry.has(spec, "base")
            spec = spec.with_base(child) if is_base else spec.with_child(place, child)
    if spec.handed_on and spec.get("W") is None:  # Then they are for another part, or go on with the scheme's own.
        for owner in (spec, *(child for child in spec.children.values() if registry.has(child, "classifier"))):
            spec = replace(spec, handed_on=tuple(_expand(Spec.of(["", *spec.handed_on]), owner.name).words))
    return spec


def build(spec: Spec) -> Any:
    """A new Weka object from a spec that ``resolve`` gave."""
    scheme = registry.load(spec.name).getConstructor().newInstance()
    remaining = java("java.lang.String")[:](spec.words)
    if isinstance(scheme, java("weka.core.OptionHandler")):
        scheme.setOptions(remaining)  # It blanks the options that it knows.
    java("weka.core.Utils").checkForRemainingOptions(remaining)
    return scheme


def spec_of(scheme: Any) -> Spec:
    """The full spec of a Weka object, with every option that it reports."""
    words = list(map(str, scheme.getOptions())) if isinstance(scheme, java("weka.core.OptionHandler")) else []
    while words and not words[-1]:  # Older schemes pad their options.
        words.pop()
    return Spec.of([str(scheme.getClass().getName()), *words])


def dump(*objects: Any) -> bytes:
    """The objects, one after another, in one Java object stream."""

    def work() -> bytes:
        buffer = java("java.io.ByteArrayOutputStream")()
        with java("java.io.ObjectOutputStream")(buffer) as stream:
            for one in objects:
                stream.writeObject(one)
        return bytes(memoryview(buffer.toByteArray()))

    return interruptible(work)


def as_spec(scheme: Any, kind: Kind = "classifier") -> Spec:
    """Text, or one of the wrapper's objects, as a spec. Text stays as typed, and starts no Java."""
    if hasattr(scheme, "jobject"):
        return spec_of(scheme.jobject)
    if not isinstance(scheme, str | Spec):
        raise UsageError(f"A {kind} must be a Weka spec, not a {type(scheme).__name__}.")
    return Spec.parse(scheme) if isinstance(scheme, str) else scheme


def resolve(scheme: Any, kind: Kind) -> Spec:
    """Check a spec, and give it in full: class names and default options."""
    return _resolve(as_spec(scheme, kind), kind)


@lru_cache(maxsize=1024)
def _resolve(spec: Spec, kind: Kind) -> Spec:
    try:
        with translated():
            expanded = expand(spec, kind)
            scheme = build(expanded)
    except WekaError as error:
        raise UsageError(f"Weka refuses {shorten(spec)!r}: {error}") from error
    # A few schemes report their options with loss. Two different models must never share a full spec.
    try:
        with translated():
            reported = spec_of(scheme)
            return reported if reported == expanded or dump(build(reported)) == dump(scheme) else expanded
    except WekaError:
        return expanded


def with_option(spec: Spec, kind: Kind, path: str, value: object) -> Spec:
    """``Spec.set``, which here also reaches into a nested scheme that is a default."""
    try:
        return spec.set(path, value)
    except UsageError:
        return resolve(spec, kind).set(path, value)
