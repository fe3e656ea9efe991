"""Files with a known checksum, from a cache, a mirror folder or the web. Nothing unchecked is handed out or kept."""

import hashlib
import zipfile
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from wekabench.data.atomic import replacing
from wekabench.errors import WekabenchError
from wekabench.progress import progress_bar


class Unavailable(WekabenchError):
    """A file cannot be had, or what was found is not that file."""


@dataclass(frozen=True)
class Remote:
    #: Its place in a mirror and in the cache, with forward slashes.
    path: str
    sha256: str
    url: str
    #: A zip that holds a file of the same name.
    zip_url: str


@dataclass(kw_only=True)
class Fetcher:
    cache: Path
    mirror: Path | None = None
    #: Never touch the network.
    offline: bool = False
    #: Seconds of silence after which a download is given up.
    timeout: float = 15
    retries: int = 2
    progress: bool = True
    #: Tries in a row that the server has not answered. After two files' worth, it is taken to be down.
    _unanswered: int = 0

    def fetch(self, remote: Remote) -> Path:
        """The path of a checked copy. Raises ``Unavailable``."""
        import pooch
        from requests import RequestException

        if self.mirror and (mirrored := self.mirror / remote.path).is_file():
            if pooch.file_hash(str(mirrored)) != remote.sha256:
                raise Unavailable(f"{mirrored} has the wrong checksum, so it is not the original file.")
            return mirrored
        pooch.get_logger().disabled = True  # We show progress, and say what failed.
        causes = []
        for url in (remote.url, remote.zip_url):
            files = pooch.Pooch(self.cache, "", {remote.path: remote.sha256}, {remote.path: url}, self.retries)
            try:
                return Path(files.fetch(remote.path, downloader=partial(self._download, remote)))
            except RequestException as error:
                self._unanswered += 1
                causes.append(f"the connection to {url.split('/')[2]} failed ({type(error).__name__})")
            except ValueError:
                causes.append(f"{url} gave a file with the wrong checksum")
            except (Unavailable, OSError) as error:
                causes.append(str(error))
        why = f"{'; '.join(dict.fromkeys(causes))}; WEKABENCH_MIRROR can name a folder of copies"
        raise Unavailable(f"{remote.path} could not be downloaded: {why}.")

    def fetch_joined(self, remotes: Sequence[Remote]) -> Path:
        """The path of one file that holds the parts end to end."""
        parts = [self.fetch(remote) for remote in remotes]
        if len(parts) == 1:
            return parts[0]
        content = b"".join(part.read_bytes() for part in parts)
        joined = self.cache / "joined" / f"{hashlib.sha256(content).hexdigest()[:16]}{parts[0].suffix}"
        if not joined.is_file() or joined.read_bytes() != content:
            with replacing(joined) as scratch:
                scratch.write_bytes(content)
        return joined

    def _download(self, remote: Remote, url: str, scratch: str, _: object) -> None:
        """pooch tries again after the errors of ``requests``, but not after ``Unavailable``."""
        from pooch import HTTPDownloader
        from requests import HTTPError, Timeout

        if self.offline or self._unanswered >= 4:
            raise Unavailable("this run is offline" if self.offline else "the server has stopped answering")
        name = PurePosixPath(remote.path).name
        try:
            with progress_bar(f"Downloading {name} (%)", 100, show=self.progress) as advance:
                HTTPDownloader(progressbar=_Percent(advance), timeout=self.timeout)(url, scratch, None)
            self._unanswered = 0
            if url == remote.zip_url:
                with zipfile.ZipFile(scratch) as archive:
                    members = [member for member in archive.namelist() if PurePosixPath(member).name == name]
                    content = archive.read(min(members, key=len, default=name))
                Path(scratch).write_bytes(content)
        except Timeout as error:
            self._unanswered += 1
            raise Unavailable(f"{url} was silent for {self.timeout:g} s") from error
        except HTTPError as error:
            if error.response is not None and error.response.status_code >= 500:
                raise
            raise Unavailable(str(error)) from error
        except (KeyError, zipfile.BadZipFile, zlib.error) as error:
            raise Unavailable(f"{url} is not a sound zip file with {name} in it") from error


@dataclass
class _Percent:
    """Our progress bar, in the shape that pooch drives."""

    advance: Callable[[float], None]
    total: int = 0

    def update(self, size: int) -> None:
        self.advance(100 * size / self.total if self.total else 0)

    def reset(self) -> None:
        self.total = 0

    close = reset
