"""One module for each command, with a `main` that takes the parsed command line."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from course_cli.errors import Failed, Refused


def for_each(paths: Sequence[Path], work: Callable[[Path], None]) -> list[str]:
    """Do the work on every path, even after one has failed. Return the names of the failures."""
    failed = []
    for path in paths:
        try:
            work(path)
        except Refused:
            raise
        except (Failed, OSError) as error:
            print(error, file=sys.stderr)
            failed.append(path.stem)
    return failed


def stop_if_any(failed: Sequence[str], total: int) -> None:
    if failed:
        raise Failed(f"{len(failed)} of {total} failed: {', '.join(failed)}.")
