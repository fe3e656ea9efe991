from typing import Any

from wekabench.cli.experiments import print_experiment
from wekabench.cli.output import JsonFlag
from wekabench.cli.study_options import runs_a_study


@runs_a_study(out="diagnose", classifiers="J48", folds="2", repeats="10")
def diagnose(study: dict[str, Any], as_json: JsonFlag = False) -> None:
    """Split errors into bias and variance, and see how good and how different ensembles' members are."""
    from wekabench.api import laboratory

    print_experiment(laboratory.diagnose(**study), as_json)
