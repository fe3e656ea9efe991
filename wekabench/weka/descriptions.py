"""What Weka's classes say about themselves and their options."""

from functools import cache
from typing import Any, NamedTuple

from wekabench.spec import Spec, shorten
from wekabench.weka.handles import handles
from wekabench.weka.jvm import java, translated
from wekabench.weka.registry import create, load, spec_of


class Described(NamedTuple):
    """One option. ``default`` is text as in a spec, a bool for a bare flag, or None where the option is unset."""

    option: str
    value: str
    default: str | bool | None
    description: str


@cache
def purpose(name: str) -> str:
    """What a class does, in Weka's words and with its paragraphs."""
    with translated():
        owner, lookup = load(name), handles().publicLookup()
        try:
            info = lookup.unreflect(owner.getMethod("globalInfo", []))
        except java("java.lang.NoSuchMethodException"):
            return ""
        # The object stays inside Java, since showing it to Python takes longer than all the rest.
        made = lookup.unreflectConstructor(owner.getConstructor())
        text = handles().filterReturnValue(made, info.asType(info.type().changeParameterType(0, owner)))
        return str(text.invokeWithArguments()).strip()


@cache
def options_of(name: str) -> tuple[Described, ...]:
    """A class's own options, without those of the schemes that it holds by default."""
    with translated():
        scheme = create(name)
        defaults = spec_of(scheme)
        listed = list(scheme.listOptions()) if isinstance(scheme, java("weka.core.OptionHandler")) else []
        found: dict[str, Described] = {}
        nested = False
        for option in listed:
            flag, _, value = " ".join(str(option.synopsis()).split()).partition(" ")
            nested = nested or not flag.startswith("-")  # A heading, after which come a part's options.
            if flag not in found and (not nested or defaults.get(flag[1:]) is not None):
                found[flag] = _described(flag, value, option, defaults)
        return tuple(found.values())


def _described(flag: str, value: str, option: Any, defaults: Spec) -> Described:
    given = dict(defaults.options)
    default = given.get(flag[1:])
    # Weka's count of an option's values is often wrong, so what it reports for the option goes first.
    if default is None and (flag[1:] in given or not (value or option.numArguments())):
        return Described(flag, "", flag[1:] in given, _text(option))
    return Described(flag, value or "<value>", default and shorten(default), _text(option))


def _text(option: Any) -> str:
    return " ".join(str(option.description()).split())
