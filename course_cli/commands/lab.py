import os
import sys
from argparse import Namespace
from pathlib import Path

import course_cli
from course_cli import contents, copies, files, writing


def main(options: Namespace) -> None:
    copy, course = options.folder, copies.course_for(options.folder, options.course)
    new = contents.of_copy(course)
    if not copy.exists():
        with writing.draft_folder(copy) as draft:  # half a copy would look like an outdated one
            copies.fill(draft, new)
            draft.rename(copy)
    elif not files.notebooks_of(copy):
        copies.fill(copy, new)
    elif copies.has_update(copy, new):
        print(f"\nThere is an update for {copy}. It keeps your answers.")
        print(f"To get it, stop JupyterLab and run: {_command('update', copy, options.course)}")
    print(f"\nYour work is saved in {copy}. To see your progress: {_command('check', copy)}\n")
    _start_jupyterlab(copy.resolve(), options.jupyter_options)


def _command(name: str, copy: Path, course: Path | None = None) -> str:
    """Under make, the learner has not activated the environment that holds `course`."""
    if "MAKELEVEL" in os.environ and not course:
        return f"make {name}"
    return copies.command(name, copy, course)


def _start_jupyterlab(copy: Path, more_options: list[str]) -> None:
    # JupyterLab remembers the open tabs in this folder, and restores them.
    workspaces = copy / ".workspaces"
    # In a container the only user is often root, whom JupyterLab would otherwise refuse.
    options = [
        f"--ServerApp.root_dir={copy}",
        f"--LabApp.workspaces_dir={workspaces}",
        "--allow-root",
        # Or a question about Jupyter's news covers the first lesson.
        f"--LabApp.app_settings_dir={Path(course_cli.__file__).with_name('lab_settings')}",
    ]
    if not any(word.startswith(("--ip", "--ServerApp.ip")) for word in more_options):
        options.append("--ip=127.0.0.1")
    if not any(workspaces.glob("*")):
        options.append(
            f"--LabApp.default_url=/lab/tree/{files.place_of(files.notebooks_of(copy)[0])}"
        )
    # So that `course` also works in JupyterLab's terminals.
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ.get('PATH', '')}"
    os.environ.pop("MAKELEVEL", None)
    sys.stdout.flush()
    os.execv(sys.executable, [sys.executable, "-m", "jupyterlab", *options, *more_options])
