import os
from itertools import chain

import pytest

import course_utils

# Test modules import TensorFlow before `setup` runs. It must round as it does in a lesson.
os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"


@pytest.fixture
def seeded():
    course_utils.setup(0)


@pytest.fixture(autouse=True)
def no_outer_make(monkeypatch):
    """Tests that run `make` must not inherit the ARGS of `make test ARGS=...`."""
    for name in ("MAKEFLAGS", "ARGS"):
        monkeypatch.delenv(name, raising=False)


def pytest_terminal_summary(terminalreporter):
    """Print what tests recorded as a "report": the scores that the results page quotes."""
    for report in chain(*map(terminalreporter.getreports, ["passed", "failed", "xfailed"])):
        for key, text in getattr(report, "user_properties", []):
            if key == "report":
                terminalreporter.write_line(f"\n{text}")
