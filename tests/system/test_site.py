"""Build the web site, and use it from a folder on disk, offline, in a real browser."""

import contextlib
import io
import re
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect, sync_playwright

from course_cli.cli import main
from course_cli.files import lessons_of, projects_of
from course_utils.paths import ROOT
from support.browser import BROWSER, needs_browser
from support.repository import copy_repository

LESSON = "notebooks/01_custom_training_loop.html"


def export(course, folder, *lessons):
    arguments = ["export", folder, *lessons, "--edition", "html", "--course", course]
    with contextlib.redirect_stderr(io.StringIO()) as warnings:
        assert main([*map(str, arguments)]) == 0
    assert warnings.getvalue() == ""
    assert list(folder.iterdir()) == [folder / "html"]
    return folder / "html"


def pages_of(site):
    paths = (path for path in site.rglob("*.html") if "_static" not in path.parts)
    return {path.resolve(): BeautifulSoup(path.read_bytes(), "html.parser") for path in paths}


def assert_stands_alone(pages):
    """No link is dead, and nothing is loaded from the internet."""
    ids = {path: {tag["id"] for tag in page.select("[id]")} for path, page in pages.items()}
    for path, page in pages.items():
        for tag in page.select("[href], [src]"):
            address = urlsplit(tag.get("href") or tag.get("src") or "")
            if address.netloc:
                assert tag.name == "a", (path, tag)
                continue
            target = (path.parent / unquote(address.path)).resolve() if address.path else path
            assert target.is_file(), (path, tag)
            assert not address.fragment or unquote(address.fragment) in ids[target], (path, tag)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return export(ROOT, tmp_path_factory.mktemp("export"))


def test_every_notebook_has_a_complete_page(site):
    pages = pages_of(site)
    assert_stands_alone(pages)
    notebooks = [path.relative_to(ROOT) for path in lessons_of(ROOT) + projects_of(ROOT)]
    assert len(pages[(site / "index.html").resolve()].select(".path img")) == len(notebooks)
    for notebook in notebooks:
        page = pages[(site / notebook).with_suffix(".html").resolve()]
        assert (site / notebook).read_bytes() == (ROOT / notebook).read_bytes()
        assert page.select_one("a[download]")["href"] == notebook.name
        assert page.select("a.left-prev") and page.select("a.right-next")
        assert all(len(image["alt"]) > 20 for image in page.select("article img"))
        assert not any("Not tried" in output.text for output in page.select(".cell_output"))
        folded = {summary.text for summary in page.select("details > summary")}
        assert folded & {"Hint", "Hint 1"}
        assert ("Solution" in folded) == ("projects" not in notebook.parts)


@needs_browser
def test_the_whole_site_works_offline(site):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER)
        page = browser.new_page(offline=True, viewport={"width": 1400, "height": 900})
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        expect.set_options(timeout=30_000)

        for query, words in [
            ("Could not deserialize 'keras.metrics.mse'", "An .h5 model cannot be loaded"),
            ("embedding", "Embedding"),
        ]:
            page.goto((site / "index.html").as_uri())
            page.locator(".search-button__button:visible").first.click()
            page.locator("input[type=search]:visible").fill(query)
            page.keyboard.press("Enter")
            page.wait_for_url(re.compile("search.html"))
            page.locator("ul.search li a").first.click()
            expect(page.locator(":target")).to_contain_text(words)

        page.set_viewport_size({"width": 390, "height": 800})
        page.goto((site / LESSON).as_uri())
        hint = page.locator("details", has=page.get_by_text("Hint", exact=True)).first
        expect(hint.locator("p")).to_be_hidden()
        hint.locator("summary").click()
        expect(hint.locator("p")).to_be_visible()
        expect(page.locator(".formula math").first).to_be_visible()
        assert "\\" not in page.locator(".formula").first.inner_text()
        assert page.locator("button.copybtn").count() > 20

        code = page.locator(".cell_input pre:visible", has_text=re.compile(r"[^\n]{80}")).first
        code.hover()
        page.mouse.wheel(200, 0)
        page.wait_for_function("code => code.scrollLeft > 0", arg=code.element_handle())

        page.locator("button.primary-toggle:visible").click()
        page.get_by_role("link", name="Glossary").locator("visible=true").first.click()
        page.wait_for_url(re.compile("glossary.html"))
        for path in site.glob("notebooks/*.html"):
            page.goto(path.as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") <= 390, path.name
        assert all(url.startswith(("file:", "data:")) for url in requests)


def test_a_part_of_a_published_course_has_no_dead_link_and_text_stays_text(tmp_path):
    course = copy_repository(tmp_path / "course")
    assert main(["publish", "https://github.com/OWNER/REPOSITORY", "--course", str(course)]) == 0
    text = "$x^2$ <b>sales</b>"
    table = new_code_cell("table", execution_count=1)
    table.outputs = [
        new_output("stream", text=text),
        new_output("display_data", {"text/html": "<table><tr><td>$x^2$</td></tr></table>"}),
    ]
    title = new_markdown_cell("# Prices\n\nFrom $5 to $9.")
    nbformat.write(new_notebook(cells=[title, table]), course / "notebooks/12_prices.ipynb")

    site = export(course, tmp_path / "export", "01", "12")
    pages = pages_of(site)
    assert_stands_alone(pages)
    assert not (site / "notebooks/02_three_keras_apis.html").exists()
    link = pages[(site / LESSON).resolve()].find("a", string="Open in Colab")
    assert link["href"].endswith("/blob/main/notebooks/01_custom_training_loop.ipynb")
    prices = pages[(site / "notebooks/12_prices.html").resolve()].article
    assert text in prices.text and "From $5 to $9." in prices.text
    assert prices.td.text == "$x^2$" and not prices.select("math, b")
