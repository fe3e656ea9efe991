"""Selections, clusters and association rules, beside Weka's own command line."""

import json
import pickle
import re

import numpy as np
import pandas as pd
import pytest

import wekabench as wb
from tests import oracle
from tests.support import ARFF, weka, wekabench
from wekabench.api.adapters import WekaClusterer
from wekabench.api.associating import associate
from wekabench.api.clustering import cluster
from wekabench.api.selecting import select_attributes
from wekabench.data.frame_tables import encode
from wekabench.learners.registry import learner_for
from wekabench.spec import Spec
from wekabench.weka.filters import fit_filters
from wekabench.weka.jvm import java
from wekabench.weka.selection import selected_names
from wekabench.weka.specs import build, resolve

FIVE = ["labor", *(pytest.param(name, marks=pytest.mark.slow) for name in ("iris", "vote", "glass", "breast-cancer"))]


def path(name):
    return str(ARFF / f"{name}.arff")


def wekas_selection(evaluator, search, name, *more):
    """The function behind the command line, without the cost of another Java."""
    full = resolve(evaluator, "evaluator")
    words = ["-i", path(name), "-s", str(resolve(search, "search")), *more, *full.words]
    selector = java("weka.attributeSelection.AttributeSelection")
    return str(selector.SelectAttributes(build(Spec(full.name)), java("java.lang.String")[:](words)))


def wekas_clusters(clusterer, name, *more):
    full = resolve(clusterer, "clusterer")
    words = java("java.lang.String")[:](["-t", path(name), *more, *full.words])
    return str(java("weka.clusterers.ClusterEvaluation").evaluateClusterer(build(Spec(full.name)), words))


def assert_same_ranking(table, text):
    printed = re.findall(r"^ *(-?[\d.]+) +\d+ (.+)$", text.partition("Ranked attributes:")[2], re.MULTILINE)
    assert table["attribute"].tolist() == [name for _, name in printed]
    np.testing.assert_allclose(table["merit"], [float(merit) for merit, _ in printed], atol=6e-4)


def assert_same_rules(rules, text):
    printed = re.findall(
        r"^ *\d+\. (.+) (\d+) ==> (.+?) (\d+) +<?conf:\((.+?)\)(?:> lift:\((.+?)\))?", text, re.MULTILINE
    )
    assert len(printed) == len(rules) > 0
    for rule, (premise, covered, consequence, count, confidence, lift) in zip(
        rules.to_dict("records"), printed, strict=True
    ):
        for ours, theirs in ((rule["premise"], premise), (rule["consequence"], consequence)):
            assert ours.replace(", ", " ") == theirs.removeprefix("[").removesuffix("]:").replace(", ", " ")
        assert (rule["premise_count"], rule["count"]) == (int(covered), int(count))
        assert rule["confidence"] == pytest.approx(float(confidence), abs=0.0051)
        assert not lift or rule["lift"] == pytest.approx(float(lift), abs=0.0051)


