"""The options that settle how an ambiguous file is read, and those of writing."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from typing import Any

from wekabench.data.formats import READ_FORMATS
from wekabench.errors import UsageError, suggest

TYPES = ("nominal", "numeric", "string", "date")


@dataclass(frozen=True, kw_only=True)
class Options:
    """``read`` describes each. None leaves the matter to the file."""

    format: str | None = None
    sheet: str | int | None = None
    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    header: bool | None = None
    ignore_lines: Collection[int] | None = None
    missing: str | Collection[str] | None = None
    date_format: str | None = None
    types: Mapping[str, str] | None = None

    def markers(self, *usual: str) -> list[str]:
        """The text that means missing: an empty cell, and what was given or else ``usual``."""
        if self.missing is None:
            return ["", *usual]
        return ["", *map(str, [self.missing] if isinstance(self.missing, str | int | float) else self.missing)]

    def __post_init__(self) -> None:
        for name in ("encoding", "delimiter", "date_format"):
            if not isinstance(value := getattr(self, name), str | None):
                raise UsageError(f"{name} is text, not {value!r}.")
        if self.format is not None and self.format not in READ_FORMATS:
            raise UsageError(f"There is no format {self.format!r}; {suggest(self.format, READ_FORMATS)}")
        if self.decimal not in (None, ".", ","):
            raise UsageError(f"decimal is '.' or ',', not {self.decimal!r}.")
        if self.delimiter is not None and (len(self.delimiter.encode()) != 1 or self.delimiter in '"\r\n\0'):
            raise UsageError(f"delimiter is one ASCII character such as ';', not {self.delimiter!r}.")
        if not isinstance(self.header, bool | None):
            raise UsageError(f"header is True or False, not {self.header!r}.")
        lines = self.ignore_lines
        if lines is not None and not (isinstance(lines, Collection) and all(isinstance(n, int) for n in lines)):
            raise UsageError(f"ignore_lines is a list of line numbers such as [1, 2], not {lines!r}.")
        if self.date_format is not None and "%" not in self.date_format:
            raise UsageError(f"date_format is a pattern such as '%d/%m/%Y', not {self.date_format!r}.")
        if not isinstance(self.types, Mapping | None) or not all(isinstance(name, str) for name in self.types or ()):
            raise UsageError(f"types maps column names to types, as in {{'zip': 'nominal'}}, not {self.types!r}.")
        for name, kind in (self.types or {}).items():
            if not isinstance(kind, str) or kind not in TYPES:
                raise UsageError(f"types gives {name!r} the unknown type {kind!r}; choose from {', '.join(TYPES)}.")
        try:
            "a".encode(self.encoding or "utf-8")
        except LookupError:
            raise UsageError(f"encoding is a name such as cp1252 or utf-16, not {self.encoding!r}.") from None


@dataclass(frozen=True)
class Writing:
    """``write`` describes each."""

    relation: str
    sparse: bool | None = None
    sheet: str = "data"


def check_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """Refuse a wrong option of ``read`` once, before many files each fail on it."""
    names = [field.name for field in fields(Options)]
    if unknown := [name for name in options if name not in names]:
        raise UsageError(f"read has no option {unknown[0]!r}; {suggest(unknown[0], names)}")
    Options(**options)
    return dict(options)
