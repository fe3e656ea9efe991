"""The parts that KEEL and Orange give to columns."""

import pandas as pd

from wekabench.data.faults import caution, option, shown
from wekabench.data.frames import LABELS, WEIGHT
from wekabench.data.options import Options


def in_roles(frame: pd.DataFrame, targets: list[str], unused: list[str], options: Options) -> pd.DataFrame:
    """The targets go last, where every program looks for them. An unused column stays only if ``types`` names it."""
    if unused := [name for name in unused if name not in (options.types or {})]:
        names = ", ".join(map(shown, unused[:5])) + (f" and {len(unused) - 5:,} more" if len(unused) > 5 else "")
        advice = option("types", {unused[0]: "string"}, f"{unused[0]}:string")
        caution(f"left out {names}, which the file keeps from models; to read one, name it as in {advice}")
    last = [*targets, *[WEIGHT] * (WEIGHT in frame)]
    moved = {*unused, *last}
    order = [*(name for name in frame.columns if name not in moved), *last]
    if order != frame.columns.tolist():
        frame = frame.reindex(columns=order)
    if len(targets) > 1:
        frame.attrs[LABELS] = targets
    return frame
