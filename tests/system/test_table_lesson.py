"""Lesson 10 on tables that it was not written around. Each holds many awkward traits at once."""

import ast
import json
import re

import matplotlib
import numpy as np
import pandas as pd
import pytest

from course_cli.files import read_notebook
from course_utils import read_table
from course_utils.paths import NOTEBOOKS, ROOT

CELLS = [
    cell
    for cell in read_notebook(NOTEBOOKS / "10_your_own_data.ipynb").cells
    if cell.cell_type == "code" and "colab" not in cell.metadata.get("tags", [])
]
pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")


def run_lesson(**parameters):
    """Run the cells in this process, which spares a kernel's start, and return their variables."""
    matplotlib.use("agg")
    names = {"display": lambda shown: None}
    for cell in CELLS:
        exec(cell.source, names)
        if "parameters" in cell.metadata.get("tags", []):
            assert parameters.keys() <= names.keys()
            names |= parameters
    return names


def reopen_as_the_manual_says():
    """Run the manual's example, in the current folder, with only what it says to copy."""
    names, wanted = {}, ("to_features", "to_tensors", "outputs_of")
    for node in ast.parse("\n".join(cell.source for cell in CELLS)).body:
        if isinstance(node, ast.Import | ast.ImportFrom) or getattr(node, "name", "") in wanted:
            exec(ast.unparse(node), names)
    manual = (ROOT / "docs/your-own-table.md").read_text("utf-8")
    exec(re.search(r"(?s)```python\n(.*?)```", manual)[1], names)
    return names["outputs"]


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
            "year": 2024,
            "remark": [f"rang us on day {n} again" for n in range(count)],
            "状態": np.select([spend > 1.3, spend < -0.3], ["解約", "休止"], "継続"),
        }
    )


def test_unbalanced_classes_with_awkward_columns_and_new_rows(tmp_path, capsys):
    table = customers(500)
    table.loc[:6, "状態"], table.loc[7, "状態"] = None, "稀"
    table.loc[10:20, ["spend / $_month$", "joined"]] = None
    table = pd.concat([table, table[100:150]])
    source, second, out = tmp_path / "old.csv", tmp_path / "new.xlsx", tmp_path / "out"
    table.to_csv(source, sep=";", decimal=",", encoding="cp932", index=False)
    before = source.read_bytes()
    new = table[:3].assign(zip=120, joined=None, **{"地域.名": ["札幌", "@SUM(A1)", None]})
    new.assign(**{"spend / $_month$": [2.5, -2, 0.5]}).iloc[:, -2::-1].to_excel(second, index=False)

    lesson = run_lesson(csv=source, label="状態", new_csv=second, output_folder=out)
    report = capsys.readouterr().out
    for words in [
        "without a label: 7",
        "identifier: ['customer id']",
        "constant: ['year']",
        "['remark'] (see lesson 06)",
        "earlier row: 50",
        "judge well: ['稀']",
        "Metric: Balanced accuracy",
        "Possible leak: 'spend / $_month$', IN USE",
        "These scores rest on",
        "ignores the dates in ['joined']",
    ]:
        assert words in report
    parts = [
        set(lesson["rows"].loc[lesson[part], "customer id"])
        for part in ("train", "validation", "test")
    ]
    assert sum(map(len, parts)) == 493
    assert (lesson["results"]["score"].iloc[1:] > 0.6).all()

    written = read_table(out / "predictions.csv")
    assert list(written["predicted 状態"]) == ["解約", "休止", "継続"]
    chances = written.filter(like="probability of")
    assert np.allclose(chances.sum(axis=1), 1) and chances["probability of 休止"].idxmax() == 1
    assert written["地域.名"][1] == "'@SUM(A1)" and source.read_bytes() == before
    assert json.loads((out / "model" / "about.json").read_text())["classes"] == list(
        lesson["classes"]
    )
    lesson["models"]["network"].save(tmp_path / "network.keras")
    reloaded = lesson["keras"].models.load_model(tmp_path / "network.keras")
    predict, rows = lesson["predict"], lesson["rows"]
    assert list(predict(reloaded, rows)) == list(predict(lesson["models"]["network"], rows))
    with pytest.raises(FileExistsError, match="`output_folder`"):
        run_lesson(csv=source, label="状態", output_folder=out)


def test_a_regression_with_nothing_to_learn_on_a_sample(tmp_path, capsys):
    noise = np.random.default_rng(1).normal(5e6, 1e6, 300)
    customers(300).assign(**{"2024": noise, "copy": 2 * noise}).to_parquet(tmp_path / "a.parquet")
    lesson = run_lesson(csv=tmp_path / "a.parquet", label=2024, leave_out="copy", max_rows=100)
    report = capsys.readouterr().out
    for words in [
        "Metric: RMSE",
        "100 training rows (a sample of 180)",
        "'copy', left out",
        "does NOT clearly beat",
    ]:
        assert words in report
    assert lesson["results"]["score"].between(0.7e6, 1.6e6).all()


def test_a_split_by_time_and_a_model_that_is_kept_afterwards(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = customers(300).sample(frac=1, random_state=0)
    table["joined"] = table["joined"].dt.to_period("W").dt.start_time  # so that dates are shared
    table.to_csv("next_month.csv", index=False)
    lesson = run_lesson(csv="next_month.csv", label="状態", split_by="joined")
    train, validation, test = (
        lesson["rows"].loc[lesson[part], "joined"] for part in ("train", "validation", "test")
    )
    assert train.max() < validation.min() and validation.max() < test.min()
    assert len(train) + len(validation) + len(test) == 300 and 50 < len(test) < 70

    # The last cell tells a learner to set `output_folder`, and that must do without a Run All.
    for model in ("network", "random forest"):
        (tmp_path / model).mkdir()
        monkeypatch.chdir(tmp_path / model)
        table.to_csv("next_month.csv", index=False)
        lesson.update(output_folder="results", best=model)
        exec(CELLS[-1].source, lesson)
        wanted = lesson["outputs_of"](lesson["models"][model], lesson["rows"])
        assert np.allclose(reopen_as_the_manual_says(), wanted, atol=1e-6)

    lesson["train"] = lesson["test"]
    with pytest.raises(RuntimeError, match="changed after training"):
        lesson["predict"](lesson["models"]["network"], lesson["rows"])


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ({"label": "survivd"}, "nearest is 'survived'"),
        ({"leave_out": "bodi"}, "nearest is 'body'"),
        ({"split_by": "sex"}, "needs dates or numbers"),
        ({"split_by": "age"}, "lacks 263"),
        ({"label": "pclass", "split_by": "pclass"}, "only one class"),
        ({"repeats": "no"}, "`repeats` must be"),
    ],
)
def test_a_wrong_parameter_stops_the_lesson_before_training(parameters, words):
    with pytest.raises(ValueError, match=words):
        run_lesson(**parameters)


def test_a_file_is_refused_as_the_output_folder():
    with pytest.raises(NotADirectoryError, match="is a file"):
        run_lesson(output_folder=__file__)
