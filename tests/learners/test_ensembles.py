"""Every named ensemble, against Weka or a worked example."""

import math
from dataclasses import dataclass, field, replace

import numpy as np
import pytest

import wekabench as wb
from tests import oracle
from tests.support import ARFF
from wekabench.data.dataset import Requirements
from wekabench.data.frame_tables import encode
from wekabench.data.table import Attribute, Header, Table
from wekabench.learners import registry
from wekabench.learners.base import Learner, Model
from wekabench.learners.combiners import Blending
from wekabench.learners.noise import Noise
from wekabench.learners.registry import learner_for
from wekabench.resampling.folds import draw_folds
from wekabench.spec import Spec
from wekabench.study.fold import Fit, run_fold
from wekabench.weka.filters import fit_filters
from wekabench.weka.jvm import java
from wekabench.weka.specs import build, resolve

IRIS, LABOR = ARFF / "iris.arff", ARFF / "labor.arff"


def in_ensemble(text, base):
    return registry.in_ensemble(Spec.parse(text), base)


def numbered(y):
    header = Header((Attribute("row", "numeric"), Attribute("y", "nominal", ("a", "b"))), 1)
    return Table(header, np.column_stack([np.arange(len(y)), y]).astype(float), np.ones(len(y)))


@dataclass(eq=False)
class Scripted(Learner, Model):
    """Notes what it is shown. Its nth model is wrong on the rows ``wrong[n]``, and right elsewhere."""

    wrong: list = field(default_factory=list)
    trained: list = field(default_factory=list)
    tested: list = field(default_factory=list)
    spec, needs, members = "Scripted", Requirements(), None

    def describe(self):
        return self.spec

    def fit(self, train):
        self.trained.append(train)
        return replace(self, wrong=self.wrong[len(self.trained) - 1 :])

    def predict(self, test, size=None):
        self.tested.append(test)
        return np.eye(2)[test.y.astype(int) ^ np.isin(test.column(0), self.wrong[0] if self.wrong else [])]


@pytest.mark.parametrize(
    ("ensemble", "bases", "whole"),
    [
        ("RandomCommittee", ["RandomTree"], "RandomCommittee -W RandomTree"),
        ("RandomSubSpace", ["J48"], "RandomSubSpace -W J48"),
        ("MultiClassClassifier -M 2", ["J48"], "MultiClassClassifier -M 2 -W J48"),
        ("LogitBoost", ["DecisionStump"], "LogitBoost -W DecisionStump"),
        ("Vote", ["J48", "NaiveBayes"], "Vote -B J48 -B NaiveBayes"),
        ("Vote -B OneR", ["J48"], "Vote -B J48 -B OneR"),
        ("Stacking -X 3", ["J48", "OneR"], "Stacking -X 3 -M Logistic -B J48 -B OneR"),
    ],
)
def test_wekas_ensembles_give_wekas_scores(ensemble, bases, whole):
    scores = wb.run(IRIS, classifiers=bases, ensembles=ensemble, folds=3).scores.iloc[-1]
    theirs = oracle.cross_validate(whole, IRIS, 3)
    assert [scores["correct"], scores["rmse"]] == pytest.approx([theirs.correct(), theirs.rootMeanSquaredError()])


def test_regression(tmp_path):
    wb.write(wb.read(IRIS).iloc[:, :4], path := tmp_path / "petals.arff")
    ensembles = ["AdditiveRegression", "Stacking -B IBk", "CrossValidatedCommittee", "Blending -B IBk"]
    rmse = wb.run(path, classifiers="DecisionStump", ensembles=ensembles, folds=3).scores["rmse"]
    whole = ["AdditiveRegression", "Stacking -M LinearRegression -B DecisionStump -B IBk"]
    assert list(rmse[1:3]) == pytest.approx([oracle.cross_validate(s, path, 3).rootMeanSquaredError() for s in whole])
    assert rmse[3] == pytest.approx(rmse[0], abs=0.03)
    assert rmse[4] < rmse[0]


@pytest.mark.parametrize("flag", ["", "-M"])
def test_costs_by_label_give_wekas_total_cost(flag):
    ensemble = f"CostSensitiveClassifier {flag}"
    ours = wb.run(LABOR, classifiers="NaiveBayes", ensembles=ensemble, costs={"bad": {"good": 5}}, folds=3).scores
    data, matrix = oracle.instances(LABOR), "[0 5; 1 0]"
    theirs = java("weka.classifiers.Evaluation")(data, java("weka.classifiers.CostMatrix").parseMatlab(matrix))
    scheme = build(resolve(f'{ensemble} -cost-matrix "{matrix}" -W NaiveBayes', "classifier"))
    theirs.crossValidateModel(scheme, data, 3, java("java.util.Random")(1))
    alone = wb.evaluate(f"{ensemble} -cost bad:good=5 -W NaiveBayes", LABOR, folds=3).summary
    assert ours["total_cost"][1] == theirs.totalCost()
    assert ours["rmse"][1] == alone["rmse"] == pytest.approx(theirs.rootMeanSquaredError())


def test_ada_boosting_weights():
    # Errors: 2/10; then 1/16, as the 8 other rows share half the chance; then 0; then 6/10 and 1/10 from fresh starts.
    base = Scripted([[0, 1], [2], [], list(range(6)), [0]])
    model = in_ensemble("AdaBoosting -I 5", base).fit(numbered([0, 1] * 5))
    assert model.weights == pytest.approx([math.log(4), math.log(15), 3, 0.001, math.log(9)])


