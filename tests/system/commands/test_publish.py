"""`course publish`: the address goes into every file, or into none."""

import os
from pathlib import Path

import pytest
from nbformat.v4 import new_markdown_cell

from course_cli import colab_cell
from course_cli.cli import main
from course_cli.files import projects_of, read_notebook
from support.commands import lesson, snapshot, tagged


@pytest.fixture
def unpublished(course):
    first_cell = tagged("colab", "# Whatever an earlier version had here.")
    for name in ("01_first", "02_second"):
        lesson(name, new_markdown_cell("# Title\n\nText."), first_cell)
    lesson("projects/A_task", new_markdown_cell("# A project that lacks the cell"))
    table = "| [One](notebooks/01_first.ipynb) | a |\n| [Two](notebooks/02_second.ipynb) | b |\n"
    (course / "README.md").write_text(f"{table}\n<!-- colab -->\nUpload a ZIP.\n<!-- /colab -->\n")
    return course


def test_publish_writes_the_address_and_a_fork_replaces_it(unpublished):
    assert main(["publish", "git@github.com:first/course.git"]) == 0
    assert main(["publish", "https://github.com/fork/copy/", "--branch", "2027/spring"]) == 0
    title, cell = read_notebook(unpublished / "notebooks/02_second.ipynb").cells
    link = "/github/fork/copy/blob/2027/spring/notebooks/02_second.ipynb)"
    assert title.source.count("Open in Colab") == 1 and title.source.endswith(f"{link}\n\nText.")
    assert cell.source == colab_cell.source("git+https://github.com/fork/copy@2027/spring")
    project_title, project_cell = read_notebook(projects_of(unpublished)[0]).cells
    assert "/notebooks/projects/A_task.ipynb)" in project_title.source
    assert (project_cell.source, project_cell.metadata.tags) == (cell.source, ["colab"])
    readme = (unpublished / "README.md").read_text()
    assert f"{link} | b |" in readme and "ZIP" not in readme
    published = snapshot(unpublished)
    assert not any(b"first/course" in content for content in published.values())
    assert main(["publish", "https://github.com/fork/copy", "--branch", "2027/spring"]) == 0
    assert snapshot(unpublished) == published

    assert main(["publish", "https://git.example.org/group/copy"]) == 0
    for content in snapshot(unpublished).values():
        assert b"git+https://git.example.org/group/copy@main" in content
        assert b"Open in Colab" not in content


@pytest.mark.parametrize(
    "url",
    [
        "hands-on-tensorflow-course",
        "https://me:secret@github.com/me/course",
        "https://github.com/me",
        "https://github.com/me/course/tree/main",
        'https://example.org/a"b',
    ],
)
def test_publish_refuses_a_bad_address(unpublished, url):
    before = snapshot(unpublished)
    assert main(["publish", url]) == 2
    assert snapshot(unpublished) == before


def test_publish_changes_nothing_unless_it_can_change_everything(unpublished):
    (unpublished / "README.md").write_text("No markers.")
    before = snapshot(unpublished)
    assert main(["publish", "https://github.com/me/course"]) == 1
    assert snapshot(unpublished) == before


@pytest.mark.parametrize(("owner", "step"), [(os, "fsync"), (Path, "replace")])
@pytest.mark.parametrize(("fault", "code"), [(KeyboardInterrupt, 130), (OSError, 1)])
def test_an_interrupted_publish_changes_no_file(unpublished, monkeypatch, owner, step, fault, code):
    before, real, calls = snapshot(unpublished), getattr(owner, step), []

    def fail_the_third_time(*arguments):
        calls.append(arguments)
        if len(calls) == 3:
            raise fault
        return real(*arguments)

    monkeypatch.setattr(owner, step, fail_the_third_time)
    assert main(["publish", "https://github.com/me/course"]) == code
    assert snapshot(unpublished) == before
