"""Exercises that give feedback: the mechanism here, and one module a lesson beside it.

Every answer is a function. A check calls it and judges what comes back, so any right answer passes.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from IPython.display import Markdown, display

Answer = Callable[..., Any]


class Wrong(Exception):
    """Raised inside a check, with a message that names the likely mistake."""


class _NotTried(Exception):
    pass


@dataclass(frozen=True)
class Verdict:
    state: Literal["right", "wrong", "not tried"]
    message: str


@dataclass(frozen=True)
class Exercise:
    """One exercise. Call `check(your_function)`, `hint()` or `solution()`."""

    model_answer: Answer
    examine: Callable[[Answer], None]
    clue: str
    if_none: str = ""

    def check(self, answer: Answer) -> None:
        """Try your function, and say whether it is right."""
        print(self.judge(answer).message)

    def hint(self) -> None:
        """Show a nudge in the right direction."""
        display(Markdown(f"**Hint.** {self.clue}"))

    def solution(self) -> None:
        """Show one right answer."""
        display(Markdown(f"**One solution.**\n\n```python\n{self.source}```"))

    @property
    def source(self) -> str:
        return inspect.getsource(self.model_answer)

    def judge(self, answer: Answer) -> Verdict:
        """Return what `check` would print, and its kind."""
        if not callable(answer):
            name = self.model_answer.__name__
            return Verdict("wrong", f"✗ Not yet. Pass the function itself: check({name}).")
        try:
            self.examine(_watched(answer))
        except _NotTried:
            if self.if_none:
                return Verdict("wrong", f"✗ Not yet. {self.if_none}")
            return Verdict("not tried", "○ Not tried yet: the function returns nothing so far.")
        except Wrong as mistake:
            return Verdict("wrong", f"✗ Not yet. {mistake}")
        except Exception as error:  # a check never stops the notebook
            problem = f"The check could not use what your function returned. {_describe(error)}"
            return Verdict("wrong", f"✗ Not yet. {problem}")
        return Verdict("right", "✓ Right.")


def exercise(
    solution: Answer, hint: str, if_none: str = ""
) -> Callable[[Callable[[Answer], None]], Exercise]:
    """Turn the decorated check, which raises `Wrong` at a mistake, into an `Exercise`.

    An answer that returns None counts as not tried, unless `if_none` explains it as the mistake.
    """
    return lambda examine: Exercise(solution, examine, hint, if_none)


def expect(holds: object, message: str) -> None:
    """Reject the answer with `message`, unless `holds` is true."""
    if not holds:
        raise Wrong(message)


def close(got: Any, wanted: Any, tolerance: float = 1e-4) -> bool:
    """Say whether two numbers, arrays or tensors have one shape and nearly the same values."""
    got, wanted = np.asarray(got, dtype=float), np.asarray(wanted, dtype=float)
    return got.shape == wanted.shape and np.allclose(got, wanted, tolerance, tolerance)


def _watched(answer: Answer) -> Answer:
    """Tell an untouched starter, and an error in the learner's own code, from a wrong result."""

    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            result = answer(*args, **kwargs)
        except Exception as error:
            raise Wrong(f"Your function stopped with an error. {_describe(error)}") from error
        if result is None or result is ...:
            raise _NotTried
        return result

    return call


def _describe(error: Exception) -> str:
    return f"{type(error).__name__}: {str(error).strip()[:300]}"
