import hashlib
import io
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from wekabench.data.download import Fetcher, Remote, Unavailable

CONTENT = b"1,2,yes\n3,4,no\n" * 200
SILENT, CUT, RESET = object(), object(), object()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        body = self.server.files.get(self.path)
        body = body.pop(0) if isinstance(body, list) else body
        if body is SILENT:
            self.server.finished.wait(10)
        elif body is RESET:
            self.close_connection = True
        elif body is None or body == 503:
            self.send_error(body or 404)
        else:
            self.send_response(200)
            self.send_header("Content-Length", str(len(CONTENT if body is CUT else body)))
            self.end_headers()
            self.wfile.write(CONTENT[:2000] if body is CUT else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.asked, server.finished = {}, [], threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.finished.set()
        server.shutdown()


@pytest.fixture
def remote(server):
    site = f"http://127.0.0.1:{server.server_port}"
    return Remote("toy/toy.data", hashlib.sha256(CONTENT).hexdigest(), f"{site}/toy.data", f"{site}/toy.zip")


@pytest.fixture
def fetcher(tmp_path):
    return Fetcher(cache=tmp_path / "cache", mirror=tmp_path / "mirror", retries=0)


def zipped(name, content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("Index", "other")
        archive.writestr(name, content)
    return buffer.getvalue()


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_a_file_is_downloaded_once(server, remote, fetcher):
    server.files["/toy.data"] = CONTENT
    assert fetcher.fetch(remote).read_bytes() == CONTENT
    assert [replace(fetcher, offline=True).fetch(remote)] == files_in(fetcher.cache)
    assert server.asked == ["/toy.data"]


@pytest.mark.parametrize("single", [None, b"<html>This page has moved.</html>"])
@pytest.mark.parametrize("member", ["toy.data", "inner/toy.data"])
def test_the_zip_stands_in_for_a_file_that_is_gone(server, remote, fetcher, single, member):
    server.files |= {"/toy.data": single, "/toy.zip": zipped(member, CONTENT)}
    path = fetcher.fetch(remote)
    assert path.read_bytes() == CONTENT
    assert files_in(fetcher.cache) == [path]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "404 .*/toy.data; 404 .*/toy.zip"),
        ({"/toy.data": CONTENT + b"5,6,no\n"}, "toy.data gave a file with the wrong checksum"),
        ({"/toy.zip": zipped("toy.data", b"other")}, "toy.zip gave a file with the wrong checksum"),
        ({"/toy.zip": zipped("other.data", CONTENT)}, "zip file with toy.data in it"),
        ({"/toy.zip": b"no zip"}, "not a sound zip"),
        ({"/toy.data": CUT}, "connection to 127.0.0.1.*WEKABENCH_MIRROR"),
    ],
)
def test_a_bad_download_is_refused_and_leaves_nothing(server, remote, fetcher, files, cause):
    server.files |= files
    with pytest.raises(Unavailable, match=cause):
        fetcher.fetch(remote)
    assert files_in(fetcher.cache) == []


@pytest.mark.parametrize("mishap", [RESET, 503])
def test_a_download_is_tried_again(server, remote, tmp_path, mishap):
    server.files["/toy.data"] = [mishap, CONTENT]
    assert Fetcher(cache=tmp_path).fetch(remote).read_bytes() == CONTENT
    assert server.asked == ["/toy.data"] * 2


def test_a_broken_connection_costs_neither_the_zip_nor_other_files(server, remote, fetcher):
    server.files |= {"/toy.data": RESET, "/toy.zip": [RESET, zipped("toy.data", CONTENT)]}
    with pytest.raises(Unavailable, match="connection"):
        fetcher.fetch(replace(remote, path="other/toy.data"))
    assert fetcher.fetch(remote).read_bytes() == CONTENT


def test_a_silent_server_is_given_up_after_two_files(server, remote, fetcher):
    server.files |= {"/toy.data": SILENT, "/toy.zip": SILENT}
    fetcher.timeout, fetcher.retries = 0.1, 2
    for cause in ("silent", "silent", "stopped answering"):
        with pytest.raises(Unavailable, match=cause):
            fetcher.fetch(remote)
    assert len(server.asked) <= 4


def test_offline_asks_no_server(server, remote, fetcher):
    server.files["/toy.data"] = CONTENT
    with pytest.raises(Unavailable, match="offline"):
        replace(fetcher, offline=True).fetch(remote)
    assert server.asked == []


def test_the_mirror_is_used_and_checked(server, remote, fetcher):
    server.files["/toy.data"] = CONTENT
    mirrored = put(fetcher.mirror / remote.path, CONTENT)
    assert fetcher.fetch(remote) == mirrored
    mirrored.write_bytes(CONTENT.replace(b"\n", b"\r\n"))
    with pytest.raises(Unavailable, match="wrong checksum"):
        fetcher.fetch(remote)
    assert server.asked == []


def test_a_damaged_cache_is_mended(server, remote, fetcher):
    server.files["/toy.data"] = CONTENT
    put(fetcher.cache / remote.path, CONTENT[:10])
    assert fetcher.fetch(remote).read_bytes() == CONTENT


def test_parts_are_joined_in_order(remote, fetcher):
    more = replace(remote, path="toy/toy.test", sha256=hashlib.sha256(b"5,6,no\n").hexdigest())
    put(fetcher.mirror / remote.path, CONTENT)
    put(fetcher.mirror / more.path, b"5,6,no\n")
    fetcher.fetch_joined([remote, more]).write_bytes(b"damaged")
    assert fetcher.fetch_joined([remote, more]).read_bytes() == CONTENT + b"5,6,no\n"


def test_progress_is_drawn_in_a_terminal(server, remote, fetcher, monkeypatch, capsys):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    server.files["/toy.data"] = CONTENT
    fetcher.fetch(remote)
    assert "Downloading toy.data" in capsys.readouterr().err
