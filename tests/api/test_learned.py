"""What a model says about itself, held to its predictions and to the text that Weka prints."""

import io
import operator
import re
import runpy
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text
from sklearn.tree import DecisionTreeRegressor

import wekabench as wb
from tests.support import ARFF
from wekabench.api.learned import TABLES

TESTS = {
    **{
        "<=": operator.le,
        "<": operator.lt,
        ">": operator.gt,
        ">=": operator.ge,
        "==": operator.eq,
    },
    "!=": lambda column, label: (column != label) & column.notna(),
    "in": lambda column, labels: column.isin(labels),
    "not in": lambda column, labels: ~column.isin(labels),
    "is missing": lambda column, _: column.isna(),
}
RULED = [
    "J48",
    "J48 -B",
    "REPTree",
    "RandomTree",
    "RandomTree -N 3",
    "DecisionStump",
    "OneR",
    "JRip",
    "PART",
    "PART -B",
]


@cache
def data(name):
    if name != "prices":
        return wb.read(ARFF / f"{name}.arff")
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"area": random.uniform(20, 200, 400).round(), "age": random.integers(80, size=400) * 1.0})
    rows["town"] = pd.Categorical.from_codes(town := random.integers(4, size=400), list("abcd"))
    price = np.where(town % 2, 3 * rows["area"] + 500, 100 - rows["age"]) + random.normal(size=400)
    return rows.mask(random.random(rows.shape) < 0.03).assign(price=price)


@cache
def trained(spec, name):
    return wb.train(spec, data(name))


def first_rules(rules, rows):
    numbers = pd.Series(0, rows.index)
    for number, conditions in rules["conditions"].items():
        holds = numbers == 0
        for column, comparison, value in conditions:
            holds &= TESTS[comparison](rows[column], value)
        numbers[holds] = number
    return numbers


def complete(name):
    """Rows that are new to the model, made by shuffling each column, and its training rows."""
    rows = data(name).dropna()
    return pd.concat([rows, rows.apply(lambda c: c.sample(frac=1, random_state=len(c.name)).array)], ignore_index=True)


@pytest.mark.parametrize("spec", RULED)
@pytest.mark.parametrize("name", ["glass", "breast-cancer"])
def test_the_rules_give_the_predictions(spec, name):
    model, rows = trained(spec, name), complete(name)
    rules = model.rules
    numbers = first_rules(rules, rows)
    assert rules.loc[numbers, "predicted"].tolist() == model.predict(rows)["predicted"].tolist()
    explained = model.explain(rows)
    assert explained["rule"].tolist() == numbers.tolist()
    assert explained["path"].tolist() == rules.loc[numbers, "rule"].tolist()


@pytest.mark.parametrize("spec", ["REPTree", "RandomTree", "DecisionStump", "M5P", "M5P -R"])
def test_the_rules_give_the_predicted_numbers(spec):
    model, rows = trained(spec, "prices"), complete("prices")
    numbers = first_rules(model.rules, rows)
    found = model.rules.loc[numbers, "predicted"].to_numpy()
    if spec.startswith("M5P"):
        found = [weighted_sum(model.coefficients.query(f"rule == {n}"), rows[numbers == n]) for n in set(numbers)]
        found = pd.concat(found).sort_index()
    np.testing.assert_allclose(found, model.predict(rows)["predicted"], rtol=1e-12)


def weighted_sum(terms, rows):
    total = pd.Series(terms["coefficient"].iloc[-1], rows.index)
    for term in terms[:-1].itertuples():
        total += term.coefficient * (rows[term.column] if term.labels is None else rows[term.column].isin(term.labels))
    return total


@pytest.mark.parametrize("spec", ["J48", "RandomTree", "JRip", "PART"])
def test_coverage_and_errors_are_those_that_weka_prints(spec):
    model = trained(spec, "soybean")
    printed = np.array([[n, wrong or 0] for n, wrong in re.findall(r" \(([\d.]+)/?([\d.]*)\)\n", str(model))], float)
    np.testing.assert_allclose(model.rules[["coverage", "errors"]], printed, atol=0.00501)


