from argparse import Namespace
from pathlib import Path

from course_cli import contents, copies, files, writing
from course_cli.commands import for_each, stop_if_any
from course_cli.errors import Refused


def main(options: Namespace) -> None:
    copy, course = options.folder, copies.course_for(options.folder, options.course)
    if not (files.notebooks_of(copy) or (copy / files.ORIGINALS).is_dir()):
        command = copies.command("init", copy, options.course)
        raise Refused(f"{copy} is not a copy of the course. To make one: {command}")
    new = contents.of_copy(course)
    inputs = [*files.notebooks_of(course), *files.pages_of(course)]
    places = copies.outdated(copy, new)
    for place in places:
        if writing.is_one_of(copy / place, inputs):
            raise Refused(f"{copy / place} is a link to the course's own file. Copy that file.")

    def update(place: Path) -> None:
        if outcome := copies.update_file(copy, place, new[place]):
            print(f"{place}: {outcome}.")

    stop_if_any(for_each(places, update), len(places))
    print(f"{copy} is up to date.")
