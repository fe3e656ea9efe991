import shutil

import numpy as np
import pandas as pd
import pytest

import wekabench as wb
from tests.reported import FORMULA, MARKUP, awkward, copy, ordinary, two_tasks
from tests.support import ARFF

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
QUIET += ["--disable-component-update", "--disable-sync"]

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a study's report. The test fails on any message in the console and any other request."""
    page, trouble, address = browser.new_context(offline=True).new_page(), [], (tmp_path / "report.html").as_uri()
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("request", lambda request: request.url.partition("#")[0] == address or trouble.append(request.url))

    def visit(results):
        copy(results, tmp_path).save()
        page.goto(address)
        return page

    yield visit
    page.context.close()
    assert trouble == []


def numbers(locator):
    return [float(text.replace("−", "-").replace("–", "nan")) for text in locator.all_inner_texts()]


def test_the_heat_map_leads_to_a_cells_details(visit):
    page, results = visit(ordinary()), ordinary()
    (number,) = results.scores.query("dataset == 'glass' and classifier == 'J48' and ensemble == 'Bagging'").index
    page.click(f"[data-cell='{number}']")
    cell = results.cell("glass", "J48", "Bagging")
    assert page.inner_text("#cell h3") == "Bagging of J48 on glass"
    assert numbers(page.locator(".matrix td")) == cell.confusion.to_numpy().ravel().tolist()
    shown = np.reshape(numbers(page.locator("#cell table:not(.matrix) td")), (7, 9))
    np.testing.assert_allclose(shown[:, 1:], cell.per_class.iloc[:, :8], atol=5.1e-4)
    lines = page.locator("#cell figure >> nth=0 >> polyline").all()
    points = [np.array([p.split(",") for p in line.get_attribute("points").split()], float) / 255 for line in lines]
    areas = [np.trapezoid(1 - xy[:, 1], xy[:, 0]) for xy in points]
    assert areas == pytest.approx(cell.per_class["auc"].dropna().tolist(), abs=0.005)
    single = results.scores.query("members_max == 1").index[0]
    page.click(f"[data-cell='{single}']")
    assert "no ensemble" in page.inner_text("#cell .warning")


def test_tables_sort_with_missing_values_last(visit):
    page = visit(awkward())
    table = page.locator("section:has(> h2:text-is('Scores')) table")
    expected = (100 * awkward().scores["accuracy"]).round(2)
    for ascending in (True, False):
        table.get_by_role("button", name="Accuracy").click()
        shown = numbers(table.locator("td:nth-child(5)"))
        np.testing.assert_allclose(shown, expected.sort_values(ascending=ascending), atol=0.011)


def test_every_cell_shows_and_names_stay_text(visit):
    page = visit(awkward())
    assert MARKUP in page.inner_text(".heat >> nth=0")
    for row in awkward().scores.itertuples():
        for title in ("Dataset", "Classifier", "Ensemble"):
            page.select_option(f"#cells label:has-text('{title}') select", getattr(row, title.lower()))
        text = page.inner_text("#cell")
        assert f"{row.classifier} on {row.dataset}" in text and row.reason in text
        assert page.locator("#cell figure").count() == (0 if row.reason else 1 if "petal" in row.dataset else 2)
        assert ("<img src=x>" in text) == (row.dataset == FORMULA)


def test_very_many_classes_list_their_mistakes(visit):
    frame = pd.DataFrame({"x": np.arange(300) % 7, "y": pd.Categorical([f"c{n % 60}" for n in range(300)])})
    page = visit(wb.run(frame, classifiers=["NaiveBayes"], ensembles="none", folds=2))
    assert page.locator(".part:has-text('Commonest mistakes') tbody tr").count() == 40


def test_phone_dark_and_print(visit):
    page = visit(ordinary())
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    colours = "[getComputedStyle(document.body).color, getComputedStyle(document.querySelector('svg text')).fill]"
    light = page.evaluate(colours)
    page.emulate_media(color_scheme="dark")
    dark = page.evaluate(colours)
    assert light[0] == light[1] != dark[1] == dark[0]
    page.emulate_media(media="print")
    assert page.evaluate(colours) == light
    page.set_viewport_size({"width": 718, "height": 1000})
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("details:not([open])").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 718


def test_the_switch_changes_the_heat_map_the_tests_and_the_ranks(visit):
    page = visit(ordinary())
    for name, score in (("Macro ROC area", "auc_macro"), ("Accuracy", "accuracy")):
        button = page.locator("#tests .switch").get_by_role("button", name=name)
        button.scroll_into_view_if_needed()
        top = button.bounding_box()["y"]
        button.click()
        assert button.bounding_box()["y"] == pytest.approx(top, abs=1)
        found = ordinary().compare(score)
        holm = numbers(page.locator("#tests .view:visible table >> nth=0 >> td:last-child"))
        assert holm == pytest.approx(found.across_datasets["p_holm"].tolist(), abs=5.1e-5)
        changes = found.by_dataset.query("ensemble == 'Bagging'")["change"] * found.measure.scale
        heat = page.locator("#changes .view:visible table >> nth=0 >> a").all_inner_texts()
        assert [float(text.rstrip("*¹").replace("−", "-")) for text in heat] == pytest.approx(list(changes), abs=0.0051)
        best = found.ranking.mean_ranks
        assert f"{best.index[0]} ({best.iloc[0]:.1f})" in page.locator("#ranks svg:visible").text_content()
        assert page.locator(".switch [aria-pressed=true]").all_inner_texts() == [name] * 3
    page.go_back()
    page.reload()
    assert "ROC area" in page.locator("#ranks .view:visible").inner_text()
    page.click(".verdict a >> nth=1")
    assert "macro TPR" in page.locator("#tests .view:visible").inner_text() and in_view(page.locator("#tests h2"))


