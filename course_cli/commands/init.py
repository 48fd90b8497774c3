from argparse import Namespace

from course_cli import contents, copies


def main(options: Namespace) -> None:
    course = copies.course_for(options.folder, options.course)
    written, different = copies.fill(options.folder, contents.of_copy(course))
    for path in different:
        print(f"Kept your {path}.")
    command = copies.command("lab", options.folder, options.course)
    print(f"Wrote {written} files. To open the lessons: {command}")
