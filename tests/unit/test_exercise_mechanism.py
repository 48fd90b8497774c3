import sys

import pytest

import course_utils.exercises
from course_utils.exercises import describe, exercise, expect


def double(number):
    return 2 * number


@exercise(double, hint="Multiply.")
def doubling(answer):
    expect(answer(3) + 0 == 6, "Twice 3 is 6.")


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda number: None, "Not tried"),
        (lambda number: ..., "Not tried"),
        (lambda number: print(2 * number), "✗ Not yet. Your function returned None"),
        (lambda number: [number].sort(), "✗ Not yet. Your function returned None"),
        (lambda number: sys.exit(0), "Your function stopped with an error. SystemExit"),
        (lambda number: 1 / 0, "Your function stopped with an error. ZeroDivisionError"),
        (lambda: 6, "Your function stopped with an error. TypeError"),
        (lambda number: "6", "returned: a value of type str. Compare"),
        (6, "Pass the function itself: check(double)"),
        (lambda number: 5, "Twice 3 is 6."),
        (lambda number: number + number, "Right"),
    ],
)
def test_a_check_reports_and_never_raises(answer, words, capsys):
    doubling.check(answer)
    assert words in capsys.readouterr().out


def test_hint_and_solution_are_one_call_away(monkeypatch):
    shown = []
    monkeypatch.setattr(course_utils.exercises, "display", lambda text: shown.append(text.data))
    doubling.hint()
    doubling.solution()
    assert "Multiply." in shown[0] and "return 2 * number" in shown[1]


@exercise(double, hint=["Think of a sum.", "Multiply."])
def in_parts(answer):
    yield "It doubles 2"
    expect(answer(2) == 4, "Twice 2 is 4.")
    yield "It doubles 3"
    expect(answer(3) == 6, "Twice 3 is 6.")
    yield "It doubles 0"
    expect(answer(0) == 0, "Twice 0 is 0.")


def test_a_long_exercise_names_the_parts_that_work_and_the_first_that_does_not():
    assert in_parts.judge(lambda number: number**2).message.splitlines() == [
        "✗ Not yet. Part 2 is the first part that does not work.",
        "  ✓ 1. It doubles 2",
        "  ✗ 2. It doubles 3",
        "    Twice 3 is 6.",
    ]
    assert in_parts.judge(double).message.count("✓") == 4


def test_hints_come_in_steps(monkeypatch):
    shown = []
    monkeypatch.setattr(course_utils.exercises, "display", lambda text: shown.append(text.data))
    for step in (1, 2, 3):
        in_parts.hint(step)
    assert "sum" in shown[0] and "hint(2)" in shown[0] and "Multiply" not in shown[0]
    assert "Multiply" in shown[1] and "solution()" in shown[1] and "no hint 3" in shown[2]


def test_a_long_error_is_cut_after_a_whole_word():
    assert describe(ValueError("\x1b[1mshapes\x1b[0m " * 200)).endswith(" shapes shapes ...")


def test_an_error_before_any_part_is_not_blamed_on_the_first_part():
    message = in_parts.judge(lambda number: 1 / 0).message
    assert message.startswith("✗ Not yet. Your function stopped") and "doubles" not in message


def test_an_error_inside_fit_shows_its_cause_and_no_stack_trace(seeded):
    import keras
    import tensorflow as tf

    model = keras.Sequential([keras.layers.Embedding(2, 1)])
    model.compile("sgd", "mse", jit_compile=False)
    with pytest.raises(tf.errors.OpError) as failure:
        model.fit(tf.constant([5]), tf.zeros(1), verbose=0)
    assert "is not in [0, 2)" in describe(failure.value) and "File" not in describe(failure.value)
