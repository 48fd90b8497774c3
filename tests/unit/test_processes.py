import os

import pytest

from course_utils.processes import in_new_process


def test_arguments_and_result_travel_but_the_helper_does_not(capfd):
    def describe(text, numbers):
        import os
        import sys

        print("chatter", file=sys.stderr)
        return f"{text}é", sum(numbers), os.getpid(), "course_utils" in sys.modules

    text, total, process, has_helper = in_new_process(describe, "{'a\"\n", [1, 2])
    assert (text, total, has_helper) == ("{'a\"\né", 3, False)
    assert process != os.getpid()
    assert capfd.readouterr() == ("", "")


def test_the_callers_imports_are_not_there_and_the_error_says_so():
    def forgets_its_import():
        return os.getpid()

    with pytest.raises(RuntimeError, match="(?s)forgets_its_import.*name 'os' is not defined"):
        in_new_process(forgets_its_import)


def test_a_process_that_ends_early_is_a_failure():
    def leaves():
        raise SystemExit(0)

    with pytest.raises(RuntimeError, match="did not finish"):
        in_new_process(leaves)


@pytest.mark.parametrize("function", [lambda: 1, print, "print(1)"])
def test_only_a_named_function_is_accepted(function):
    with pytest.raises(TypeError, match="made with `def`"):
        in_new_process(function)
