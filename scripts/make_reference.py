"""Write docs/api.md from the docstrings."""

import dataclasses
import inspect
import re
import textwrap
from functools import cached_property
from pathlib import Path

import wekabench

PAGE = Path(__file__).resolve().parent.parent / "docs" / "api.md"
MADE = "<!-- Made by scripts/make_reference.py. Change the source, and run that again. -->"


def prose(text):
    """A docstring as Markdown."""
    blocks = []
    for block in re.split(r"\n\n(?=\S)", inspect.cleandoc(text or "").replace("``", "`")):
        head, _, body = block.partition("\n")
        body = textwrap.dedent(body)
        if head in ("Args:", "Attributes:", "Raises:"):
            entries = (" ".join(entry.split()).partition(": ") for entry in re.split(r"\n(?=\S)", body))
            blocks += [f"**{head}**", "\n".join(f"- `{name}`: {meaning}" for name, _, meaning in entries)]
        elif head == "Example:" or head.startswith(">>>"):
            blocks.append(f"```pycon\n{body if head == 'Example:' else block}\n```")
        else:
            blocks.append(f"**Returns:** {body}" if head == "Returns:" else block)
    return "\n\n".join(blocks)


def signature(name, function):
    parameters = inspect.signature(function).parameters.values()
    bare = [one.replace(annotation=one.empty) for one in parameters if one.name != "self"]
    text = textwrap.fill(f"{name}{inspect.Signature(bare)}", 110, subsequent_indent="    ", break_on_hyphens=False)
    return f"```text\n{text}\n```"


def members(name, owner):
    """What an instance offers, with what it inherits from our own classes."""
    ours = [base for base in reversed(owner.__mro__) if base.__module__.startswith("wekabench")]
    for base in filter(dataclasses.is_dataclass, ours):
        for comment, field in re.findall(r"((?:^    #:.*\n)+)    ([a-z]\w*):", inspect.getsource(base), re.MULTILINE):
            yield f"### {name}.{field}\n\n{prose(' '.join(comment.replace('#:', '').split()))}"
    for key, member in {key: member for base in ours for key, member in vars(base).items()}.items():
        if key.startswith("_") or key.endswith("_request") or isinstance(member, classmethod) or not member.__doc__:
            continue
        if isinstance(member, property | cached_property):
            yield f"### {name}.{key}\n\n{prose(member.__doc__)}"
        elif inspect.isfunction(method := getattr(owner, key)):
            yield f"### {name}.{key}\n\n{signature(key, method)}\n\n{prose(method.__doc__)}"


def entries(module, prefix):
    for key in sorted(module.__all__, key=str.lower):
        name, thing = prefix + key, getattr(module, key)
        if inspect.ismodule(thing):
            yield from entries(thing, f"{key}.")
            continue
        yield f"## {name}"
        made_by_users = "__init__" in vars(thing) and not dataclasses.is_dataclass(thing)
        if inspect.isfunction(thing) or made_by_users or hasattr(thing, "get_params"):
            yield signature(f"wb.{name}", thing)
        yield prose(thing.__doc__)
        yield from members(name, thing) if inspect.isclass(thing) else ()


def reference():
    start = ["# Python reference", MADE, "Every public name, after `import wekabench as wb`."]
    return "\n\n".join([*start, *entries(wekabench, "")]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
