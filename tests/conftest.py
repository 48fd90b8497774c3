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