@pytest.mark.parametrize(
    ("spec", "name"), [("REPTree", "diabetes"), ("OneR", "vote"), ("DecisionStump", "vote"), ("REPTree", "prices")]
)
def test_coverage_and_errors_are_those_of_the_training_rows(spec, name):
    rows = data(name).dropna() if name == "prices" else data(name)
    model = wb.train(spec, rows)
    numbers, predicted, actual = first_rules(model.rules, rows), model.predict(rows)["predicted"], rows.iloc[:, -1]
    wrong = ((predicted != actual) if model.classes else (predicted - actual) ** 2).groupby(numbers)
    for rules in (model.rules, model.rules_on(rows)):
        rules = rules.loc[sorted(set(numbers))]
        np.testing.assert_allclose(rules["coverage"], wrong.size())
        errors = rules["errors"] if model.classes else rules["rmse"] ** 2 * rules["coverage"]
        np.testing.assert_allclose(errors, wrong.sum(), rtol=1e-6)


ADDITIVE = {
    "labor": ["J48", "REPTree", "DecisionStump", "RandomForest -I 7", "Bagging -W J48", "Bagging -W NaiveBayes"],
    "soybean": ["J48", "RandomTree", "RandomSubSpace -I 3", "Arcing -I 3 -W J48", "SimpleLogistic -I 3"],
    "hepatitis": ["NaiveBayes", "NaiveBayes -K", "NaiveBayes -D", "Logistic", "SimpleLogistic", "SGD -F 1 -E 9"],
    "prices": ["REPTree", "Bagging", "M5P", "LinearRegression", "SMOreg", "SGD -F 2 -E 9", "Bagging -I 2 -W M5P"],
}


@pytest.mark.parametrize(("name", "spec"), [(name, spec) for name, specs in ADDITIVE.items() for spec in specs])
def test_contributions_add_up_to_the_score_behind_wekas_prediction(name, spec):
    model, rows = trained(spec, name), data(name)
    explained, predicted = model.explain(rows), model.predict(rows)
    np.testing.assert_allclose(explained.loc[:, "baseline":].sum(axis=1), explained["score"], rtol=1e-9, atol=1e-9)
    assert explained["predicted"].tolist() == predicted["predicted"].tolist()

    def chance(column):
        return np.array([predicted.at[row, f"p_{label}"] for row, label in explained[column].items()])

    score = chance("predicted") if model.classes else predicted["predicted"]
    score = np.log(score / chance("against")) if "against" in explained else score
    np.testing.assert_allclose(explained["score"], score, rtol=1e-7, atol=1e-9)


def test_a_contribution_goes_to_the_column_that_made_it():
    explained = trained("J48", "iris").explain(data("iris").iloc[[0, 50]])
    expected = [[1 / 3, 0, 0, 0, 2 / 3], [1 / 3, 0, 0, 47 / 48 - 49 / 54, 49 / 54 - 1 / 3]]
    np.testing.assert_allclose(explained.loc[:, "baseline":], expected)
    assert explained.index.tolist() == [0, 50]


def test_a_gap_ends_the_path():
    explained = trained("J48", "iris").explain(data("iris").iloc[[50]].assign(petallength=np.nan))
    assert explained["path"].tolist() == ["petalwidth > 0.6 and petalwidth <= 1.7 and petallength is missing"]
    assert explained["rule"].isna().all()


def test_boosting_is_explained_by_its_members_votes():
    model, rows = trained("AdaBoostM1", "vote"), data("vote")[:20]
    members, explained = model.members, model.explain(rows)
    assert members["weight"].round(2).tolist() == list(map(float, re.findall(r"Weight: ([\d.]+)", str(model))))
    for number, weight in (members["weight"] / members["weight"].sum()).items():
        agrees = model.member(number).predict(rows)["predicted"] == explained["predicted"]
        np.testing.assert_allclose(explained[f"member {number}"], weight * agrees)


def test_odds_ratios_say_which_class_they_are_for():
    rows = data("iris").iloc[[70, 70]].reset_index(drop=True)
    rows.loc[1, "petalwidth"] += 1
    for spec in ("Logistic -R 1", "SimpleLogistic"):
        model = trained(spec, "iris")
        chances = model.predict(rows)
        for _, term in model.coefficients.query("term == 'petalwidth'").iterrows():
            odds = chances[f"p_{term['class']}"] / chances[f"p_{term['against']}"]
            assert term["odds_ratio"] == pytest.approx(odds[1] / odds[0])


