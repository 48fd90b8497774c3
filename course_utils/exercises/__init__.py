"""Exercises that give feedback: the mechanism here, and one module a lesson beside it.

Every answer is a function. A check calls it and judges what comes back, so any right answer passes.
"""

import dis
import importlib
import inspect
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from IPython.display import Markdown, display

Answer = Callable[..., Any]
# The check of a long exercise yields the name of each part before it tests that part.
Check = Callable[[Answer], Iterator[str] | None]


class Wrong(Exception):
    """Raised inside a check, with a message that names the likely mistake."""


class _Stopped(Wrong):
    """The learner's code raised an error."""


@dataclass(frozen=True)
class Verdict:
    state: Literal["right", "wrong", "not tried"]
    message: str


NOT_TRIED = Verdict("not tried", "○ Not tried yet: the function returns nothing so far.")


class Task:
    """What an exercise and a project have in common."""

    hints: Sequence[str]
    judge: Callable[..., Verdict]
    after_last_hint = ""

    @property
    def function_names(self) -> tuple[str, ...]:
        """The names, in the notebook, of the functions that `check` and `judge` take."""
        raise NotImplementedError

    def hint(self, step: int = 1) -> None:
        """Show a hint. Where there are several, `hint(2)` shows the second, and so on."""
        count = len(self.hints)
        if step not in range(1, count + 1):
            text = f"There is no hint {step!r}. The last one is `hint({count})`."
        elif count == 1:
            text = f"**Hint.** {self.hints[0]}"
        else:
            text = f"**Hint {step} of {count}.** {self.hints[step - 1]}"
            if following := f"hint({step + 1})" if step < count else self.after_last_hint:
                text += f"\n\nFor more help, call `{following}`."
        display(Markdown(text))


@dataclass(frozen=True)
class Exercise(Task):
    """One exercise. Call `check(your_function)`, `hint()` or `solution()`."""

    model_answer: Answer
    examine: Check
    hints: Sequence[str]
    if_none: str
    after_last_hint = "solution()"

    @property
    def function_names(self) -> tuple[str, ...]:
        return (self.model_answer.__name__,)

    def check(self, answer: Answer) -> None:
        """Run your function, and say whether it is right."""
        print(self.judge(answer).message)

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
        if is_empty(answer):
            return NOT_TRIED
        watched = Watched(answer, self.if_none)
        return run_check(lambda: self.examine(watched), watched.explain)


def exercise(
    solution: Answer,
    hint: str | Sequence[str],
    if_none: str = "Your function returned None. Return the result with `return`.",
) -> Callable[[Check], Exercise]:
    """Turn the decorated check, which raises `Wrong` at a mistake, into an `Exercise`.

    `hint` is one text, or a list of steps. `if_none` is the feedback on an answer that does
    something, but returns None.
    """
    hints = [hint] if isinstance(hint, str) else hint
    return lambda examine: Exercise(solution, examine, hints, if_none)


def exercises_of(lesson: str) -> dict[str, Any]:
    """Return, by name, the `Exercise`s of a lesson or the `Project` of a project's notebook.

    `lesson` is as in "01_custom_training_loop" or "A_house_prices".
    """
    module = importlib.import_module(f"{__name__}.{lesson.partition('_')[2]}")
    return {name: item for name, item in vars(module).items() if isinstance(item, Task)}


def run_check(
    examine: Callable[[], Iterator[str] | None], explain: Callable[[BaseException], str]
) -> Verdict:
    """Run a check, part by part. `explain` words an error that the check did not foresee."""
    parts: list[str] = []
    try:
        parts.extend(examine() or ())
    except Wrong as mistake:
        if isinstance(mistake, _Stopped) and len(parts) == 1:  # the cause may be in any part
            parts.clear()
        return Verdict("wrong", _not_yet(parts, str(mistake)))
    except (Exception, SystemExit) as error:  # a check never stops the notebook
        return Verdict("wrong", _not_yet(parts, explain(error)))
    return Verdict("right", "\n".join(["✓ Right.", *_passed(parts)]))


def expect(holds: object, message: str) -> None:
    """Reject the answer with `message`, unless `holds` is true."""
    if not holds:
        raise Wrong(message)


def close(got: Any, wanted: Any, tolerance: float = 1e-4) -> bool:
    """Say whether two numbers, arrays or tensors have one shape and nearly the same values."""
    try:
        got = np.asarray(got, dtype=float)
    except (TypeError, ValueError):
        raise Wrong(f"The check expected numbers, but got {kind_of(got)}.") from None
    wanted = np.asarray(wanted, dtype=float)
    return got.shape == wanted.shape and np.allclose(got, wanted, tolerance, tolerance)


def is_empty(answer: Answer) -> bool:
    """Say whether a function does nothing but return None or `...`, as a starter does."""
    return inspect.isfunction(answer) and all(
        step.opname in ("RESUME", "NOP", "RETURN_VALUE")
        or (step.opname in ("LOAD_CONST", "RETURN_CONST") and step.argval in (None, ...))
        for step in dis.get_instructions(answer)
    )


def describe(error: BaseException) -> str:
    """Return an error's type and message, shortened at the end of a word."""
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))  # Keras colours its messages
    text = text.partition("Arguments received by")[0]  # and lists every argument after them
    # An error inside a graph has a stack trace before its cause, and the node's name after it.
    text = re.sub(r"(?m)^\s*(File \"|Detected at node|<stack traces|\[\[).*", "", text)
    return f"{type(error).__name__}: {textwrap.shorten(text, 500, placeholder=' ...')}"


@dataclass
class Watched:
    """Calls an answer, and tells an error in the learner's own code from a wrong result."""

    answer: Answer
    if_none: str
    subject: str = "Your function"
    returned: str = "nothing"

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        try:
            result = self.answer(*args, **kwargs)
        except (Exception, SystemExit) as error:
            raise _Stopped(f"{self.subject} stopped with an error. {describe(error)}") from error
        expect(result is not None and result is not ..., self.if_none)
        self.returned = kind_of(result)
        return result

    def explain(self, error: BaseException) -> str:
        problem = f"The check could not use what your function returned: {self.returned}."
        advice = "Compare that with what the exercise asks for."
        trace = error.__traceback__
        while trace and trace.tb_next:
            trace = trace.tb_next
        if trace and trace.tb_frame.f_globals.get("__name__", "").startswith(__name__):
            return f"{problem} {advice}"  # the error is about our code, so it would not help
        return f"{problem} {advice} Using it gave this error. {describe(error)}"


def kind_of(value: object) -> str:
    """Describe a value by its type and its shape or length."""
    shape = getattr(value, "shape", None)
    size = f" and length {len(value)}" if isinstance(value, list | tuple | dict) else ""
    return f"a value of type {type(value).__name__}" + (
        size if shape is None else f" and shape {shape}"
    )


def _passed(parts: Sequence[str]) -> list[str]:
    return [f"  ✓ {number}. {part}" for number, part in enumerate(parts, 1)]


def _not_yet(parts: Sequence[str], mistake: str) -> str:
    if not parts:
        return f"✗ Not yet. {mistake}"
    first = f"✗ Not yet. Part {len(parts)} is the first part that does not work."
    return "\n".join(
        [first, *_passed(parts[:-1]), f"  ✗ {len(parts)}. {parts[-1]}", f"    {mistake}"]
    )
