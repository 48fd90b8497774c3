"""`make test-seeds`: the solutions pass, and the notebooks' claims hold, on seeds 0 to 4."""

import pandas as pd
import pytest

import course_utils as cu
from course_utils.exercises import exercises_of
from course_utils.exercises.wildlife_reports import effects
from projects import solution_a, solution_b, solution_c, solution_c_keras
from projects.notebooks import CLAIMS, run_project

pytestmark = pytest.mark.usefixtures("seeded")
SOLUTIONS = {
    "A_house_prices": lambda: [solution_a.train_model],
    "B_audit": lambda: solution_b.functions_with(solution_b.FIXES.values()).values(),
    "C_wildlife_reports": lambda: [solution_c.train_model],
}


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("name", SOLUTIONS)
def test_the_reference_solution_passes(name, seed, record_property):
    (project,) = exercises_of(name).values()
    verdict = project.judge(*SOLUTIONS[name](), seed=seed)
    record_property("report", f"{name}\n{verdict.message}")
    assert verdict.state == "right", verdict.message


@pytest.mark.parametrize("seed", range(1, 5))
@pytest.mark.parametrize("name", CLAIMS)
def test_the_claims_hold(name, seed, tmp_path):
    run_project(name, tmp_path, seed)


def test_a_saved_model_passes_project_c(record_property):
    verdict = effects.judge(solution_c_keras.train_model)
    record_property("report", f"C_wildlife_reports, with Keras\n{verdict.message}")
    assert verdict.state == "right", verdict.message


def test_training_on_some_of_the_later_reports_fails_project_c():
    later = cu.load_wildlife().query("date >= '1996'").sample(frac=0.3, random_state=0)
    later = later.fillna({"effect": "None reported", "remarks": ""})
    verdict = effects.judge(
        lambda reports, folder: solution_c.train_model(pd.concat([reports, later]), folder)
    )
    assert verdict.state == "wrong" and "shuffled labels" in verdict.message, verdict.message
