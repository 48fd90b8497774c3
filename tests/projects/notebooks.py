"""Run a project's notebook under nbval, and then assert what its text says about the results."""

import pytest
from nbformat.v4 import new_code_cell

from course_cli.files import read_notebook
from course_utils.paths import NOTEBOOKS
from support.lessons import run_nbval, set_parameters

CLAIMS = {
    "A_house_prices": """
assert houses.shape[1] - 1 == 77 and houses["price"].max() > 3 * houses["price"].median()
assert results.loc["area rule", "high"] < results.loc["baseline", "low"]
assert 1.8 < results.loc["area rule", "score"] / exercises.MARKING.pass_mark < 2.5
_held = [np.mean((b[:, 0] <= held_out_scores) & (held_out_scores <= b[:, 1]))
         for b in intervals.values()]
assert _held[0] < 0.9 and 0.93 < _held[1] < 0.97, _held
assert seed or len(train_houses.query("area > 4500 and price < 200_000")) == 3
""",
    "B_audit": """
assert 0.87 < scores["accuracy"] < 0.93 and scores["baseline"] == 0.5
assert set(flights.groupby("month")["late"].mean().nsmallest(3).index) == {9, 10, 11}
assert late_share.iloc[-3:].mean(axis=None) > 2 * late_share.iloc[:2].mean(axis=None)
""",
    "C_wildlife_reports": """
from sklearn.metrics import f1_score as _f1
_shares = train_reports["effect"].value_counts(normalize=True)
assert 0.88 < _shares["None reported"] < 0.92 and _shares["Engine Shut Down"] < 0.01
assert 0.18 < results.loc["baseline", "score"] < 0.2 < results.loc["two columns", "score"] < 0.3
_by_library = _f1(validation_reports["effect"], simple_predictions, average="macro")
assert np.isclose(results.loc["two columns", "score"], _by_library)
_example = project.judge(train_two_columns, seed=seed).message
assert "✗ 3." in _example and (seed or "missed: the score is better" in _example)
assert max(columns["precision"][1:]) < 0.25 and 24 <= columns["rows"][-1] <= 48
""",
}


def read_project(name):
    return read_notebook(NOTEBOOKS / "projects" / f"{name}.ipynb")


def run_project(name, folder, seed=0):
    notebook = set_parameters(read_project(name), seed=seed)
    notebook.cells.append(new_code_cell(CLAIMS[name]))
    run = run_nbval(notebook, name, folder, compare_outputs=seed == 0)
    if run.returncode:
        pytest.fail(run.stdout, pytrace=False)
    assert [path.name for path in (folder / "lesson").iterdir()] == [f"{name}.ipynb"]
