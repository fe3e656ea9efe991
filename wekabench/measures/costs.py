"""What the mistakes cost."""

import numpy as np

from wekabench.data.table import Floats
from wekabench.measures.scores import Pooled

#: Less is better for both.
COSTS = ("total_cost", "average_cost")


def cost_scores(pooled: Pooled, matrix: Floats) -> dict[str, float]:
    """``matrix`` has actual classes down. As in Weka, an unclassified row costs its class's dearest mistake."""
    unclassified = np.isnan(pooled.decided)
    dearest = matrix.max(axis=1)[pooled.actual[unclassified].astype(np.intp)]
    total = float((pooled.confusion * matrix).sum() + dearest @ pooled.weights[unclassified])
    weight = pooled.weights.sum()
    return dict(zip(COSTS, (total, total / weight if weight else np.nan), strict=True))
