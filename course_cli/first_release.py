"""What the lessons held in version 0.1.0, whose copies store neither originals nor starters.

The data file has a fingerprint of each cell, and the starters of the find-the-bug exercises.
It never changes.
"""

import json
from pathlib import Path

_LESSONS = json.loads(Path(__file__).with_suffix(".json").read_bytes())


def fingerprints(lesson: str) -> dict[str, str]:
    """Return the fingerprint of each cell, by the cell's id."""
    listed = _LESSONS[lesson]["fingerprints"].split() if lesson in _LESSONS else []
    return {f"cell-{index:02}": fingerprint for index, fingerprint in enumerate(listed)}


def starters(lesson: str) -> list[str]:
    return _LESSONS[lesson]["starters"] if lesson in _LESSONS else []
