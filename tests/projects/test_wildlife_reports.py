"""Project C. The marking that it shares with project A is tested there."""

import pytest

from course_utils.exercises.wildlife_reports import EFFECTS, effects
from projects import solution_c

INTERVAL = (0.5, 0.6)


def constant(folder, reports):
    assert "effect" not in reports
    return ["None reported"] * len(reports)


def remembering(folder, reports):
    import pandas as pd

    known = pd.read_pickle(folder / "rows").groupby("remarks")["effect"].first()
    return reports["remarks"].map(known).fillna("None reported")


def leaking(folder, reports):
    import course_utils as cu

    public = cu.load_wildlife().fillna({"effect": "None reported", "remarks": ""})
    return reports.merge(public.drop_duplicates(list(reports)), how="left")["effect"]


def class_numbers(folder, reports):
    return [0] * len(reports)


def needs_the_notebook(folder, reports):
    return [EFFECTS[0]] * len(reports)


def test_the_reference_solution_passes():
    verdict = effects.judge(solution_c.train_model)
    assert verdict.state == "right", verdict.message


@pytest.mark.parametrize(
    ("predict", "words"),
    [
        (constant, "✗ 3. The score reaches the pass mark"),
        (remembering, "✗ 3. The score reaches the pass mark"),
        (leaking, "too good to be true"),
        (class_numbers, "must be one of"),
        (needs_the_notebook, "NameError: name 'EFFECTS' is not defined"),
        (lambda folder, reports: [], "made with `def`"),
    ],
)
def test_a_wrong_model_is_told_its_mistake(predict, words):
    def train_model(reports, folder):
        reports.to_pickle(folder / "rows")
        return predict, INTERVAL

    verdict = effects.judge(train_model)
    assert verdict.state == "wrong" and words in verdict.message, verdict.message


def test_a_model_must_be_exported():
    assert "`folder` is empty" in effects.judge(lambda *given: (constant, INTERVAL)).message


def test_a_seed_redraws_within_the_later_years():
    (train, held_out), (same_train, other_held_out) = effects.split(0), effects.split(1)
    assert train.equals(same_train) and train["date"].is_monotonic_increasing
    assert set(held_out["remarks"]) != set(other_held_out["remarks"])
    for rows in (held_out, other_held_out):
        assert train["date"].max() < "1996" <= rows["date"].min()
        assert set(rows["effect"]) == set(EFFECTS)
