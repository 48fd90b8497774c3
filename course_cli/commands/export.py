from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from course_cli import contents, copies, editions, files, saved, writing
from course_cli.commands import for_each, stop_if_any
from course_cli.errors import Refused


def main(options: Namespace) -> None:
    course = files.find_course(options.course)
    notebooks = files.chosen_notebooks(options.lessons, course)
    names = [path.stem.casefold() for path in notebooks]
    if twice := [path for path in notebooks if names.count(path.stem.casefold()) > 1]:
        raise Refused(f"These notebooks have the same name: {', '.join(map(str, twice))}.")
    folders = [options.folder / name for name in dict.fromkeys(options.editions or WRITERS)]
    for folder in folders:
        editions.check_folder(folder, course, notebooks, options.overwrite)
    failed = for_each(folders, lambda folder: WRITERS[folder.name](course, notebooks, folder))
    stop_if_any(failed, len(folders))


def _student(course: Path, notebooks: Sequence[Path], folder: Path) -> None:
    written = editions.earlier_notebooks(folder, edited_too=False)  # an edit may be an answer
    # Written again, so that their links to the new notebooks work.
    for path in dict.fromkeys([*editions.exported_before(folder, course), *notebooks]):
        notebook = contents.without_answers(path)
        notebook["cells"] = [saved.without_outputs(cell) for cell in notebook["cells"]]
        written[files.place_of(path)] = notebook
    with editions.replacing(folder) as draft:
        copies.fill(draft, contents.with_pages(written, course))
    print(f"Wrote the student edition to {folder}.")


def _html(course: Path, notebooks: Sequence[Path], folder: Path) -> None:
    from course_cli.site import build_site  # late: only this edition needs Sphinx

    with editions.replacing(folder) as draft:
        build_site(course, notebooks, draft)
    print(f"Wrote the web site. Open {(folder / 'index.html').absolute()}")


def _solutions(course: Path, notebooks: Sequence[Path], folder: Path) -> None:
    from course_cli.solutions import with_solutions  # late: only this edition needs a kernel

    lessons = [path for path in notebooks if not files.is_project(path)]
    solved: dict[Path, dict] = {}
    writing.check_writable(folder.with_name(editions.MANIFEST))  # the draft is made there
    failed = for_each(
        lessons, lambda path: solved.update({files.place_of(path): with_solutions(path)})
    )
    if solved:
        earlier = editions.earlier_notebooks(folder, edited_too=True)
        written = contents.with_pages(earlier | solved, course, contents.SOLUTIONS)
        with editions.replacing(folder, keep=earlier.keys() - solved.keys()) as draft:
            for place, content in written.items():
                writing.write_file(draft / place, content)
        print(f"Wrote the solutions of {len(solved)} of {len(lessons)} lessons to {folder}.")
    elif not lessons:
        print("Projects have no solutions edition.")
    stop_if_any(failed, len(lessons))


WRITERS = {"student": _student, "html": _html, "solutions": _solutions}