def test_coefficients_are_for_the_datas_own_units_and_labels():
    rows = complete("prices")
    for spec in ("LinearRegression", "SMOreg"):
        model = trained(spec, "prices")
        np.testing.assert_allclose(weighted_sum(model.coefficients, rows), model.predict(rows)["predicted"], atol=1e-8)
    model, rows = trained("SMO", "breast-cancer"), complete("breast-cancer")
    margin, terms = weighted_sum(model.coefficients, rows), model.coefficients
    assert ((margin > 0) == (model.predict(rows)["predicted"] == terms["class"][0])).all()
    np.testing.assert_allclose(model.explain(rows)["score"], margin.abs())
    model = trained("SMO", "diabetes")
    assert model.coefficients["scaled"][:-1].round(4).tolist() == list(map(float, re.findall(r"(\S+) \* ", str(model))))


def test_naive_bayes_has_the_tables_that_weka_prints():
    model = trained("NaiveBayes", "labor")
    printed = re.search(r"duration\s+mean +(\S+) +(\S+)\s+std. dev. +(\S+) +(\S+)", str(model)).groups()
    np.testing.assert_allclose(model.tables.loc["duration"][:2].to_numpy().ravel(), np.array(printed, float), atol=1e-4)
    counts = pd.crosstab(data("labor")["pension"], data("labor")["class"]) + 1
    np.testing.assert_allclose(model.tables.loc["pension", "count"], counts)
    np.testing.assert_allclose(model.tables.loc["pension", "probability"], counts / counts.sum())


def test_importances_are_the_impurity_removed():
    rows = data("prices").dropna().drop(columns="town")
    twin = DecisionTreeRegressor(max_depth=2).fit(rows.iloc[:, :-1], rows["price"])
    ours = wb.train("REPTree -P -L 2 -M 1", rows).importances
    np.testing.assert_allclose(ours[["area", "age"]], twin.feature_importances_)
    for spec in ("J48", "RandomForest -I 20", "AdaBoostM1", "RandomSubSpace"):
        importances = trained(spec, "vote").importances
        assert "physician-fee-freeze" in importances.index[:2], spec
        assert importances.sum() == pytest.approx(1)


def test_a_forest_that_was_asked_for_wekas_importances_gives_them():
    model = trained("RandomForest -I 10 -attribute-importance", "iris")
    printed = re.findall(r"([\d.]+) \( *\d+\) +(\w+)", str(model))
    assert model.importances.round(2).to_dict() == {name: float(value) for value, name in printed}


@pytest.mark.parametrize("spec", ["J48", "Bagging -I 2 -W J48"])
def test_behind_filters_saved_or_not(spec, tmp_path):
    rows, filters = data("iris"), ["unsupervised.attribute.PrincipalComponents"]
    (model := wb.train(spec, rows, filters=filters)).save(tmp_path / "a.model")
    explained = model.explain(rows)
    pd.testing.assert_frame_equal(wb.load_model(tmp_path / "a.model").explain(rows), explained)
    assert explained["predicted"].tolist() == model.predict(rows)["predicted"].tolist()
    assert "petal" in explained.columns[-1] and explained.columns[-1] not in rows
    tree = model.member(2) if "Bagging" in spec else model
    assert tree.rules.loc[tree.explain(rows)["rule"], "predicted"].tolist() == tree.predict(rows)["predicted"].tolist()


def test_a_column_may_be_called_score():
    rows = data("iris").rename(columns={"petalwidth": "score"})
    assert wb.train("J48", rows).explain(rows[:1])[["score", "score (column)"]].iloc[0].tolist() == pytest.approx(
        [1, 2 / 3]
    )


@pytest.mark.parametrize(
    ("spec", "asked", "message"),
    [
        ("Logistic", "rules", "Logistic has no rules; it has coefficients and explain."),
        ("RandomForest -I 2", "rules", "member(1)"),
        ("IBk", "importances", "IBk has no importances; only its text can be shown."),
        ("SMO -K RBFKernel", "coefficients", "not linear"),
    ],
)
def test_what_a_model_lacks_is_answered_with_what_it_has(spec, asked, message):
    model = trained(spec, "iris")
    assert not hasattr(model, asked)
    with pytest.raises(wb.UsageError, match=re.escape(message)):
        getattr(model, asked)


@pytest.mark.parametrize(("spec", "name"), [("J48", "soybean"), ("RandomTree", "diabetes"), ("M5P", "prices")])
def test_no_two_labels_of_a_picture_meet(spec, name):
    ax = trained(spec, name).plot_tree(leaves=40)
    ax.figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in ax.texts]
    assert 4 < len(boxes) < 4 * 40
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert all(ax.figure.bbox.contains(*corner) for box in boxes for corner in (box.p0, box.p1))


