"""`course export`: its editions, and the folders that it will not replace."""

import os
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_cli import saved
from course_cli.cli import main
from course_cli.files import cells_tagged, lessons_of, notebooks_of, read_notebook
from course_utils.paths import ROOT
from support.commands import dead_links, exercise, lesson, printed, save_answer, snapshot

STUDENT = ["--edition", "student"]


@pytest.fixture
def small(course):
    links = "[a](02_next.ipynb#Title) [b](../docs/page.md) [c](https://keras.io/a.ipynb)"
    shown = new_code_cell(
        "1", execution_count=1, outputs=[nbformat.v4.new_output("stream", text="1")]
    )
    lesson("01_first", new_markdown_cell(links), shown, exercise("task", "solve"))
    lesson("02_next", new_markdown_cell("# Title"))
    lesson("projects/A_task", new_markdown_cell("# Project A\n\n[back](../01_first.ipynb)"))
    (course / "docs" / ".ipynb_checkpoints").mkdir(parents=True)
    (course / "docs" / ".ipynb_checkpoints" / "page-checkpoint.md").write_text("A draft.")
    (course / "docs" / "page.md").write_text("[next](../notebooks/02_next.ipynb)")
    (course / "README.md").write_text("The repository's page.")
    return course


def test_the_student_edition_explains_itself_and_holds_no_answer(small, capsys):
    save_answer(small / "notebooks/01_first.ipynb", "solve", "def solve(x): return 42")
    before = snapshot(small / "notebooks")
    assert main(["export", "out", *STUDENT]) == 0
    folder = small / "out/student"
    _, shown, starter = read_notebook(folder / "notebooks/01_first.ipynb").cells
    assert (shown.outputs, shown.execution_count) == ([], None)
    assert starter.source == exercise("task", "solve").source
    assert "hold an answer" in capsys.readouterr().err
    assert not any(b"return 42" in c or b"A draft" in c for c in snapshot(folder).values())
    readme = (folder / "README.md").read_text()
    assert "[Project A](notebooks/projects/A_task.ipynb)" in readme and "course lab ." in readme
    assert not dead_links(folder) and snapshot(small / "notebooks") == before


def test_an_export_of_some_lessons_has_no_dead_link_and_a_later_one_adds_to_it(small):
    folder = small / "out/student"
    assert main(["export", "out", "01", *STUDENT]) == 0
    links = read_notebook(folder / "notebooks/01_first.ipynb").cells[0].source
    assert links == "a [b](../docs/page.md) [c](https://keras.io/a.ipynb)"
    assert not dead_links(folder)
    assert main(["export", "out", "02", *STUDENT]) == 2
    assert main(["export", "out", "02", *STUDENT, "--overwrite"]) == 0
    assert [path.stem for path in notebooks_of(folder)] == ["01_first", "02_next"]
    assert os.listdir("out") == ["student"]
    assert "[a](02_next" in read_notebook(folder / "notebooks/01_first.ipynb").cells[0].source

    (folder / "notebooks/01_first.ipynb").write_text("opened and saved")
    assert main(["export", "out", "A", *STUDENT, "--overwrite"]) == 0
    assert [path.stem for path in notebooks_of(folder)] == ["01_first", "02_next", "A_task"]


def test_a_copy_follows_a_student_edition_week_by_week(small):
    edition, mine = ["--course", "out/student"], small / "mine/notebooks/01_first.ipynb"
    assert main(["export", "out", "01", *STUDENT]) == 0
    assert main(["init", "mine", *edition]) == 0
    save_answer(mine, "solve", "def solve(x): return 42")
    assert main(["export", "out", "02", *STUDENT, "--overwrite"]) == 0
    assert main(["update", "mine", *edition]) == 0
    assert [path.stem for path in notebooks_of(small / "mine")] == ["01_first", "02_next"]
    assert "return 42" in mine.read_text() and not dead_links(small / "mine")


def test_an_edited_solution_stays_in_the_edition_and_is_never_deleted(small, monkeypatch):
    def export(name):
        assert main(["export", "out", name, "--edition", "solutions", "--overwrite"]) == 0

    monkeypatch.setattr("course_cli.solutions.with_solutions", saved.read)
    first = small / "out/solutions/notebooks/01_first.ipynb"
    export("01")
    save_answer(first, "solve", "def solve(x): return 'my own solution'")
    edited = first.read_bytes()
    for _ in range(2):
        export("02")
        assert first.read_bytes() == edited and os.listdir("out") == ["solutions"]
    assert first.name in Path("out/solutions/README.md").read_text()
    export("01")
    assert first.read_bytes() != edited
    assert Path("out/solutions-earlier.1/notebooks/01_first.ipynb").read_bytes() == edited

    first.write_text("damaged")
    export("02")
    assert Path("out/solutions-earlier.2/notebooks/01_first.ipynb").read_text() == "damaged"