@pytest.mark.parametrize("name", FIVE)
class TestEqualsWeka:
    @pytest.mark.parametrize("evaluator", ["InfoGainAttributeEval", "CorrelationAttributeEval"])
    def test_ranking(self, name, evaluator):
        assert_same_ranking(select_attributes(path(name), evaluator).table, wekas_selection(evaluator, "Ranker", name))

    @pytest.mark.parametrize("search", ["BestFirst", "GreedyStepwise -B"])
    def test_subset(self, name, search):
        found, text = (
            select_attributes(path(name), "CfsSubsetEval", search),
            wekas_selection("CfsSubsetEval", search, name),
        )
        assert found.selected == text.rpartition("Selected attributes:")[2].split()[3:]
        assert found.table["merit"][0] == pytest.approx(float(re.search(r"subset found: +([\d.]+)", text)[1]), abs=6e-4)

    def test_subsets_in_folds(self, name):
        table = select_attributes(path(name), folds=5, seed=3).table
        text = wekas_selection("CfsSubsetEval", "BestFirst", name, "-x", "5", "-n", "3")
        printed = {column: int(count) for count, column in re.findall(r"(\d+)\( *\d+ %\) +\d+ (.+)", text)}
        assert table.set_index("attribute")["folds_selected"].to_dict() == printed

    def test_rankings_in_folds(self, name):
        table = select_attributes(path(name), "GainRatioAttributeEval", folds=4).table.set_index("attribute")
        text = wekas_selection("GainRatioAttributeEval", "Ranker", name, "-x", "4")
        printed = pd.DataFrame(
            re.findall(r"([\d.]+) +\+- *([\d.]+) +([\d.]+) +\+- *([\d.]+) +\d+ (.+)", text)
        ).set_index(4)
        assert len(printed) == len(table)
        gaps = table.loc[printed.index, ["merit", "merit_sd", "rank", "rank_sd"]] - printed.to_numpy(float)
        assert (gaps.abs() <= [6e-4, 6e-4, 0.051, 0.0051]).all(axis=None)

    @pytest.mark.parametrize("clusterer", ["SimpleKMeans -N 3", "EM -N 2 -I 10 -K 1", "FarthestFirst"])
    def test_assignments(self, name, clusterer):
        printed = re.findall(r"^\d+ (\d+)", wekas_clusters(clusterer, name, "-p", "0"), re.MULTILINE)
        assert cluster(clusterer, path(name)).assignments.tolist() == list(map(int, printed))

    def test_classes_to_clusters(self, name):
        found, text = (
            cluster("SimpleKMeans -N 3", path(name), target="last"),
            wekas_clusters("SimpleKMeans -N 3", name, "-c", "last"),
        )
        printed = [row.split() for row in re.findall(r"^([\d ]+)\|", text, re.MULTILINE)]
        assert found.classes_to_clusters.to_numpy().tolist() == np.array(printed, int).tolist()
        assert found.summary["incorrect"] == float(re.search(r"Incorrectly clustered instances :\s+([\d.]+)", text)[1])
        assert found.summary["squared_error"] == float(re.search(r"squared errors: ([\d.]+)", text)[1])
        for column, centres in found.centres.items():
            shown = re.search(rf"^{re.escape(column)} +\S+(.*)", text, re.MULTILINE)[1].split()
            assert centres.tolist() == (
                pytest.approx(list(map(float, shown)), abs=6e-5) if centres.dtype == float else shown
            )

    @pytest.mark.parametrize("associator", ["Apriori -C 0.7", "Apriori -A -C 0.5", "FPGrowth -C 0.6 -I 3"])
    def test_rules(self, name, associator, tmp_path):
        filters = ["unsupervised.attribute.Discretize -B 3"]
        filters += ["unsupervised.attribute.NominalToBinary -N"] * associator.startswith("FP")
        wb.write(wb.apply_filters(path(name), filters, target=False), tmp_path / "labels.arff")
        miner, data = build(resolve(associator, "associator")), oracle.instances(tmp_path / "labels.arff")
        data.setClassIndex(-1)
        miner.buildAssociations(data)
        assert_same_rules(associate(associator, path(name), filters=filters), str(miner.toString()))


