from typing import Any

from wekabench.cli.experiments import print_experiment
from wekabench.cli.output import JsonFlag
from wekabench.cli.study_options import runs_a_study


@runs_a_study(out="balance", classifiers="J48", ensembles="each sampler and, given costs, CostSensitiveClassifier")
def balance(study: dict[str, Any], as_json: JsonFlag = False) -> None:
    """Compare sampling and cost-sensitive learning on data with unbalanced classes."""
    from wekabench.api import laboratory

    print_experiment(laboratory.balance(**study), as_json)
