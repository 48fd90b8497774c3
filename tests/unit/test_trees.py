import sys

import matplotlib.pyplot as plt
import pandas as pd
import pytest
import ydf

from course_utils import trees

ROWS = pd.DataFrame(
    {
        "size": [1.0] * 20 + [3.0] * 20,
        "colour": ["red"] * 30 + ["blue"] * 10,
        "kind": ["small"] * 20 + ["red one"] * 10 + ["blue one"] * 10,
    }
)


def drawn(rows, monkeypatch):
    """Return the place of each text in the picture of a tree trained on `rows`."""
    figures = []
    monkeypatch.setattr(trees, "show", lambda figure, caption: figures.append(figure))
    trees.show_tree(ydf.CartLearner(label="kind", validation_ratio=0.0).train(rows), "A tree.")
    plt.close(figures[0])
    return [(text.get_text(), *text.get_position()) for text in figures[0].axes[0].texts]


def test_each_answer_leads_to_its_own_rows(monkeypatch):
    texts = drawn(ROWS, monkeypatch)
    assert ("'size' >= 2?\n40 rows", 0.75, 0) in texts
    assert ("no", 0.375, -0.5) in texts
    assert ("small\n100% of 20 rows", 0, -1) in texts
    (question,) = (words for words, *_ in texts if "colour" in words)
    named = "red" if "red" in question else "blue"
    assert ("yes", 1.75, -1.5) in texts
    assert (f"{named} one\n100% of 10 rows", 2, -2) in texts


def test_a_tree_without_a_question_is_one_leaf(monkeypatch):
    assert drawn(ROWS.assign(size=1.0, colour="red"), monkeypatch) == [
        ("small\n50% of 40 rows", 0, 0)
    ]


def test_trees_whose_leaves_hold_no_class_are_refused():
    regression = ydf.CartLearner(label="size", task=ydf.Task.REGRESSION)
    for learner in (regression, ydf.GradientBoostedTreesLearner(label="kind", num_trees=1)):
        with pytest.raises(ValueError, match="print_tree"):
            trees.show_tree(learner.train(ROWS), "A tree.")


def test_a_missing_wheel_is_explained(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ydf_tf", None)
    assert not trees.can_export_forests()
    assert "macOS 26" in capsys.readouterr().out
