"""The first code cell of every lesson and project, which installs the course on Colab."""

import ast
from string import Template

from course_cli.files import cells_tagged
from course_cli.statements import parse

TEXT = Template(r"""
# On Colab, this cell installs the course. Anywhere else it does nothing.
import importlib.util
import subprocess
import sys

if colab := sys.modules.get("google.colab"):
    repository = "$repository"
    if not importlib.util.find_spec("course_utils"):
        if not repository:
            print("Please upload the ZIP file of the course's repository.")
            repository = "./" + next(iter(colab.files.upload()), "no file was uploaded")
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", repository]
        if (outcome := subprocess.run(pip, capture_output=True, text=True)).returncode:
            raise RuntimeError(f"The course could not be installed.\n{outcome.stderr}")
    importlib.import_module("course_utils.colab").install_what_is_missing()
""")


def source(repository: str = "") -> str:
    """Return the cell's code. With no repository, it asks for a ZIP file."""
    return TEXT.substitute(repository=repository).strip()


def repository_of(notebook: dict) -> str:
    """Return the address that `course publish` wrote into the notebook, or an empty text."""
    for cell in cells_tagged(notebook, "colab"):
        for node in ast.walk(parse(cell["source"])):
            if isinstance(node, ast.Constant) and str(node.value).startswith("git+"):
                return str(node.value)
    return ""


def write_into(notebook: dict, repository: str) -> None:
    for cell in cells_tagged(notebook, "colab"):
        cell["source"] = source(repository)
