"""Run a function where nothing of the notebook exists: the real test of a saved model."""

import inspect
import pickle
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import Any

_SCRIPT = """\
{source}

def _main():
    import pathlib, pickle

    here = pathlib.Path(__file__).parent
    result = {name}(*pickle.loads((here / "arguments").read_bytes()))
    (here / "result").write_bytes(pickle.dumps(result))

_main()
"""


def in_new_process(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call `function(*arguments)` in a new Python process, and return its result.

    Only the function's source and copies of the arguments get there, so the function must do its
    own imports. What it prints is shown only if it fails.
    """
    if not inspect.isfunction(function) or function.__name__ == "<lambda>":
        raise TypeError("Pass a function made with `def`, as in in_new_process(predict, path).")
    source = textwrap.dedent(inspect.getsource(function))
    with tempfile.TemporaryDirectory() as name:
        script, result = Path(name, "new_process.py"), Path(name, "result")
        script.write_text(_SCRIPT.format(source=source, name=function.__name__), "utf-8")
        Path(name, "arguments").write_bytes(pickle.dumps(arguments))
        run = subprocess.run([sys.executable, script], capture_output=True, errors="replace")
        if run.returncode or not result.exists():
            raise RuntimeError(
                f"`{function.__name__}` did not finish in the new process (exit status "
                f"{run.returncode}). It wrote:\n{run.stdout}{run.stderr}"
            )
        return pickle.loads(result.read_bytes())
