"""A scheme with its options, in Weka's syntax. No Java is needed here."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from wekabench.errors import UsageError

_WORD = re.compile(r"""\s*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'(?!\S)|([^\s"]\S*))""", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", '"': '"', "'": "'", "%": "%"}
_ESCAPES = {ord(character): f"\\{letter}" for letter, character in _ESCAPED.items()}
_FLAG = re.compile(r"-[A-Za-z]")
_STARTS_WITH_NAME = re.compile(r"\s*\.?[A-Za-z][\w.-]*(\s|$)")
#: A package name, but for the part that tells two classes apart, or a filter from our sampler of the same name.
_PACKAGE = re.compile(
    r"\bweka\.(?:filters\.(?=\w+\.\w+\.(?:Discretize|NominalToBinary|Resample|SpreadSubsample|ClassBalancer)\b)"
    r"|classifiers\.bayes\.net\.search\.(?=global\.)|(?:[a-z]\w*\.)+(?=[A-Z]))"
)

#: A flag without its hyphen, and its value or None. A stray word has the flag "".
Option = tuple[str, str | None]


def split(text: str) -> list[str]:
    """The words of a spec. Double quotes work as in Weka; single quotes, which Weka ignores, work as in a shell."""
    words, position, text = [], 0, text.strip()
    while position < len(text):
        word = _WORD.match(text, position)
        if word is None:
            raise UsageError(f"A quote is not closed in {text!r}.")
        quoted = word[1] and re.sub(r"\\(.)", lambda escape: _ESCAPED.get(escape[1], escape[0]), word[1])
        words.append(next(found for found in (quoted, word[2], word[3]) if found is not None))
        position = word.end()
    return words


def join(words: Iterable[str]) -> str:
    """The inverse of ``split``, in the form that Weka reads too."""
    return " ".join(w if re.fullmatch(r"""[^\s"'\\]+""", w) else f'"{w.translate(_ESCAPES)}"' for w in words)


def shorten(text: object) -> str:
    """A spec for display: without the package names that it can do without."""
    return _PACKAGE.sub("", str(text).strip())


@dataclass(frozen=True)
class Spec:
    """A scheme's name, its options in order, and the schemes nested in them. ``str`` gives text that parses back.

    >>> str(Spec.parse("Bagging -W J48").set("W.C", 0.1))
    'Bagging -W J48 -- -C 0.1'
    """

    name: str
    options: tuple[Option, ...] = ()
    #: The words after ``--``, which belong to the scheme that ``-W`` names.
    handed_on: tuple[str, ...] = ()

    @staticmethod
    def parse(text: str) -> "Spec":
        return _parse(text)

    @classmethod
    def of(cls, words: Sequence[str]) -> "Spec":
        if not words:
            raise UsageError("The spec is empty.")
        end = words.index("--", 1) if "--" in words[1:] else len(words)
        options: list[Option] = []
        for word in words[1:end]:
            if _FLAG.match(word):
                options.append((word[1:], None))
            elif options and options[-1][1] is None:
                options[-1] = options[-1][0], word
            else:
                options.append(("", word))
        return cls(words[0], tuple(options), tuple(words[end + 1 :]))

    @property
    def words(self) -> list[str]:
        """The options, as Weka's ``setOptions`` takes them."""
        own = [word for flag, value in self.options for word in [f"-{flag}"] * bool(flag) + [value] if word is not None]
        return [*own, "--", *self.handed_on] if self.handed_on else own

    @cached_property
    def _text(self) -> str:
        return join([self.name, *self.words])

    def __str__(self) -> str:
        return self._text

    @property
    def short_name(self) -> str:
        """The class without its package."""
        return self.name.rpartition(".")[2]

    @property
    def chain(self) -> list["Spec"]:
        """The specs in ``filter | sampler | classifier``. A bar that no name follows is an option's value."""
        words = [self.name, *self.words]
        bars = [n for n, word in enumerate(words[:-1]) if word == "|" and _STARTS_WITH_NAME.match(words[n + 1])]
        return [Spec.of(words[start + 1 : end]) for start, end in zip([-1, *bars], [*bars, None], strict=True)]

    def get(self, flag: str) -> str | None:
        """An option's value: empty for a bare flag, None if it is absent."""
        return next((value or "" for name, value in self.options if name == flag), None)

    def values(self, flag: str) -> list[str]:
        """Every value of an option that may be given again."""
        return [value for name, value in self.options if name == flag and value is not None]

    @cached_property
    def children(self) -> dict[int, "Spec"]:
        """Each value that reads as a scheme, by its place among the options. Only Java knows if it is one."""
        found = {}
        for place, (flag, value) in enumerate(self.options):
            if value and _STARTS_WITH_NAME.match(value):
                try:
                    found[place] = Spec.of([*split(value), *self.handed_on * (flag == "W")])
                except UsageError:  # Text that is no spec may hold a lone quote.
                    continue
        return found

    def child(self, flag: str) -> "Spec | None":
        return next((child for place, child in self.children.items() if self.options[place][0] == flag), None)

    def walk(self) -> Iterator["Spec"]:
        """This spec and all below it."""
        yield self
        for child in self.children.values():
            yield from child.walk()

    def with_child(self, place: int, child: "Spec") -> "Spec":
        """Another scheme as the value of the option at ``place``. A base's options go after ``--``, as in Weka."""
        flag, old = self.options[place]
        is_base = flag == "W" and len(split(old or "")) < 2
        options = (*self.options[:place], (flag, child.name if is_base else str(child)), *self.options[place + 1 :])
        return replace(self, options=options, handed_on=tuple(child.words) if is_base else self.handed_on)

    def with_base(self, base: "Spec | None") -> "Spec":
        """Another base classifier, or none."""
        named = self.set("W", base and base.name)
        return replace(named, handed_on=tuple(base.words) if base else ())

    def around(self, base: "Spec") -> "Spec":
        """With ``base`` as the base classifier. If there is one already, ``base`` goes inside that."""
        middle = self.child("W")
        return self.with_base(middle.around(base) if middle else base)

    def set(self, path: str, value: object) -> "Spec":
        """With one option changed. True sets a bare flag; False or None removes the option.

        A dotted path reaches a nested scheme: ``W.C`` is ``-C`` of the base classifier, ``K.G`` is ``-G`` of ``-K``.
        """
        if len(chain := self.chain) > 1:
            return Spec.parse(" | ".join(map(str, [*chain[:-1], chain[-1].set(path, value)])))
        flag, _, inner = path.lstrip("-").partition(".")
        place = next((n for n, (name, _) in enumerate(self.options) if name == flag), len(self.options))
        if inner:
            if place not in self.children:
                raise UsageError(f"{shorten(self)!r} has no nested scheme under -{flag}, so {path} cannot be set.")
            return self.with_child(place, self.children[place].set(inner, value))
        new = [] if value is None or value is False else [(flag, None if value is True else str(value))]
        return replace(self, options=(*self.options[:place], *new, *self.options[place + 1 :]))


@lru_cache(maxsize=4096)
def _parse(text: str) -> Spec:
    return Spec.of(split(text))
