"""A decision tree as a picture.

It grows from left to right with one line for each leaf, so that no two labels can meet however long they are.
"""

import heapq
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.text import Text

from wekabench.analysis.learned.outline import Outline
from wekabench.analysis.learned.terms import Condition, worded
from wekabench.errors import UsageError
from wekabench.ports.portable.base import decided
from wekabench.ports.portable.linear import ModelTree
from wekabench.report.style import (
    FONT_POINTS,
    INK,
    MUTED,
    PALETTE,
    PAPER,
    figure_of,
    literal,
    new_axes,
    styled,
    text_inches,
)
from wekabench.wording import counted

#: More would make a picture too tall for a PNG file.
MOST_LEAVES = 1000
#: A node with more branches shows its heaviest, and the rest as one.
_MOST_BRANCHES = 20
# In inches.
_LINE, _BOX, _PAD, _STEM, _TITLE = 0.28, 0.19, 0.06, 0.1, 0.3
_SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠"}


@dataclass
class _Box:
    #: The tree's nodes that it stands for: one, or several branches that are drawn as one.
    nodes: list[int]
    #: What is written on the branch that leads to it.
    answer: str = ""
    children: "list[_Box]" = field(default_factory=list)
    text: str = ""
    #: Whether it hides tests.
    folded: bool = False
    fill: tuple[float, ...] = to_rgb(PAPER)
    #: Where its branch starts, its own left and right edges, and its middle line.
    start: float = 0
    left: float = 0
    right: float = 0
    line: float = 0


class _Label(Text):
    """Text that starts at its place, and so is drawn without the measuring that takes a third of a picture's time."""

    def draw(self, renderer: RendererBase) -> None:
        text, place = self.get_text(), (self.get_horizontalalignment(), self.get_verticalalignment())
        dressed = self.get_rotation() or self.get_bbox_patch() or self.get_path_effects() or self.get_usetex()
        plain = place == ("left", "baseline") and not (dressed or self.get_clip_on() or {"$", "\n"} & set(text))
        if not (plain and text and self.get_visible() and isinstance(renderer, RendererAgg)):
            super().draw(renderer)
            return
        agg: Any = renderer
        (x, y), pen = self.get_transform().transform(self.get_position()), agg.new_gc()
        pen.set_foreground(self.get_color())
        pen.set_alpha(self.get_alpha())
        agg.draw_text(pen, x, agg.height - y, text, self.get_fontproperties(), 0, mtext=self)


@styled()
def plot_tree(outline: Outline, title: str, *, leaves: int = 100, depth: int = 20, ax: Axes | None = None) -> Axes:
    """Draw the branches with the most training rows, up to ``leaves`` lines and ``depth`` tests."""
    if not 1 <= leaves <= MOST_LEAVES:
        raise UsageError(f"A picture can have 1 to {MOST_LEAVES:,} leaves, not {leaves}; the rules list them all.")
    boxes = _opened(outline, leaves, depth)
    _describe(outline, boxes)
    width, height = _place(boxes)
    hidden = any(box.folded for box in boxes)
    what = "rows/errors" if outline.traced.header.labels else "rows"
    note = f"{counted(len(outline.leaves), 'leaf').replace('leafs', 'leaves')}{', not all shown' if hidden else ''}"
    title = f"{literal(title, most=40)} for {literal(outline.traced.header.target_attribute.name, most=30)}: {note}"
    title += "" if np.isnan(outline.tree.weight[outline.root]) else f" ({what})"
    width, scale = max(width, 1.25 * text_inches([title])), 1.0
    if ax is None:
        ax = new_axes(width, height + _TITLE, margins=(0, 0, 0, _TITLE))
    else:
        room = ax.get_position().size * figure_of(ax).get_size_inches()
        scale = min(room[0] / width, room[1] / height, 1.5)
        width, height = room[0] / scale, room[1] / scale
    _draw(ax, boxes, FONT_POINTS * scale)
    ax.set(xlim=(0, width), ylim=(height, 0))
    ax.set_axis_off()
    ax.set_title(title, x=_PAD / width)
    return ax


def _opened(outline: Outline, leaves: int, depth: int) -> list[_Box]:
    """The boxes to draw, each before its children."""
    boxes, lines, weight = [_Box([outline.root])], 1, outline.tree.weight
    waiting = [(0.0, 0, 0)]
    while waiting:
        _, place, level = heapq.heappop(waiting)
        children = _children(outline, boxes[place].nodes[0]) if level < depth else []
        if children and (lines + len(children) - 1 <= leaves or not place):
            boxes[place].children, lines = children, lines + len(children) - 1
            for child in children:
                if len(child.nodes) == 1:
                    heapq.heappush(waiting, (-np.nan_to_num(weight[child.nodes[0]]), len(boxes), level + 1))
                boxes.append(child)
    return boxes


def _children(outline: Outline, node: int) -> list[_Box]:
    """A box for each branch, but one for all those that no row took, and one for the lightest of very many."""
    branches, weight = outline.branches(node), outline.tree.weight
    empty = {child for child, _ in branches if weight[child] == 0}
    light = set(
        sorted((child for child, _ in branches if child not in empty), key=lambda c: -weight[c])[_MOST_BRANCHES:]
    )
    groups = [group for group in (light, empty) if len(group) > 1]
    apart = [_Box([child], _answer(c)) for child, c in branches if not any(child in group for group in groups)]
    return apart + [_Box(sorted(group), f"{len(group):,} other labels") for group in groups]


