"""The output folder: predictions, a model, the script that runs it, and its model card."""

import dis
import inspect
import json
import os
import platform
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from importlib.metadata import version
from pathlib import Path
from types import CodeType
from typing import Any

import pandas as pd

from course_utils.session import scratch_folder
from course_utils.tables.writer import write_table

FORMAT = 2
CONTENTS = ("model", "predict.py", "model_card.md", "predictions.csv")
LIBRARIES = ("tensorflow", "keras", "ydf", "scikit-learn", "pandas", "numpy")
SCRIPT = '''\
"""Predict for the rows of a table. model_card.md describes the model."""

{imports}


{functions}

def load_model(saved):
    if (saved / "forest").exists():
        import ydf

        return ydf.load_model(str(saved / "forest"))
    cu.setup(seed=0)  # imports TensorFlow without its log lines
    import keras

    return keras.saving.load_model(saved / "network.keras", compile=False)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", help="the rows to predict for")
    parser.add_argument("output", help="a new CSV file for the predictions")
    parser.add_argument("--new-options", type=json.loads, help="options for reading, as JSON")
    parser.add_argument("--allow-new", action="append", default=[], metavar="COLUMN")
    given = parser.parse_args()
    if os.path.lexists(given.output):
        sys.exit(f"{{given.output}} exists already. Choose another name for the output.")
    saved = Path(__file__).parent / "model"
    about = json.loads((saved / "about.json").read_text("utf-8"))
    # One argument may hold several names, with commas between them.
    allow_new = given.allow_new[0] if len(given.allow_new) == 1 else given.allow_new
    try:
        new = cu.read_new_rows(given.table, about["profile"], given.new_options, allow_new)
        cu.write_table({name}(load_model(saved), *new, about), given.output)
    except (ValueError, TypeError, OSError) as error:
        sys.exit(str(error).replace("`allow_new`", "--allow-new"))


if __name__ == "__main__":
    main()
'''
SCRIPT_IMPORTS = (
    "import argparse",
    "import json",
    "import os",
    "import sys",
    "import course_utils as cu",
    "from pathlib import Path",
)
CARD = """\
# Model card

{facts}

## Run it

```sh
{command}
```

`new.csv` needs the feature columns above. The script needs the course's `course_utils` package
and the libraries above. It is a program: run it only if you trust the person who sent it.
"""


def check_output_folder(name: object) -> None:
    """Stop unless results can be saved in the folder `name` without replacing anything."""
    if not isinstance(name, str | Path | None):
        raise ValueError(
            f"`output_folder` must be text, but is {name!r}. papermill's -p changes a name such as "
            "2024_10 into a number. Use -r in place of -p, or use `course run`."
        )
    if not name:
        return
    folder = Path(name).expanduser().absolute()
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not nearest.is_dir():
        raise NotADirectoryError(f"{nearest} is a file. `output_folder` must name a folder.")
    if not os.access(nearest, os.W_OK):
        raise PermissionError(f"{nearest} is read-only. Choose another `output_folder`.")
    if present := [entry for entry in CONTENTS if os.path.lexists(folder / entry)]:
        raise FileExistsError(f"{folder} holds {present} already. Choose another `output_folder`.")


def save_results(
    name: str | Path,
    model: Any,
    about: Mapping[str, Any],
    predictions: pd.DataFrame,
    predictor: Callable,
    facts: Mapping[str, object],
    arguments: list[str],
) -> Path:
    """Save everything in the folder `name`, or in a temporary one if it is empty, and return it.

    `predict.py` gets the source of `predictor(model, rows, as_typed, about)`, and of the notebook's
    functions that it calls. The model card lists `facts`, and the script's `arguments`.
    """
    check_output_folder(name)
    folder = Path(name).expanduser() if name else scratch_folder()
    folder.mkdir(parents=True, exist_ok=True)
    # No file gets its final name before all are complete.
    with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=folder) as temporary:
        draft = Path(temporary)
        (draft / "model").mkdir()
        is_forest = type(model).__module__.startswith("ydf")
        model.save(str(draft / "model" / ("forest" if is_forest else "network.keras")))
        (draft / "model" / "about.json").write_text(json.dumps({"format": FORMAT, **about}))
        (draft / "predict.py").write_text(_script(predictor), "utf-8")
        (draft / "model_card.md").write_text(_card(facts, arguments), "utf-8")
        write_table(predictions, draft / "predictions.csv")
        check_output_folder(folder)  # another run may have finished in the meantime
        for entry in CONTENTS:
            (draft / entry).rename(folder / entry)
    return folder


def script_arguments(options: Mapping[str, object], allow_new: list[str]) -> list[str]:
    """Return the arguments that give `predict.py` the lesson's `new_options` and `allow_new`."""
    reading = [f"--new-options={json.dumps(options)}"] if options else []
    return reading + [f"--allow-new={name}" for name in allow_new]


def run_saved_script(folder: Path, table: str | Path, arguments: list[str]) -> Path:
    """Run `python predict.py TABLE OUTPUT` in a new process, and return the file that it wrote."""
    output = scratch_folder() / "predictions.csv"
    command = [sys.executable, folder / "predict.py", *arguments, "--", table, output]
    run = subprocess.run(list(map(str, command)), capture_output=True, errors="replace")
    if run.returncode:
        raise RuntimeError(f"predict.py failed in the new process. It wrote:\n{run.stderr}")
    return output


def _script(predictor: Callable) -> str:
    imports, functions, waiting = set(SCRIPT_IMPORTS), {}, [predictor]
    for function in waiting:  # grows as called functions are found
        functions[function.__name__] = inspect.getsource(function)
        for name in sorted(set(_global_names(function.__code__)) & function.__globals__.keys()):
            value = function.__globals__[name]
            if inspect.ismodule(value):
                imports.add(_import_line(f"import {value.__name__}", value.__name__, name))
            elif getattr(value, "__globals__", None) is function.__globals__:
                waiting += [] if value in waiting else [value]
            elif hasattr(value, "__qualname__") and value.__module__ != function.__module__:
                line = f"from {value.__module__} import {value.__name__}"
                imports.add(_import_line(line, value.__name__, name))
            else:
                raise ValueError(
                    f"`{function.__name__}` uses the variable `{name}`, which predict.py "
                    "will not have. Define it inside the function, or pass it in `about`."
                )
    return SCRIPT.format(
        imports="\n".join(sorted(imports, key=lambda line: (line.startswith("from"), line))),
        functions="\n\n".join(source.rstrip() + "\n" for source in reversed(functions.values())),
        name=predictor.__name__,
    )


def _import_line(line: str, own_name: str, used_name: str) -> str:
    return line if own_name == used_name else f"{line} as {used_name}"


def _global_names(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)


def _card(facts: Mapping[str, object], arguments: list[str]) -> str:
    versions = [f"Python {platform.python_version()}", *(f"{n} {version(n)}" for n in LIBRARIES)]
    facts = {**facts, "Versions": ", ".join(versions), "Folder format": FORMAT}
    lines = [f"- {name}: {_code_span(str(value))}" for name, value in facts.items()]
    command = shlex.join(["python", "predict.py", "new.csv", "out.csv", *arguments])
    return CARD.format(facts="\n".join(lines), command=command.replace("\n", " "))


def _code_span(text: str) -> str:
    """Keep a user's text from being read as Markdown or HTML."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{' '.join(text.split())}{padding}{fence}"
