"""From a spec, as a user types it, to a configured Weka object."""

import re
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any

from wekabench.errors import UsageError, WekaError
from wekabench.spec import Spec, shorten
from wekabench.weka import registry
from wekabench.weka.descriptions import options_of
from wekabench.weka.jvm import java, translated
from wekabench.weka.registry import Kind
from wekabench.weka.registry import spec_of as spec_of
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
    scheme = registry.create(spec.name)
    remaining = java("java.lang.String")[:](spec.words)
    if isinstance(scheme, java("weka.core.OptionHandler")):
        scheme.setOptions(remaining)  # It blanks the options that it knows.
    java("weka.core.Utils").checkForRemainingOptions(remaining)
    return scheme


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
        raise UsageError(f"The {kind} must be a Weka spec, not a {type(scheme).__name__}.")
    return Spec.parse(scheme) if isinstance(scheme, str) else scheme


def resolve(scheme: Any, kind: Kind) -> Spec:
    """Check a spec, and give it in full: class names and default options."""
    return _resolve(as_spec(scheme, kind), kind)


@lru_cache(maxsize=1024)
def _resolve(spec: Spec, kind: Kind) -> Spec:
    expanded = None
    try:
        with translated():
            expanded = expand(spec, kind)
            scheme = build(expanded)
    except WekaError as error:
        if expanded and "Illegal options" in str(error):
            _refuse_unknown_options(expanded)
        raise UsageError(f"Weka refuses {shorten(spec)!r}: {error}") from error
    # A few schemes report their options with loss. Two different models must never share a full spec.
    try:
        with translated():
            reported = spec_of(scheme)
            return reported if reported == expanded or dump(build(reported)) == dump(scheme) else expanded
    except WekaError:
        return expanded


def _refuse_unknown_options(whole: Spec) -> None:
    """Weka says only that some words are left over, and not whose they are or what would have been right."""
    for spec in (part for part in whole.walk() if "." in part.name and registry.with_options(part.name)):
        valid = _flags(spec)
        if unknown := [(flag, value) for flag, value in spec.options if flag and flag not in valid]:
            name, wrong, base = spec.short_name, unknown[0][0], _base_of(spec)
            if base and all(flag in _flags(base) for flag, _ in unknown):
                own = replace(spec, options=tuple(option for option in spec.options if option not in unknown))
                mended = own.with_base(replace(base, options=(*base.options, *unknown)))
                raise UsageError(
                    f"-{wrong} is an option of {base.short_name}, not of {name}, and a base's options go last, "
                    f"after --: write {shorten(mended)!r}."
                )
            takes = ", ".join(f"-{flag}" for flag in valid) or "none"
            raise UsageError(f"{name} has no option -{wrong}; it takes {takes} (wekabench help {name} explains them).")


def _flags(spec: Spec) -> list[str]:
    return [described.option[1:] for described in options_of(spec.name)]


def _base_of(spec: Spec) -> Spec | None:
    if not registry.has(spec, "base"):
        return None
    usual = spec_of(build(Spec(spec.name))).child("W")
    return spec.child("W") or (usual and Spec.of([usual.name, *spec.handed_on]))


def with_option(spec: Spec, kind: Kind, path: str, value: object) -> Spec:
    """``Spec.set``, which here also reaches into a nested scheme that is a default."""
    try:
        return spec.set(path, value)
    except UsageError:
        return resolve(spec, kind).set(path, value)
