import os
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from course_cli import files, saved, writing
from course_cli.errors import Failed, Refused
from course_cli.parameters import checked_parameters

# A result's metadata has its cells' fingerprints under this key, which shows if it was edited.
RESULT = "course_run"


def main(options: Namespace) -> None:
    lesson = files.find_lesson(options.lesson, files.find_course(options.course))
    notebook, output = files.read_notebook(lesson), options.output
    parameters = checked_parameters(notebook, options.parameters)
    if writing.is_one_of(output, [lesson]):
        raise Refused("The output is the lesson itself. To run it in place: course regenerate")
    for name, value in parameters.items():
        if writing.is_one_of(output, _paths_in(value)):
            raise Refused(f"The output {output} is also named in the parameter {name!r}.")
    if _holds_work(output):
        raise Refused(
            f"{output} exists, and is not an unedited result of `course run`. "
            "Choose another name, or delete the file."
        )
    writing.check_writable(output)

    from course_cli.running import execute  # late, so that a refusal is quick

    done = execute(notebook, lesson.stem, parameters)
    done.metadata[RESULT] = " ".join(saved.fingerprints(done))
    if _holds_work(output):  # it was saved while the lesson ran
        output = writing.free_name(output)
    writing.write_file(output, files.notebook_bytes(done))
    print(f"Wrote {output}.")


def _paths_in(value: object) -> Iterator[Path]:
    if isinstance(value, str) and value and "\0" not in value:
        yield Path(os.path.expanduser(value))
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _paths_in(item)


def _holds_work(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0 and not _is_earlier_result(path)


def _is_earlier_result(path: Path) -> bool:
    try:
        notebook = saved.read(path)
    except Failed:
        return False
    return notebook.get("metadata", {}).get(RESULT) == " ".join(saved.fingerprints(notebook))