@pytest.mark.slow
def test_the_commands_equal_wekas(tmp_path):
    def ours(*words):
        done = wekabench(*words, "--json", cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    found = ours("select", path("vote"), "--evaluator", "InfoGainAttributeEval", "--plot", "s.png", "--out", "s.csv")
    assert_same_ranking(
        pd.DataFrame(found["table"]),
        weka(
            "weka.attributeSelection.InfoGainAttributeEval", "-i", path("vote"), "-s", "weka.attributeSelection.Ranker"
        ),
    )
    found = ours("cluster", path("iris"), "--clusterer", "SimpleKMeans -N 3", "--out", "c.csv", "--plot", "c.svg")
    printed = weka("weka.clusterers.SimpleKMeans", "-N", 3, "-t", path("iris"), "-p", 0).split()[1::2]
    assert found["assignments"] == list(map(int, printed)) == pd.read_csv(tmp_path / "c.csv")["cluster"].tolist()
    assert_same_rules(
        pd.DataFrame(ours("associate", path("vote"))), weka("weka.associations.Apriori", "-t", path("vote"))
    )
    assert {file.name for file in tmp_path.iterdir()} == {"s.png", "s.csv", "c.csv", "c.svg"}


@pytest.fixture
def iris():
    frame = wb.read(path("iris"))
    frame.attrs = {}
    return frame


def test_identifiers_stay_out(iris):
    named = iris.assign(id=range(1, 151))[["id", *iris]].set_axis(range(300, 150, -1))
    found = cluster("SimpleKMeans -N 3", named, ignore="class")
    assert set(found.left_out) == {"id", "class"}
    assert found.assignments.index.equals(named.index)
    assert found.assignments.tolist() == cluster("SimpleKMeans -N 3", iris.iloc[:, :4]).assignments.tolist()
    assert "id" not in select_attributes(named, "InfoGainAttributeEval").table["attribute"].tolist()
    assert list(associate("unsupervised.attribute.Discretize | Apriori", named).attrs["left_out"]) == ["id"]


def test_column_numbers_count_the_columns_that_are_left_out(iris):
    named = iris.assign(id=range(1, 151))[["id", *iris]]
    found = cluster("Remove -R 2 | SimpleKMeans", named, target="class")
    assert list(found.centres) == ["sepalwidth", "petallength", "petalwidth"]
    assert found.predict(named).equals(found.assignments)
    rated = select_attributes(named, "InfoGainAttributeEval", "Ranker -P 2")
    assert set(rated.selected) == {"sepalwidth", "petallength", "petalwidth"}


@pytest.mark.parametrize(
    "clusterer", ["SimpleKMeans", "Standardize | EM -N 2", "FarthestFirst", "Canopy", "HierarchicalClusterer"]
)
def test_new_rows_are_matched_by_name_and_change_nothing(clusterer):
    labor = wb.read(path("labor"))
    found = cluster(clusterer, labor, target="class")
    found.predict(labor.assign(duration=1e6))
    new = labor.iloc[::-1, -2::-1].astype({"pension": object})
    assert found.predict(new).sort_index().equals(found.assignments)
    assert len(found.centres) == len(found.sizes) and found.sizes.sum() == len(labor)


def test_centres_of_a_scheme_that_has_none_are_means(iris):
    found = cluster("HierarchicalClusterer -N 3 -L WARD", iris, target="class")
    np.testing.assert_allclose(found.centres, iris.iloc[:, :4].groupby(found.assignments).mean())


def test_ems_centres_and_likelihood_are_wekas():
    found, text = cluster("EM -N 2", path("iris")), wekas_clusters("EM -N 2", "iris")
    means = [row.split() for row in re.findall(r"  mean (.*)", text)]
    np.testing.assert_allclose(found.centres.iloc[:, :4].T, np.array(means, float), atol=6e-5)
    assert "Iris-setosa" in found.centres["class"].tolist()
    assert found.summary["log_likelihood"] == pytest.approx(
        float(re.search(r"Log likelihood: (\S+)", text)[1]), abs=1e-5
    )


@pytest.mark.parametrize("spelling", [(1, 0), (True, False), ("yes", "no"), ("T", "F"), ("t", None)])
def test_baskets_give_the_same_rules_however_they_are_spelled(spelling):
    has = np.random.default_rng(1).random((60, 4)) < 0.6
    has[:, 1] |= has[:, 0]
    has[0] = True  # So "yes" is the first label of each column.
    baskets = pd.DataFrame([[spelling[not cell] for cell in row] for row in has.tolist()], columns=list("abcd"))
    rule = associate("FPGrowth -N 50", baskets).set_index("premise").loc[[f"a={spelling[0]}"]].iloc[0]
    assert (rule["consequence"], rule["confidence"], rule["support"]) == (f"b={spelling[0]}", 1, has[:, 0].mean())
    assert rule["lift"] == pytest.approx(1 / has[:, 1].mean())


def test_a_filtered_associator_finds_its_class(iris):
    expected = associate("supervised.attribute.Discretize | Apriori", iris)
    assert len(expected) == 10 and associate("FilteredAssociator", iris).equals(expected)


def test_sparse_data_gives_the_dense_results():
    dense = pd.DataFrame((np.random.default_rng(2).random((80, 5)) < 0.6) * 1.0).add_prefix("w")
    sparse = dense.astype(pd.SparseDtype(float, 0.0))
    for miner in ("Apriori -C 0.6", "FPGrowth -C 0.6"):
        assert len(rules := associate(miner, sparse)) == 10 and rules.equals(associate(miner, dense))
    assert cluster("SimpleKMeans", sparse).centres.equals(cluster("SimpleKMeans", dense).centres)


def test_rules_for_a_target_have_its_true_lift():
    vote = wb.read(path("vote"))
    rule = associate("Apriori", vote, target="crime").iloc[0]
    assert rule["lift"] == pytest.approx(rule["confidence"] / (vote["crime"] == rule["consequence"][-1]).mean())
    assert associate("Apriori -C 1 -M 0.9", vote).empty and associate("Apriori -C 1 -M 0.9", vote, target=1).empty


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: associate("Apriori", d), "cannot take numeric columns, here 'sepallength'.*Discretize"),
        (lambda d: associate("FPGrowth", d[["class"]]), "multi-valued nominal columns, here 'class'"),
        (lambda d: associate("FPGrowth", d, target="class"), "use Apriori"),
        (lambda d: select_attributes(d, "CfsSubsetEval", "Ranker"), "BestFirst or GreedyStepwise, not Ranker"),
        (lambda d: select_attributes(d, "InfoGainAttributeEval", "BestFirst"), "is Ranker, not BestFirst"),
        (lambda d: select_attributes(d, "InfoGainAttributeEval", target=1), "is continuous"),
        (lambda d: select_attributes(d, "PrincipalComponents", folds=3), "cannot be used with folds"),
        (lambda d: select_attributes(d, folds=1), "at least 2 folds"),
        (lambda d: cluster("SimpleKMeans -N 151", d), "cannot make 151 clusters"),
        (lambda d: cluster("SimpleKMeans", d.head(0)), "no rows"),
        (lambda d: cluster("SimpleKMeans", d, ignore="clas"), "did you mean class"),
        (lambda d: cluster("SimpleKMeans", d.assign(far=np.inf)), "'far' holds infinity"),
        (lambda d: cluster("SimpleKMeans", d.assign(day=pd.Timestamp(0))), "date columns, here 'day'"),
        (lambda d: cluster("FarthestFirst", d.assign(**{"@weight": 2.0})), "takes no row weights"),
        (lambda d: cluster("Randomize | SimpleKMeans", d), "changes the rows"),
        (lambda d: cluster("SimpleKMeans", d).classes_to_clusters, "target="),
    ],
)
def test_bad_input_gets_one_sentence(iris, call, message):
    with pytest.raises((wb.UsageError, wb.DataError), match=message):
        call(iris)


