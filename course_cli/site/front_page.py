"""The front page: its text from the docs, a card for each notebook, and the site's menu."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

from course_cli import files
from course_cli.site.notebook_pages import Card

FRONT_PAGE = Path("docs/front-page.md")
PROJECT_AFTER_LESSON = {"A": "04", "B": "05", "C": "07"}
FIRST_FURTHER_LESSON = "08"
# Pages that are not listed here are for learners, and go under "Look things up".
FOR_INSTRUCTORS = {"instructors", "projects", "results", "contributing", "changelog"}


def front_page(course: Path, cards: Sequence[Card], pages: Sequence[Path]) -> str:
    """Return the Markdown of `index.md`."""
    cards = sorted(cards, key=_position)
    parts = {
        "Core course": [card for card in cards if _position(card) < FIRST_FURTHER_LESSON],
        "Going further": [card for card in cards if _position(card) >= FIRST_FURTHER_LESSON],
    }
    path = "\n\n".join(
        f'### {name}\n\n<ol class="path">{"".join(map(_card, part))}</ol>'
        for name, part in parts.items()
        if part
    )
    menu = {name: [card.page.as_posix() for card in part] for name, part in parts.items()}
    pages = sorted(pages, key=lambda page: (page.stem != "glossary", page.parts[0] != "docs"))
    menu["Look things up"] = [_entry(page) for page in pages if page.stem not in FOR_INSTRUCTORS]
    menu["Teach and contribute"] = [_entry(page) for page in pages if page.stem in FOR_INSTRUCTORS]

    has_its_own = (course / FRONT_PAGE).is_file()
    text = ((course if has_its_own else files.INSTALLED_COURSE) / FRONT_PAGE).read_text("utf-8")
    text = text.replace("](../", "](").replace("<!-- path -->", path)  # index.md is a level higher
    return text + "".join(_toctree(name, entries) for name, entries in menu.items() if entries)


def _position(card: Card) -> str:
    """Return a text that sorts a project directly after the lesson that prepares for it."""
    prefix = card.page.stem.partition("_")[0]
    return PROJECT_AFTER_LESSON.get(prefix, "") + prefix


def _card(card: Card) -> str:
    kind = "project" if files.is_project(card.page) else "lesson"
    address, title = escape(card.page.with_suffix(".html").as_posix()), escape(card.title)
    picture = f'<img src="{escape(card.picture)}" alt="A figure from {title}">'
    words = f"<strong>{title}</strong><span>{escape(card.question.replace('`', ''))}</span>"
    return f'<li class="{kind}"><a href="{address}">{picture * bool(card.picture)}{words}</a></li>'


def _entry(page: Path) -> str:
    return "Overview and installation <README.md>" if page == Path("README.md") else page.as_posix()


def _toctree(caption: str, entries: Sequence[str]) -> str:
    lines = "\n".join(entries)
    return f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{lines}\n```\n"
