import re

import matplotlib
import numpy as np
import pandas as pd
import pytest

import wekabench as wb
from wekabench.report.bars import grouped_bars
from wekabench.report.page import Chart, Code, HtmlTable, Section, render
from wekabench.report.style import inline_svg, save

TAG = "<i onclick='x'>"


def test_all_text_is_escaped():
    frame = pd.DataFrame({TAG: [1.0]}, index=pd.Index([TAG], name="name"))
    blocks = [
        TAG,
        HtmlTable(frame, TAG, index=True),
        Code(TAG),
        Chart(grouped_bars(frame, title=TAG), TAG),
        Section(TAG),
    ]
    page = render(TAG, [Section(TAG, blocks)] * 3, subtitle=TAG, description=TAG)
    assert "<i " not in page and page.count("&lt;i onclick") > 30


def test_numbers_are_formatted_by_column():
    frame = pd.DataFrame({"a": [-0.0001, np.nan], "b": [0.5, -0.25], "c": pd.array([3, None]), "d": [True, False]})
    page = render("", [Section("", [HtmlTable(frame, formats={"b": "+.0%"})])])
    assert re.findall(r"<td[^>]*>([^<\n]*)", page) == ["0.000", "+50%", "3", "True", "–", "−25%", "–", "False"]


@pytest.mark.parametrize("name", ["$x_1$", r"$\nonsense$", r"a\$b$", "_hidden", "数据"])
def test_names_are_drawn_as_they_are(name):
    ax = grouped_bars(pd.DataFrame({name: [1.0]}, index=[name]), title=name, label=name)
    assert re.findall("<text[^>]*>([^<]*)", inline_svg(ax)).count(name) == 4


def settings():
    """Without the backend, since looking at it would choose one."""
    return {key: matplotlib.rcParams[key] for key in matplotlib.rcParams if key != "backend"}


def test_the_users_settings_neither_change_nor_matter():
    frame = pd.DataFrame({"a": [1.0, np.nan]})
    usual = inline_svg(grouped_bars(frame))
    with matplotlib.rc_context({"font.size": 30, "text.color": "white", "text.parse_math": False}):
        before = settings()
        assert inline_svg(grouped_bars(frame)) == usual
        assert settings() == before


@pytest.mark.parametrize(("ending", "start"), [("png", b"\x89PNG"), ("SVG", b"<?xml"), ("pdf", b"%PDF")])
def test_saving(tmp_path, ending, start):
    ax = grouped_bars(pd.DataFrame({"a": [1.0]}))
    assert save(ax, tmp_path / f"chart.{ending}").read_bytes().startswith(start)
    with pytest.raises(wb.UsageError, match=r"not as chart\.gif"):
        save(ax, tmp_path / "chart.gif")


def test_a_tie_has_no_sign():
    table = HtmlTable(pd.DataFrame({"change": [0.0, -0.0, 0.001]}), formats={"change": "+.2f"})
    assert re.findall("<td class=n>(.*)", render("t", [Section("s", [table])])) == ["0.00", "0.00", "+0.00"]
