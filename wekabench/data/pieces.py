"""A large text file as pieces that end at line ends."""

import codecs
import gzip
import io
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

from wekabench.data import limits
from wekabench.data.faults import Fault, option
from wekabench.data.source import check_unpacked, encoding_of, without_lines
from wekabench.data.threads import check_stop


class Piece(NamedTuple):
    #: As ``load_text`` gives it.
    text: bytes
    #: How many lines are above it.
    above: int
    #: The share of the file that has been read, from 0 to 1.
    reached: float

    def without(self, lines: Collection[int] | None) -> "Piece":
        """With these lines of the file left blank."""
        return self._replace(text=without_lines(self.text, [n - self.above for n in lines or () if n > self.above]))


class Pieces:
    """Can be gone through more than once."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        self._path = path
        self._encoding = encoding or self._detect()

    def _detect(self) -> str:
        decoder = codecs.getincrementaldecoder("utf-8")()
        with _opened(self._path) as (stream, _):
            if b"\0" in (chunk := stream.read(1 << 20))[:4]:
                return encoding_of(chunk)
            while chunk:
                check_stop()
                try:
                    decoder.decode(chunk)
                except UnicodeDecodeError:
                    return encoding_of(chunk + stream.readline(1 << 20))
                if isinstance(stream, gzip.GzipFile):
                    check_unpacked(stream.tell())
                chunk = stream.read(1 << 20)
        return "utf-8"

    def __iter__(self) -> Iterator[Piece]:
        above, size = 0, self._path.stat().st_size
        with _opened(self._path) as (stream, file), io.TextIOWrapper(stream, self._encoding) as lines:
            try:
                while start := lines.read(limits.BLOCK_BYTES):
                    check_stop()
                    rest = lines.readline(limits.LINE_BYTES + 1)
                    text = (start + rest).encode()
                    del start
                    if len(rest) > limits.LINE_BYTES:
                        cause = f"the line is longer than the limit of {limits.LINE_BYTES >> 20} MiB"
                        raise Fault(cause, above + text.count(b"\n", 0, -1) + 1)
                    if isinstance(stream, gzip.GzipFile):
                        check_unpacked(stream.tell())
                    text = text if above else text.removeprefix(codecs.BOM_UTF8)
                    yield Piece(text if text.endswith(b"\n") else text + b"\n", above, file.tell() / size)
                    above += text.count(b"\n")
            except UnicodeError as error:
                advice = f"name its encoding, as in {option('encoding', 'cp1252')}"
                raise Fault(f"the text below line {above} is not valid {self._encoding}; {advice}") from error


def is_large(path: Path) -> bool:
    """Whether the text is worth more than one block."""
    if not path.is_file():
        return False
    with _opened(path) as (stream, _):
        stream.seek(2 * limits.BLOCK_BYTES)
        return bool(stream.read(1))


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Any, IO[bytes]]]:
    """The unpacked content, and the file itself."""
    with path.open("rb") as file:
        try:
            yield gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file, file
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise Fault(f"the gzip file is damaged ({error})") from error
