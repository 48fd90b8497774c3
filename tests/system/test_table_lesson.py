"""Lesson 10 on tables that it was not written around. Each holds many awkward traits at once."""

import ast
import dis
import io
import json
import os
import re
import subprocess
import sys
import tarfile

import matplotlib
import numpy as np
import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import course_utils as cu
from course_cli.files import read_notebook
from course_utils.paths import NOTEBOOKS, ROOT
from support.commands import FIRST_RELEASE

LESSON = "10_your_own_data.ipynb"
pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")


def code_of(path):
    cells = [cell for cell in read_notebook(path).cells if cell.cell_type == "code"]
    return {c.id: c.source for c in cells if "colab" not in c.metadata.get("tags", [])}


CELLS = code_of(NOTEBOOKS / LESSON)
PARAMETERS, NEW_ROWS, TRAIN = "cell-02", "cell-71", "cell-49"
CONCLUDE, PREDICT, SAVE, PROOF = "cell-60", "cell-72", "cell-74", "proof"


class Lesson:
    """The lesson in an IPython shell in this process, which spares a kernel's start."""

    def __init__(self, shell):
        self.shell = shell

    def __getitem__(self, name):
        return self.shell.user_ns[name]

    def run(self, *cells):
        for cell in cells:
            self.shell.run_cell(CELLS.get(cell, cell), store_history=True).raise_error()

    def run_all(self, until=SAVE, **parameters):
        self.run(PARAMETERS)
        assert parameters.keys() <= self.shell.user_ns.keys()
        self.shell.push(parameters)
        self.run(*list(CELLS)[1 : list(CELLS).index(until) + 1])


@pytest.fixture
def lesson(tmp_path, monkeypatch):
    matplotlib.use("agg")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    monkeypatch.setattr("course_utils.scores.RESAMPLES", 100)
    yield Lesson(InteractiveShell.instance(config=Config(HistoryManager={"enabled": False})))
    InteractiveShell.clear_instance()


def customers(count):
    generator = np.random.default_rng(0)
    spend = generator.normal(size=count)
    return pd.DataFrame(
        {
            "customer id": np.arange(count) * 37,
            "spend / $_month$": spend.round(4),
            "地域.名": generator.choice(["東京", "大阪", "=1+1", "<b>x</b>", None], count),
            "zip": generator.choice(["007", "120", "350"], count),
            "label": generator.choice([True, False, None], count),
            "joined": pd.Timestamp("2023-01-01") + pd.to_timedelta(np.arange(count), unit="D"),
            "opens": generator.choice(["08:15", "09:30", "14:00"], count),
            "year": 2024,
            "状態": np.select([spend > 1.3, spend < -0.3], ["解約", "paused"], "継続"),
        }
    )


