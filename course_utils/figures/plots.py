"""The look of the figures, and the plots that several lessons need."""

import html
import io
from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ["#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#666666"]


def use_course_style() -> None:
    """Give every later matplotlib figure the course's look."""
    plt.rc("figure", figsize=(6.4, 3.6), dpi=110)
    plt.rc("figure.constrained_layout", use=True)
    plt.rc("axes", grid=True, axisbelow=True, titlesize=11, prop_cycle=plt.cycler(color=COLOURS))
    plt.rc("axes.spines", top=False, right=False)
    plt.rc("grid", color="#EBEBEB")


def show(figure: Figure, caption: str) -> None:
    """Display a figure with `caption` under it, and as its alt text."""
    png = io.BytesIO()
    figure.savefig(png, format="png", metadata={"Software": None})
    plt.close(figure)
    picture = {"image/png": png.getvalue(), "text/plain": "<Figure>"}
    display(picture, metadata={"image/png": {"alt": caption}}, raw=True)
    # Not every viewer passes alt text on, and a caption serves all readers.
    words = {"text/html": f"<p><em>{html.escape(caption)}</em></p>", "text/plain": caption}
    display(words, raw=True)


def format_share(share: float, decimals: int = 0) -> str:
    """Write a share as a percentage, with more decimals if rounding would give 0% or 100%."""
    while 0 < share < 1 and round(100 * share, decimals) in (0, 100):
        decimals += 1
    return f"{100 * share:.{decimals}f}%"


def percent_tick(share: float, _position: float) -> str:
    """Write 0.86 as "86%". Use it as in `axes.yaxis.set_major_formatter(cu.percent_tick)`."""
    return f"{100 * share:g}%"  # PercentFormatter's "76.0%" crowds a narrow axis


def show_results(
    results: pd.DataFrame, caption: str, metric: str = "Accuracy", percent: bool = True
) -> None:
    """Display a `results` table, and draw each score with its range beside the baseline."""
    display(results.map(format_share, decimals=1) if percent else results.map("{:.3f}".format))
    figure, axes = plt.subplots(figsize=(6.4, 0.9 + 0.36 * len(results)))
    rows = np.arange(len(results))
    colours = [COLOURS[-1]] + [COLOURS[0]] * (len(results) - 1)
    axes.axvline(results["score"].iloc[0], color=COLOURS[-1], linestyle=":")
    axes.hlines(rows, results["low"], results["high"], colors=colours)
    axes.scatter(results["score"], rows, color=colours, zorder=3)
    axes.set_yticks(rows, results.index)
    axes.set(xlabel=metric, ylim=(len(results) - 0.5, -0.5))
    if percent:
        axes.xaxis.set_major_formatter(percent_tick)
    show(figure, caption)


def show_differences(differences: pd.DataFrame, percent: bool = True) -> None:
    """Display a `difference_table`, in percentage points unless `percent` is false."""
    display(differences.map(("{:+.1%}" if percent else "{:+.3f}").format))


def show_curves(panels: Mapping[str, Mapping[str, Sequence[float]]], caption: str) -> None:
    """Draw values by epoch, as in `{"Loss": {"training": [...], "validation": [...]}}`.

    Each key of `panels` labels the vertical axis of one panel.
    """
    size = (max(6.4, 4.0 * len(panels)), 3.2)
    figure, row = plt.subplots(1, len(panels), figsize=size, squeeze=False)
    for axes, (quantity, curves) in zip(row[0], panels.items(), strict=True):
        for index, (name, values) in enumerate(curves.items()):
            dashes = ["-", "--", "-.", ":"][index % 4]
            marker = "o" if len(values) < 10 else ""  # one value alone would draw no line
            axes.plot(range(1, len(values) + 1), values, dashes, marker=marker, label=name)
        axes.set(xlabel="Epoch", ylabel=quantity)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
        if "accuracy" in quantity.lower():
            axes.yaxis.set_major_formatter(percent_tick)
        axes.legend()
    show(figure, caption)


def show_confusion(
    labels: ArrayLike, predicted: ArrayLike, names: Sequence[str], caption: str
) -> None:
    """Draw the confusion matrix. Class `i` is called `names[i]`."""
    from sklearn.metrics import ConfusionMatrixDisplay

    side = 2.2 + 0.4 * len(names)
    figure, axes = plt.subplots(figsize=(side + 0.8, side))
    ConfusionMatrixDisplay.from_predictions(
        labels,
        predicted,
        labels=range(len(names)),
        display_labels=names,
        values_format="d",
        cmap="Blues",
        colorbar=False,
        ax=axes,
    )
    axes.set(xlabel="Predicted class", ylabel="True class")
    axes.grid(False)
    show(figure, caption)
