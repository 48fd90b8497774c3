"""Drive the `course` command on small notebooks, faults included."""

import ast
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import psutil
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_cli.cli import main
from course_cli.files import cells_tagged, lessons_of, read_notebook
from course_utils import paths

COURSE = [str(Path(sys.executable).with_name("course"))]
PARAMETERS = 'seed = 0  # a = b\nrate = 0.5\nquick = True\ntext = "x=y"\noptions = {}'
PICTURE = "cGljdHVyZQ=="


@pytest.fixture
def course(tmp_path, monkeypatch):
    folder = tmp_path / "cours d'été {1}"
    (folder / "notebooks").mkdir(parents=True)
    monkeypatch.chdir(folder)
    return folder


def tagged(tag, source):
    return new_code_cell(source, metadata={"tags": [tag]})


def lesson(name, *cells):
    path = Path("notebooks", f"{name}.ipynb").resolve()
    cells = [new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(new_notebook(cells=cells), path)
    return path


def printed(path):
    outputs = [output for cell in read_notebook(path).cells for output in cell.get("outputs", [])]
    return "".join(output.get("text", "") for output in outputs)


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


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


@pytest.mark.parametrize(("words", "code"), [("--help", 0), ("run 01 -p sede 1 -o out.ipynb", 2)])
def test_help_and_a_refusal_load_neither_tensorflow_nor_a_kernel(tmp_path, words, code):
    command = [sys.executable, "-X", "importtime", *COURSE, *words.split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == code and "course_cli.cli" in imported
    assert not imported & {"tensorflow", "keras", "papermill", "jupyter_client"}


def test_regenerate_adds_only_outputs_and_gives_the_same_bytes_twice(course, monkeypatch):
    # Another Python that the user has registered under the usual name must not be taken.
    other = course / "jupyter" / "kernels" / "python3"
    other.mkdir(parents=True)
    (other / "kernel.json").write_text('{"argv": ["false"], "display_name": "Other"}')
    monkeypatch.setenv("JUPYTER_PATH", str(course / "jupyter"))
    pieces = "print('0%', end='', flush=True)\nprint('\\rdone')"
    path = lesson("01_first", new_markdown_cell("# É"), tagged("raises-exception", "%oops"), pieces)
    path.chmod(0o640)
    before = read_notebook(path)

    assert main(["regenerate"]) == 0
    first, after = path.read_bytes(), read_notebook(path)
    assert [(c.id, c.metadata) for c in after.cells] == [(c.id, c.metadata) for c in before.cells]
    assert after.metadata == {"language_info": {"name": "python"}}
    assert [output.text for output in after.cells[-1].outputs] == ["done\n"]
    assert main(["regenerate", str(path)]) == 0
    assert path.read_bytes() == first and path.stat().st_mode & 0o777 == 0o640


def test_a_failure_names_lesson_and_cell_and_the_other_lessons_still_run(course, capsys):
    faults = {
        "01_error": ("1 / 0", "ZeroDivisionError"),
        "02_dead": ("import os; os._exit(0)", "Kernel died"),
        "03_exit": ("import sys; sys.exit(0)", "SystemExit"),
        "04_magic": ("%nonsense", "`%nonsense` not found"),
    }
    for name, (source, _) in faults.items():
        lesson(name, new_markdown_cell("# Title"), "print('first')", source, "print('last')")
    (course / "notebooks" / "05_broken.ipynb").write_text("{")
    before = snapshot(course)
    good = lesson("06_good", "print('fine')")

    assert main(["regenerate"]) == 1
    said = capsys.readouterr().err
    for name, (source, reason) in faults.items():
        (line,) = (line for line in said.splitlines() if line.startswith(f"{name} failed"))
        assert f"in code cell 2 ({source})" in line and reason in line
    assert "05_broken.ipynb is not a notebook" in said and "5 of 6 failed" in said
    assert printed(good) == "fine\n"
    assert snapshot(course) == before | {good: good.read_bytes()}


def test_an_edit_made_during_the_run_is_kept(course, capsys):
    path = lesson("01_first", "open('notebooks/01_first.ipynb', 'w').write('edited')")
    assert main(["regenerate"]) == 1
    assert path.read_text() == "edited" and "edited while it ran" in capsys.readouterr().err


@pytest.mark.parametrize(("sent", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_an_interrupted_run_leaves_the_notebook_and_no_kernel(course, tmp_path, sent, code):
    wait = "import os, time; os.mkdir(f'../kernel-{os.getpid()}'); time.sleep(600)"
    lesson("01_first", "print('first')", wait)
    lesson("02_second", "print('never')")
    before = snapshot(course)

    def heed_ctrl_c():  # tests started as a shell's background job inherit an ignored SIGINT
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    options = {"stderr": subprocess.PIPE, "text": True, "preexec_fn": heed_ctrl_c}
    with subprocess.Popen([*COURSE, "regenerate"], **options) as process:
        while not (marks := list(tmp_path.glob("kernel-*"))):
            assert process.poll() is None
            time.sleep(0.05)
        kernel = psutil.Process(int(marks[0].name.removeprefix("kernel-")))
        process.send_signal(sent)
        # The kernel shares this pipe, so its end shows that the kernel has gone too.
        try:
            _, said = process.communicate(timeout=120)
        except subprocess.TimeoutExpired:
            kernel.kill()
            raise
    assert process.returncode == code and "Traceback" not in said
    assert snapshot(course) == before


def test_a_full_disk_leaves_the_notebook(course):
    lesson("01_first", "display('x' * 2_000_000)")
    before = snapshot(course)

    def room_for_one_megabyte():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))

    command = [*COURSE, "regenerate"]
    done = subprocess.run(command, preexec_fn=room_for_one_megabyte, capture_output=True, text=True)
    assert done.returncode == 1 and "Cannot write" in done.stderr
    assert snapshot(course) == before


def test_a_read_only_folder_is_noticed_before_the_run(course):
    # Root may write anywhere, unless it gives up that right.
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if as_a_user and (not shutil.which("setpriv") or subprocess.call([*as_a_user, "true"])):
        pytest.skip("no folder is read-only for root here")
    lesson("01_first", "open('ran', 'w')").parent.chmod(0o555)
    before = snapshot(course)
    done = subprocess.run([*as_a_user, *COURSE, "regenerate"], capture_output=True, text=True)
    assert done.returncode == 1 and "Cannot write to the folder" in done.stderr
    assert snapshot(course) == before


def test_init_fills_gaps_and_keeps_what_a_learner_changed(course, capsys):
    assert main(["init", "mine"]) == 0
    copies = lessons_of(course / "mine")
    assert [p.read_bytes() for p in copies] == [p.read_bytes() for p in lessons_of(paths.ROOT)]
    copies[0].write_text("my work")
    copies[1].unlink()
    assert main(["init", "mine"]) == 0
    said = capsys.readouterr().out
    assert copies[0].read_text() == "my work" and copies[1].exists()
    assert said.count("Kept") == 1 and copies[0].name in said


def test_export_writes_three_editions(course, capsys):
    # The solutions of lesson 01 are used, with a check that needs no TensorFlow in the kernel.
    starter = (
        "def descend(weights, gradients, learning_rate):\n    return None\n    # your code here\n"
        "\n\nprint('✓ Right.' if descend([3], [2], 0.5) == [2] else 'Not tried')"
    )
    links = "[a](02_next.ipynb#its-title) [b](../docs/page.md) [c](https://keras.io/a.ipynb)"
    picture = new_code_cell("1", execution_count=1)
    figure = {"data": {"image/png": PICTURE}, "metadata": {"image/png": {"alt": "A <dot>"}}}
    picture.outputs = [nbformat.v4.new_output("display_data", **figure)]
    name = "01_custom_training_loop"
    lesson(name, new_markdown_cell(links), picture, tagged("exercise", starter))
    lesson("02_next", new_markdown_cell("# It's title"))
    (course / "docs").mkdir()
    (course / "docs" / "page.md").write_text(f"[back](../notebooks/{name}.ipynb)")
    before = snapshot(course / "notebooks")

    assert main(["export", "out"]) == 0
    student = read_notebook(course / f"out/student/notebooks/{name}.ipynb")
    assert student.cells[2].source == starter
    assert (student.cells[1].outputs, student.cells[1].execution_count) == ([], None)
    solved = course / f"out/solutions/notebooks/{name}.ipynb"
    assert printed(solved) == "✓ Right.\n" and "your code here" not in solved.read_text()
    assert (course / "out/student/docs/page.md").exists()

    def page(path):
        return BeautifulSoup((course / "out/html" / path).read_bytes(), "html.parser")

    first = page(f"notebooks/{name}.html")
    wanted = ["02_next.html#its-title", "../docs/page.html", "https://keras.io/a.ipynb"]
    assert [link["href"] for link in first.select("a[href]")] == wanted
    assert first.img["alt"] == "A <dot>" and page("notebooks/02_next.html").find(id="its-title")
    assert page("docs/page.html").a["href"] == f"../notebooks/{name}.html"
    assert snapshot(course / "notebooks") == before

    assert main(["export", "out"]) == 2 and "--overwrite" in capsys.readouterr().err
    lesson(name, tagged("exercise", starter.replace("== [2]", "== [0]")))
    assert main(["export", "out", "01", "--edition", "solutions", "--overwrite"]) == 1
    assert "a solution fails its check" in capsys.readouterr().err


@pytest.fixture
def unpublished(course):
    (first_cell,) = cells_tagged(read_notebook(lessons_of(paths.ROOT)[0]), "colab")
    for name in ("01_first", "02_second"):
        lesson(name, new_markdown_cell("# Title\n\nText."), first_cell)
    table = "| [One](notebooks/01_first.ipynb) | a |\n| [Two](notebooks/02_second.ipynb) | b |\n"
    (course / "README.md").write_text(f"{table}\n<!-- colab -->\nUpload a ZIP.\n<!-- /colab -->\n")
    return course


def test_publish_writes_the_address_and_a_fork_replaces_it(unpublished):
    assert main(["publish", "git@github.com:first/course.git"]) == 0
    assert main(["publish", "https://github.com/fork/copy/", "--branch", "2027/spring"]) == 0
    title, cell = read_notebook(unpublished / "notebooks/02_second.ipynb").cells
    link = "/github/fork/copy/blob/2027/spring/notebooks/02_second.ipynb)"
    assert title.source.count("Open in Colab") == 1 and title.source.endswith(f"{link}\n\nText.")
    assert '    repository = "git+https://github.com/fork/copy@2027/spring"\n' in cell.source
    readme = (unpublished / "README.md").read_text()
    assert f"{link} | b |" in readme and "ZIP" not in readme
    published = snapshot(unpublished)
    assert not any(b"first/course" in content for content in published.values())
    assert main(["publish", "https://github.com/fork/copy", "--branch", "2027/spring"]) == 0
    assert snapshot(unpublished) == published

    assert main(["publish", "https://git.example.org/group/copy"]) == 0
    for content in snapshot(unpublished).values():
        assert b"git+https://git.example.org/group/copy@main" in content
        assert b"Open in Colab" not in content


@pytest.mark.parametrize(
    "url",
    [
        "hands-on-tensorflow-course",
        "https://me:secret@github.com/me/course",
        "https://github.com/me",
        "https://github.com/me/course/tree/main",
        'https://example.org/a"b',
    ],
)
def test_publish_refuses_a_bad_address(unpublished, url):
    before = snapshot(unpublished)
    assert main(["publish", url]) == 2
    assert snapshot(unpublished) == before


def test_publish_changes_nothing_unless_it_can_change_everything(unpublished):
    (unpublished / "README.md").write_text("No markers.")
    before = snapshot(unpublished)
    assert main(["publish", "https://github.com/me/course"]) == 1
    assert snapshot(unpublished) == before
