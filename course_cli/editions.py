"""The editions that `course export` writes. Each function returns the content of one file."""

import ast
import importlib
import re
from collections.abc import Collection
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from nbconvert import HTMLExporter
from nbconvert.preprocessors import ClearOutputPreprocessor
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

import course_utils
from course_cli.errors import Failed
from course_cli.files import cells_tagged, notebook_bytes, read_notebook
from course_cli.running import execute
from course_utils.exercises import Exercise


def for_students(lesson: Path) -> bytes:
    """The lesson without its outputs."""
    notebook, _ = ClearOutputPreprocessor().preprocess(read_notebook(lesson), {})
    return notebook_bytes(notebook)


def with_solutions(lesson: Path) -> bytes:
    """The lesson with a solution in place of each starter, run from top to bottom."""
    notebook = read_notebook(lesson)
    for cell in cells_tagged(notebook, "exercise"):
        _fill_in(cell, lesson)
    done = execute(notebook, lesson.stem)
    for cell in cells_tagged(done, "exercise"):
        feedback = "".join(output.get("text", "") for output in cell.outputs)
        if "✓ Right." not in feedback:
            raise Failed(f"{lesson.stem}: a solution fails its check.\n{cell.source}\n{feedback}")
    return notebook_bytes(done)


def _fill_in(cell: NotebookNode, lesson: Path) -> None:
    course_utils.setup(0)  # the exercises import TensorFlow, and this keeps it quiet
    try:
        module = importlib.import_module(f"course_utils.exercises.{lesson.stem.partition('_')[2]}")
        exercises = [item for item in vars(module).values() if isinstance(item, Exercise)]
        (starter,) = (n for n in ast.parse(cell.source).body if isinstance(n, ast.FunctionDef))
        (solution,) = (e.source for e in exercises if e.model_answer.__name__ == starter.name)
    except (ModuleNotFoundError, SyntaxError, ValueError) as error:
        problem = "course_utils.exercises has no solution for this cell"
        raise Failed(f"{lesson.stem}: {problem}.\n{cell.source}") from error
    lines = cell.source.split("\n")
    first = min([starter.lineno, *(line.lineno for line in starter.decorator_list)]) - 1
    last = starter.end_lineno or len(lines)
    while last < len(lines) and lines[last].startswith(" "):  # comments that end the body
        last += 1
    cell.source = "\n".join([*lines[:first], solution.rstrip(), *lines[last:]])


def as_html(source: Path, exported: Collection[Path]) -> bytes:
    """A lesson or a Markdown page as a web page. Links to `exported` files go to their pages."""
    if source.suffix == ".ipynb":
        notebook = read_notebook(source)
    else:
        notebook = new_notebook(cells=[new_markdown_cell(source.read_text("utf-8"))])
    exporter = HTMLExporter(exclude_input_prompt=True, exclude_output_prompt=True)
    exporter.log.setLevel("ERROR")  # it reports the alt texts that we put back below
    html, _ = exporter.from_notebook_node(notebook, {"metadata": {"name": source.stem}})
    page = BeautifulSoup(html, "html.parser")

    for link in page.select("a[href]"):
        address = urlsplit(str(link["href"]))
        if not address.netloc and (source.parent / unquote(address.path)).resolve() in exported:
            path = re.sub(r"\.(ipynb|md)$", ".html", address.path)
            link["href"] = address._replace(path=path).geturl()
    # nbconvert names a section as Jupyter does. Links into docs/ use GitHub's name for it.
    for heading in page.select("h1, h2, h3, h4"):
        name = re.sub(r"[^\w -]", "", heading.get_text().lower()).replace(" ", "-")
        heading.insert_before(page.new_tag("a", id=name))
    # nbconvert's template drops the alt text of an output.
    alt_texts = {
        "".join(output.data["image/png"].split()): output.metadata["image/png"].get("alt")
        for cell in notebook.cells
        for output in cell.get("outputs", [])
        if "image/png" in output.get("metadata", {})
    }
    for image in page.select("img[src]"):
        if alt := alt_texts.get(str(image["src"]).partition(",")[2].strip()):
            image["alt"] = alt
    return page.encode()
