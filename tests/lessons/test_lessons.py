import pandas as pd
import pytest

from course_cli.files import cells_tagged, read_notebook
from support.lessons import LESSONS, run_with_claims

each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)


@each_lesson
def test_lesson(lesson, lesson_seed, tmp_path, record_property):
    notebook = read_notebook(lesson)
    if lesson_seed is not None:
        (parameters,) = cells_tagged(notebook, "parameters")
        parameters.source += f"\nseed = {lesson_seed}"
    # The stored outputs belong to seed 0, so on other seeds only the claims count.
    run = run_with_claims(notebook, lesson.stem, tmp_path, compare_outputs=not lesson_seed)
    if (tmp_path / "results.csv").exists():
        results = pd.read_csv(tmp_path / "results.csv", index_col=0)
        record_property("scores", (lesson.stem, results["score"].to_dict()))
    if run.returncode:
        pytest.fail(run.stdout, pytrace=False)

    assert [path.name for path in (tmp_path / "lesson").iterdir()] == [lesson.name]
    if lesson != LESSONS[0]:
        assert results.index[0] == "baseline" and list(results) == ["score", "low", "high"]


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
