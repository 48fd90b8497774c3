"""Time the commands that a learner and an instructor wait for."""

import os
import subprocess
import sys
import time
from pathlib import Path

from timing import medians, output_of

import course_utils as cu
from course_cli import contents, files, saved, writing
from course_cli.solutions import solved

COURSE = Path(sys.executable).with_name("course")
LESSON = files.find_lesson("01", files.INSTALLED_COURSE)


def answered(lesson: Path) -> bytes:
    notebook = saved.read(lesson)
    for cell in files.cells_tagged(notebook, "exercise"):
        cell["source"] = solved(cell, lesson.stem)
    return saved.dumps(notebook)


def seconds_for(*words: object, expected: str) -> float:
    start = time.perf_counter()
    said = output_of(COURSE, *words)
    if expected not in said:
        sys.exit(f"Expected {expected!r} from course {words[0]}, which said:\n{said}")
    return time.perf_counter() - start


def seconds_to_start_lab(copy: Path) -> float:
    """Time what `make lab` runs, until JupyterLab has written the page that opens a browser."""
    runtime, start = cu.scratch_folder(), time.perf_counter()
    command = [str(COURSE), "lab", str(copy), "--no-browser"]
    environment = os.environ | {"JUPYTER_RUNTIME_DIR": str(runtime)}
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, env=environment, stdout=quiet, stderr=quiet) as lab:
        while not any(runtime.glob("jpserver-*.html")):
            if lab.poll() is not None:
                sys.exit("JupyterLab did not start.")
            time.sleep(0.02)
        taken = time.perf_counter() - start
        lab.terminate()
    return taken


def newer_course() -> Path:
    """Return a course in which the text of every lesson and project has changed."""
    course = cu.scratch_folder()
    for place, content in contents.of_copy(files.INSTALLED_COURSE).items():
        if place.suffix == ".ipynb":
            notebook = saved.loads(content)
            notebook["cells"][0]["source"] += "\n\nA new paragraph."
            content = saved.dumps(notebook)
        writing.write_file(course / place, content)
    return course


def main(repeats: int, hand_ins: int = 60) -> None:
    work = {lesson: answered(lesson) for lesson in files.lessons_of(files.INSTALLED_COURSE)}
    count, newer = len(files.cells_tagged(saved.read(LESSON), "exercise")), newer_course()

    def measure() -> dict[str, float]:
        copy = cu.scratch_folder() / "my-course"
        output_of(COURSE, "init", copy)
        (copy / files.place_of(LESSON)).write_bytes(work[LESSON])
        times = {
            "course lab, on an existing copy": seconds_to_start_lab(copy),
            "course check, lesson 01 answered": seconds_for(
                "check", copy, expected=f"Total: {count} right"
            ),
        }
        for lesson, content in work.items():
            (copy / files.place_of(lesson)).write_bytes(content)
        update = seconds_for("update", copy, "--course", newer, expected="with your answers")
        return times | {"course update, every lesson answered and changed": update}

    for name, seconds in medians(measure, repeats).items():
        print(f"{name}: {seconds:.1f} s")

    folder = cu.scratch_folder()
    for number in range(hand_ins):
        (folder / f"student {number}.ipynb").write_bytes(work[LESSON])
    seconds = seconds_for("check", folder, expected=f"Total: {count * hand_ins} right")
    print(f"course check, {hand_ins} hand-ins of lesson 01, one run: {seconds:.0f} s")
