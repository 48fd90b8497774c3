"""The verdicts of `course check`, as text for a terminal and as a CSV file."""

import io
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from unicodedata import category

from course_cli.answers import Verdict

Verdicts = Mapping[Path, Mapping[str, Verdict]]
COLUMNS = ["notebook", "exercise", "state", "message"]
STATES = ["right", "wrong", "not tried", "error"]


def as_text(verdicts: Verdicts) -> str:
    width = max((len(name) for found in verdicts.values() for name in found), default=0)
    lines = []
    for path, found in verdicts.items():
        right = sum(verdict.state == "right" for verdict in found.values())
        lines.append(f"{path}" if "" in found else f"{path}: {right} of {len(found)} right")
        for name, verdict in found.items():
            first, *others = verdict.message.split("\n")
            if all(line.startswith("  ✓") for line in others):  # the parts of a right answer
                others = []
            start = f"  {name:{width}}  {verdict.state:9}  "
            lines += [start + first, *(" " * len(start) + line for line in others)]
    counts = Counter(verdict.state for found in verdicts.values() for verdict in found.values())
    lines += ["", "Total: " + ", ".join(f"{counts[state]} {state}" for state in STATES) + "."]
    return "\n".join(_printable(line).rstrip() for line in lines)


def as_csv(verdicts: Verdicts) -> bytes:
    import pandas as pd

    import course_utils

    rows = [
        [_printable(text) for text in (str(path), name, verdict.state, verdict.message)]
        for path, found in verdicts.items()
        for name, verdict in found.items()
    ]
    course_utils.write_table(pd.DataFrame(rows, columns=COLUMNS), content := io.BytesIO())
    return content.getvalue()


def may_replace(path: Path) -> bool:
    """Say whether `path` is free, or holds a table of ours to which nobody added a column."""
    if not path.is_file():
        return True
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.readline(100) in ("", ",".join(COLUMNS) + "\n")


def _printable(text: str) -> str:
    """Replace what a terminal would obey or UTF-8 cannot hold. A hand-in may contain either."""
    return "".join("?" if c != "\n" and category(c) in ("Cc", "Cs") else c for c in text)
