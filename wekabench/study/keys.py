"""The keys under which the store files folds."""

import hashlib
import json

from wekabench.data.table import Table
from wekabench.learners.base import Learner
from wekabench.resampling.folds import Resampling
from wekabench.weka.settings import weka_identity


def checksum(*facts: object) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True, default=str).encode()).hexdigest()


def environment() -> object:
    """What outside a study decides its numbers. Needs no Java."""
    return weka_identity()


def cell_key(table: Table, learner: Learner, resampling: Resampling) -> str:
    return checksum(table.digest, learner.identity, resampling.identity, weka_identity())
