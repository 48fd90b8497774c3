"""A learner's first minutes, in a real browser: JupyterLab starts, a lesson runs and answers."""

import pytest
from playwright.sync_api import expect, sync_playwright

from course_cli.cli import main
from course_utils.paths import ROOT
from support.browser import BROWSER, LAB_OPTIONS, jupyterlab, needs_browser
from support.commands import COURSE

pytestmark = needs_browser


@pytest.fixture
def lesson_url(tmp_path):
    # The student edition has no outputs, so whatever shows was computed now.
    assert main(["export", str(tmp_path), "00", "--edition", "student", "--course", str(ROOT)]) == 0
    settings = tmp_path / "config/lab/user-settings/@jupyterlab/notebook-extension"
    settings.mkdir(parents=True)
    (settings / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')

    with jupyterlab([*COURSE, "lab", "student", *LAB_OPTIONS], tmp_path, tmp_path) as address:
        yield address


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