def in_view(locator):
    box, size = locator.bounding_box(), locator.page.viewport_size
    return 0 <= box["x"] <= size["width"] - box["width"] and 0 <= box["y"] < size["height"]


def shows(page, dataset, classifier, ensemble):
    from playwright.sync_api import expect

    expect(page.locator("#cell h3")).to_have_text(f"{ensemble} of {classifier} on {dataset}")
    return [select.input_value() for select in page.locator("#cells select").all()] == [dataset, classifier, ensemble]


def test_a_cell_keeps_its_address_under_reload_a_new_tab_and_back(visit):
    page, scores = visit(awkward()), awkward().scores
    first, second = (MARKUP, "@stump", "AdaBoostM1"), (FORMULA, "@stump", "AdaBoostM1")
    (number,) = scores.index[(scores[["dataset", "classifier", "ensemble"]] == list(first)).all(axis="columns")]
    link = page.locator(f"[data-cell='{number}']:visible")
    with page.context.expect_page() as opened:
        link.click(modifiers=["ControlOrMeta"])
    assert shows(opened.value, *first) and in_view(opened.value.locator("#cell h3"))
    link.click()
    page.reload()
    assert shows(page, *first) and in_view(page.locator("#cell h3"))
    page.select_option("#cells select >> nth=0", FORMULA)
    page.click("nav a:text-is('Method')")
    assert shows(page, *second)
    page.go_back(), page.go_back()
    assert shows(page, *first)
    page.go_forward()
    address = page.url
    page.goto("about:blank")
    page.go_back()
    assert shows(page, *second) and page.url == address
    page.goto(address.replace("AdaBoostM1", "Gone"))
    assert "lacks" in page.inner_text("#cell .warning")


def test_the_lists_follow_a_grid_that_is_not_full(visit):
    page = visit(two_tasks())
    page.select_option("#cells select >> nth=1", "RandomForest")
    page.select_option("#cells select >> nth=2", "Bagging")
    page.select_option("#cells select >> nth=0", "width")
    assert shows(page, "width", "RandomForest", "Bagging")
    assert "AdaBoostM1" not in page.locator("#cells option").all_inner_texts()


def test_row_names_stay_in_view_at_360_pixels(visit):
    page = visit(ordinary())
    page.set_viewport_size({"width": 360, "height": 700})
    page.select_option("#cells select >> nth=0", "glass")
    page.evaluate("document.querySelectorAll('details').forEach((details) => (details.open = true))")
    found = page.evaluate("""[...document.querySelectorAll(".scroll:has(table)")].filter((box) => box.offsetParent)
        .map((box) => {
            box.scrollLeft = 1e4;
            const names = [...box.querySelectorAll("tbody tr > :first-child")];
            const inside = (name) => Math.abs(name.getBoundingClientRect().left - box.getBoundingClientRect().left) < 1;
            const whole = (name) => inside(name) && name.scrollWidth <= name.clientWidth + 1;
            return [box.scrollLeft > 0, names.every(whole)];
        })""")
    assert all(whole for _, whole in found) and sum(scrolled for scrolled, _ in found) >= 5
    name = page.locator("#scores tbody td >> nth=0")
    assert name.evaluate("(cell) => getComputedStyle(cell, '::after').content") == '"NaiveBayes · none"'


def test_a_long_table_says_so_and_sorting_returns_to_its_top(visit):
    page = visit(ordinary())
    box = page.locator("#scores .scroll")
    assert "72 rows" in page.inner_text("#scores")
    box.evaluate("(box) => (box.scrollTop = 500)")
    box.get_by_role("button", name="Kappa").click()
    assert box.evaluate("(box) => box.scrollTop") == 0
    page.click("#scores button:text-is('Show all')")
    assert box.evaluate("(box) => box.scrollHeight <= box.clientHeight + 1")


def test_a_phone_cuts_neither_a_matrix_of_two_classes_nor_an_option(visit):
    page = visit(wb.run(ARFF / "diabetes.arff", classifiers=["J48"], ensembles="none", folds=2))
    page.set_viewport_size({"width": 360, "height": 700})
    page.reload()
    assert page.locator(".scroll:has(.matrix)").evaluate("(box) => box.scrollWidth <= box.clientWidth")
    cut = """(block) => {
        const range = new Range(), found = [], texts = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
        while (texts.nextNode()) for (const word of texts.currentNode.data.matchAll(/(?<!\\S)-\\S+/g)) {
            range.setStart(texts.currentNode, word.index);
            range.setEnd(texts.currentNode, word.index + word[0].length);
            found.push(range.getClientRects().length > 1);
        }
        return found;
    }"""
    for width in range(300, 420, 8):
        page.set_viewport_size({"width": width, "height": 700})
        options = [option for block in page.locator("pre").all() for option in block.evaluate(cut)]
        assert len(options) >= 5 and not any(options)
    assert page.inner_text("#cell pre") == "weka.classifiers.trees.J48 -C 0.25 -M 2"