def test_arcing_draws_by_the_fourth_power_of_misses():
    base, table = Scripted([range(1000), range(1000), []]), numbered([0, 1] * 5000)
    model = in_ensemble("Arcing -I 3", base).fit(table)
    shares = [(train.column(0) < 1000).mean() for train in base.trained]
    assert shares == pytest.approx([1 / 10, 2 / 11, 17 / 26], abs=0.015)
    assert model.predict(table)[0] == pytest.approx([1 / 3, 2 / 3])


def test_a_cross_validated_committee_leaves_each_row_out_once():
    in_ensemble("CrossValidatedCommittee -X 4 -I 4", base := Scripted()).fit(numbered([0, 1] * 10))
    assert np.bincount(np.concatenate([train.column(0) for train in base.trained]).astype(int)).tolist() == [3] * 20


def test_blending_teaches_the_meta_learner_on_held_out_rows():
    right, wrong, table = Scripted(), Scripted([range(40)]), numbered([0, 1] * 20)
    model = Blending((wrong, right), learner_for("Logistic"), 25).fit(table)
    kept, held = right.trained[0], right.tested[0]
    assert sorted([*kept.column(0), *held.column(0)]) == list(range(40))
    assert sorted(held.y) == [0] * 5 + [1] * 5
    assert (model.predict(table).argmax(axis=1) == table.y).all()


@pytest.mark.parametrize("spec", ["SpreadSubsample -M 1", "Resample -B 1", "ClassBalancer"])
def test_samplers_equal_wekas_filters(spec):
    table = encode(wb.read(LABOR), "class")
    in_ensemble(spec.split()[0], base := Scripted()).fit(table)
    theirs = fit_filters([resolve(f"supervised.instance.{spec}", "filter")], table)[1]
    assert base.trained[0].digest == theirs.digest != table.digest


def test_smote_equals_imbalanced_learn_and_takes_gaps_and_labels():
    smote = pytest.importorskip("imblearn.over_sampling").SMOTE(random_state=1)
    table = encode(wb.read(IRIS).iloc[:70], "class")
    learner = in_ensemble("SMOTE", Scripted())
    assert np.array_equal(learner.sample(table).values[:, :4], smote.fit_resample(table.values[:, :4], table.y)[0])
    mixed = encode(wb.read(LABOR), "class")
    grown = learner.sample(mixed)
    assert np.bincount(grown.y.astype(int)).tolist() == [37, 37]
    assert grown.take(np.arange(57)).digest == mixed.digest


@pytest.mark.parametrize("spec", ["Noise -P 30", "SpreadSubsample", "Resample", "ClassBalancer", "SMOTE"])
def test_noise_and_sampling_never_touch_test_rows(spec):
    table = numbered([0, 0, 1] * 20)
    before, fold = table.values.copy(), draw_folds(table.y, 2, 3, 1)[0]
    (result,) = run_fold(table, Fit(in_ensemble(spec, base := Scripted()), fold))
    assert base.trained[0].digest != table.take(fold.train).digest
    assert not set(base.trained[0].column(0)) & set(fold.test)
    assert [test.digest for test in base.tested] == [table.take(fold.test).digest]
    assert np.array_equal(table.values, before)
    assert np.array_equal(result.test.actual, before[fold.test, 1])


def test_noise_changes_its_share_of_values_to_other_seen_ones():
    table = encode(wb.read(ARFF / "vote.arff"), "Class")
    known = ~np.isnan(table.values)
    low, high, other = (Noise(Scripted(), *args).corrupt(table).values for args in [(10,), (30,), (30, 2)])
    assert [(v != table.values)[known].mean() for v in (low, high)] == pytest.approx([0.1, 0.3], abs=0.02)
    assert np.array_equal(np.isnan(high), ~known)
    assert set(high[known]) == {0, 1}
    assert np.array_equal(high, Noise(Scripted(), 30).corrupt(table).values, equal_nan=True)
    assert not np.array_equal(high, other, equal_nan=True)
    only = Noise(Scripted(), 100, 1, "target").corrupt(table)
    assert only.digest == table.with_y(1 - table.y).digest


def test_boosting_zeror_gives_zerors_accuracy():
    found = wb.run(ARFF / "diabetes.arff", classifiers="ZeroR", ensembles=["AdaBoostM1", "AdaBoosting -I 25"], folds=3)
    assert found.scores["accuracy"].tolist() == [500 / 768] * 3


@pytest.mark.parametrize(
    ("ensemble", "base", "words"),
    [
        ("RandomCommittee", "J48", "J48 has none"),
        ("LogitBoost", "J48", "can do regression"),
        ("AdditiveRegression", "REPTree", "cannot do classification"),
        ("Arcing", "LinearRegression", "can do classification"),
        ("ClassBalancer", "OneR", "OneR cannot use"),
        ("Vote", "J48", "two or more"),
        ("Arcing -I 0", "J48", "whole number from 1"),
        ("Arcing -Z", "J48", "no option '-Z'"),
        ("Arking", "J48", "did you mean Arcing"),
        ("CostSensitiveClassifier", "J48", "needs costs"),
        ("CostSensitiveClassifier -cost bda:good=2", "J48", "did you mean bad"),
    ],
)
def test_mistakes_are_refused_before_any_fit(tmp_path, ensemble, base, words):
    with pytest.raises(wb.UsageError, match=words):
        wb.run(LABOR, classifiers=base, ensembles=ensemble, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()