def _answer(condition: Condition) -> str:
    _, comparison, value = condition
    if isinstance(value, float) and comparison not in ("==", "!="):
        return f"{_SIGNS.get(comparison, comparison)} {value:.7g}"
    return literal(worded(("", _SIGNS.get(comparison, comparison), value)).strip().removeprefix("= "), most=36)


def _describe(outline: Outline, boxes: list[_Box]) -> None:
    tree, traced = outline.tree, outline.traced
    numbers = {leaf: number for number, leaf in enumerate(outline.leaves, 1)}
    sizes = np.where(tree.column < 0, 1, 0)
    for node in np.flatnonzero(tree.column >= 0)[::-1].tolist():
        sizes[node] = sizes[tree.first[node] : tree.first[node] + tree.branches[node]].sum()
    ends = [box for box in boxes if not box.children]
    answers = [np.average(tree.answers_at(np.array(box.nodes)), 0, _weights(tree.weight[box.nodes])) for box in ends]
    for box in boxes:
        if box.children:
            box.text = literal(traced.terms[tree.column[box.nodes[0]]].attribute.name, most=36)
    low, high = np.nanmin(answers), np.nanmax(answers)
    for box, answer in zip(ends, answers, strict=True):
        weight, size, strength = tree.weight[box.nodes].sum(), int(sizes[box.nodes].sum()), 0.0
        whole, count, hue = size == 1 or weight == 0, f"{round(weight, 2):,.10g}", 0
        if traced.header.labels:
            hue = int(decided(answer[None], traced.threshold)[0])
            box.text, strength = literal(traced.named([hue])[0], most=36), 0.5 * answer[hue]
            wrong = round(outline.errors[box.nodes[0]] if whole else weight * (1 - answer[hue]), 2)
            count += f"/{wrong:,.10g}" if wrong > 0 else ""
        elif isinstance(traced.model, ModelTree):
            box.text = f"rule {numbers[box.nodes[0]]}" if whole else ""
        else:
            box.text, strength = f"{answer[0]:.4g}", 0.05 + 0.5 * np.nan_to_num((answer[0] - low) / (high - low or 1))
        box.text, box.folded = box.text if whole else f"… {size:,} leaves: {box.text}".removesuffix(": "), not whole
        box.text += "" if np.isnan(weight) else f" ({count})"
        strength = max(strength * (1 if whole and weight != 0 else 0.35), 0.08)
        box.fill = tuple(1 - strength * (1 - np.array(to_rgb(PALETTE[hue % len(PALETTE)]))))


def _weights(weight: np.ndarray) -> np.ndarray | None:
    return weight if weight.sum() > 0 else None


def _inches(text: str) -> float:
    return 1.06 * text_inches([text]) + 2 * _PAD


def _place(boxes: list[_Box]) -> tuple[float, float]:
    """Give each box its place. Returns the width and height of them all."""
    boxes[0].start = boxes[0].left = _PAD
    for box in boxes:
        box.right = box.left + _inches(box.text)
        # Leaves line up. The others keep as far left as they can, since all that follows them adds to the width.
        widest = max((_inches(child.answer) for child in box.children if not child.children), default=0)
        for child in box.children:
            room = _inches(child.answer) if child.children else widest
            child.start, child.left = box.right + _STEM, box.right + _STEM + room
    lines, waiting = 0, [boxes[0]]
    while waiting:
        box = waiting.pop()
        waiting += reversed(box.children)
        if not box.children:
            box.line, lines = (lines + 0.7) * _LINE, lines + 1
    for box in reversed(boxes):
        if box.children:
            box.line = (box.children[0].line + box.children[-1].line) / 2
    return max(box.right for box in boxes) + _PAD, (lines + 0.4) * _LINE


def _draw(ax: Axes, boxes: list[_Box], points: float) -> None:
    wires = [
        [(b.right, b.line), (c.start, b.line), (c.start, c.line), (c.left, c.line)] for b in boxes for c in b.children
    ]
    ax.add_collection(LineCollection(wires, colors=MUTED, linewidths=0.7, zorder=1), autolim=False)
    edges = [(box.left, box.right, box.line - _BOX / 2, box.line + _BOX / 2) for box in boxes]
    corners = [[(left, top), (right, top), (right, bottom), (left, bottom)] for left, right, top, bottom in edges]
    frames = [INK if box.children else MUTED if box.folded else box.fill for box in boxes]
    fills = [box.fill for box in boxes]
    ax.add_collection(PolyCollection(corners, facecolors=fills, edgecolors=frames, linewidths=0.7), autolim=False)
    for box in boxes:
        ax.add_artist(_Label(box.left + _PAD, box.line + 0.045, box.text, size=points, clip_on=False))
        if box.answer:
            ax.add_artist(_Label(box.start + _PAD, box.line - 0.035, box.answer, size=points * 0.9, clip_on=False))
