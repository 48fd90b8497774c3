"""`make lab` in a clone: a learner's work from the first start to a check after an update."""

import pytest
from playwright.sync_api import expect, sync_playwright

from course_cli import saved
from course_cli.files import read_notebook
from support.browser import BROWSER, LAB_OPTIONS, jupyterlab, needs_browser
from support.commands import COURSE, save_answer
from support.repository import commit_all, copy_repository, run

START = "notebooks/00_start_here.ipynb"


@pytest.fixture
def clone(tmp_path):
    """A clone whose `course` runs the clone's code on our libraries, so nothing is installed."""
    folder = tmp_path / "clone"
    run("git", "clone", copy_repository(tmp_path / "upstream"), folder)
    script = folder / ".venv/bin/course"
    script.parent.mkdir(parents=True)
    script.write_text(f'#!/bin/sh\nPYTHONPATH="{folder}" exec "{COURSE[0]}" "$@"\n')
    script.chmod(0o755)
    (folder / ".venv/.ready").touch()
    return folder


def test_an_answer_survives_an_update_and_git_sees_no_change(clone, tmp_path):
    def make(*words):
        return run("make", *words, cwd=clone)

    assert "There is an update" not in make("lab", "ARGS=--version")
    mine = clone / "my-course" / START
    solution = "def centre(t):\n    return t - np.mean(t, axis=0)"
    save_answer(mine, "centre", solution)
    before = mine.read_bytes()

    upstream = saved.read(tmp_path / "upstream" / START)
    upstream["cells"][0]["source"] += "\n\nA new paragraph."
    (tmp_path / "upstream" / START).write_bytes(saved.dumps(upstream))
    commit_all(tmp_path / "upstream")
    run("git", "pull", cwd=clone)
    assert "run: make update" in make("lab", "ARGS=--version") and mine.read_bytes() == before

    make("update")
    texts = [cell.source for cell in read_notebook(mine).cells]
    assert texts[0].endswith("A new paragraph.") and solution in texts
    report = make("check")
    assert ["centring", "right", "✓", "Right."] in map(str.split, report.splitlines())
    assert "Total: 1 right, 0 wrong" in report
    assert "There is an update" not in make("lab", "ARGS=--version")
    assert run("git", "status", "--porcelain", cwd=clone) == ""


def lab(clone, home):
    return jupyterlab(["make", "lab", f"ARGS={' '.join(LAB_OPTIONS)}"], clone, home)


@needs_browser
def test_lab_opens_lesson_00_and_later_the_lesson_that_was_left_open(clone, tmp_path):
    expect.set_options(timeout=120_000)
    current = "#jp-main-dock-panel .lm-TabBar-tab.lm-mod-current"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER)
        with lab(clone, tmp_path / "first") as address, browser.new_page() as page:
            page.goto(address)
            expect(page.locator(current)).to_have_text("00_start_here.ipynb")

            def saves_lesson_01(response):
                sent = response.request.post_data or ""
                return (
                    "/workspaces/" in response.url and '"current":"notebook:notebooks/01_' in sent
                )

            with page.expect_response(saves_lesson_01, timeout=120_000):
                page.locator(".jp-DirListing-item", has_text="01_custom").dblclick()
        with lab(clone, tmp_path / "second") as address, browser.new_page() as page:
            page.goto(address)
            expect(page.get_by_text("| Idle")).to_be_visible()
            expect(page.locator(current)).to_have_text("01_custom_training_loop.ipynb")
            expect(page.get_by_text("official Jupyter news")).to_have_count(0)
