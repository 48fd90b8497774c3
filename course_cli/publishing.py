"""Write the repository's address into the lessons and the README."""

import re
from dataclasses import dataclass
from pathlib import Path

from course_cli import files
from course_cli.errors import Failed, Refused

COLAB = "https://colab.research.google.com"
BADGE = r"\[!\[Open in Colab\]\([^)]*\)\]\([^)]*\)"
SOURCE_LINE = re.compile(r'(?m)^( +repository = )"[^"\n]*"$')
README_BLOCK = re.compile(r"(?s)(<!-- colab -->).*?(<!-- /colab -->)")
TABLE_LINK = re.compile(r"(?m)^\|.*?\]\(notebooks/([^)/]+\.ipynb)\)")


@dataclass(frozen=True)
class Address:
    url: str
    branch: str

    @classmethod
    def parse(cls, text: str, branch: str) -> "Address":
        url = re.sub(r"^git@([\w.-]+):", r"https://\1/", text).rstrip("/")
        url = re.sub(r"(?i)^https://(www\.)?github\.com/", "https://github.com/", url)
        # No "@": a user name or a token in the address would be published with it.
        if not re.fullmatch(r"(https://[\w.-]+(:\d+)?|file://)(/[\w.~%+-]+)+", url):
            raise Refused(
                "Give the repository's public address, with no user name or password in it, "
                "as in https://github.com/OWNER/REPOSITORY"
            )
        if not re.fullmatch(r"\w[\w./-]*", branch):
            raise Refused(f"{branch!r} is not the name of a branch or a tag.")
        address = cls(url, branch)
        if address.on_github and url.count("/") != 4:
            raise Refused("An address on GitHub has the form https://github.com/OWNER/REPOSITORY")
        return address

    @property
    def on_github(self) -> bool:
        return self.url.startswith("https://github.com/")

    @property
    def install_source(self) -> str:
        return f"git+{self.url}@{self.branch}"

    def badge(self, lesson: str) -> str:
        """Return the lesson's badge, or nothing: GitHub is the one host that Colab opens."""
        if not self.on_github:
            return ""
        repository = self.url.removeprefix("https://github.com/").removesuffix(".git")
        link = f"{COLAB}/github/{repository}/blob/{self.branch}/notebooks/{lesson}"
        return f"[![Open in Colab]({COLAB}/assets/colab-badge.svg)]({link})"


def publish(course: Path, address: Address) -> None:
    """Rewrite the lessons and the README, once it is known that all of them can be rewritten."""
    lessons, readme = files.lessons_of(course), course / "README.md"
    contents = {lesson: _published_lesson(lesson, address) for lesson in lessons}
    contents[readme] = _published_readme(readme, lessons[0].name, address)
    for path in contents:
        files.check_writable(path)
    for path, content in contents.items():
        files.write_file(path, content)


def _published_lesson(lesson: Path, address: Address) -> bytes:
    notebook = files.read_notebook(lesson)
    cells = files.cells_tagged(notebook, "colab")
    if not (cells and SOURCE_LINE.search(cells[0].source)):
        raise Failed(f"{lesson.name} lacks the cell tagged `colab`. Copy it from another lesson.")
    cells[0].source = SOURCE_LINE.sub(rf'\1"{address.install_source}"', cells[0].source)
    title = notebook.cells[0]
    if title.cell_type != "markdown":
        raise Failed(f"{lesson.name} must begin with a Markdown cell, for its title and badge.")
    heading, newline, rest = re.sub(rf"\n\n{BADGE}", "", title.source).partition("\n")
    title.source = f"{heading}\n\n{address.badge(lesson.name)}".rstrip() + newline + rest
    return files.notebook_bytes(notebook)


def _published_readme(readme: Path, first_lesson: str, address: Address) -> bytes:
    text = re.sub(rf" {BADGE}", "", readme.read_text("utf-8"))
    if not README_BLOCK.search(text):
        raise Failed(f"{readme} lacks the lines <!-- colab --> and <!-- /colab -->.")
    if address.on_github:
        route = f"Open a lesson by its badge, starting with this one: {address.badge(first_lesson)}"
    else:
        route = f"In [Colab]({COLAB}), upload a notebook from `notebooks/`."
    block = f"{route}\nIts first cell installs the course from `{address.install_source}`."
    text = README_BLOCK.sub(rf"\1\n{block}\n\2", text)
    return TABLE_LINK.sub(lambda row: f"{row[0]} {address.badge(row[1])}".rstrip(), text).encode()
