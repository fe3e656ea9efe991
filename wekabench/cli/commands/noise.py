from typing import Any

from wekabench.cli.experiments import print_experiment
from wekabench.cli.output import JsonFlag
from wekabench.cli.study_options import runs_a_study


@runs_a_study(out="noise", classifiers="J48", noise="5, 10, 20, 30")
def noise(study: dict[str, Any], as_json: JsonFlag = False) -> None:
    """See how much each ensemble still helps as the training rows get noisier."""
    from wekabench.api import laboratory

    print_experiment(laboratory.noise(**study), as_json)
