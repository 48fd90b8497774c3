"""Boxes and arrows, for the places where a reader would rather look than read."""

from collections.abc import Sequence
from itertools import pairwise

import matplotlib.pyplot as plt

from course_utils.figures.plots import COLOURS, show


def show_diagram(chains: Sequence[Sequence[str]], caption: str, stress: Sequence[str] = ()) -> None:
    """Draw each chain of labels as a row of boxes, joined by arrows.

    A label that occurs twice is one box, so chains can branch, merge and loop. An empty label
    leaves a gap, and one that ends in a colon is a heading. Boxes in `stress` stand out.
    """
    places: dict[str, tuple[int, int]] = {}
    for row, chain in enumerate(chains):
        for column, label in enumerate(chain):
            if label:
                places.setdefault(label, (column, -row))
    columns, rows = (max(abs(place[axis]) for place in places.values()) + 1 for axis in (0, 1))
    arrows = dict.fromkeys(
        pair
        for chain in chains
        for pair in pairwise(label for label in chain if label and not label.endswith(":"))
    )
    loops = [(a, b) for a, b in arrows if places[b][0] < places[a][0]]
    height = rows + (0.6 if loops else 0)
    figure, axes = plt.subplots(figsize=(1.55 * columns, 0.8 * height + 0.1))
    axes.set(xlim=(-0.5, columns - 0.5), ylim=(0.5 - height, 0.5))
    axes.axis("off")

    boxes = {}
    for label, place in places.items():
        fill, edge = ("#FCEFD1", COLOURS[1]) if label in stress else ("#E3F0F8", COLOURS[0])
        box = {"boxstyle": "round,pad=0.45", "facecolor": fill, "edgecolor": edge}
        look: dict = {"weight": "bold"} if label.endswith(":") else {"bbox": box}
        text = axes.text(*place, label.rstrip(":"), ha="center", va="center", size=9, **look)
        boxes[label] = text.get_bbox_patch()
    for start, end in arrows:
        style = {"arrowstyle": "-|>", "color": "#444444", "shrinkA": 2, "shrinkB": 2}
        style |= {"patchA": boxes[start], "patchB": boxes[end]}
        if (start, end) in loops:
            style["connectionstyle"] = "arc,angleA=-90,angleB=-90,armA=65,armB=65,rad=12"
        axes.annotate("", places[end], places[start], arrowprops=style)
    show(figure, caption)
