import asyncio
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from course_cli import files, reports, saved, writing
from course_cli.answers import Lesson
from course_cli.checking import Checker
from course_cli.errors import Refused

ARCHIVES = (".zip", ".7z", ".rar", ".tar", ".tgz")


def main(options: Namespace) -> None:
    course = files.find_course(options.course or files.INSTALLED_COURSE)
    paths = _notebooks_in(options.paths)
    if options.csv:
        if writing.is_one_of(options.csv, paths) or not reports.may_replace(options.csv):
            raise Refused(
                f"{options.csv} exists, and is not a table from `course check`. "
                "Choose another name, or delete the file."
            )
        writing.check_writable(options.csv)
    lessons = [Lesson(path, saved.read(path)) for path in files.notebooks_of(course)]
    checker = Checker(lessons, options.seed, options.timeout, options.jobs)
    verdicts = asyncio.run(checker.check_all(paths))
    if options.csv:
        _write_table(options.csv, reports.as_csv(verdicts))
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]  # not every terminal has ✓
    print(reports.as_text(verdicts))
    # In a folder of hand-ins, a student who sent an archive would be missing without a word.
    for file in (file for path in options.paths for file in _files_in(path)):
        if file.suffix.lower() in ARCHIVES and file not in paths:
            print(f"Not checked: {str(file)!r}. If it holds notebooks, unpack it.", file=sys.stderr)


def _write_table(path: Path, table: bytes) -> None:
    # An instructor may have typed marks into the earlier table.
    if path.is_file() and (earlier := path.read_bytes()) not in (b"", table):
        writing.write_file(kept := writing.free_name(path), earlier)
        print(f"The earlier table is now {kept}.", file=sys.stderr)
    writing.write_file(path, table)


def _notebooks_in(paths: Sequence[Path]) -> list[Path]:
    found = []
    for path in paths:
        if not path.exists():
            raise Refused(f"There is no file or folder {path}.")
        # A browser or a learning platform may add a suffix, as in lesson.ipynb.json.
        inside = [file for file in _files_in(path) if ".ipynb" in file.name.lower()]
        if path.is_dir() and not inside:
            raise Refused(f"There are no notebooks in {path}. Unpack any ZIP files first.")
        found += inside or [path]
    return list(dict.fromkeys(found))


def _files_in(folder: Path) -> list[Path]:
    found = files.visible_files(folder)
    return [file for file in found if files.EARLIER_VERSIONS not in file.relative_to(folder).parts]
