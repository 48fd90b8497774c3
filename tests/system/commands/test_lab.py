"""`make lab` in a clone: a learner's work from the first start to a check after an update."""

import os
import subprocess
import time
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from course_cli import saved
from course_cli.files import read_notebook
from support.browser import BROWSER, needs_browser
from support.commands import (
    COURSE,
    answer,
)
from support.repository import copy_repository, run

START = "notebooks/00_start_here.ipynb"
GIT = [
    "git",
    "-c",
    "user.name=Test",
    "-c",
    "user.email=test@example.org",
    "-c",
    "commit.gpgsign=false",
]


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
    mine, solution = (
        clone / "my-course" / START,
        "def centre(t):\n    return t - np.mean(t, axis=0)",
    )
    mine.write_bytes(before := saved.dumps(answer(saved.read(mine), "centre", solution)))

    upstream = saved.read(tmp_path / "upstream" / START)
    upstream["cells"][0]["source"] += "\n\nA new paragraph."
    (tmp_path / "upstream" / START).write_bytes(saved.dumps(upstream))
    run(*GIT, "commit", "--no-verify", "-am", "Add a paragraph", cwd=tmp_path / "upstream")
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


@contextmanager
def lab(clone, home):
    """Run `make lab`, and yield the page that it would open in the learner's browser."""
    options = "--no-browser --LabApp.news_url=None"
    options += " --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"
    folders = {"JUPYTER_CONFIG_DIR": home / "config", "JUPYTER_RUNTIME_DIR": home / "run"}
    with subprocess.Popen(
        ["make", "lab", f"ARGS={options}"], cwd=clone, env=os.environ | folders
    ) as make:
        try:
            deadline = time.monotonic() + 120
            while not (pages := [p for p in home.glob("run/jpserver-*.html") if p.stat().st_size]):
                assert make.poll() is None and time.monotonic() < deadline
                time.sleep(0.2)
            yield pages[0].as_uri()
        finally:
            make.terminate()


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
