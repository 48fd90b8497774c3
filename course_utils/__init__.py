"""The chores that the lessons share. Importing this package does not import TensorFlow."""

from course_utils.datasets import (
    data_file,
    load_abalone,
    load_adult,
    load_heart,
    load_iris,
    load_penguins,
    load_sentence_polarity,
    tfds_folder,
)
from course_utils.diagrams import show_diagram
from course_utils.plots import show, show_confusion, show_curves, show_results
from course_utils.scores import fold_table, score_table
from course_utils.session import check_number, progress, scratch_folder, setup

__all__ = [
    "check_number",
    "data_file",
    "fold_table",
    "load_abalone",
    "load_adult",
    "load_heart",
    "load_iris",
    "load_penguins",
    "load_sentence_polarity",
    "progress",
    "score_table",
    "scratch_folder",
    "setup",
    "show",
    "show_confusion",
    "show_curves",
    "show_diagram",
    "show_results",
    "tfds_folder",
]
