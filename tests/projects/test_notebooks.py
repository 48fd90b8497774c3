import pytest

from course_cli.files import cells_tagged
from course_utils.exercises import exercises_of
from projects.notebooks import CLAIMS, read_project, run_project

each_project = pytest.mark.parametrize("name", CLAIMS)


@each_project
def test_an_untouched_project_runs(name, tmp_path):
    run_project(name, tmp_path)


@each_project
def test_a_project_is_stored_with_clean_outputs_and_one_starter(name):
    notebook = read_project(name)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert not any(output.get("name") == "stderr" for cell in code for output in cell.outputs)
    assert len(cells_tagged(notebook, "thumbnail")) == 1

    (cell,) = cells_tagged(notebook, "exercise")
    project = exercises_of(name)[cell.metadata.exercise]
    assert f"{', '.join(project.function_names)}, seed=seed" in cell.source
    assert len(project.hints) == 6  # as its text says
    start = "✗ Not yet" if "debugging" in cell.metadata.tags else "○ Not tried"
    assert cell.outputs[-1].text.startswith(start)
    # nbval masks decimals, so it would not notice an old pass mark in the stored brief.
    assert any(
        output.get("text") == f"{project.targets}\n" for cell in code for output in cell.outputs
    )