def test_users_text_stays_text(iris):
    odd = iris.rename(columns={"petallength": "<b>$x^$"})
    for found in (
        select_attributes(odd, "InfoGainAttributeEval", folds=2),
        cluster("SimpleKMeans", odd, target="class"),
    ):
        assert "<b>$x^$" in str(found) and "<b>" not in found._repr_html_() and "&lt;b&gt;" in found._repr_html_()
        found.plot().figure.draw_without_rendering()


def test_a_fitted_selection_tells_what_it_chose(iris):
    found, table = select_attributes(iris), encode(iris, "class")
    (step,), _ = fit_filters([resolve(found.filters[0], "filter")], table)
    assert selected_names(step) == found.selected == ["petallength", "petalwidth"]
    for spec in ("AttributeSelectedClassifier", "FilteredClassifier -F AttributeSelection"):
        assert selected_names(learner_for(spec).fit(table).as_weka()) == found.selected
    assert selected_names(learner_for("J48").fit(table).as_weka()) is None


def test_the_adapter_equals_cluster_and_pickles(iris):
    X, found = iris.iloc[:, :4], cluster("EM -N 3", iris, target="class")
    fitted = pickle.loads(pickle.dumps(WekaClusterer("EM", options={"N": 3}).fit(X)))
    assert fitted.labels_.tolist() == fitted.predict(X).tolist() == found.assignments.tolist()
    np.testing.assert_array_equal(fitted.cluster_centers_, found.centres)
    np.testing.assert_array_equal(fitted.predict_proba(X).argmax(axis=1), fitted.labels_)