def written(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def test_imbalanced_classes_with_awkward_columns_from_file_to_script(lesson, tmp_path, capsys):
    table = customers(500)
    table.loc[:6, "状態"], table.loc[7, "状態"] = None, "稀"
    table.loc[table.index[table["状態"] == "paused"][:3], "状態"] = "Paused"
    table.loc[10:20, ["spend / $_month$", "joined"]] = None
    table = pd.concat([table, table[100:150]])
    table.to_csv("old.csv", sep=";", decimal=",", encoding="cp932", index=False)
    new = table[:3].assign(zip=120, joined=None, **{"地域.名": ["大阪", "@SUM(A1)", "東 京"]})
    new = new.assign(**{"spend / $_month$": [2.5, -2, 0.5]}).iloc[:, -2::-1]
    new.to_excel("new.xlsx", index=False)
    inputs = {path: path.read_bytes() for path in tmp_path.glob("*.*")}

    lesson.run_all(csv="old.csv", label="状態", new_csv="new.xlsx", output_folder=".")
    report = capsys.readouterr().out
    for words in [
        "without a label: 7",
        "identifier: ['customer id']",
        "constant: ['year']",
        "543 rows in 493 groups",
        "ignores the dates",
        "'地域.名', 1 of 3 values were never seen",
        "'稀' is too rare",
        "Metric: Balanced accuracy",
        "depends on ['spend / $_month$']",
    ]:
        assert words in report
    weights = dict(zip(lesson["classes"], lesson["weights"], strict=True))
    assert weights["稀"] == weights["継続"] == 1 < weights["paused"] < weights["解約"]
    assert (lesson["results"]["score"].iloc[1:] > 0.6).all()
    answers = written("predictions.csv")
    assert list(answers["predicted 状態"]) == ["解約", "paused", "継続"]
    assert list(answers["地域.名"]) == ["大阪", "'@SUM(A1)", "東 京"]
    assert np.allclose(answers.filter(like="probability of").astype(float).sum(axis=1), 1)
    card = (tmp_path / "model_card.md").read_text("utf-8")
    assert all(words in card for words in ["状態", "zip", "Balanced accuracy", "ydf", "predict.py"])

    # Both kinds of model run from their folder. Setting `output_folder` needs no new training.
    for model in ("network", "random forest"):
        lesson.run(f"best = output_folder = {model!r}", PREDICT, SAVE, PROOF)
        wanted = (tmp_path / model / "predictions.csv").read_bytes()
        assert lesson["script_output"].read_bytes() == wanted
    command = [sys.executable, "network/predict.py", "new.xlsx", "new.xlsx"]
    assert "exists already" in subprocess.run(command, capture_output=True, text=True).stderr
    assert inputs == {path: path.read_bytes() for path in inputs}


def test_a_regression_and_changed_parameters(lesson, tmp_path, capsys):
    generator = np.random.default_rng(0)
    share, size = generator.uniform(0, 0.5, 300).round(2), generator.uniform(1, 2, 300)
    table = pd.DataFrame(
        {"share": share, "size": size, "0": 200 * share, "2024": 100 * share + size}
    )
    table.loc[:4, "2024"] = -200
    table.to_parquet("old.parquet")
    (tmp_path / "a.csv").write_text("invoice,share,size\n2024.10,10%,1.50\n2024.20,40%,1.5\n")
    (tmp_path / "b.csv").write_text("share,size\n20%,1.5\n")
    (tmp_path / "c.csv").write_text("share,size\n20%,150\n")
    given = {"csv": "old.parquet", "label": 2024, "leave_out": 0, "max_rows": 150}
    with pytest.raises(ValueError, match="`missing_codes`"):
        lesson.run_all(**given)
    given["missing_codes"] = {2024: [-200]}
    with pytest.raises(ValueError, match="`allow_new`"):
        lesson.run_all(**given, new_csv="c.csv")
    assert "models" not in lesson.shell.user_ns

    lesson.run_all(**given, new_csv="a.csv")
    assert list(lesson["used"]) == ["share", "size"] and len(lesson["train"]) == 150
    answers = written(lesson["folder"] / "predictions.csv")
    assert np.allclose(answers["predicted 2024"].astype(float), [11.5, 41.5], atol=1)
    assert list(answers.iloc[0, 1:]) == ["2024.10", "10%", "1.50"]

    # Another new file needs its own cells again, and no training.
    lesson.run("new_csv, output_folder = 'b.csv', 'kept'")
    for cell in (PREDICT, SAVE, PROOF):
        with pytest.raises(NameError):
            lesson.run(cell)
    lesson.run(NEW_ROWS, PREDICT)
    assert lesson["answers"]["predicted 2024"].tolist() == pytest.approx([21.5], abs=1)

    lesson.run("first_try = results", "leave_out = 'size'")
    for cell in list(CELLS)[list(CELLS).index(TRAIN) :]:
        if "exercises." not in CELLS[cell]:
            with pytest.raises(NameError):
                lesson.run(cell)
    assert "was deleted when `leave_out` changed. Run all cells" in capsys.readouterr().out
    assert len(lesson["first_try"]) == 5 and not (tmp_path / "kept").exists()


def test_every_parameter_and_every_result_that_another_cell_reads_is_watched():
    made, read = {}, set()
    for cell, source in CELLS.items():
        steps = dis.get_instructions(source)
        names = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)]
        assigned = {node.id for node in names if isinstance(node.ctx, ast.Store)}
        arguments = {node.arg for node in ast.walk(ast.parse(source)) if isinstance(node, ast.arg)}
        made[cell] = assigned & {step.argval for step in steps if step.opname == "STORE_NAME"}
        read |= {node.id for node in names} - assigned - arguments
    watched = ast.literal_eval(re.search(r"(?s)results_of = (\{.*?\})", CELLS["cell-03"])[1])
    assert made.pop(PARAMETERS) - set(" ".join(watched).split()) == {"output_folder"}
    shared = set().union(*made.values()) & read
    assert shared - set(" ".join(watched.values()).split()) == {"results_of"}


