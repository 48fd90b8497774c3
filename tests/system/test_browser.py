"""A learner's first minutes, in a real browser: JupyterLab starts, a lesson runs and answers."""

import json
import os
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect, sync_playwright

from course_utils.paths import NOTEBOOKS
from support.browser import BROWSER, needs_browser

LESSON = "00_start_here.ipynb"
pytestmark = needs_browser


@pytest.fixture
def lesson_url(tmp_path):
    notebook = json.loads((NOTEBOOKS / LESSON).read_text("utf-8"))
    for cell in notebook["cells"]:  # so that whatever shows was computed now
        if cell["cell_type"] == "code":
            cell |= {"outputs": [], "execution_count": None}
    (tmp_path / LESSON).write_text(json.dumps(notebook))
    settings = tmp_path / "config/lab/user-settings/@jupyterlab/notebook-extension"
    settings.mkdir(parents=True)
    (settings / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')

    folders = {"JUPYTER_CONFIG_DIR": tmp_path / "config", "JUPYTER_RUNTIME_DIR": tmp_path / "run"}
    options = ["--no-browser", "--ip=127.0.0.1", "--allow-root", "--LabApp.news_url=None"]
    options.append("--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate")
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | folders) as server:
        try:
            deadline = time.monotonic() + 120
            while not list(tmp_path.glob("run/jpserver-*.html")):  # written after the .json
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.2)
            (record,) = tmp_path.glob("run/jpserver-*.json")
            info = json.loads(record.read_text())
            yield f"{info['url']}lab/tree/{LESSON}?token={info['token']}"
        finally:
            server.terminate()


def test_a_lesson_runs_shows_a_figure_and_answers(lesson_url):
    expect.set_options(timeout=120_000)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=BROWSER).new_page()
        page.goto(lesson_url)
        expect(page.get_by_text("| Idle")).to_be_visible()
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
        expect(page.locator(".jp-OutputArea", has_text="The gradient is None")).to_be_visible()
        expect(page.locator(".jp-OutputArea img").first).to_be_visible()

        cell = page.locator(".jp-CodeCell", has_text="exercises.centring.check")
        expect(cell).to_contain_text("Not tried yet")
        for answer, feedback in [("t", "unchanged"), ("t - tf.reduce_mean(t, 0)", "✓ Right")]:
            cell.locator(".cm-content").fill(f"exercises.centring.check(lambda t: {answer})")
            page.keyboard.press("Control+Enter")
            expect(cell.locator(".jp-OutputArea")).to_contain_text(feedback)
