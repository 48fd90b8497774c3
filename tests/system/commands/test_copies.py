"""`course init` and `course update`: a learner's copy, and the work in it."""

import os
import re
import shlex
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_cli import saved
from course_cli.cli import main
from course_cli.files import cells_tagged, lessons_of, notebooks_of, projects_of, read_notebook
from course_utils.paths import NOTEBOOKS, ROOT
from support.commands import (
    answer,
    as_colab_saves,
    dead_links,
    exercise,
    lesson,
    released,
    snapshot,
    with_little_disk,
)

PLACE = "notebooks/01_first.ipynb"
ANSWER = "def solve(x):\n    return double(x)\n\n\nexercises.task.check(solve)"


def write_version(number, padding=""):
    """Version 2 rewords a text, the imports and the starter, and adds and removes a cell."""
    starter = exercise("task", "solve", f"return x + {number}  # find the bug")
    starter.id = "task"
    cells = [
        new_markdown_cell(f"# 01 · First\n\nText {number}.{padding}", id="title"),
        new_code_cell("seed = 0", id="parameters"),
        new_code_cell(f"import {['', 'json', 'csv'][number]}", id="imports"),
        new_markdown_cell(f"Only in version {number}.", id=f"only-{number}"),
        starter,
        new_markdown_cell("The end.", id="end"),
    ]
    lesson("01_first", *cells)
    lesson("projects/A_task", new_markdown_cell(f"# Project A {number}", id="title"))
    Path("docs").mkdir(exist_ok=True)
    Path("docs/page.md").write_text(f"Page {number}")


@pytest.fixture
def copy(course):
    write_version(1)
    assert main(["init", "mine", "--course", "."]) == 0
    return course / "mine"


def update():
    return main(["update", "mine", "--course", "."])


def work_in(copy):
    notebook = answer(saved.read(copy / PLACE), "solve", ANSWER)
    notebook["cells"][1]["source"] = "seed = 7"
    notebook["cells"][2]["source"] += "\nimport math"
    notebook["cells"].insert(4, new_code_cell("def double(x):\n    return math.floor(2 * x)"))
    notebook["cells"].append(new_markdown_cell("My notes é"))
    (copy / PLACE).write_bytes(saved.dumps(notebook))
    return notebook


MERGED = [
    "# 01 · First\n\nText 2.",
    "seed = 7",
    "import csv",
    "Only in version 2.",
    "# Your answer below uses these lines of the earlier version.\nimport math",
    "def double(x):\n    return math.floor(2 * x)",
    ANSWER,
    "The end.",
    "My notes é",
]


def sources(path):
    return [cell.source for cell in read_notebook(path).cells]


def test_init_gives_the_whole_course_with_working_links_and_keeps_a_changed_file(course, capsys):
    assert main(["init", "mine"]) == 0
    copies = notebooks_of(course / "mine")
    assert [sources(path) for path in copies] == [sources(path) for path in notebooks_of(ROOT)]
    readme = Path("mine/README.md").read_text()
    assert all(path.name in readme for path in copies) and "your-copy.md" in readme
    assert not dead_links(course / "mine")
    copies[0].write_text("my work")
    copies[1].unlink()
    assert main(["init", "mine"]) == 0
    said = capsys.readouterr().out
    assert copies[0].read_text() == "my work" and copies[1].exists()
    assert said.count("Kept") == 1 and copies[0].name in said


def test_a_suggested_command_can_be_pasted_and_names_the_same_course(course, capsys, monkeypatch):
    monkeypatch.setattr("course_cli.commands.lab._start_jupyterlab", lambda *arguments: None)
    write_version(1)
    assert main(["init", "--course", str(course), "my work"]) == 0
    _, *lab = shlex.split(capsys.readouterr().out.partition("To open the lessons: ")[2])
    write_version(2)
    assert main(lab) == 0
    _, *update = shlex.split(re.search("run: (.*)", capsys.readouterr().out)[1])
    assert main(update) == 0
    first, _project = notebooks_of(course / "my work")
    assert sources(first) == sources(course / PLACE)


def test_a_lesson_that_was_only_run_is_replaced_when_the_course_changes(copy):
    notebook = saved.read(copy / PLACE)
    notebook["cells"][1]["outputs"] = [nbformat.v4.new_output("stream", text="mine")]
    notebook["cells"].append(new_code_cell(""))
    (copy / PLACE).write_bytes(saved.dumps(notebook))
    before = snapshot(copy)
    assert update() == 0 and snapshot(copy) == before

    write_version(2)
    lesson("02_new", "1")
    assert update() == 0
    assert main(["init", "fresh", "--course", "."]) == 0
    fresh = snapshot(Path("fresh"))
    assert {p.relative_to(copy): c for p, c in snapshot(copy).items()} == {
        p.relative_to("fresh"): c for p, c in fresh.items()
    }


def test_work_is_carried_into_the_new_text_and_the_old_files_are_kept(copy, capsys):
    work_in(copy)
    (copy / "docs/page.md").write_text("My page")
    old = (copy / PLACE).read_bytes()
    write_version(2)
    assert update() == 0
    assert sources(copy / PLACE) == MERGED and "edits to 1 of" in capsys.readouterr().out
    assert set(snapshot(copy / "earlier-versions").values()) == {old, b"My page"}
    assert (copy / "docs/page.md").read_text() == "Page 2"
    before = snapshot(copy)
    assert update() == 0 and snapshot(copy) == before

    write_version(1)  # a further update, to a notebook that is already a merged one
    assert update() == 0
    assert set(MERGED[4:]) <= set(sources(copy / PLACE))
    assert len(sources(copy / PLACE)) == len(MERGED)
    assert old in snapshot(copy / "earlier-versions").values()


