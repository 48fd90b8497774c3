"""Prepare a copy of a stored notebook for its web page."""

import base64
import html
import re
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

import course_utils
from course_cli import contents, files, saved
from course_cli.errors import Failed
from course_utils.exercises import Exercise, Task, exercises_of

HELP_CALL = re.compile(r"(?m)\n^# exercises\.\w+\.(hint|solution)\(.*$")


@dataclass(frozen=True)
class Card:
    """What the front page shows of a notebook. Paths start at the top of the site."""

    page: Path
    title: str
    question: str
    picture: str


def stage_notebook(path: Path, source: Path, site: Path) -> Card:
    """Write the copy under `source`, and its figures and the notebook itself under `site`."""
    page = files.place_of(path)
    for folder in (source, site):
        (folder / page).parent.mkdir(parents=True, exist_ok=True)
    (site / page).write_bytes(saved.dumps(contents.without_answers(path)))

    notebook, cells, pictures = files.read_notebook(site / page), [], []
    title, question = _add_download_link(notebook, path)
    for cell in notebook.cells:
        cells.append(cell)
        if cell.cell_type != "code":
            continue
        _fold(cell)
        for name in _save_figures(cell, site / page):
            is_chosen = "thumbnail" in cell.metadata.get("tags", [])
            pictures.append((is_chosen, (page.parent / name).as_posix()))
        if "exercise" in cell.metadata:
            cell.outputs, cell.source = [], HELP_CALL.sub("", cell.source)
            cells.append(new_markdown_cell(_folded_help(_exercise(path, cell))))
    notebook.cells = cells
    notebook.metadata.language_info = {"name": "python", "pygments_lexer": "ipython3"}
    (source / page).write_bytes(files.notebook_bytes(notebook))
    _, picture = max(pictures, key=lambda pair: pair[0], default=(False, ""))
    return Card(page, title, question, picture)


def _add_download_link(notebook: NotebookNode, path: Path) -> tuple[str, str]:
    """Put the link under the title. Return the title, and the question in bold that follows."""
    if not (notebook.cells and notebook.cells[0].source.startswith("# ")):
        notebook.cells.insert(0, new_markdown_cell(f"# {path.stem}"))
    first = notebook.cells[0]
    heading, _, rest = first.source.partition("\n")
    link = f'<a class="button" href="{html.escape(path.name)}" download>Download the notebook</a>'
    # A published lesson has its Colab badge here, and the two share a line.
    gap = " " if rest.lstrip().startswith("[![") else "\n\n"
    first.source = f"{heading}\n\n{link}{gap}{rest.lstrip()}"
    question = re.search(r"\*\*(.+?)\*\*", rest)
    return heading.removeprefix("# "), question[1] if question else ""


def _fold(cell: NotebookNode) -> None:
    tags, first_line = cell.metadata.get("tags", []), cell.source.partition("\n")[0]
    if "colab" in tags:
        label = "Installation on Colab"
    elif "cu.setup(" in cell.source:
        label = "Set-up"
    elif "from course_utils.exercises import" in cell.source:
        label = "Imports"
    elif cell.metadata.get("jupyter", {}).get("source_hidden"):
        label = first_line.strip("# .").replace("`", "") if first_line[:1] == "#" else "Code"
    else:
        return
    cell.metadata.tags = [*tags, "hide-input"]
    cell.metadata.mystnb = dict.fromkeys(["code_prompt_show", "code_prompt_hide"], label)


def _save_figures(cell: NotebookNode, page: Path) -> list[str]:
    """Turn each figure into a file and an `<img>`, because MyST-NB drops an output's alt text."""
    names = []
    for number, output in enumerate(cell.outputs):
        if "image/png" in output.get("data", {}):
            name = f"figures/{page.stem}-{cell.id}-{number}.png"
            (page.parent / "figures").mkdir(exist_ok=True)
            (page.parent / name).write_bytes(base64.b64decode(output.data["image/png"]))
            alt = html.escape(output.metadata.get("image/png", {}).get("alt", "Figure"))
            address = html.escape(name)
            image = f'<a class="figure" href="{address}"><img src="{address}" alt="{alt}"></a>'
            output.data = {"text/html": image}
            names.append(name)
    return names


def _exercise(path: Path, cell: NotebookNode) -> Task:
    course_utils.setup(0)  # the exercises import TensorFlow, and this keeps it quiet
    try:
        return exercises_of(path.stem)[cell.metadata.exercise]
    except (ModuleNotFoundError, KeyError):
        problem = f"course_utils.exercises has no exercise {cell.metadata.exercise!r} for it"
        raise Failed(f"{path.name} cannot be shown: {problem}.") from None


def _folded_help(exercise: Task) -> str:
    several = len(exercise.hints) > 1
    parts = {f"Hint {n}" if several else "Hint": text for n, text in enumerate(exercise.hints, 1)}
    if isinstance(exercise, Exercise):  # a project has no solution to show
        parts["Solution"] = f"```python\n{exercise.source}```"
    return "\n\n".join(
        f"<details><summary>{label}</summary>\n\n{text}\n\n</details>"
        for label, text in parts.items()
    )
