"""A file's content, unpacked and as UTF-8."""

import codecs
import gzip
import io
import zlib
from pathlib import Path

from wekabench.data import limits
from wekabench.data.faults import Fault, caution, option

# What Windows and its spreadsheets save. Left to choose among all encodings, the detector picks rare ones.
_ENCODINGS = ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp932", "gb18030", "cp949", "big5hkscs"] + [
    f"cp{page}" for page in (1250, 1251, 1252, 1253, 1254, 1255, 1256)
]
_TRUSTED_BYTES = 256 << 20
_START_BYTES = 1 << 18


def load_bytes(path: Path) -> bytes:
    content = path.read_bytes()
    if content.startswith(b"\x1f\x8b"):
        content = _unpack(gzip.GzipFile(fileobj=io.BytesIO(content)))
    if not content:
        raise Fault("the file is empty")
    return content


def check_unpacked(size: int) -> None:
    if size > limits.UNPACKED_BYTES:
        raise Fault(f"the file unpacks to more than the limit of {limits.UNPACKED_BYTES >> 20:,} MiB")


def _unpack(stream: gzip.GzipFile) -> bytes:
    try:
        start = stream.read(min(_TRUSTED_BYTES, limits.UNPACKED_BYTES))
        # Measure the rest before keeping it, so that a refusal costs little memory.
        while stream.read(1 << 20):
            check_unpacked(stream.tell())
        if stream.tell() == len(start):
            return start
        stream.seek(0)
        return stream.read()
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise Fault(f"the gzip file is damaged ({error})") from error


def load_text(path: Path, encoding: str | None) -> bytes:
    """UTF-8 with no byte order mark, and a line feed at the end of every line."""
    text = _as_utf8(load_bytes(path), encoding).removeprefix(codecs.BOM_UTF8)
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    start = 0
    while len(text) - start > limits.LINE_BYTES:
        if (end := text.rfind(b"\n", start, start + limits.LINE_BYTES + 1)) < 0:
            raise Fault(f"the line is longer than the limit of {limits.LINE_BYTES >> 20} MiB", line_at(text, start))
        start = end + 1
    return text if text.endswith(b"\n") else text + b"\n"


def load_start(path: Path) -> str:
    """The first lines, to tell the format by. Its marks are ASCII, so other letters may come out wrong."""
    with path.open("rb") as file:
        packed = file.peek(2).startswith(b"\x1f\x8b")
        try:
            start = (gzip.GzipFile(fileobj=file) if packed else file).read(_START_BYTES)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise Fault(f"the gzip file is damaged ({error})") from error
    return start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").replace(b"\r", b"\n").decode("latin-1")


def line_at(text: bytes, position: int) -> int:
    return text.count(b"\n", 0, position) + 1


def _as_utf8(content: bytes, encoding: str | None) -> bytes:
    # Without its byte order mark, UTF-16 passes for UTF-8 full of zeros.
    if encoding is None and b"\0" not in content[:4] and (content.isascii() or _is_utf8(content)):
        return content
    advice = f"name its encoding, as in {option('encoding', 'cp1252')}"
    if encoding is None:
        import chardet

        encoding = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content))["encoding"]
        if encoding is None:
            raise Fault(f"the file does not look like text; if it is, {advice}")
        if not encoding.lower().startswith("utf"):
            caution(f"the file is not UTF-8 and was read as {encoding}; if letters look wrong, {advice}")
    try:
        return content.decode(encoding).encode()
    except UnicodeError as error:
        line = line_at(content, getattr(error, "start", 0))
        raise Fault(f"the text is not valid {encoding}; {advice}", line) from error


def _is_utf8(content: bytes) -> bool:
    try:
        content.decode()
    except UnicodeDecodeError:
        return False
    return True