def test_a_model_that_only_remembers_customers_is_not_endorsed(lesson):
    generator = np.random.default_rng(0)
    who = generator.integers(100, size=800)
    table = pd.DataFrame({"who": [f"C{n}" for n in who], "amount": generator.normal(size=800)})
    table["day"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(800) // 4, unit="D")
    table["height"] = generator.normal(170, 9, 100).round(2)[who]
    table["fraud"] = generator.integers(2, size=100)[who]
    table.to_csv("orders.csv", index=False)
    lesson.run_all(until=CONCLUDE, csv="orders.csv", label="fraud")
    assert lesson["group"] == "who" and "does NOT clearly beat" in lesson["conclusion"]
    lesson.run_all(until=CONCLUDE, csv="orders.csv", label="fraud", split_by="day")
    assert re.search(r"beats the baseline. (9\d|100)% of the test rows", lesson["conclusion"])
    lesson.run("seen = 0.003", CONCLUDE)
    assert "0.3% of the test rows are from known groups" in lesson["conclusion"]


def test_a_table_of_only_japanese_text_and_a_label(lesson):
    generator = np.random.default_rng(0)
    topics = {
        "配送": "荷物 配達 到着",
        "請求": "料金 支払い 領収書",
        "故障": "電源 画面 異音",
        "解約": "退会 停止 終了",
    }
    filler = [
        "昨日",
        "先週",
        "お世話になります",
        "至急",
        "確認",
        "について",
        "お願いします",
        "連絡",
    ]
    labels = generator.choice(list(topics), 240)
    words = ([*generator.choice(filler, 4), generator.choice(topics[t].split())] for t in labels)
    texts = ["".join(generator.permutation(each)) for each in words]
    pd.DataFrame({"本文": [None, *texts[1:]], "種類": labels}).to_csv("mail.csv", index=False)
    lesson.run_all(until=PREDICT, csv="mail.csv", label="種類")
    assert (lesson["results"]["score"].iloc[1:] > 0.9).all()


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ({"label": "survivd"}, "nearest is 'survived'"),
        ({"leave_out": "bodi"}, "nearest is 'body'"),
        ({"group_by": "sex"}, "only 2 groups"),
        ({"split_by": "sex"}, "needs dates or numbers"),
        ({"split_by": "age"}, "lacks 263"),
        ({"label": "pclass", "split_by": "pclass"}, "only one class"),
        ({"repeats": "no"}, "`repeats` must be"),
    ],
)
def test_a_wrong_parameter_stops_the_lesson_before_training(lesson, parameters, words):
    with pytest.raises(ValueError, match=words):
        lesson.run_all(until=NEW_ROWS, **parameters)


# Runs the lesson of commit 9beac9b on that commit's helper, and saves both kinds of model.
WRITE_OLD_FOLDERS = """
import json, sys
cells, names = json.load(sys.stdin), {"display": id}
exec(cells[0], names)
names |= {"csv": "next_month.csv", "label": "状態"}
for cell in cells[1:-1]:
    exec(cell, names)
for model in ("network", "random forest"):
    names |= {"best": model, "output_folder": f"{model}/results"}
    exec(cells[-1], names)
    names["np"].save(model, names["outputs_of"](names["models"][model], names["table"]))
"""


def test_a_folder_of_the_first_format_predicts_as_before_and_is_never_replaced(lesson, tmp_path):
    archive = subprocess.run(["git", "archive", FIRST_RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip("needs the repository's history")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(old := tmp_path / "old", filter="data")
    customers(150).drop(columns="opens").to_csv("next_month.csv", index=False)
    cells = list(code_of(old / "notebooks" / LESSON).values())
    environment = os.environ | {"PYTHONPATH": str(old), "MPLBACKEND": "agg"}
    command = [sys.executable, "-c", WRITE_OLD_FOLDERS]
    subprocess.run(command, input=json.dumps(cells), text=True, env=environment, check=True)

    # The recipe of that commit: copy the imports and three functions, and run the manual's example.
    for node in ast.parse("\n".join(cells)).body:
        is_copied = getattr(node, "name", "") in ("to_features", "to_tensors", "outputs_of")
        if is_copied or isinstance(node, ast.Import | ast.ImportFrom):
            lesson.run(ast.unparse(node))
    manual = (old / "docs/your-own-table.md").read_text("utf-8")
    example = re.search(r"(?s)```python\n(.*?)```", manual)[1]
    for model in ("network", "random forest"):
        with pytest.raises(FileExistsError, match="`output_folder`"):
            cu.save_results(f"{model}/results", None, {}, pd.DataFrame(), print, {}, [])
        lesson.run(example.replace("results/", f"{model}/results/"))
        assert np.allclose(lesson["outputs"], np.load(f"{model}.npy"), atol=1e-6)
