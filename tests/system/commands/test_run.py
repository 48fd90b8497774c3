"""`course run`: its parameters, and the files that it will not replace."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

from course_cli.cli import main
from support.commands import COURSE, lesson, printed, snapshot, tagged

PARAMETERS = 'seed = 0  # a = b\nrate = 0.5\nquick = True\ntext = "x=y"\noptions = {}'


def test_run_passes_each_value_as_its_type_and_text_as_text(course):
    show = "print(ascii([seed, rate, quick, text, options]))"
    source = lesson("01_first", tagged("parameters", PARAMETERS), show)
    before = source.read_bytes()
    text = """-p "é" = 'b' \\ {x}\n"; raise SystemExit(open("made", "w")) #"""
    given = {"seed": "7", "rate": "-1e-3", "quick": "false", "text": text, "options": '{"a": true}'}
    words = [word for pair in given.items() for word in ("-p", *pair)]
    assert main(["run", "1", *words, "-o", "new/résultat {a}.ipynb"]) == 0
    result = course / "new" / "résultat {a}.ipynb"
    assert ast.literal_eval(printed(result)) == [7, -0.001, False, text, {"a": True}]
    assert snapshot(course) == {source: before, result: result.read_bytes()}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("first -p sede 1", "Did you mean 'seed'?"),
        ("first -p colour 1", "The choices are: seed, rate, quick, text, options."),
        ("first -p seed 1.5", "'seed' must be a whole number, not '1.5'"),
        ("first -p rate nan", "'rate' must be a number"),
        ("first -p quick maybe", "'quick' must be true or false"),
        ("first -p options [1]", "'options' must be a dictionary"),
        ("first -p options dict(a=1)", "'options' must be a dictionary"),
        ("first -p seed 1 -p seed 2", "given twice"),
        ("frist", "Did you mean '01_first'?"),
        ("first -o notebooks/01_first.ipynb", "the lesson itself"),
        ("first --course elsewhere", "no lessons in elsewhere"),
    ],
)
def test_run_refuses_before_any_cell_runs(course, capsys, words, message):
    lesson("01_first", "open('ran', 'w')", tagged("parameters", PARAMETERS))
    before = snapshot(course)
    assert main(["run", "-o", "out.ipynb", *words.split()]) == 2
    assert message in capsys.readouterr().err
    assert snapshot(course) == before


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("-p text sales.csv -o sales.csv", "named in the parameter 'text'"),
        ("-p text link.csv -o sales.csv", "named in the parameter 'text'"),
        ("-p text ~/sales.csv -o sales.csv", "named in the parameter 'text'"),
        ("-p text new.ipynb -o ./new.ipynb", "named in the parameter 'text'"),
        ('-p options {"a":["sales.csv"]} -o sales.csv', "named in the parameter 'options'"),
        ("-o sales.csv", "not an unedited result"),
        ("-o notebooks/02_second.ipynb", "not an unedited result"),
        ("-o link.ipynb", "the lesson itself"),
    ],
)
def test_run_replaces_no_input_and_no_file_of_another_kind(
    course, capsys, monkeypatch, words, message
):
    monkeypatch.setenv("HOME", str(course))
    Path("link.ipynb").symlink_to(lesson("01_first", tagged("parameters", PARAMETERS)))
    lesson("02_second", "print(2)")
    Path("sales.csv").write_text("price\n1\n")
    Path("link.csv").hardlink_to("sales.csv")
    before = snapshot(course)
    assert main(["run", "01", *words.split()]) == 2
    assert message in capsys.readouterr().err
    assert snapshot(course) == before


def test_run_replaces_its_own_result_until_someone_edits_it(course):
    lesson("01_first", "print('one')")
    lesson("projects/A_task", "print('two')")
    assert main(["run", "01", "-o", "out.ipynb"]) == 0
    assert main(["run", "A", "-o", "out.ipynb"]) == 0
    result = course / "out.ipynb"
    assert printed(result) == "two\n"
    result.write_text(edited := result.read_text().replace("print('two')", "my_answer()"))
    assert main(["run", "01", "-o", "out.ipynb"]) == 2 and result.read_text() == edited


@pytest.mark.parametrize(
    ("words", "code", "also"),
    [
        ("--help", 0, "nbformat"),
        ("init copy", 0, "nbformat"),
        ("run 01 -p sede 1 -o out.ipynb", 2, "papermill"),
    ],
)
def test_quick_commands_import_no_slow_library(tmp_path, words, code, also):
    command = [sys.executable, "-X", "importtime", *COURSE, *words.split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == code and "course_cli.cli" in imported
    assert not imported & {"tensorflow", "keras", "pandas", "jupyter_client", also}


def test_run_keeps_a_file_that_was_saved_while_the_lesson_ran(course):
    lesson("01_first", "open('out.ipynb', 'w').write('my work'); print('ran')")
    assert main(["run", "01", "-o", "out.ipynb"]) == 0
    assert Path("out.ipynb").read_text() == "my work" and printed(Path("out.1.ipynb")) == "ran\n"
