"""Frames to and from python-weka-wrapper3's own ``Instances``."""

import logging
from typing import Any

import pandas as pd

from wekabench.data.dataset import target_name
from wekabench.data.frame_tables import decode, encode
from wekabench.data.frames import DECLARED, RELATION
from wekabench.weka.instances import fill, from_java, java_header
from wekabench.weka.jvm import start, translated


def to_instances(frame: pd.DataFrame, *, target: str | int | None = None) -> Any:
    """A frame as the wrapper's ``Instances``, with its types as they are and the class set (by default, last)."""
    start()
    # On import the wrapper configures logging, unless the root logger has a handler.
    guard = logging.NullHandler()
    logging.root.addHandler(guard)
    try:
        from weka.core import jvm
        from weka.core.dataset import Instances
    finally:
        logging.root.removeHandler(guard)
    jvm.started = True  # Its own start() would otherwise fail on the running Java.
    table = encode(frame, target_name(frame, target))
    with translated():
        data = fill(java_header(table.header), table)
    data.setRelationName(frame.attrs.get(RELATION, "data"))
    return Instances(data)


def from_instances(instances: Any) -> pd.DataFrame:
    """The wrapper's ``Instances`` as a frame."""
    with translated():
        frame = decode(from_java(instances.jobject))
    frame.attrs = {DECLARED: True, RELATION: str(instances.relationname)}
    return frame
