import io
import shutil

import numpy as np
import pandas as pd
import pytest

import wekabench as wb
from tests import oracle
from tests.support import ARFF, wekabench
from wekabench.data.frame_tables import decode
from wekabench.weka.instances import from_java
from wekabench.weka.jvm import java
from wekabench.weka.specs import build, resolve


@pytest.fixture
def frame():
    text = "code,size,colour,same,y\n3,1.5,red,1,a\n1,,red,1,b\n3,4.5,blue,1,\n2,6.0,green,1,a\n1,8.0,,1,a\n"
    return pd.read_csv(io.StringIO(text)).set_axis([*"vwxyz"])


def test_numeric_to_nominal(frame):
    found = wb.apply_filters(frame, "NumericToNominal -R 1")
    assert list(found["code"].cat.categories) == ["1", "2", "3"]
    assert found["code"].tolist() == [*"31321"]
    assert found.index.equals(frame.index)


def test_merge_infrequent_nominal_values(frame):
    found = wb.apply_filters(frame, "MergeInfrequentNominalValues -N 2 -R 3")
    assert found.iloc[:4, 2].tolist() == ["red", "red", "blue_or_green", "blue_or_green"]


def test_add_values(frame):
    assert list(wb.apply_filters(frame, "AddValues -C 3 -L J48")["colour"].cat.categories)[-2:] == ["green", "J48"]


def test_remove_useless_keeps_a_constant_class(frame):
    assert "same" not in wb.apply_filters(frame, "RemoveUseless")
    assert "same" in wb.apply_filters(frame, "RemoveUseless", target="same")


def test_first_order(frame):
    found = wb.apply_filters(frame, "FirstOrder -R 1,2")
    np.testing.assert_array_equal(found.iloc[:, 0], frame["size"] - frame["code"])


@pytest.mark.parametrize("spec", ["ReplaceMissingValues", "ReplaceMissingValues -unset-class-temporarily"])
def test_replace_missing_values_never_fills_the_class(frame, spec):
    found = wb.apply_filters(frame, spec)
    assert (found.loc["w", "size"], found.loc["z", "colour"]) == (5, "red")
    assert found["y"].isna().tolist() == frame["y"].isna().tolist()


def test_fit_on_other_data(frame):
    assert wb.apply_filters(frame[1:2], "ReplaceMissingValues", fit_on=frame)["size"].item() == 5


@pytest.mark.parametrize(
    "spec",
    [
        "Standardize",
        "supervised.attribute.Discretize",
        "unsupervised.attribute.PrincipalComponents",
        "ClassBalancer",
        "NonSparseToSparse",
        "supervised.instance.Resample -S 3",
    ],
)
def test_output_is_wekas_bit_for_bit(spec):
    data, scheme = oracle.instances(ARFF / "labor.arff"), build(resolve(spec, "filter"))
    scheme.setInputFormat(data)
    expected = decode(from_java(java("weka.filters.Filter").useFilter(data, scheme)))
    pd.testing.assert_frame_equal(wb.apply_filters(ARFF / "labor.arff", spec), expected, check_exact=True)


def test_an_ambiguous_name_lists_both():
    with pytest.raises(wb.UsageError, match=r"supervised\.instance\.Resample or unsupervised\.instance\.Resample"):
        wb.apply_filters(ARFF / "iris.arff", "Resample")


def test_filtering_a_folder_goes_on_past_a_bad_file(tmp_path):
    (tmp_path / "in" / "deep").mkdir(parents=True)
    shutil.copy(ARFF / "labor.arff", tmp_path / "in" / "deep")
    (tmp_path / "in" / "broken.arff").write_text("@relation r\n@attribute a numeric\n@data\nx\n")
    done = wekabench("filter", "in", "--filter", "ReplaceMissingValues", "--out", "out", cwd=tmp_path)
    assert done.returncode == 1
    assert "broken.arff" in done.stderr
    expected = wb.apply_filters(ARFF / "labor.arff", "ReplaceMissingValues")
    pd.testing.assert_frame_equal(wb.read(tmp_path / "out" / "deep" / "labor.arff"), expected, check_exact=True)


def test_one_fitted_chain_gives_files_that_weka_takes_together(tmp_path):
    diabetes = wb.read(ARFF / "diabetes.arff")
    wb.write(diabetes[:500], tmp_path / "train.arff")
    diabetes[500:].iloc[:, ::-1].to_csv(tmp_path / "test.csv", index=False)
    chain = ["supervised.attribute.Discretize", "SpreadSubsample -M 1"]
    report = wb.filter_files(tmp_path, chain, out=tmp_path / "out", to="arff", fit_on=tmp_path / "train.arff")
    assert report["rows"].tolist() == [268, 2 * (diabetes["class"][:500] == "tested_positive").sum()]
    train, test = (oracle.instances(tmp_path / "out" / f"{name}.arff") for name in ("train", "test"))
    assert train.equalHeadersMsg(test) is None


def test_an_input_is_not_overwritten(tmp_path):
    shutil.copy(ARFF / "iris.arff", tmp_path)
    with pytest.raises(wb.UsageError, match="would be overwritten"):
        wb.filter_files(tmp_path / "iris.arff", "Normalize", out=tmp_path)


@pytest.mark.parametrize("spec", ["InterquartileRange", "AddCluster"])
def test_a_class_that_a_filter_displaces_stays_the_target(spec, tmp_path):
    iris = ARFF / "iris.arff"
    assert wb.evaluate("OneR", wb.apply_filters(iris, spec), folds=2).target == "class"
    study = {"classifiers": "OneR", "ensembles": "none", "folds": 2}
    results = wb.run([{"path": iris, "recipe": [{"filter": spec}]}], **study)
    assert results.evidence.manifest.datasets[0].target == "class"
    for to in ("arff", "csv"):
        assert wb.inspect(wb.filter_files(iris, spec, out=tmp_path, to=to)["output"].item()).target == "class"


def test_a_numbered_target_that_a_recipe_moves_is_refused():
    with pytest.raises(wb.UsageError, match="give the target by name"):
        wb.run([{"path": ARFF / "iris.arff", "target": 5, "recipe": [{"filter": "AddID"}]}])


@pytest.mark.parametrize("seed", range(6))
def test_sampling_keeps_each_rows_class(frame, seed):
    frame = frame.assign(code=range(5))
    drawn = wb.apply_filters(frame, f"unsupervised.instance.Resample -S {seed}")
    assert (
        drawn["y"].astype(object).fillna("").tolist() == frame["y"].fillna("").iloc[drawn["code"].astype(int)].tolist()
    )


def test_filling_classes_while_dropping_rows_is_refused(frame):
    spec = "MultiFilter -F 'ReplaceMissingValues -unset-class-temporarily' -F 'RemoveRange -R 1'"
    with pytest.raises(wb.UsageError, match="may fill in missing classes"):
        wb.apply_filters(frame, spec)


def test_what_a_fitted_chain_cannot_keep_is_not_lost_in_silence(frame):
    with pytest.raises(wb.DataError, match="'pink'"):
        wb.apply_filters(frame.assign(colour="pink"), "Normalize", fit_on=frame)
    with pytest.warns(wb.DataWarning, match="'more'"):
        wb.apply_filters(frame.assign(more=1), "Normalize", fit_on=frame)
    with pytest.raises(wb.DataError, match="'new'"):
        wb.apply_filters(frame.assign(y="new"), "Normalize", fit_on=frame)
    with pytest.raises(wb.DataError, match="too long"):
        wb.apply_filters(frame.assign(code=1234567890123456789), "ReplaceMissingValues")
