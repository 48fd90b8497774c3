"""Write the repository's address into the lessons and the README."""

import re
from dataclasses import dataclass
from pathlib import Path

from nbformat.v4 import new_code_cell

from course_cli import colab_cell, files, writing
from course_cli.errors import Failed, Refused

COLAB = "https://colab.research.google.com"
BADGE = r"\[!\[Open in Colab\]\([^)]*\)\]\([^)]*\)"
README_BLOCK = re.compile(r"(?s)(<!-- colab -->).*?(<!-- /colab -->)")
TABLE_LINK = re.compile(r"(?m)^\|.*?\]\((notebooks/[^)]+\.ipynb)\)")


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

    def badge(self, place: Path) -> str:
        """Return a notebook's badge, or nothing: GitHub is the one host that Colab opens."""
        if not self.on_github:
            return ""
        repository = self.url.removeprefix("https://github.com/").removesuffix(".git")
        link = f"{COLAB}/github/{repository}/blob/{self.branch}/{place.as_posix()}"
        return f"[![Open in Colab]({COLAB}/assets/colab-badge.svg)]({link})"


def publish(course: Path, address: Address) -> None:
    """Rewrite all of the lessons, the projects and the README, or none of them."""
    notebooks, readme = files.notebooks_of(course), course / "README.md"
    contents = {path: _published_notebook(path, address) for path in notebooks}
    contents[readme] = _published_readme(readme, files.place_of(notebooks[0]), address)
    writing.replace_all(contents)


def _published_notebook(path: Path, address: Address) -> bytes:
    notebook = files.read_notebook(path)
    if not notebook.cells or notebook.cells[0].cell_type != "markdown":
        raise Failed(f"{path.name} must begin with a Markdown cell, for its title and badge.")
    if not files.cells_tagged(notebook, "colab"):
        metadata = {"tags": ["colab"], "jupyter": {"source_hidden": True}}
        notebook.cells.insert(1, new_code_cell(metadata=metadata))
    colab_cell.write_into(notebook, address.install_source)
    title, badge = notebook.cells[0], address.badge(files.place_of(path))
    heading, newline, rest = re.sub(rf"\n\n{BADGE}", "", title.source).partition("\n")
    title.source = f"{heading}\n\n{badge}".rstrip() + newline + rest
    return files.notebook_bytes(notebook)


def _published_readme(readme: Path, first_lesson: Path, address: Address) -> bytes:
    text = re.sub(rf" {BADGE}", "", readme.read_text("utf-8"))
    if not README_BLOCK.search(text):
        raise Failed(f"{readme} lacks the lines <!-- colab --> and <!-- /colab -->.")
    if address.on_github:
        route = f"Open a lesson by its badge, starting with this one: {address.badge(first_lesson)}"
    else:
        route = f"In [Colab]({COLAB}), upload a notebook from `notebooks/`."
    block = f"{route}\nIts first cell installs the course from `{address.install_source}`."
    text = README_BLOCK.sub(rf"\1\n{block}\n\2", text)
    text = TABLE_LINK.sub(lambda row: f"{row[0]} {address.badge(Path(row[1]))}".rstrip(), text)
    return text.encode()
