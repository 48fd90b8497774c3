from argparse import Namespace

from course_cli import contents, copies, files


def main(options: Namespace) -> None:
    course = files.find_course(options.course or files.INSTALLED_COURSE)
    copies.check_is_not_the_course(options.folder, course)
    written, different = copies.fill(options.folder, contents.of_copy(course))
    for path in different:
        print(f"Kept your {path}.")
    print(f"Wrote {written} files. To open the lessons: course lab {options.folder}")
