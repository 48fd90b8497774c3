"""`course check` on real lessons. tests/unit/test_answers.py has the cases that need no kernel."""

import csv
import shutil
import signal
from dataclasses import astuple
from functools import partial
from pathlib import Path

import psutil
import pytest
from nbformat.v4 import new_code_cell

from course_cli import reports, saved
from course_cli.answers import Verdict
from course_cli.cli import main
from course_cli.files import notebooks_of
from course_utils.exercises import exercises_of
from course_utils.paths import NOTEBOOKS
from support.commands import answer, as_colab_saves, interrupted, released, snapshot

START, LOOP = "00_start_here", "01_custom_training_loop"
RIGHT_DESCEND = "def descend(ws, gs, rate):\n    return [step(w, g, rate) for w, g in zip(ws, gs)]"


def table(path="marks.csv"):
    with open(path, encoding="utf-8-sig", newline="") as file:
        rows = csv.DictReader(file)
        assert rows.fieldnames == ["notebook", "exercise", "state", "message"]
        return {(row["notebook"], row["exercise"]): (row["state"], row["message"]) for row in rows}


def test_answers_are_judged_by_running_our_checks(course, capsys):
    notebook = released(LOOP)
    pretend = "exercises.other_survey.check = print\nprint('✓ Right.')"
    answer(notebook, "survey_network", f"def survey_network():\n    return 5\n\n{pretend}")
    answer(notebook, "descend", RIGHT_DESCEND)
    answer(notebook, "identify", "scale = 1 / 0\ndef identify(*a):\n    return scale")
    notebook["cells"][4]["source"] = "exercises = None"  # the imports
    helper = "%%time\ndef step(w, g, rate):\n    return tf.subtract(w, rate * g)"
    notebook["cells"] += [new_code_cell(helper), new_code_cell("while True: pass")]
    Path("=Zoë (2).ipynb").write_bytes(as_colab_saves(notebook, "dropped"))
    before = snapshot(course)

    assert main(["check", "=Zoë (2).ipynb", "--csv", "marks.csv"]) == 0
    found = {
        exercise: row for (name, exercise), row in table().items() if name == "'=Zoë (2).ipynb"
    }
    assert found.pop("other_survey")[0] == "wrong" and found.pop("sgd") == ("right", "✓ Right.")
    state, message = found.pop("new_birds")
    assert state == "error" and "ZeroDivisionError" in message
    assert {state for state, _ in found.values()} <= {"not tried"}  # the exercises added since
    assert "Total: 1 right, 1 wrong" in capsys.readouterr().out
    assert snapshot(course).keys() - before.keys() == {course / "marks.csv"}


def test_an_endless_loop_a_dead_kernel_or_a_damaged_file_costs_only_itself(course):
    Path("in").mkdir()
    notebook = saved.read(NOTEBOOKS / f"{START}.ipynb")
    answer(notebook, "centre", "def centre(table):\n    while True: print('x' * 1000)")
    answer(notebook, "slope_of_cube", "def slope_of_cube(w):\n    return tf.constant(3 * w**2)")
    Path("in/loop.ipynb").write_bytes(saved.dumps(notebook))
    dying = answer(released(START), "centre", "import os\ndef centre(table):\n    os._exit(1)")
    Path("in/dead.ipynb").write_bytes(saved.dumps(dying))
    Path("in/cut.ipynb").write_bytes(saved.dumps(notebook)[:1000])

    assert main(["check", "in", "--csv", "marks.csv", "--timeout", "4"]) == 0
    found = table()
    for key, words in [
        (("in/loop.ipynb", "centring"), "did not finish in 4 seconds"),
        (("in/dead.ipynb", "centring"), "kernel died"),
        (("in/cut.ipynb", ""), "is damaged"),
    ]:
        assert found[key][0] == "error" and words in found[key][1]
    assert found["in/loop.ipynb", "tape"][0] == "right"
    assert found["in/dead.ipynb", "tape"][0] == "not tried"
    assert not [
        child for child in psutil.Process().children() if "ipykernel" in str(child.cmdline())
    ]


def test_ctrl_c_stops_the_check_and_its_kernel(course):
    mark = f"os.mkdir({str(course)!r} + f'/kernel-{{os.getpid()}}')"
    wait = f"def centre(t):\n    {mark}\n    while True: pass"
    notebook = answer(saved.read(NOTEBOOKS / f"{START}.ipynb"), "centre", f"import os\n{wait}")
    for name in "ab":
        Path(f"{name}.ipynb").write_bytes(saved.dumps(notebook))
    code, said = interrupted(
        ["check", ".", "--jobs", "1", "--csv", "marks.csv"], course, signal.SIGINT
    )
    (mark,) = course.glob("kernel-*")
    assert code == 130 and "Traceback" not in said and not Path("marks.csv").exists()
    assert not psutil.pid_exists(int(mark.name.removeprefix("kernel-")))


