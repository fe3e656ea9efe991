"""The slides' values that hang on the last bit of Java's logarithms."""

from wekabench.experiments.published.slides.reproduction import METRICS, PROCESSOR, compare
from wekabench.experiments.published.study import figures
from wekabench.weka.diagnosis import X86


def test_only_the_delicate_values_are_excused_and_only_with_another_arithmetic():
    cells = figures("slides")[["dataset", "classifier"]].drop_duplicates().itertuples(index=False)
    far_off = {"none": 0.0, "Bagging": 2.0, "AdaBoostM1": 4.0}
    scores = {(*cell, name, metric): score for cell in cells for name, score in far_off.items() for metric in METRICS}
    scores |= {("hepatitis", "REPTree", "Bagging", metric): 2.0 for metric in METRICS}
    assert compare(scores, X86)["status"].value_counts().to_dict() == {"differs": 200}
    assert compare(scores, "other")["status"].value_counts().to_dict() == {"differs": 191, PROCESSOR: 9}
