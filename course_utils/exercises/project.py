"""A project: a whole problem, marked on held-out rows. The package contains no solution."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from course_utils.exercises import (
    NOT_TRIED,
    Answer,
    Task,
    Verdict,
    Watched,
    describe,
    is_empty,
    run_check,
)
from course_utils.session import check_number

# Gets the functions, the seed, and a list for lines that are shown whatever the verdict.
ProjectCheck = Callable[[Sequence[Answer], int, list[str]], Iterator[str]]
# The training rows and the held-out rows.
Split = tuple[pd.DataFrame, pd.DataFrame]


@dataclass(frozen=True)
class Project(Task):
    """One project. Call `training_rows(seed)`, `brief()`, `hint()` or `check(...)`."""

    names: tuple[str, ...]
    split: Callable[[int], Split]
    examine: ProjectCheck
    targets: str
    hints: Sequence[str]

    @property
    def function_names(self) -> tuple[str, ...]:
        return self.names

    def training_rows(self, seed: int = 0) -> pd.DataFrame:
        """Return the rows that the check trains on for this seed. It holds out the others."""
        return self.split(seed)[0]

    def brief(self) -> None:
        """Print the metric, and the numbers by which the project is marked."""
        print(self.targets)

    def check(self, *functions: Answer, seed: int = 0) -> None:
        """Run your functions, and say whether they pass. `seed` selects the held-out rows."""
        print(self.judge(*functions, seed=seed).message)

    def judge(self, *functions: Answer, seed: int = 0) -> Verdict:
        """Return what `check` would print, and its kind."""
        check_number("seed", seed, low=0)
        if len(functions) != len(self.names) or not all(map(callable, functions)):
            call = f"check({', '.join(self.names)}, seed=seed)"
            return Verdict("wrong", f"✗ Not yet. Pass each function without calling it: {call}.")
        if all(map(is_empty, functions)):
            return NOT_TRIED
        watched = [watch(*pair) for pair in zip(functions, self.names, strict=True)]
        report: list[str] = []
        verdict = run_check(lambda: self.examine(watched, seed, report), _explain)
        return Verdict(verdict.state, "\n\n".join([verdict.message, *report]))


def watch(function: Answer, name: str) -> Watched:
    """Wrap a learner's function, so that an error in it is reported under its name."""
    return Watched(function, f"`{name}` returned None. End it with `return`.", f"`{name}`")


def draw(rows: pd.DataFrame, count: int, seed: int) -> Split:
    """Return the rows that were not drawn, in their order, and `count` rows drawn at random."""
    order = np.random.default_rng(seed).permutation(len(rows))
    others, drawn = rows.iloc[np.sort(order[count:])], rows.iloc[order[:count]]
    # The old index would say where each row is in the public table.
    return others.reset_index(drop=True), drawn.reset_index(drop=True)


def aligned(lines: dict[str, str]) -> str:
    """Write names and values as two columns."""
    width = max(map(len, lines))
    return "\n".join(f"{name:{width}}  {value}" for name, value in lines.items())


def _explain(error: BaseException) -> str:
    return (
        "The check could not use what your code returned. Compare that with what the brief asks "
        f"for. Using it gave this error. {describe(error)}"
    )