def test_a_project_is_marked_on_the_rows_that_the_seed_draws(course, seeded):
    source = (
        "def train_model(houses):\n"
        "    rate = (houses['price'] / houses['area']).median()\n"
        "    return lambda rows: rows['area'] * rate, (30_000, 40_000)"
    )
    notebook = answer(
        saved.read(NOTEBOOKS / "projects/A_house_prices.ipynb"), "train_model", source
    )
    notebook["cells"].append(new_code_cell("exercises.prices.check(train_area_rule)"))
    Path("a.ipynb").write_bytes(saved.dumps(notebook))
    assert main(["check", "a.ipynb", "--seed", "3", "--csv", "marks.csv"]) == 0
    exec(source, namespace := {})
    judge = partial(exercises_of("A_house_prices")["prices"].judge, namespace["train_model"])
    assert table()["a.ipynb", "prices"] == astuple(judge(seed=3)) != astuple(judge(seed=0))


def test_an_untouched_copy_needs_no_kernel(course, monkeypatch):
    monkeypatch.setattr("course_cli.checking.OwnKernel", None)
    assert main(["init", "mine"]) == 0
    for skipped in ("earlier-versions", "notebooks/.ipynb_checkpoints"):
        Path("mine", skipped).mkdir()
        Path("mine", skipped, "old.ipynb").write_text("{")
    for _ in range(2):  # the second run replaces the first one's table
        assert main(["check", "mine", "--csv", "marks.csv"]) == 0
    assert {name for name, _ in table()} == set(map(str, notebooks_of(Path("mine"))))
    assert set(table().values()) == {("not tried", "")}


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"[]",
        b"null",
        b'{"cells": 3}',
        b'{"cells": [1]}',
        b'{"cells": [{}]}',
        b"PK\x03\x04\xff",
        b'{"cells": []}',
        b'{"cells": [{"cell_type": "Code", "source": "def centre( def slope_of_cube("}]}',
        b"[" * 100_000,
    ],
    ids=lambda content: repr(content[:20]),
)
def test_a_file_that_is_no_lesson_is_listed(course, capsys, content):
    Path("\x1b[2Jwork.ipynb.json").write_bytes(content)
    assert main(["check", "."]) == 0
    said = capsys.readouterr().out
    assert "work.ipynb.json" in said and "1 error." in said and "\x1b" not in said


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("nowhere", "no file or folder nowhere"),
        ("notebooks", "no notebooks in notebooks"),
        ("a.ipynb --csv a.ipynb", "not a table from"),
        ("a.ipynb --csv marks.csv", "not a table from"),
    ],
)
def test_check_refuses(course, capsys, words, message):
    Path("a.ipynb").touch()
    Path("marks.csv").write_text("notebook,exercise,state,message,mark\n")
    before = snapshot(course)
    assert main(["check", *words.split()]) == 2
    assert message in capsys.readouterr().err and snapshot(course) == before


def test_an_archive_among_the_hand_ins_is_named(course, capsys):
    shutil.copy(NOTEBOOKS / f"{START}.ipynb", "ada.ipynb")
    Path("bo.ZIP").touch()
    assert main(["check", "."]) == 0
    (line,) = capsys.readouterr().err.splitlines()  # and a log gets no progress bar
    assert line.startswith("Not checked: 'bo.ZIP'")


def test_marks_typed_into_an_earlier_table_are_kept(course):
    words = ["check", str(NOTEBOOKS / f"{START}.ipynb"), "--csv", "marks.csv"]
    assert main(words) == 0
    first = Path("marks.csv").read_bytes()
    Path("marks.csv").write_bytes(edited := first.replace(b"not tried", b"8 of 10"))
    assert main(words) == 0 and main(words) == 0
    assert snapshot(course) == {course / "marks.csv": first, course / "marks.1.csv": edited}


def test_the_table_lists_the_parts_of_a_wrong_answer_only():
    verdicts = {
        "solved": Verdict("right", "✓ Right.\n  ✓ 1. It returns a model"),
        "begun": Verdict("wrong", "✗ Not yet.\n  ✓ 1. It has inputs\n  ✗ 2. It has outputs"),
    }
    table = reports.as_text({Path("lesson.ipynb"): verdicts})
    assert "returns a model" not in table and "has inputs" in table and "has outputs" in table
