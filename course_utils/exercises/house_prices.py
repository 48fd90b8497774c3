"""The check of project A."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd
from sklearn.metrics import mean_absolute_error

from course_utils.datasets import load_houses
from course_utils.exercises import Answer, expect
from course_utils.exercises.marking import (
    Interval,
    Marking,
    Predictor,
    one_for_each_row,
    predictor_and_interval,
)
from course_utils.exercises.project import Split, draw, watch

HELD_OUT_ROWS = 730
KNOWN_AFTER_THE_SALE = ["sale_type", "sale_condition"]


def _split(seed: int) -> Split:
    return draw(load_houses().drop(columns=KNOWN_AFTER_THE_SALE), HELD_OUT_ROWS, seed)


@contextmanager
def _train(train_model: Answer, houses: pd.DataFrame) -> Iterator[tuple[Predictor, Interval]]:
    predict, interval = predictor_and_interval(train_model(houses))

    def predict_prices(rows: pd.DataFrame) -> np.ndarray:
        prices = one_for_each_row(watch(predict, "predict")(rows.copy()), rows).astype(float)
        expect(
            np.isfinite(prices).all(),
            "Some predictions are NaN or infinite. Impute the missing values of every numerical "
            "feature, also of those that have none in the training rows.",
        )
        expect(
            np.median(prices) > 1000,
            f"The median prediction is {np.median(prices):.3g}, which is not a price in dollars. "
            "If you transformed the label for training, transform the predictions back.",
        )
        return prices

    yield predict_prices, interval


MARKING = Marking(
    label="price",
    split=_split,
    train=_train,
    metric=mean_absolute_error,
    metric_name="Mean absolute error",
    number_format="${:,.0f}",
    constant=pd.Series.median,
    baseline_name="always the median price",
    pass_mark=17_000,
    reference=14_250,
    too_good=7_000,
    widest_interval=12_000,
)

prices = MARKING.project(
    hints=[
        "Start small, and make it work from beginning to end: `area`, `overall_qual` and "
        "`year_built`, a `Normalization` layer, and one `Dense(1)` layer with no activation. Keep "
        "a quarter of the rows for validation. Then change one thing at a time.",
        "A new network outputs numbers near 0, and prices are near 180,000. Train on "
        "`np.log(price)`, standardised with the mean and standard deviation of the training rows. "
        "In `predict`, undo the standardisation and then apply `np.exp`.",
        "Use all the columns. `select_dtypes('number')` finds the numerical features: impute them "
        "with the training medians, and standardise them. For the categorical features, make "
        '"missing" a category of its own, and use a one-hot encoding that accepts unknown values.',
        "Some numerical features, such as `lot_area` and `misc_val`, have a few very large values, "
        "which cause a few very large errors. Apply `np.log1p` to the features, or clip the "
        "standardised values to the range from -3 to 3.",
        "With about 300 inputs and fewer than 2,000 rows, a network overfits quickly. Try one "
        'hidden layer of 64 units with `kernel_regularizer="l2"`, the loss `"mae"`, and early '
        "stopping. A learning rate that decreases, such as `CosineDecay`, gives steadier results.",
        "For the interval, pass your absolute errors on the validation rows, in dollars, to the "
        "notebook's `expected_interval`. If it is too wide, look for a few very large errors. "
        "Clipping the predictions to the range of the training prices makes those smaller.",
    ]
)