def test_a_course_whose_notebook_has_no_cell_ids_can_be_merged_too(copy):
    work_in(copy)
    write_version(2)
    new = saved.read(Path(PLACE)) | {"nbformat_minor": 4}
    for cell in new["cells"]:
        del cell["id"]
    Path(PLACE).write_bytes(saved.dumps(new))
    assert update() == 0
    assert {MERGED[0], ANSWER, "My notes é"} <= set(sources(copy / PLACE))
    assert "".join(sources(copy / PLACE)).count("def solve") == 1


def test_an_untouched_starter_gets_the_new_one(copy):
    notebook = saved.read(copy / PLACE)
    notebook["cells"].append(new_markdown_cell("My notes"))
    (copy / PLACE).write_bytes(saved.dumps(notebook))
    write_version(2)
    assert update() == 0
    assert sources(copy / PLACE) == [*sources(Path(PLACE)), "My notes"]


@pytest.mark.parametrize("ids", ["moved", "dropped"])
def test_work_that_colab_saved_is_carried_too(copy, ids):
    (copy / PLACE).write_bytes(as_colab_saves(work_in(copy), ids))
    write_version(2)
    assert update() == 0
    merged = sources(copy / PLACE)
    assert set(MERGED) - set(merged) <= {MERGED[4]} and "Only in version 1." not in merged
    assert "import math" in "".join(merged) and "".join(merged).count("def solve") == 1
    (cell,) = cells_tagged(read_notebook(copy / PLACE), "exercise")
    assert (cell.source, cell.metadata.exercise) == (ANSWER, "task")


@pytest.mark.parametrize("ids", ["kept", "moved", "dropped"])
def test_a_copy_from_the_first_release_has_no_originals_and_keeps_its_answers(course, ids):
    name, mine = "01_custom_training_loop", "def descend(w, g, rate):\n    return 'mine'"
    old = answer(released(name), "descend", mine)
    old["cells"].append(new_markdown_cell("My notes"))
    path = course / "notebooks" / f"{name}.ipynb"
    path.write_bytes(saved.dumps(old) if ids == "kept" else as_colab_saves(old, ids))
    path.with_name("00_start_here.ipynb").write_bytes(saved.dumps(released("00_start_here")))
    assert main(["update", "."]) == 0
    wanted = answer(saved.read(NOTEBOOKS / path.name), "descend", mine)
    merged = sources(path)
    merged.remove("My notes")
    assert merged == [cell["source"] for cell in wanted["cells"]]
    assert sources(lessons_of(course)[0]) == sources(lessons_of(ROOT)[0])
    assert os.listdir("earlier-versions") == [f"{name}.1.ipynb"]


@pytest.mark.parametrize("step", range(1, 8))
def test_an_update_that_stops_at_any_write_loses_nothing_and_can_be_repeated(
    copy, monkeypatch, step
):
    work_in(copy)
    old, real, calls = (copy / PLACE).read_bytes(), Path.replace, []
    write_version(2)

    def stop_at_the_step(*arguments):
        calls.append(arguments)
        if len(calls) == step:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(Path, "replace", stop_at_the_step)
    assert update() == 130 and old in snapshot(copy).values()
    assert update() == 0
    assert sources(copy / PLACE) == MERGED and old in snapshot(copy).values()


def test_a_full_disk_leaves_the_notebook(copy):
    work_in(copy)
    old = (copy / PLACE).read_bytes()
    write_version(2, padding="x" * 2_000_000)
    done = with_little_disk("update", "mine", "--course", ".")
    assert done.returncode == 1 and "Cannot write" in done.stderr
    assert (copy / PLACE).read_bytes() == old
    assert update() == 0 and sources(copy / PLACE)[1:] == MERGED[1:]


def test_a_damaged_notebook_is_left_and_the_others_are_updated(copy, capsys):
    (copy / PLACE).write_text("<<<<<<< Updated upstream")
    write_version(2)
    assert update() == 1 and "is damaged" in capsys.readouterr().err
    assert (copy / PLACE).read_text() == "<<<<<<< Updated upstream"
    assert sources(projects_of(copy)[0]) == ["# Project A 2"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("update .", "the course itself"),
        ("init .", "the course itself"),
        ("lab .", "the course itself"),
        ("update docs", "not a copy"),
        ("update linked", "a link"),
    ],
)
def test_the_course_is_never_taken_for_a_copy(copy, course, capsys, words, message):
    Path("linked").mkdir()
    Path("linked/notebooks").symlink_to(course / "notebooks")
    before, (command, folder) = snapshot(course), words.split()
    assert main([command, "--course", ".", folder]) == 2
    assert message in capsys.readouterr().err and snapshot(course) == before


def test_edited_parameters_are_not_followed_by_the_defaults_when_the_ids_are_lost(course):
    old = released("00_start_here")
    cells_tagged(old, "parameters")[0]["source"] = "seed = 7"
    for cell in old["cells"]:
        del cell["id"]
    (path := course / "notebooks/00_start_here.ipynb").write_bytes(saved.dumps(old))
    assert main(["update", "."]) == 0
    assert sum(text.startswith("seed =") for text in sources(path)) == 1