def test_an_answer_in_a_comment_does_not_reach_students(small):
    hidden = exercise("task", "solve", "return None  # return 42").source
    save_answer(small / "notebooks/01_first.ipynb", "solve", hidden)
    assert main(["export", "out", *STUDENT]) == 0
    assert "return 42" not in (small / "out/student/notebooks/01_first.ipynb").read_text()


def test_work_in_an_earlier_export_is_moved_away_and_not_deleted(small, capsys):
    assert main(["export", "out", *STUDENT]) == 0
    clean = snapshot(small / "out/student")
    Path("out/student/notebooks/01_first.ipynb").write_text("my answers")
    Path("out/student/marks.csv").write_text("my marks")
    assert main(["export", "out", *STUDENT, "--overwrite"]) == 0
    assert snapshot(small / "out/student") == clean
    assert "student-earlier.1" in capsys.readouterr().out
    assert {b"my answers", b"my marks"} <= set(snapshot(small / "out/student-earlier.1").values())


@pytest.mark.parametrize(
    ("link", "target", "words", "message"),
    [
        ("out/student/notebooks/01_first.ipynb", "notebooks/01_first.ipynb", "out", "a link"),
        ("out/student/notebooks", "notebooks", "out", "a link"),
        ("out/student", ".", "out", "files that are to be exported"),
        ("out/html", "README.md", "out", "files that are to be exported"),
        ("out/html", "notes.txt", "out", "not a folder"),
        ("out", "docs", "out", "inside the course's"),
        ("unused", ".", "notebooks/site", "inside the course's"),
        (
            "other/01_first.ipynb",
            "notebooks/02_next.ipynb",
            "out 01 other/01_first.ipynb",
            "same name",
        ),
    ],
)
def test_export_refuses_to_replace_an_input(small, capsys, link, target, words, message):
    Path("notes.txt").write_text("Notes.")
    Path(link).parent.mkdir(parents=True, exist_ok=True)
    Path(link).symlink_to(small / target)
    before = snapshot(small)
    assert main(["export", *words.split(), "--overwrite"]) == 2
    assert message in capsys.readouterr().err and snapshot(small) == before


def test_an_edition_is_replaced_only_by_a_complete_one(small, monkeypatch, capsys):
    def build(course, notebooks, folder):
        assert not os.listdir(folder) and notebooks == notebooks_of(course)
        (folder / "index.html").write_text("first")

    def stop_half_way(course, notebooks, folder):
        (folder / "index.html").write_text("second")
        raise KeyboardInterrupt

    words = ["export", "out", "--edition", "html", "--overwrite"]
    monkeypatch.setattr("course_cli.site.build_site", build)
    assert main(words) == 0 and str(small / "out/html/index.html") in capsys.readouterr().out
    before = snapshot(small)
    monkeypatch.setattr("course_cli.site.build_site", stop_half_way)
    assert main(words) == 130 and snapshot(small) == before


def test_the_solutions_edition_of_a_real_lesson_passes_its_real_checks(course, capsys):
    start = Path(shutil.copy(lessons_of(ROOT)[0], "notebooks"))
    assert "✓ Right" not in printed(start)
    unchecked = exercise("sgd", "descend")
    unchecked.source = unchecked.metadata.starter = "def descend():\n    return None"
    lesson("01_custom_training_loop", unchecked)
    lesson("02_three_keras_apis", exercise("no_such_name", "solve"))
    lesson("projects/A_task", "1 / 0")

    assert main(["export", "out", "--edition", "solutions"]) == 1
    said = capsys.readouterr().err
    assert "01_custom_training_loop: a solution fails" in said and "'no_such_name'" in said
    (solved,) = notebooks_of(course / "out/solutions")
    cells = cells_tagged(read_notebook(solved), "exercise")
    assert solved.name == start.name and len(cells) >= 2
    for cell in cells:
        assert "your code here" not in cell.source and cell.outputs[-1].text.startswith("✓ Right.")
