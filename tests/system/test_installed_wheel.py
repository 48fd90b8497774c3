"""Install the course in a new environment outside the checkout, and run a lesson from it."""

import subprocess
import sys

from course_cli.files import notebooks_of, read_notebook
from support.commands import dead_links, save_answer
from support.pip import uv
from support.repository import copy_repository, run


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_lesson_runs_from_the_wheel_and_git_installs_the_same_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    source, environment = copy_repository(tmp_path / "source"), tmp_path / "environment"
    uv("build", "--wheel", "--out-dir", "wheel", source)
    uv("venv", "--python", sys.executable, environment)
    install = ["pip", "install", "--python", environment]
    # The lock only pins versions here. What is installed is what the wheel itself asks for.
    uv(*install, "--constraints", source / "requirements.lock", *tmp_path.glob("wheel/*.whl"))
    uv(*install, "--no-deps", "--target", "from-git", f"git+{source.as_uri()}")

    (package,) = environment.glob("lib/*/site-packages/course_utils")
    assert contents(package) == contents(tmp_path / "from-git" / "course_utils")
    for name in ("data", "notebooks"):
        assert contents(package / "shipped" / name) == contents(source / name)
    assert contents(package / "distributed") == contents(source / "course_utils" / "distributed")

    names = [lesson.name for lesson in notebooks_of(source)]
    source.rename("gone")
    course, folder = environment / "bin" / "course", tmp_path / "leçons de Zoë"
    refused = subprocess.run([course, "regenerate"], capture_output=True, text=True)
    assert refused.returncode == 2 and "course init DIR" in refused.stderr
    run(course, "init", folder)
    assert [path.name for path in notebooks_of(folder)] == names
    assert "your own copy" in (folder / "README.md").read_text() and not dead_links(folder)
    assert not (package.parent / "README.md").exists()
    assert "up to date" in run(course, "update", ".", cwd=folder)
    run(course, "run", "00", "-p", "seed", "1", "-o", "done.ipynb", cwd=folder)
    code = [cell for cell in read_notebook(folder / "done.ipynb").cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))

    save_answer(folder / "done.ipynb", "centre", "centre = lambda t: t - np.mean(t, 0)")
    assert "Total: 1 right, 0 wrong" in run(course, "check", folder)

    run(course, "export", "handouts", "00", "--edition", "html")
    site = tmp_path / "handouts/html"
    assert "00_start_here.html" in (site / "index.html").read_text("utf-8")
    assert (site / "_static/course.css").is_file()
