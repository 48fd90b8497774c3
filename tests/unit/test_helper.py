import shutil
import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest
from sklearn.metrics import mean_absolute_error

import course_utils as cu
from course_utils import paths
from course_utils.figures import plots


def test_importing_the_helper_does_not_import_tensorflow():
    code = "import sys, course_utils; assert not {'tensorflow', 'keras'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("load", "shape", "missing"),
    [
        (cu.load_penguins, (344, 8), 19),
        (cu.load_iris, (150, 5), 0),
        (cu.load_heart, (303, 14), 6),
        (cu.load_adult, (32561, 14), 4262),
        (cu.load_abalone, (4177, 9), 0),
        (cu.load_sentence_polarity, (10662, 2), 0),
    ],
)
def test_data_sets_are_whole(load, shape, missing):
    table = load()
    assert (table.shape, table.isna().sum().sum()) == (shape, missing)


def test_a_missing_or_damaged_data_file_is_named(tmp_path, monkeypatch):
    data = shutil.copytree(paths.DATA, tmp_path / "data")
    monkeypatch.setattr(paths, "DATA", data)
    (data / "iris.csv").unlink()
    (data / "titanic.csv").write_bytes((data / "titanic.csv").read_bytes()[:-200])
    with pytest.raises(FileNotFoundError, match="iris.csv is missing"):
        cu.load_iris()
    cu.tfds_folder.cache_clear()
    with pytest.raises(ValueError, match="titanic.csv is damaged"):
        cu.tfds_folder("titanic")


@pytest.mark.parametrize("value", [0, -3, 2.5, "ten", None, True, float("nan")])
def test_a_senseless_parameter_is_named(value):
    with pytest.raises(ValueError, match="`epochs` must be a whole number of at least 1"):
        cu.check_number("epochs", value, low=1)


def test_a_start_that_was_interrupted_asks_for_a_restart(tmp_path):
    (tmp_path / "keras.py").write_text("raise KeyboardInterrupt")
    code = "import course_utils as cu\ntry: cu.setup(0)\nexcept KeyboardInterrupt: cu.setup(0)"
    run = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert "Restart the kernel" in run.stderr.splitlines()[-1]


def test_a_new_process_inherits_the_settings_that_share_a_gpu_and_keep_onednn_quiet(seeded):
    def settings():
        import os

        return os.environ["TF_FORCE_GPU_ALLOW_GROWTH"], os.environ["TF_ENABLE_ONEDNN_OPTS"]

    assert cu.in_new_process(settings) == ("true", "0")


def test_a_failed_start_shows_what_was_hidden(capfd):
    with pytest.raises(ImportError) as failure, cu.chatter_hidden():
        subprocess.run(["sh", "-c", "echo no AVX here >&2"])
        raise ImportError
    assert "no AVX here" in failure.value.__notes__[0] and not capfd.readouterr().err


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


def test_a_caption_is_alt_text_and_stays_text(monkeypatch):
    shown = []
    monkeypatch.setattr(plots, "display", lambda data, **options: shown.append((data, options)))
    cu.show(plt.figure(), "<b>sales</b>")
    assert shown[0][1]["metadata"]["image/png"]["alt"] == "<b>sales</b>"
    assert "&lt;b&gt;sales" in shown[1][0]["text/html"] and not plt.get_fignums()
