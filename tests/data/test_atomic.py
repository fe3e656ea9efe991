"""Writing over a file keeps all but its content."""

import os
import sys

import pandas as pd
import pytest

import wekabench as wb
from wekabench.data.atomic import replacing

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has other permissions and links")

FRAME = pd.DataFrame({"x": [1]})


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444])
def test_the_mode_is_kept(tmp_path, mode):
    (path := tmp_path / "a.csv").touch()
    path.chmod(mode)
    wb.write(FRAME, path)
    assert (path.stat().st_mode & 0o777, path.read_text("utf-8")) == (mode, "x\n1\n")


def test_a_private_file_is_private_while_it_is_written(tmp_path):
    (path := tmp_path / "a.csv").touch(0o600)
    with replacing(path) as scratch:
        scratch.write_text("secret", "utf-8")
        assert scratch.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(("link", "there"), [(os.symlink, True), (os.symlink, False), (os.link, True)])
def test_a_link_is_written_through(tmp_path, link, there):
    (real := tmp_path / "store" / "blob").parent.mkdir()
    if there:
        real.write_text("old and longer", "utf-8")
    link(real, tmp_path / "a.csv")
    wb.write(FRAME, tmp_path / "a.csv")
    assert real.samefile(tmp_path / "a.csv") and real.read_text("utf-8") == "x\n1\n"
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.csv", "blob", "store"]
