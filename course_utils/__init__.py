"""The chores that the lessons share. Importing this package does not import TensorFlow."""

from course_utils.datasets import (
    data_file,
    load_abalone,
    load_adult,
    load_flights,
    load_heart,
    load_houses,
    load_iris,
    load_penguins,
    load_sentence_polarity,
    load_wildlife,
)
from course_utils.figures.diagrams import show_diagram
from course_utils.figures.plots import (
    COLOURS,
    percent_tick,
    show,
    show_confusion,
    show_curves,
    show_differences,
    show_results,
)
from course_utils.figures.regions import draw_regions
from course_utils.processes import in_new_process
from course_utils.scores import difference_table, fold_table, score_table
from course_utils.session import (
    chatter_hidden,
    check_number,
    lesson_folder,
    progress,
    scratch_folder,
    setup,
)
from course_utils.tables.reader import read_table
from course_utils.tables.summary import (
    check_like,
    check_times,
    choose_task,
    describe_table,
    figure_labels,
    score_alone,
)
from course_utils.tables.types import check_names
from course_utils.tables.writer import results_folder, write_table
from course_utils.tfds_data import tfds_folder

__all__ = [
    "COLOURS",
    "chatter_hidden",
    "check_like",
    "check_names",
    "check_number",
    "check_times",
    "choose_task",
    "data_file",
    "describe_table",
    "difference_table",
    "draw_regions",
    "figure_labels",
    "fold_table",
    "in_new_process",
    "lesson_folder",
    "load_abalone",
    "load_adult",
    "load_flights",
    "load_heart",
    "load_houses",
    "load_iris",
    "load_penguins",
    "load_sentence_polarity",
    "load_wildlife",
    "percent_tick",
    "progress",
    "read_table",
    "results_folder",
    "score_alone",
    "score_table",
    "scratch_folder",
    "setup",
    "show",
    "show_confusion",
    "show_curves",
    "show_diagram",
    "show_differences",
    "show_results",
    "tfds_folder",
    "write_table",
]
