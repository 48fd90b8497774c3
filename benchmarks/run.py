"""`make bench`: time the lessons and the heavy steps. Run it with nothing else running."""

import argparse
import sys
from collections.abc import Callable

import commands
import streaming
import table_reading
import text_models
from timing import last_json_line, medians, run_lesson, seconds

from course_cli.files import cells_tagged, notebooks_of
from course_utils import paths


def lessons(options: argparse.Namespace) -> None:
    print("| Notebook | Run All (s) | Peak memory (GB) | Slowest cell | Its time (s) |")
    text_models.use_empty_vector_cache()
    for lesson in notebooks_of(paths.ROOT):
        done, peak = run_lesson(lesson)
        slowest = max(done.cells, key=seconds)
        cell = f"`{slowest.source.splitlines()[0][:40]}` | {seconds(slowest):.1f}"
        print(f"| {lesson.stem} | {seconds(done):.0f} | {peak:.1f} | {cell} |", flush=True)


def loop(options: argparse.Namespace) -> None:
    def measure() -> dict[str, float]:
        done, _ = run_lesson(paths.NOTEBOOKS / "01_custom_training_loop.ipynb")
        (cell,) = cells_tagged(done, "long-run")
        eager = last_json_line(sys.executable, text_models.RIVALS / "eager_loop.py")
        return {"ours": seconds(cell), "eager": eager["seconds"]}

    ours, eager = medians(measure, options.repeats)
    print(f"Lesson 01's loop: {ours:.2f} s against {eager:.1f} s, {eager / ours:.1f} times as fast")


PARTS: dict[str, Callable[[argparse.Namespace], None]] = {
    "lessons": lessons,
    "loop": loop,
    "encoder": text_models.encoder,
    "fine-tuning": text_models.fine_tuning,
    "rerun": text_models.rerun,
    "tables": lambda options: table_reading.main(options.repeats),
    "stream": lambda options: streaming.main(options.repeats),
    "commands": lambda options: commands.main(options.repeats),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--repeats", type=int, default=3, help="runs behind each median")
    parser.add_argument("--rival-python", help="a Python that has sentence-transformers")
    parser.add_argument("--sst2", metavar="FOLDER", help="also encode this folder's dev.tsv")
    options = parser.parse_args()
    for name in options.only:
        if name in ("encoder", "fine-tuning") and not options.rival_python:
            print(f"Skipped {name}: it needs --rival-python. See docs/results.md.")
        else:
            PARTS[name](options)


if __name__ == "__main__":
    main()
