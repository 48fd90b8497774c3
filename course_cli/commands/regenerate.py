from argparse import Namespace
from pathlib import Path

from course_cli import colab_cell, files, starters, writing
from course_cli.commands import for_each, stop_if_any
from course_cli.errors import Failed
from course_cli.running import execute, passes_its_check


def main(options: Namespace) -> None:
    notebooks = files.chosen_notebooks(options.lessons, files.find_course(options.course))
    stop_if_any(for_each(notebooks, regenerate), len(notebooks))
    print(f"Regenerated {', '.join(path.stem for path in notebooks)}.")


def regenerate(path: Path) -> None:
    """Replace the outputs that a notebook stores by those of a fresh run."""
    writing.check_writable(path)
    before, notebook = path.read_bytes(), files.read_notebook(path)
    colab_cell.write_into(notebook, colab_cell.repository_of(notebook))
    done = execute(notebook, path.stem)
    in_a_copy = any((folder / files.ORIGINALS).is_dir() for folder in path.resolve().parents)
    if not (in_a_copy or any(map(passes_its_check, files.cells_tagged(done, "exercise")))):
        for cell in starters.starter_cells(done):
            if cell["source"] != starters.stored_starter(cell):  # it might be half an answer
                print(f"{path.stem}: learners now get this changed starter:\n{cell['source']}\n")
        starters.store_starters(done)
    if path.read_bytes() != before:
        raise Failed(f"{path.stem} was edited while it ran, so it is left as it is now.")
    writing.write_file(path, files.notebook_bytes(done))
