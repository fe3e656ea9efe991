"""The accuracy of boosted decision stumps on the diabetes data, by number of iterations."""

from functools import partial

import pandas as pd

from wekabench.experiments.published.study import Reproduction, Run, figures, status_of
from wekabench.report.page import Chart, Section

#: Half a unit in the last of the four decimals that Weka prints.
TOLERANCE = 0.00005
_METHOD = (
    'The values are from the web article "Data Mining - (Boosting|Gradient Boosting|Boosting trees)": AdaBoostM1 with '
    "DecisionStump on Weka's diabetes.arff, by 10-fold cross-validation with seed 1. Each fold is fitted once, with "
    "the most iterations; a smaller ensemble is its first members."
)


def diabetes_curve(run: Run) -> Reproduction:
    sizes = run.results.scores.dropna(subset="members_asked").set_index("members_asked")
    table = figures("diabetes-curve").rename(columns={"accuracy_percent": "published"})
    table["reproduced"] = table["iterations"].map(100 * sizes["accuracy"])
    table["status"] = status_of(table, TOLERANCE)
    return Reproduction(
        run=run,
        comparison=table,
        headline=f"{(table['status'] == 'match').sum()} of {len(table)} published values match.",
        summary=table,
        key="The published and reproduced values are accuracies in percent.",
        mismatches=int((table["status"] == "differs").sum()),
        sections=partial(_sections, table),
    )


def _sections(table: pd.DataFrame) -> list[Section]:
    from wekabench.experiments.published.charts import plot_over_line

    chart = plot_over_line(table, "iterations", title="Boosted decision stumps on diabetes", label="Accuracy (%)")
    return [Section("The curve", [_METHOD, Chart(chart)])]
