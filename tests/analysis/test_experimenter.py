import pandas as pd
import pytest

import wekabench as wb
from tests.reported import awkward, ordinary
from tests.support import ARFF, weka
from wekabench.analysis.comparison import compare
from wekabench.analysis.experimenter import read_experiment
from wekabench.analysis.tables import CELL
from wekabench.spec import split
from wekabench.weka.jvm import java

VERDICTS = {1: "better", 0: "not significant", -1: "worse"}


def experiment(out, spec, datasets, *, runs, folds):
    """Weka's own Experimenter, writing ARFF or CSV. With no folds it splits at random."""
    scheme, *options = split(spec)
    listener = "CSVResultListener" if out.suffix == ".csv" else "InstancesResultListener"
    producer = ["CrossValidationResultProducer", "--", "-X", folds] if folds else ["RandomSplitResultProducer", "--"]
    weka(
        *("weka.experiment.Experiment", "-r", "-L", 1, "-U", runs),
        *(word for name in datasets for word in ("-T", ARFF / f"{name}.arff")),
        *("-D", f'weka.experiment.{listener} -O "{out.as_posix()}"', "-P", f"weka.experiment.{producer[0]}"),
        *(*producer[1:], "-W", "weka.experiment.ClassifierSplitEvaluator", "--", "-W", scheme, "--", *options),
    )
    return out


def wekas_tests(path, column):
    """The p-value and verdict of PairedCorrectedTTester for each ensemble, in the order of a study's cells."""
    data = java("weka.core.converters.ConverterUtils$DataSource").read(str(path))
    tester = java("weka.experiment.PairedCorrectedTTester")()
    tester.setOptions(["-D", "1", "-R", "2", "-F", "3", "-G", "4-6", "-S", "0.05"])
    tester.setInstances(data)
    datasets = {row.stringValue(0): row for row in data}
    found = [
        tester.calculateStatistics(row, method, method - method % 3, data.attribute(column).index())
        for row in datasets.values()
        for method in range(tester.getNumResultsets())
        if method % 3
    ]
    return [one.differencesProbability for one in found], [VERDICTS[one.differencesSignificance] for one in found]


@pytest.mark.parametrize(
    ("score", "column"), [("accuracy", "Percent_correct"), ("auc_weighted", "Weighted_avg_area_under_ROC")]
)
def test_wekas_tester_loads_the_export_and_agrees(tmp_path, score, column):
    ours = ordinary().compare(score).by_dataset
    p, verdicts = wekas_tests(ordinary().export(tmp_path / "folds.arff"), column)
    assert ours["p"].tolist() == pytest.approx(p, abs=1e-9)
    assert ours["verdict"].tolist() == verdicts and "better" in verdicts


@pytest.mark.slow
def test_verdicts_equal_those_of_a_ten_by_ten_study_run_wholly_in_weka(tmp_path):
    datasets = ["labor", "iris", "hepatitis", "breast-cancer"]
    results = wb.run([ARFF / f"{name}.arff" for name in datasets], classifiers=["DecisionStump", "J48"], repeats=10)
    files = [
        experiment(tmp_path / f"{number}.arff", spec, datasets, runs=10, folds=10)
        for number, spec in enumerate(results.scores["spec"].unique())
    ]
    whole = pd.concat([wb.read(path).loc[:, :"Elapsed_Time_training"] for path in files], ignore_index=True)
    wb.write(whole.astype(dict.fromkeys(whole.columns[:6], "category")), tmp_path / "whole.arff")
    imported = read_experiment(tmp_path / "whole.arff")
    seen = set()
    for score, column in (("accuracy", "Percent_correct"), ("kappa", "Kappa_statistic")):
        p, verdicts = wekas_tests(tmp_path / "whole.arff", column)
        ours = results.compare(score).by_dataset
        assert ours["verdict"].tolist() == verdicts
        # Weka's file has six decimals.
        assert ours["p"].tolist() == pytest.approx(p, abs=1e-5)
        assert sorted(compare(imported, score).by_dataset["p"]) == pytest.approx(sorted(p), abs=1e-9)
        seen |= set(verdicts)
    assert {"better", "not significant"} <= seen


@pytest.mark.slow
def test_the_testers_command_line_prints_the_export(tmp_path):
    path = awkward().export(tmp_path / "folds.arff")
    column = wb.read(path).columns.get_loc("Percent_correct") + 1
    options = "-t", path, "-D", 1, "-R", 2, "-F", 3, "-G", "4-6", "-c", column, "-b", 1
    text = weka("weka.experiment.PairedCorrectedTTester", *options)
    assert "=1+1" in text and f"{100 * awkward().fold_scores['accuracy'][:10].mean():.2f}" in text


@pytest.mark.parametrize("ending", [pytest.param("arff", marks=pytest.mark.slow), "csv"])
def test_reading_wekas_results_gives_our_fold_scores(tmp_path, ending):
    path = experiment(tmp_path / f"results.{ending}", "weka.classifiers.trees.J48", ["iris"], runs=1, folds=5)
    theirs = read_experiment(path)
    ours = ordinary().fold_scores.query("dataset == 'iris' and classifier == 'J48' and ensemble == 'none'")
    shared = [name for name in ours if name in theirs and not name.endswith("seconds")]
    assert len(shared) > 20 and theirs["measureTreeSize"].min() > 1
    pd.testing.assert_frame_equal(theirs[shared], ours[shared].reset_index(drop=True), check_dtype=False, atol=1e-6)


@pytest.mark.slow
def test_random_splits_are_corrected_by_their_sizes(tmp_path):
    schemes = ["weka.classifiers.trees.J48", "weka.classifiers.trees.DecisionStump"]
    folds = pd.concat(read_experiment(experiment(tmp_path / "r.arff", s, ["iris"], runs=6, folds=0)) for s in schemes)
    ratio = folds["instances"].sum() / folds["training_instances"].sum()
    theirs = java("weka.experiment.PairedStatsCorrected")(0.05, ratio)
    for first, second in zip(folds["accuracy"][:6], folds["accuracy"][6:], strict=True):
        theirs.add(first, second)
    theirs.calculateDerived()
    assert compare(folds).by_dataset["p"].tolist() == pytest.approx([theirs.differencesProbability])


def test_an_export_reads_back_with_its_ensembles(tmp_path):
    back, folds = read_experiment(ordinary().export(tmp_path / "folds.arff")), ordinary().fold_scores
    assert back[CELL].to_numpy().tolist() == folds[CELL].to_numpy().tolist()
    assert compare(back).by_dataset["p"].tolist() == pytest.approx(ordinary().compare().by_dataset["p"].tolist())


def test_a_data_file_is_no_result_file():
    with pytest.raises(wb.DataError, match="no column Key_Dataset"):
        read_experiment(ARFF / "iris.arff")
