"""Chores around YDF: draw a tree, and say whether a forest can be exported here."""

import importlib.util
import itertools
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import ydf
from matplotlib.colors import to_rgba

from course_utils.figures.plots import COLOURS, format_share, show


def show_tree(model: ydf.RandomForestModel, caption: str) -> None:
    """Draw a small classification tree, such as `ydf.CartLearner(max_depth=3, ...)` trains.

    Unlike YDF's own `plot_tree`, the picture shows offline and on GitHub.
    """
    if model.task() != ydf.Task.CLASSIFICATION or not isinstance(model, ydf.RandomForestModel):
        raise ValueError("show_tree draws classification trees. Try `model.print_tree()`.")
    figure, axes = plt.subplots()
    leaves = itertools.count()

    def draw(node: Any, depth: int) -> float:
        rows = f"{node.value.num_examples:.0f} rows"
        if node.is_leaf:
            x, best = float(next(leaves)), int(np.argmax(node.value.probability))
            share = format_share(node.value.probability[best])
            words = f"{model.label_classes()[best]}\n{share} of {rows}"
            fill = 0.3 * np.array(to_rgba(COLOURS[best % len(COLOURS)])) + 0.7
        else:
            ends = {"no": draw(node.neg_child, depth + 1), "yes": draw(node.pos_child, depth + 1)}
            x = sum(ends.values()) / 2
            for answer, end in ends.items():
                axes.plot([x, end], [-depth, -depth - 1], color=COLOURS[-1])
                middle = (x + end) / 2, -depth - 0.5
                axes.text(*middle, answer, ha="center", va="center", size=9, backgroundcolor="w")
            # YDF ends a question with its score, in square brackets.
            question = node.condition.pretty(model.data_spec()).rpartition(" [")[0]
            words, fill = f"{question}?\n{rows}", np.ones(4)
        box = {"boxstyle": "round,pad=0.45", "facecolor": fill, "edgecolor": COLOURS[-1]}
        axes.text(x, -depth, words, ha="center", va="center", size=9, bbox=box, parse_math=False)
        return x

    draw(model.get_tree(0).root, 0)
    width, depth = next(leaves), -min(text.get_position()[1] for text in axes.texts)
    axes.set(xlim=(-0.5, width - 0.5), ylim=(-depth - 0.3, 0.3))
    axes.axis("off")
    figure.set_size_inches(1.7 * width, 1.1 * depth + 0.8)
    show(figure, caption)


def can_export_forests() -> bool:
    """Say whether `ydf-tf`, which puts a forest into TensorFlow, is installed. If not, say why."""
    installed = importlib.util.find_spec("ydf_tf") is not None
    if not installed:
        print(
            "Skipped: putting a forest into TensorFlow needs the package ydf-tf, which is not "
            "installed. It is built only for Linux, and for macOS 26 or later. On an older Mac, "
            "run this part on Colab. The rest of the lesson works here."
        )
    return installed
