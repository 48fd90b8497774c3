import re
from urllib.parse import unquote

import pytest

from course_cli.files import notebooks_of, read_notebook
from course_utils.paths import ROOT
from support.lessons import LESSONS

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("data/*.md"), *notebooks_of(ROOT)]


def prose(page):
    if page.suffix == ".ipynb":
        cells = read_notebook(page).cells
        text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    else:
        text = page.read_text("utf-8")
    return re.sub(r"(?s)```.*?```", "", text)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    if page.suffix == ".ipynb":  # Jupyter keeps case and punctuation, GitHub drops them
        return {heading.replace("`", "").replace(" ", "-") for heading in headings}
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda path: str(path.relative_to(ROOT)))
def test_internal_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?://)([^)\s]+)\)", re.sub(r"`.*?`", "", prose(page))):
        name, _, anchor = unquote(link).partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_every_lesson_is_on_both_maps():
    for page in (ROOT / "README.md", LESSONS[0]):
        assert all(lesson.name in prose(page) for lesson in notebooks_of(ROOT)[1:])
