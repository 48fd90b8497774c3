import numpy as np
import pytest
from sklearn.metrics import mean_absolute_error

import course_utils as cu


def test_accuracy_has_wilsons_interval():
    results = cu.score_table([1] * 100, {"baseline": [1] * 50 + [0] * 50, "perfect": [1] * 100})
    # From Wilson's formula, with z = 1.96.
    np.testing.assert_allclose(results, [[0.5, 0.4038, 0.5962], [1, 0.9630, 1]], atol=1e-4)


def test_another_metric_has_a_bootstrap_interval():
    errors = np.random.default_rng(1).uniform(size=900)
    score, low, high = cu.score_table(errors, {"baseline": 0 * errors}, mean_absolute_error).iloc[0]
    assert score == pytest.approx(errors.mean())
    assert high - low == pytest.approx(2 * 1.96 * errors.std() / 30, rel=0.15)


def test_a_paired_difference_shows_a_gain_that_overlapping_intervals_hide():
    predictions = {"baseline": [1] * 160 + [0] * 40, "better": [1] * 170 + [0] * 30}
    results = cu.score_table([1] * 200, predictions)
    assert results.loc["better", "low"] < results.loc["baseline", "high"]
    gain = cu.difference_table([1] * 200, predictions, "baseline").loc["better"]
    np.testing.assert_allclose(gain, [0.05, 0.02, 0.08], atol=0.006)  # 1.96 standard errors: 0.03


def test_repeating_each_row_in_its_group_does_not_narrow_the_interval():
    predicted = np.arange(100) % 2
    once = cu.score_table([1] * 100, {"baseline": predicted}, groups=range(100))
    groups = np.repeat(range(100), 10)
    repeated = cu.score_table([1] * 1000, {"baseline": predicted.repeat(10)}, groups=groups)
    np.testing.assert_allclose(repeated, once)
    np.testing.assert_allclose(once, [[0.5, 0.4, 0.6]], atol=0.02)


def test_folds_give_mean_and_range():
    assert list(cu.fold_table({"baseline": [0.25, 0.5, 1.5]}).iloc[0]) == [0.75, 0.25, 1.5]


def test_results_need_a_baseline_and_matching_shapes():
    with pytest.raises(ValueError, match="baseline"):
        cu.score_table([0, 1], {"network": [0, 1]})
    with pytest.raises(ValueError, match=r"shape \(2, 1\)"):  # it would broadcast in silence
        cu.score_table([0, 1], {"baseline": [[0], [1]]})
