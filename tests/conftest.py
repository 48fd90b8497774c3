import pandas as pd
import pytest

import course_utils


def pytest_addoption(parser):
    parser.addoption("--seeds", help="run the lessons' claims on these seeds, as in 0,1,2")


def pytest_generate_tests(metafunc):
    if "lesson_seed" in metafunc.fixturenames:
        seeds = metafunc.config.getoption("--seeds")
        metafunc.parametrize("lesson_seed", [int(s) for s in seeds.split(",")] if seeds else [None])


@pytest.fixture
def seeded():
    course_utils.setup(0)


def pytest_terminal_summary(terminalreporter, config):
    """After a run on several seeds, print the figures that the results page quotes."""
    reports = terminalreporter.getreports("passed") + terminalreporter.getreports("failed")
    runs = [
        value
        for report in reports
        for key, value in getattr(report, "user_properties", [])
        if key == "scores"
    ]
    if config.getoption("--seeds") and runs:
        rows = [(lesson, *pair) for lesson, scores in runs for pair in scores.items()]
        table = pd.DataFrame(rows, columns=["lesson", "model", "score"])
        summary = table.groupby(["lesson", "model"])["score"].agg(["mean", "min", "max", "count"])
        terminalreporter.write_line(summary.round(4).to_string())
