"""Lay out, run, refresh, export and publish the lessons."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from course_cli.errors import Failed

LESSON = "a lesson's number or name, or the path of a notebook"
EXIT_CODES = "Exit codes: 0 done, 1 failed, 2 refused before any work, 130 interrupted."


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("course", description=__doc__, epilog=EXIT_CODES)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(name: str, summary: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary, epilog=EXIT_CODES)
        if name != "init":
            command.add_argument(
                "--course",
                type=Path,
                metavar="DIR",
                help="the folder that holds notebooks/ (default: the current folder, "
                "else its parent, else the installed course)",
            )
        return command

    init = add("init", "Copy the lessons to a folder. No existing file is overwritten.")
    init.add_argument("folder", type=Path, metavar="DIR")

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

    export = add("export", "Write a student edition, web pages, and an edition with solutions.")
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
        from course_cli import commands  # late, so that --help is quick

        getattr(commands, options.command)(options)
    except (Failed, OSError) as error:
        print(f"course: {error}", file=sys.stderr)
        return getattr(error, "exit_code", 1)
    except KeyboardInterrupt:
        print("\ncourse: interrupted. The unfinished notebook was not written.", file=sys.stderr)
        return 130
    return 0
