"""What REPTree has besides growing: columns sorted once, and pruning on rows that were held out."""

import math

from wekabench.ports.kernels.compiler import addresses, kernel
from wekabench.ports.kernels.records import Bags, Data, Desk, Flat, Nodes
from wekabench.ports.kernels.sorting import sort_like_weka
from wekabench.ports.kernels.walks import child_for


@kernel
def fill_places(data: Data, desk: Desk, places: Flat) -> None:
    """Each row's place in each column of numbers, were all rows sorted by it as in Weka."""
    data, desk = addresses(data), addresses(desk)
    for column in range(data.width + 1):
        if not data.nominal[column] and not desk.stop[0]:
            for row in range(data.size):
                desk.rows[row], desk.order[row] = row, row
            sort_like_weka(desk, data.size, data.ranks, column * data.size)
            for place in range(data.size):
                places[column * data.size + desk.order[place]] = place


@kernel
def prune_on(
    data: Data, nodes: Nodes, held: Bags, guesses: Flat, counts: Flat, errors: Flat, waiting: Flat, parts: Flat
) -> None:
    """Count the held-out rows at each node, then make a leaf of each subtree that does no better on them than one."""
    data, nodes, held = addresses(data), addresses(nodes), addresses(held)
    for place in range(held.size):
        row = held.rows[place]
        label = data.ranks[data.target * data.size + row]
        waiting[0], parts[0], top = 0, held.weights[place], 1
        while top:
            top -= 1
            node, part = int(waiting[top]), parts[top]
            counts[node * data.classes + label] += part
            errors[node] += part * (guesses[node] != label)
            column = nodes.column[node]
            if column < 0:
                continue
            rank = data.ranks[column * data.size + row]
            value = data.distinct[data.starts[column] + rank]
            if not math.isnan(value):
                waiting[top] = child_for(nodes, node, value)
                top += 1
                continue
            for child in range(nodes.first[node], nodes.first[node] + nodes.branches[node]):
                waiting[top], parts[top] = child, part * nodes.share[child]
                top += nodes.share[child] > 0
    for node in range(len(errors) - 1, -1, -1):
        below = 0.0
        for child in range(nodes.first[node], nodes.first[node] + nodes.branches[node]):
            below += errors[child]
        if nodes.branches[node] and below < errors[node]:
            errors[node] = below
        else:
            nodes.column[node], nodes.branches[node] = -1, 0
