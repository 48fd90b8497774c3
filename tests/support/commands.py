"""Small courses, and learners' notebooks, for the tests of the `course` command."""

import json
import re
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import unquote

import nbformat
import psutil
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from course_cli import saved
from course_cli.files import read_notebook, visible_files
from course_utils.paths import ROOT

COURSE = [str(Path(sys.executable).with_name("course"))]
FIRST_RELEASE = "9beac9b"


def tagged(tag, source):
    return new_code_cell(source, metadata={"tags": [tag]})


def lesson(name, *cells):
    path = Path("notebooks", f"{name}.ipynb").resolve()
    path.parent.mkdir(exist_ok=True)
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(new_notebook(cells=cells), path)
    return path


def printed(path):
    outputs = [output for cell in read_notebook(path).cells for output in cell.get("outputs", [])]
    return "".join(output.get("text", "") for output in outputs)


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def exercise(name, function, body="return None  # your code here"):
    source = f"def {function}(x):\n    {body}\n\n\nexercises.{name}.check({function})"
    return new_code_cell(
        source, metadata={"tags": ["exercise"], "exercise": name, "starter": source}
    )


def answer(notebook, function, source):
    """Type `source` into the cell that defines `function`."""
    (cell,) = (c for c in saved.code_cells(notebook) if f"def {function}(" in c["source"])
    cell["source"] = source
    return notebook


def save_answer(path, function, source):
    path.write_bytes(saved.dumps(answer(saved.read(path), function, source)))


def released(name):
    """Return a lesson as the first release stored it."""
    command = ["git", "show", f"{FIRST_RELEASE}:notebooks/{name}.ipynb"]
    shown = subprocess.run(command, cwd=ROOT, capture_output=True)
    if shown.returncode:
        pytest.skip("needs the repository's history")
    return saved.loads(shown.stdout)


def as_colab_saves(notebook, ids):
    """Return the file's content in format 4.0, with no tags, and the ids moved or dropped."""
    cells = [
        {key: value for key, value in cell.items() if key != "id"}
        | {"metadata": {"id": cell["id"] if ids == "moved" else f"x{index}Zq"}}
        for index, cell in enumerate(notebook["cells"])
    ]
    whole = {"nbformat": 4, "nbformat_minor": 0, "metadata": {"colab": {}}, "cells": cells}
    return json.dumps(whole).encode()


def dead_links(folder):
    found = []
    for path in visible_files(folder):
        if path.suffix == ".ipynb":
            text = "\n".join(
                c.source for c in read_notebook(path).cells if c.cell_type == "markdown"
            )
        else:
            text = path.read_text("utf-8") if path.suffix == ".md" else ""
        links = re.findall(r"\]\(([^):#\s]+)[#)]", re.sub(r"(?s)```.*?```|`.*?`", "", text))
        found += [(path, link) for link in links if not (path.parent / unquote(link)).exists()]
    return found


def with_little_disk(*words):
    """Run `course` where no file can grow beyond one megabyte."""

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))

    return subprocess.run([*COURSE, *words], preexec_fn=limit, capture_output=True, text=True)


def interrupted(words, folder, sent):
    """Run `course`, and send it a signal once a kernel has made `kernel-PID` in `folder`."""

    def heed_ctrl_c():  # tests started as a shell's background job inherit an ignored SIGINT
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    options = {"stderr": subprocess.PIPE, "text": True, "preexec_fn": heed_ctrl_c}
    with subprocess.Popen([*COURSE, *words], **options) as process:
        while not (marks := list(folder.glob("kernel-*"))):
            assert process.poll() is None
            time.sleep(0.05)
        kernel = psutil.Process(int(marks[0].name.removeprefix("kernel-")))
        process.send_signal(sent)
        # The kernel shares this pipe, so its end shows that the kernel has gone too.
        try:
            _, said = process.communicate(timeout=120)
        except subprocess.TimeoutExpired:
            kernel.kill()
            raise
    return process.returncode, said
