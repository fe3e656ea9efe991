"""A file's content, unpacked and as UTF-8."""

import codecs
import gzip
import io
import logging
import re
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from wekabench.data import limits
from wekabench.data.faults import Fault, caution, option

#: What the detector guesses on a few accents, where Windows-1252 is far likelier: DOS, Macs, ISO 8859, Baltic.
_UNLIKELY = [
    *(f"{maker}{page}" for maker in ("cp", "ibm") for page in (273, 424, 437, 500, 720, 737, 775, *range(850, 870))),
    *(f"mac{script}" for script in ("roman", "iceland", "turkish", "latin2", "greek")),
    *(f"{iso}8859-{part}" for iso in ("iso", "iso-") for part in (1, 3, 4, 10, 13, 14, 15, 16)),
    *("hp-roman8", "johab", "windows-1257", "cp1257"),
]
_ADVICE = f"name its encoding, as in {option('encoding', 'cp1252')}"
_TRUSTED_BYTES = 256 << 20
_START_BYTES = 1 << 18
_GZIP = b"\x1f\x8b"
_NOT_ASCII = bytes([0, *range(128, 256)])
_CONTROL = re.compile("[\0-\x06\x0e-\x19]")
#: A pipe can be read only once, so what ``load_start`` took from it waits here for ``load_bytes``.
_piped: dict[Path | str, bytes] = {}

# What the decoder logs, we raise.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def is_hidden(name: str) -> bool:
    """Whether a name in a folder is one that systems and Office add."""
    return name.startswith((".", "~$", "__MACOSX")) or name.lower() in ("thumbs.db", "desktop.ini")


def load_bytes(path: Path | str, *, may_be_empty: bool = False) -> bytes:
    if (content := _piped.pop(path, None)) is None:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (a folder's many texts come as plain strings)
            content = file.read()
    if content.startswith(_GZIP):
        content = _unpack(gzip.GzipFile(fileobj=io.BytesIO(content)))
    if not (content or may_be_empty):
        raise Fault("the file is empty")
    return content


def check_unpacked(size: int) -> None:
    if size > limits.UNPACKED_BYTES:
        raise Fault(f"the file unpacks to more than the limit of {limits.UNPACKED_BYTES >> 20:,} MiB")


def _unpack(stream: gzip.GzipFile) -> bytes:
    with _damage():
        start = stream.read(min(_TRUSTED_BYTES, limits.UNPACKED_BYTES))
        # Measure the rest before keeping it, so that a refusal costs little memory.
        while stream.read(1 << 20):
            check_unpacked(stream.tell())
        if stream.tell() == len(start):
            return start
        stream.seek(0)
        return stream.read()


@contextmanager
def _damage() -> Iterator[None]:
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise Fault(f"the gzip file is damaged ({error})") from error


def load_text(path: Path, encoding: str | None) -> bytes:
    """UTF-8 with no byte order mark, and a line feed at the end of every line."""
    text = _as_utf8(load_bytes(path), encoding)
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    start = 0
    while len(text) - start > limits.LINE_BYTES:
        if (end := text.rfind(b"\n", start, start + limits.LINE_BYTES + 1)) < 0:
            raise Fault(f"the line is longer than the limit of {limits.LINE_BYTES >> 20} MiB", line_at(text, start))
        start = end + 1
    return text if text.endswith(b"\n") else text + b"\n"


def load_document(path: Path, encoding: str | None) -> bytes:
    """UTF-8 for a parser that takes the whole text at once, and to which lines mean nothing."""
    if path.stat().st_size > limits.UNPACKED_BYTES:
        raise Fault(f"the file is larger than this format's limit of {limits.UNPACKED_BYTES >> 20:,} MiB")
    return _as_utf8(load_bytes(path), encoding)


def load_start(path: Path) -> bytes:
    """The ASCII characters of the first lines, which are enough to tell the format by."""
    if path.is_file():
        with path.open("rb") as file, _damage():
            start = (gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP) else file).read(_START_BYTES)
    else:
        start = _piped.setdefault(path, load_bytes(path))[:_START_BYTES]
    return start.translate(None, _NOT_ASCII).replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def line_at(text: bytes, position: int) -> int:
    return text.count(b"\n", 0, position) + 1


def spans_of_lines(text: bytes, start: int, end: int, size: int) -> Iterator[tuple[int, int]]:
    """Cut a part of the text at line ends, into pieces of about ``size`` bytes."""
    while start < end:
        stop = text.find(b"\n", start + size, end) + 1 or end
        yield start, stop
        start = stop


def without_lines(text: bytes, numbers: Collection[int] | None) -> bytes:
    """These lines, counted from 1, are left blank, so that the others keep their numbers."""
    if not (ignored := set(numbers or ())):
        return text
    return b"\n".join(b"" if number in ignored else line for number, line in enumerate(text.split(b"\n"), 1))


def is_binary(text: str) -> bool:
    return 50 * len(_CONTROL.findall(text, 0, 2000)) > min(len(text), 2000)


def encoding_of(content: bytes) -> str:
    return _decode(content, None)[1]


def decoded(content: bytes, encoding: str | None) -> str:
    return _decode(content, encoding)[0]


def _as_utf8(content: bytes, encoding: str | None) -> bytes:
    text, encoding = _decode(content, encoding)
    return content.removeprefix(codecs.BOM_UTF8) if encoding == "utf-8" else text.encode()


def _decode(content: bytes, encoding: str | None) -> tuple[str, str]:
    """The text without its byte order mark, and its encoding. Every reader's bytes pass through here."""
    if encoding is not None:
        try:
            return content.decode(encoding).removeprefix("\ufeff"), encoding
        except UnicodeError as error:
            line = line_at(content, getattr(error, "start", 0))
            raise Fault(f"the text is not valid {encoding}; {_ADVICE}", line) from error
    from bs4.dammit import UnicodeDammit

    # Without its byte order mark, UTF-16 would pass for UTF-8 full of zeros.
    found = UnicodeDammit(content, user_encodings=["utf-8"] * (0 not in content[:4]), exclude_encodings=_UNLIKELY)
    text, encoding = found.unicode_markup or "", found.original_encoding or "utf-8"
    unicode = encoding.startswith("utf")
    if text and (found.contains_replacement_characters or (not unicode and is_binary(text))):
        raise Fault(f"the file does not look like text; if it is, {_ADVICE}")
    if not unicode:
        caution(f"the file is not UTF-8 and was read as {encoding.capitalize()}; if letters look wrong, {_ADVICE}")
    return text, encoding
