import pytest
from nbformat.v4 import new_code_cell, new_notebook

from course_cli.files import read_notebook
from support.lessons import LESSONS, run_nbval, run_with_claims

each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)


@each_lesson
def test_lesson(lesson, tmp_path):
    run, scores = run_with_claims(read_notebook(lesson), lesson.stem, tmp_path)
    if run.returncode:
        pytest.fail(run.stdout, pytrace=False)
    assert [path.name for path in (tmp_path / "lesson").iterdir()] == [lesson.name]
    assert "results" in scores or lesson == LESSONS[0]


def test_a_line_that_cpp_code_writes_fails_a_lesson(tmp_path):
    source = "import os, time; os.write(2, b'E0000 from C++\\n'); time.sleep(0.5)"
    notebook = new_notebook(cells=[new_code_cell(source, execution_count=1)])
    run = run_nbval(notebook, "noisy", tmp_path, compare_outputs=True)
    assert run.returncode and "Unexpected output fields from running code: {'stderr'}" in run.stdout


@each_lesson
def test_stored_lesson_ran_cleanly_from_top_to_bottom(lesson):
    code = [cell for cell in read_notebook(lesson).cells if cell.cell_type == "code"]
    # nbval compares nothing in a cell without a count.
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    for cell in code:
        assert not {"raises-exception", "nbval-skip"} & set(cell.metadata.get("tags", []))
        assert "TF_USE_LEGACY_KERAS" not in cell.source
        assert "import tensorflow_decision_forests" not in cell.source
        for output in cell.outputs:
            assert output.output_type != "error" and output.get("name") != "stderr"
            if "image/png" in output.get("data", {}):
                assert output.metadata["image/png"]["alt"]
