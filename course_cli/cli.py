"""Copy, update and check the course, and run, export and publish its notebooks."""

import argparse
import importlib
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from course_cli.errors import Failed

LESSON = "a lesson's number or name, a project's letter, or the path of a notebook"
INSTALLED = "the installed course"
NEAREST = "the current folder, else its parent, else the installed course"
EXIT_CODES = "Exit codes: 0 done, 1 failed, 2 refused before any work, 130 interrupted."


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("course", description=__doc__, epilog=EXIT_CODES)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(
        name: str, summary: str, details: str = "", source: str = NEAREST
    ) -> argparse.ArgumentParser:
        description = f"{summary} {details}"
        command = commands.add_parser(
            name, help=summary, description=description, epilog=EXIT_CODES
        )
        command.add_argument(
            "--course",
            type=Path,
            metavar="DIR",
            help=f"the folder that holds the course's notebooks/ (default: {source})",
        )
        return command

    summary = "Open a copy of the course in JupyterLab. The copy is made if it does not exist."
    lab = add("lab", summary, "Options after DIR go to JupyterLab.", INSTALLED)
    lab.add_argument("folder", type=Path, metavar="DIR")
    lab.add_argument("jupyter_options", nargs=argparse.REMAINDER, metavar="...")

    init = add("init", "Copy the course to a folder.", "No file is overwritten.", INSTALLED)
    init.add_argument("folder", type=Path, metavar="DIR")

    details = "Your answers and added cells are carried over, and your old files are kept."
    update = add("update", "Bring a copy of the course up to date.", details, INSTALLED)
    update.add_argument("folder", type=Path, metavar="DIR")

    summary = "Check the answers in notebooks. This runs the code in them."
    details = (
        "That code can do anything that you can do on this machine, so check students' hand-ins in "
        "a container or a separate account. Wrong answers do not change the exit code."
    )
    check = add("check", summary, details, INSTALLED)
    check.add_argument("paths", type=Path, nargs="+", metavar="PATH", help="a notebook or a folder")
    check.add_argument("--csv", type=Path, metavar="FILE", help="also write the table to this file")
    check.add_argument(
        "--seed",
        type=_whole_number(0),
        default=0,
        metavar="N",
        help="the seed that draws the projects' held-out rows (default: 0)",
    )
    check.add_argument(
        "--timeout",
        type=_whole_number(1),
        metavar="SECONDS",
        help="the time limit for one answer (default: 60 for an exercise, 600 for a project)",
    )
    check.add_argument(
        "--jobs",
        type=_whole_number(1),
        default=2,
        metavar="N",
        help="how many notebooks are checked at the same time (default: 2)",
    )

    run = add("run", "Run one lesson with other parameters, and save the result elsewhere.")
    run.add_argument("lesson", metavar="LESSON", help=LESSON)
    run.add_argument(
        "-p",
        nargs=2,
        action="append",
        default=[],
        dest="parameters",
        metavar=("NAME", "VALUE"),
        help="set a parameter, which keeps the type of its default; may be repeated",
    )
    run.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FILE", help="the notebook to write"
    )

    regenerate = add("regenerate", "Run lessons in place, to refresh their stored outputs.")
    regenerate.add_argument("lessons", nargs="*", metavar="LESSON", help=f"{LESSON} (default: all)")

    export = add("export", "Write a student edition, a web site, and an edition with solutions.")
    export.add_argument("folder", type=Path, metavar="DIR")
    export.add_argument(
        "lessons", nargs="*", default=[], metavar="LESSON", help=f"{LESSON} (default: all)"
    )
    export.add_argument(
        "--edition",
        action="append",
        choices=["student", "html", "solutions"],
        dest="editions",
        help="write this edition only; may be repeated",
    )
    export.add_argument("--overwrite", action="store_true", help="replace an earlier export")

    publish = add("publish", "Write Colab badges and the install source for a hosted repository.")
    publish.add_argument("url", metavar="URL", help="as in https://github.com/OWNER/REPOSITORY")
    publish.add_argument("--branch", default="main", help="a branch or a tag (default: main)")
    return parser


def _whole_number(lowest: int) -> Callable[[str], int]:
    def convert(text: str) -> int:
        if not (text.isdecimal() and lowest <= int(text) < 2**31):
            raise argparse.ArgumentTypeError(f"give a whole number from {lowest} to {2**31 - 1}")
        return int(text)

    return convert


def _take_parameters(words: Sequence[str]) -> tuple[list[str], list[list[str]]]:
    """Split off each `-p NAME VALUE`: argparse would take a value such as -1e-3 for an option."""
    rest, pairs = list(words), []
    while rest[:1] == ["run"] and "-p" in rest[:-2]:
        at = rest.index("-p")
        pairs.append(rest[at + 1 : at + 3])
        del rest[at : at + 3]
    return rest, pairs


def main(arguments: Sequence[str] | None = None) -> int:
    rest, pairs = _take_parameters(sys.argv[1:] if arguments is None else arguments)
    options = build_parser().parse_args(rest)
    if pairs:
        options.parameters += pairs
    try:
        # Imported late, so that a command loads only the libraries that it needs.
        importlib.import_module(f"course_cli.commands.{options.command}").main(options)
    except (Failed, OSError) as error:
        print(f"course: {error}", file=sys.stderr)
        return getattr(error, "exit_code", 1)
    except KeyboardInterrupt:
        print("\ncourse: interrupted. Unfinished work was not written.", file=sys.stderr)
        return 130
    return 0
