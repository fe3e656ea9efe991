"""Every learner gives one result through evaluate, run, train, scikit-learn and a saved file."""

import pickle
import zipfile

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import wekabench as wb
from tests.support import ARFF
from wekabench.learners.registry import learner_for
from wekabench.resampling.folds import draw_folds
from wekabench.spec import shorten
from wekabench.weka import registry
from wekabench.weka.specs import resolve

FLOWERS = wb.read(ARFF / "iris.arff").iloc[50::2].reset_index(drop=True)
FLOWERS["class"] = FLOWERS["class"].cat.remove_unused_categories()
OURS = [
    *(f"{name} -W J48" for name in ("Arcing", "AdaBoosting", "CrossValidatedCommittee -X 3", "Noise", "SMOTE")),
    *(f"{name} -W J48" for name in ("Resample", "SpreadSubsample", "ClassBalancer")),
    "CostSensitiveClassifier -cost Iris-virginica:Iris-versicolor=5 -W NaiveBayes",
    "Blending -B J48 -B 'Normalize | IBk'",
    "Stacking -B J48 -B NaiveBayes",
    "Bagging -I 3 -W Stacking -- -X 3 -B J48 -B NaiveBayes",
    "Vote -R MAJ -B J48 -B IBk -B ZeroR -B OneR",
    "supervised.attribute.Discretize | Arcing -I 3 | NaiveBayes",
    "ClassOrder -C 1 -R 3 | J48",
    "Tuned -X 2 -tune K=1,7 -tune Discretize.B=2,5 | unsupervised.attribute.Discretize | IBk",
    "Tuned -X 2 -tune threshold=0.1,0.9 | NaiveBayes",
]
#: Schemes that cannot run on their defaults alone. SerializedClassifier fits nothing, and no model file may hold one.
WITH_OPTIONS = {
    "CostSensitiveClassifier": " -cost-matrix '[0 2; 1 0]'",
    "MultilayerPerceptron": " -N 20",
    "MultiClassClassifierUpdateable": " -W SGD",
}


def through_every_door(classifier, frame, folder):
    regression = frame.dtypes.iloc[-1] == np.float64
    target = frame.iloc[:, -1]
    y = target.to_numpy() if regression else target.cat.codes.to_numpy(float)
    fold = draw_folds(y, 0 if regression else 2, 2, 1)[0]
    train, test = frame.iloc[fold.train], frame.iloc[fold.test]

    def numbers(table):
        return table.loc[test.index].filter(regex="^predicted$" if regression else "^p_").to_numpy()

    evaluation = wb.evaluate(classifier, frame, folds=2)
    results = wb.run({"data": frame}, classifiers={"it": classifier}, ensembles=[], folds=2, progress=False)
    (model := wb.train(classifier, train)).save(folder / "saved.model")
    adapter = (wb.WekaRegressor if regression else wb.WekaClassifier)(classifier).fit(
        train.iloc[:, :-1], train.iloc[:, -1]
    )
    copy = pickle.loads(pickle.dumps(adapter))
    found = [
        numbers(results.cell("data", "it").predictions),
        *(numbers(one.predict(test)) for one in (model, model, wb.load_model(folder / "saved.model"))),
        *((one.predict if regression else one.predict_proba)(test.iloc[:, :-1]) for one in (adapter, copy)),
    ]
    for other in found:
        np.testing.assert_array_equal(other.reshape(len(test), -1), numbers(evaluation.predictions))
    return evaluation


@pytest.mark.slow
def test_every_classifier_that_weka_ships(tmp_path):
    names = [name for name in registry.offered("classifier") if "SerializedClassifier" not in name]
    assert len(names) > 50
    for name in names:
        spec = name + WITH_OPTIONS.get(shorten(name), "")
        classifies = "classification" in learner_for(spec).needs.tasks
        through_every_door(spec, FLOWERS if classifies else FLOWERS.iloc[:, :4], tmp_path)


@pytest.mark.parametrize("spec", OURS)
def test_every_scheme_of_ours(spec, tmp_path):
    printed = through_every_door(spec, FLOWERS.iloc[8:].reset_index(drop=True), tmp_path).spec
    assert learner_for(printed).spec == learner_for(shorten(printed)).spec == printed


@pytest.mark.parametrize("spec", ["Stacking -B IBk -B M5P", "Blending -B IBk -B M5P", "Noise -W LinearRegression"])
def test_regression(spec, tmp_path):
    assert through_every_door(spec, FLOWERS.iloc[:, :4], tmp_path).summary["correlation"] > 0.5


@pytest.mark.parametrize(
    "estimator",
    [
        make_pipeline(StandardScaler(), LogisticRegression()),
        RandomForestClassifier(3),
        HistGradientBoostingClassifier(max_iter=3),
        GridSearchCV(KNeighborsClassifier(), {"n_neighbors": [1, 3]}, cv=2),
        wb.ports.Bagging(wb.ports.NaiveBayes()),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_estimators(estimator, tmp_path):
    through_every_door(estimator, FLOWERS, tmp_path)


def test_stacking_learns_from_its_members_in_every_door():
    iris = wb.read(ARFF / "iris.arff")
    assert (wb.train("Stacking -B J48 -B NaiveBayes", iris).predict(iris)["predicted"] == iris["class"]).mean() > 0.95


@pytest.mark.parametrize("kind", registry.KINDS)
def test_every_printed_spec_parses_back(kind):
    for name in registry.offered(kind):
        full = resolve(name, kind)
        assert resolve(str(full), kind) == resolve(shorten(full), kind) == full


@pytest.mark.parametrize(
    ("spec", "kind"),
    [
        ("Bagging -W SMO -- -K 'PolyKernel -E 2' -calibrator Logistic", "classifier"),
        ("FilteredClassifier -F 'StringToWordVector -tokenizer NGramTokenizer -stemmer LovinsStemmer'", "classifier"),
        ("BayesNet -Q global.K2 -- -P 2 -E SimpleEstimator -- -A 1", "classifier"),
        ("IBk -A \"KDTree -A 'EuclideanDistance -D'\"", "classifier"),
        ("AttributeSelection -E 'WrapperSubsetEval -B SMO -- -K PolyKernel' -S BestFirst", "filter"),
        ("Add -N Normalize", "filter"),
    ],
)
def test_short_names_work_at_any_depth(spec, kind):
    full = resolve(spec, kind)
    assert resolve(shorten(full), kind) == full
    assert all(word.strip("'\"") in shorten(full) for word in spec.split())
    assert "weka." not in shorten(full)


class Own(LogisticRegression):
    pass


def test_only_a_users_estimator_is_pickled_and_their_code_needs_trust(tmp_path):
    wb.train("Arcing -W J48", FLOWERS).save(tmp_path / "arcing.model")
    assert b"pickle" not in zipfile.ZipFile(tmp_path / "arcing.model").read("wekabench-model.json")
    (model := wb.train(Own(), FLOWERS)).save(tmp_path / "own.model")
    with pytest.raises(wb.DataError, match="--trust"):
        wb.load_model(tmp_path / "own.model")
    assert wb.load_model(tmp_path / "own.model", trust=True).predict(FLOWERS).equals(model.predict(FLOWERS))
