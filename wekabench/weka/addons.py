"""Installing add-ons from their zip files, with no network and outside the user's own Weka folder."""

import hashlib
import re
import tempfile
import zlib
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath
from zipfile import BadZipFile, ZipFile

from wekabench.errors import UsageError

_DESCRIPTION = "Description.props"
MOST_BYTES = 2 << 30
MOST_FILES = 100_000


def home_for(zips: Sequence[Path], cache: Path) -> Path:
    """A Weka home in the cache that holds just these add-ons. It is named for their content, and made once."""
    digests = []
    for path in zips:
        with path.open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").digest())
    home = cache / "add-ons" / hashlib.sha256(b"".join(sorted(set(digests)))).hexdigest()[:16]
    if not home.is_dir():
        home.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=home.parent) as scratch:
            new = Path(scratch, "home")
            for path in dict(zip(digests, zips, strict=True)).values():
                try:
                    _unpack(path, new)
                except (BadZipFile, zlib.error, EOFError, RuntimeError) as error:
                    raise UsageError(f"{path} is neither a Weka home nor a readable zip file ({error}).") from error
            try:
                new.rename(home)
            except OSError:
                if not home.is_dir():  # Otherwise another process was quicker.
                    raise
    return home


def _unpack(path: Path, home: Path) -> None:
    with ZipFile(path) as archive:
        entries = archive.infolist()
        if len(entries) > MOST_FILES or sum(entry.file_size for entry in entries) > MOST_BYTES:
            raise UsageError(f"{path} unpacks to more than {MOST_BYTES >> 30} GB or {MOST_FILES:,} files.")
        for name in archive.namelist():
            if (parts := PureWindowsPath(name)).anchor or ".." in parts.parts:
                raise UsageError(f"{path} holds {name!r}, which would land outside the add-on's folder.")
        # A zip made from the add-on's folder has that folder in it.
        found = sorted(
            (name for name in archive.namelist() if re.fullmatch(rf"([^/]+/)?{_DESCRIPTION}", name)), key=len
        )
        described = archive.read(found[0]).decode("latin-1") if found else ""
        if not (named := re.search(r"^\s*PackageName\s*[=:]\s*(\w[\w.+-]*)\s*$", described, re.MULTILINE)):
            raise UsageError(f"{path} is not a Weka add-on: it has no {_DESCRIPTION} with a PackageName.")
        if (folder := home / "packages" / named[1]).exists():
            raise UsageError(f"Two of the zip files hold the add-on {named[1]}; give one of them.")
        archive.extractall(unpacked := home / "unpacked" / named[1])
    folder.parent.mkdir(exist_ok=True)
    (unpacked / found[0]).parent.rename(folder)
