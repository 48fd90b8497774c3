"""Decision regions: the class that a model predicts at every point of a plane."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from numpy.typing import ArrayLike

from course_utils.figures.plots import COLOURS


def draw_regions(
    axes: Axes,
    predict: Callable[[np.ndarray], ArrayLike],
    points: ArrayLike,
    labels: ArrayLike,
    names: Sequence[str],
) -> None:
    """Colour `axes` by predicted class, and draw the `points` with their true `labels` on top.

    `points` has two columns. `predict` takes such an array, and returns a class number for each
    row. Class `i` is called `names[i]`; `axes.legend()` shows these names.
    """
    points, labels = np.asarray(points, "float32"), np.asarray(labels)
    margin = 0.06 * np.ptp(points, axis=0)
    edges = np.linspace(points.min(axis=0) - margin, points.max(axis=0) + margin, 200)
    x, y = np.meshgrid(*edges.T)
    grid = np.column_stack([x.ravel(), y.ravel()]).astype("float32")
    classes, colours = np.reshape(predict(grid), x.shape), ListedColormap(COLOURS[: len(names)])
    axes.pcolormesh(x, y, classes, cmap=colours, vmin=0, vmax=len(names) - 1, alpha=0.22)
    for number, name in enumerate(names):
        look: dict = {"marker": "os^Dv<>"[number], "edgecolors": "white", "linewidths": 0.4}
        across, up = points[labels == number].T
        axes.scatter(across, up, s=20, color=COLOURS[number], label=name, **look)
    axes.grid(False)
