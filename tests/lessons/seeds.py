"""`make test-seeds`: the claims hold on seeds 0 to 4, and the mean scores reach `means.py`."""

import runpy

import pandas as pd
import pytest

from course_cli.files import read_notebook
from support.lessons import LESSONS, TESTS, run_with_claims, set_parameters


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_five_seeds(lesson, tmp_path, record_property):
    runs, scores = {}, {}
    for seed in range(5):
        notebook = set_parameters(read_notebook(lesson), seed=seed)
        # The stored outputs belong to seed 0, and the exercises do not depend on the seed.
        runs[seed], scores[seed] = run_with_claims(
            notebook, lesson.stem, tmp_path / str(seed), compare_outputs=False, solutions=False
        )
    tables = {
        name: pd.DataFrame({seed: each.get(name) for seed, each in scores.items()})
        for name in scores[0]
    }
    for name, table in tables.items():
        report = table.assign(mean=table.mean(axis=1)).round(4).to_string()
        record_property("report", f"{lesson.stem}, {name}, by seed\n{report}")
    if failures := [f"Seed {seed}\n{run.stdout}" for seed, run in runs.items() if run.returncode]:
        pytest.fail("\n".join(failures), pytrace=False)
    if tables:
        means = {name: table.mean(axis=1) for name, table in tables.items()}
        runpy.run_path(str(TESTS / lesson.stem / "means.py"), means)
