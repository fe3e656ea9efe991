import csv
import re
import shutil
import subprocess

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import wekabench as wb
from tests.reported import FORMULA, MARKUP, awkward, copy, ordinary
from wekabench.report.files import write_csv


def through_csv(text, folder):
    write_csv(pd.DataFrame({text: pd.Categorical([text]), "number": [-1e-7]}), folder / "table.csv")
    with (folder / "table.csv").open(encoding="utf-8", newline="") as file:
        (heading, _), (cell, number) = csv.reader(file)
    assert heading == cell and float(number) == -1e-7
    return cell


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-1+1", "@SUM(A1)", "\t=1", " =1", "-x"])
def test_csv_text_is_no_formula(tmp_path, text):
    assert through_csv(text, tmp_path) == f"'{text}"


@given(st.one_of(st.from_regex(r'\A\w[\w =+@,"-]*\Z'), st.floats(-1e30, 1e30).map(repr), st.sampled_from(["+1", "-"])))
def test_ordinary_csv_text_stays_as_it_is(tmp_path_factory, text):
    assert through_csv(text, tmp_path_factory.getbasetemp()) == text


def test_the_workbook_holds_text_and_numbers(tmp_path):
    path = awkward().export(tmp_path / "results.xlsx")
    book = openpyxl.load_workbook(path)
    assert book.sheetnames == ["answer", "scores", "changes", "fold_scores", "by_dataset", "across_datasets", "ranks"]
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}
    shown = ["dataset", "classifier", "accuracy", "rrse"]
    pd.testing.assert_frame_equal(pd.read_excel(path, "scores", engine="openpyxl")[shown], awkward().scores[shown])


def test_parquet_holds_every_prediction(tmp_path):
    table = pd.read_parquet(awkward().export(tmp_path / "predictions.parquet"))
    pd.testing.assert_frame_equal(table, awkward().predictions)
    assert len(table) == 2 * (6 * 150 + 6 * 57 + 4 * 150)
    rows = table.query("dataset == @FORMULA and classifier == '@stump' and ensemble == 'Bagging' and repeat == 2")
    cell = awkward().cell(FORMULA, "@stump", "Bagging", repeat=2)
    assert rows["p_$x_1$"].tolist() == cell.predictions["p_$x_1$"].tolist()
    assert rows["correct"].mean() == pytest.approx(cell.summary["accuracy"])
    assert table["actual"].iloc[-150:].astype(float).tolist() == wb.read(wb.bundled("iris"))["petalwidth"].tolist()


def test_marks_follow_the_verdicts(tmp_path):
    verdicts = ordinary().compare("auc_macro").by_dataset["verdict"].value_counts()
    latex, markdown = (
        ordinary().export(tmp_path / name, score="auc_macro").read_text(encoding="utf-8") for name in ("t.tex", "t.md")
    )
    assert latex.count(r"\,\circ") == markdown.count("| ▲") == verdicts["better"]
    assert latex.count(r"\,\bullet") == markdown.count("| ▼") == verdicts.get("worse", 0)


def test_names_stay_text_in_markdown_and_latex(tmp_path):
    latex, markdown = (
        awkward().export(tmp_path / name, score="rrse").read_text(encoding="utf-8") for name in ("t.tex", "t.md")
    )
    cells = re.findall("<t[dh][^>]*>(.*)</t[dh]>", MarkdownIt().enable("table").render(markdown))
    assert {MARKUP.replace("<", "&lt;").replace(">", "&gt;"), r"Bagging($\tree$)", "petal_width &amp; 50%"} <= set(
        cells
    )
    assert r"\textless{}b\textgreater{}\$x\_1\$" in latex and r"petal\_width \& 50\%" in latex


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
def test_latex_compiles(tmp_path):
    awkward().export(tmp_path / "a.tex", score="rrse")
    ordinary().export(tmp_path / "b.tex")
    ordinary().export(tmp_path / "c.tex", methods=["J48", "Bagging(J48)"], rename={"Bagging(J48)": "50% & more"})
    body = r"\input{b}\input{c}\ref{tab:b-3}\ref{tab:c}\typeout{AWKWARD}\input{a}"
    document = rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "paper.tex").write_text(document, encoding="utf-8")
    for _ in range(2):  # References are resolved in the second pass.
        subprocess.run(["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, check=True, stdin=subprocess.DEVNULL)
    log = (tmp_path / "paper.log").read_text(encoding="latin-1")
    assert "undefined" not in log and "multiply" not in log and "Overfull" not in log.partition("AWKWARD")[0]


def test_the_users_files_in_a_results_folder_are_never_touched(tmp_path):
    results = copy(awkward(), tmp_path)
    (tmp_path / "table.md").write_text("mine", encoding="utf-8")
    with pytest.raises(wb.UsageError, match="was not written by this study"):
        results.export(tmp_path / "table.md")
    assert (tmp_path / "table.md").read_text(encoding="utf-8") == "mine"
    assert results.export(tmp_path / "ours.md") == results.export(tmp_path / "ours.md", score="kappa")
    assert (tmp_path / "ours.md").read_text(encoding="utf-8").startswith("Kappa of ")


@pytest.mark.parametrize(
    ("name", "table", "message"),
    [
        ("a.doc", None, "the endings are"),
        ("a.csv", "rank", "did you mean ranks"),
        ("a.tex", "ranks", "Only a .csv"),
        ("scores.csv", "ranks", "the study's own table"),
    ],
)
def test_bad_exports_leave_nothing(tmp_path, name, table, message):
    with pytest.raises(wb.UsageError, match=message):
        copy(awkward(), tmp_path).export(tmp_path / name, table=table)
    assert not (tmp_path / name).exists()
