"""What runs inside the kernel of `course check`: one answer at a time, against our own check."""

import os
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from IPython.display import JSON, display

import course_utils
from course_utils.exercises import Exercise, describe, exercises_of


def start(lesson: str) -> None:
    """Do the slow imports, so that they do not count against the first answer's time limit."""
    course_utils.setup(0)
    exercises_of(lesson)


def judge(lesson: str, exercise: str, code: str, functions: list[str], seed: int) -> None:
    """Run `code` in an empty namespace, check the functions that it defines, show the verdict."""
    course_utils.setup(0)
    task = exercises_of(lesson)[exercise]
    options = {} if isinstance(task, Exercise) else {"seed": seed}
    # A real file, because tf.function and cu.in_new_process read a function's source.
    file = Path(f"answer_to_{exercise}.py").resolve()
    file.write_text(code, "utf-8")
    namespace = {"__name__": "__main__"}
    with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere), redirect_stderr(nowhere):
        try:
            exec(compile(code, file, "exec"), namespace)
            given = [eval(function, namespace) for function in functions]
        except (Exception, SystemExit) as error:
            state, message = "error", f"Code that the answer depends on failed. {describe(error)}"
        else:
            verdict = task.judge(*given, **options)
            state, message = verdict.state, verdict.message
    display(JSON({"state": state, "message": message}))