def test_labels_are_drawn_as_matplotlib_draws_text():
    ax = trained("J48", "iris").plot_tree()
    ax.texts[0].set(color="red", alpha=0.5), ax.texts[1].set_rotation(20), ax.texts[2].set_visible(False)

    def pixels():
        ax.figure.savefig(buffer := io.BytesIO(), format="rgba")
        return buffer.getvalue()

    ours = pixels()
    for text in ax.texts:
        text.__class__ = Text
    assert ours == pixels()


@cache
def dated():
    random = np.random.default_rng(0)
    days = random.integers(0, 300, 200)
    joined = pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D")
    stayed = pd.Categorical(np.where(days + random.normal(0, 60, 200) > 150, "yes", "no"))
    return pd.DataFrame({"joined": joined, "stayed": stayed})


def test_a_dates_coefficient_is_per_day():
    rows = dated()
    days = rows.assign(joined=(rows["joined"] - pd.Timestamp(0)).dt.days * 1.0)
    found, expected = (wb.train("Logistic", frame).coefficients for frame in (rows, days))
    assert found.loc[0, ["term", "column"]].tolist() == ["joined (per day)", "joined"]
    np.testing.assert_allclose(found[["coefficient", "odds_ratio"]], expected[["coefficient", "odds_ratio"]], rtol=1e-6)


def test_a_model_behind_date_to_numeric_is_exported(tmp_path):
    rows = dated().copy()
    rows.loc[::9, "joined"] = pd.NaT
    model = wb.train("NaiveBayes", rows, filters=["DateToNumeric"])
    model.save(tmp_path / "model.py")
    found = runpy.run_path(str(tmp_path / "model.py"))["predict_proba"](rows)
    np.testing.assert_allclose(found, model.predict(rows).filter(like="p_"), atol=1e-12)


def test_a_folded_picture_accounts_for_every_leaf():
    model = trained("RandomTree", "diabetes")
    ax = model.plot_tree(depth=2, ax=Figure().subplots())
    folded = [int(found[1]) for text in ax.texts if (found := re.match(r"… (\d+) leaves", text.get_text()))]
    assert (len(folded), sum(folded)) == (4, len(model.rules))


def test_dollars_in_a_picture_are_not_mathematics():
    rows = pd.DataFrame({"$a^$": pd.Categorical(["$_$", "b"] * 5), "y": pd.Categorical(["$\\x$", "n"] * 5)})
    ax = wb.train("J48", rows).plot_tree()
    ax.figure.draw_without_rendering()
    assert len(ax.texts) == 5


@pytest.mark.slow
@pytest.mark.parametrize(
    "spec",
    [
        *("J48", "REPTree", "RandomTree", "DecisionStump", "OneR", "NaiveBayes", "RandomForest -I 4"),
        *("AdaBoostM1 -W J48", "Bagging -I 3 -W NaiveBayes", "ReplaceMissingValues | Arcing -I 3 | J48"),
    ],
)
def test_a_port_has_learned_what_weka_has(spec, tmp_path):
    rows = data("soybean" if spec in ("J48", "REPTree") else "hepatitis")
    wb.train(spec, rows, engine="ports").save(tmp_path / "a.model")
    ours, wekas = wb.load_model(tmp_path / "a.model"), wb.train(spec, rows)
    assert "exact port" in str(ours)
    pairs = [(ours, wekas)] + ([(ours.member(2), wekas.member(2))] if hasattr(wekas, "members") else [])
    for one, other in pairs:
        for name in (name for name in TABLES if hasattr(other, name)):
            found, expected = (pd.DataFrame(getattr(model, name)).sort_index() for model in (one, other))
            pd.testing.assert_frame_equal(found, expected, atol=1e-9, obj=name)
        pd.testing.assert_frame_equal(one.explain(rows), other.explain(rows), atol=1e-9)
    ours.save(tmp_path / "model.py")
    found = runpy.run_path(str(tmp_path / "model.py"))["predict_proba"](rows)
    np.testing.assert_allclose(found, wekas.predict(rows).filter(regex="^p_"), atol=1e-9)


def test_a_saved_models_conditions_keep_their_labels_types(tmp_path):
    rows = pd.DataFrame({"windy": [True, False] * 5, "y": ["a", "b"] * 5})
    wb.train("J48", rows).save(tmp_path / "a.model")
    assert wb.load_model(tmp_path / "a.model").rules["conditions"].tolist() == [
        (("windy", "==", windy),) for windy in (False, True)
    ]
