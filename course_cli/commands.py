"""What each command does. papermill and nbconvert are imported late, so a refusal is quick."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from course_cli import files, publishing
from course_cli.errors import Failed, Refused
from course_cli.parameters import checked_parameters
from course_utils import paths


def init(options: Namespace) -> None:
    written = 0
    for source in [*files.lessons_of(paths.ROOT), *files.pages_of(paths.ROOT)]:
        target, content = options.folder / source.relative_to(paths.ROOT), source.read_bytes()
        if not os.path.lexists(target):
            files.write_file(target, content)
            written += 1
        elif not (target.is_file() and target.read_bytes() == content):
            print(f"Kept your {target}. For the course's version, move it away and run this again.")
    print(f"Wrote {written} files. The lessons are in {options.folder / 'notebooks'}.")


def run(options: Namespace) -> None:
    lesson = files.find_lesson(options.lesson, files.find_course(options.course))
    notebook = files.read_notebook(lesson)
    parameters = checked_parameters(notebook, options.parameters)
    if options.output.exists() and options.output.samefile(lesson):
        raise Refused("The output is the lesson itself. To run it in place: course regenerate")
    files.check_writable(options.output)

    from course_cli.running import execute

    done = execute(notebook, lesson.stem, parameters)
    files.write_file(options.output, files.notebook_bytes(done))
    print(f"Wrote {options.output}.")


def regenerate(options: Namespace) -> None:
    lessons = _chosen(options.lessons, files.find_course(options.course))

    from course_cli import running

    _do_all([(lesson.stem, partial(running.regenerate, lesson)) for lesson in lessons])
    print(f"Regenerated {', '.join(lesson.stem for lesson in lessons)}.")


def export(options: Namespace) -> None:
    course = files.find_course(options.course)
    lessons, pages = _chosen(options.lessons, course), files.pages_of(course)
    names = list(dict.fromkeys(options.editions or ["student", "html", "solutions"]))
    for folder in (options.folder / name for name in names):
        if folder.resolve() == course:
            raise Refused(f"{folder} is the course itself. Export it to another folder.")
        if folder.exists() and not options.overwrite:
            raise Refused(f"{folder} exists, and may hold someone's work. Add --overwrite.")

    from course_cli import editions

    places = {lesson: Path("notebooks", lesson.name) for lesson in lessons}
    places |= {page: page.relative_to(course) for page in pages}
    exported = {source.resolve() for source in places}

    def write(edition: str, source: Path) -> None:
        target = options.folder / edition / places[source]
        files.check_writable(target)
        if edition == "html" and source.suffix in (".ipynb", ".md"):
            target, content = target.with_suffix(".html"), editions.as_html(source, exported)
        elif source in pages:
            content = source.read_bytes()
        elif edition == "student":
            content = editions.for_students(source)
        else:
            content = editions.with_solutions(source)
        files.write_file(target, content)
        print(f"Wrote {target}.")

    jobs = [(edition, source) for edition in names for source in places]
    _do_all([(f"{source.stem} ({name})", partial(write, name, source)) for name, source in jobs])


def publish(options: Namespace) -> None:
    address = publishing.Address.parse(options.url, options.branch)
    course = files.find_course(options.course)
    publishing.publish(course, address)
    print(f"The lessons in {course} now install from {address.install_source}.")
    if not address.on_github:
        print("They have no badges, because Colab opens notebooks from GitHub only.")
    print(f"Commit the changes, and push them to {address.branch}.")


def _chosen(names: Sequence[str], course: Path) -> list[Path]:
    lessons = [files.find_lesson(name, course) for name in names]
    return list(dict.fromkeys(lessons)) or files.lessons_of(course)


def _do_all(jobs: Sequence[tuple[str, Callable[[], None]]]) -> None:
    """Do every job, even after one has failed."""
    failed = []
    for name, job in jobs:
        try:
            job()
        except Refused:
            raise
        except (Failed, OSError) as error:
            print(error, file=sys.stderr)
            failed.append(name)
    if failed:
        raise Failed(f"{len(failed)} of {len(jobs)} failed, and not written: {', '.join(failed)}.")
