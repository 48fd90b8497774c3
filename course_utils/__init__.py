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
    format_share,
    percent_tick,
    show,
    show_confusion,
    show_curves,
    show_differences,
    show_results,
)
from course_utils.figures.regions import draw_regions
from course_utils.processes import in_new_process
from course_utils.scores import compare_models, difference_table, fold_table, score_table
from course_utils.session import (
    chatter_hidden,
    check_number,
    cpu_has_bfloat16,
    lesson_folder,
    progress,
    scratch_folder,
    setup,
)
from course_utils.tables.cleaning import clean_table, find_missing_codes
from course_utils.tables.folder import (
    check_output_folder,
    run_saved_script,
    save_results,
    script_arguments,
)
from course_utils.tables.groups import find_group, group_rows
from course_utils.tables.labels import encode_label
from course_utils.tables.new_rows import example_file, profile_features, read_new_rows
from course_utils.tables.parameters import column_name, column_names, watch_parameters
from course_utils.tables.reading.reader import read_like, read_table, read_with_schema
from course_utils.tables.splitting import split_rows
from course_utils.tables.summary import (
    choose_features,
    describe_table,
    figure_labels,
    score_alone,
    shortlist,
)
from course_utils.tables.writer import write_table
from course_utils.tfds_data import tfds_folder

__all__ = [
    "COLOURS",
    "chatter_hidden",
    "check_number",
    "check_output_folder",
    "choose_features",
    "clean_table",
    "column_name",
    "column_names",
    "compare_models",
    "cpu_has_bfloat16",
    "data_file",
    "describe_table",
    "difference_table",
    "draw_regions",
    "encode_label",
    "example_file",
    "figure_labels",
    "find_group",
    "find_missing_codes",
    "fold_table",
    "format_share",
    "group_rows",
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
    "profile_features",
    "progress",
    "read_like",
    "read_new_rows",
    "read_table",
    "read_with_schema",
    "run_saved_script",
    "save_results",
    "score_alone",
    "score_table",
    "scratch_folder",
    "script_arguments",
    "setup",
    "shortlist",
    "show",
    "show_confusion",
    "show_curves",
    "show_diagram",
    "show_differences",
    "show_results",
    "split_rows",
    "tfds_folder",
    "watch_parameters",
    "write_table",
]
