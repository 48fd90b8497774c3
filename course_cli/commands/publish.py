from argparse import Namespace

from course_cli import files, publishing


def main(options: Namespace) -> None:
    address = publishing.Address.parse(options.url, options.branch)
    course = files.find_course(options.course)
    publishing.publish(course, address)
    print(f"The lessons in {course} now install from {address.install_source}.")
    if not address.on_github:
        print("They have no badges, because Colab opens notebooks from GitHub only.")
    print(f"Commit the changes, and push them to {address.branch}.")
