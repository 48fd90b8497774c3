"""Print the validation runs from which the projects' marks were fixed.

    PYTHONPATH=tests .venv/bin/python -m projects.calibrate

Each run splits the training rows of seed 0 again. The held-out rows of that seed are not used.
"""

import numpy as np
import tensorflow as tf

import course_utils as cu
from course_utils.exercises import audit, house_prices, wildlife_reports
from course_utils.exercises.project import draw
from projects import solution_a, solution_b, solution_c

RUNS = range(10)


def house_scores():
    marking, houses = house_prices.MARKING, house_prices.prices.training_rows(0)
    for run in RUNS:
        train, validation = draw(houses, house_prices.HELD_OUT_ROWS, run)
        predict, _ = solution_a.train_model(train)
        yield marking.metric(validation["price"], predict(validation))


def flight_scores():
    functions = list(solution_b.functions_with(solution_b.FIXES.values()).values())
    flights = audit.flight_delays.training_rows(0)
    for run in RUNS:
        yield audit.study(functions, *draw(flights, audit.HELD_OUT_ROWS, run))["auc"]


def wildlife_scores():
    """There is only one split by time, so resample its validation rows."""
    reports = wildlife_reports.effects.training_rows(0)
    is_later = reports["date"] >= "1994"
    validation = reports[is_later]
    scored = validation.assign(predicted=solution_c.fit(reports[~is_later]).predict(validation))
    for run in range(100):
        rows = scored.sample(wildlife_reports.HELD_OUT_ROWS, replace=True, random_state=run)
        yield wildlife_reports.MARKING.metric(rows["effect"], rows["predicted"])


if __name__ == "__main__":
    cu.setup(0)
    tf.get_logger().setLevel("ERROR")  # AutoGraph warns that project B's functions have no file
    for name, runs in [("A", house_scores()), ("B", flight_scores()), ("C", wildlife_scores())]:
        scores = list(runs)
        print(
            f"{name}: mean {np.mean(scores):.5g}, standard deviation {np.std(scores, ddof=1):.3g}, "
            f"from {min(scores):.5g} to {max(scores):.5g}"
        )
