import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest

import course_utils as cu
from course_utils import session
from course_utils.figures import plots


def test_importing_the_helper_does_not_import_tensorflow():
    code = "import sys, course_utils; assert not {'tensorflow', 'keras'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("value", [0, -3, 2.5, "ten", None, True, float("nan")])
def test_a_senseless_parameter_is_named(value):
    with pytest.raises(ValueError, match="`epochs` must be a whole number of at least 1"):
        cu.check_number("epochs", value, low=1)


def test_a_start_that_was_interrupted_asks_for_a_restart(tmp_path):
    (tmp_path / "keras.py").write_text("raise KeyboardInterrupt")
    code = "import course_utils as cu\ntry: cu.setup(0)\nexcept KeyboardInterrupt: cu.setup(0)"
    run = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert "Restart the kernel" in run.stderr.splitlines()[-1]


@pytest.mark.parametrize(("onednn", "chosen"), [(False, None), (True, "1")])
def test_onednn_writes_no_log_line(onednn, chosen, monkeypatch):
    monkeypatch.delenv("TF_ENABLE_ONEDNN_OPTS")
    if chosen:  # as on the processors where it is TensorFlow's default
        monkeypatch.setenv("TF_ENABLE_ONEDNN_OPTS", chosen)
    code = f"import course_utils as cu; cu.setup(0, {onednn}); import os, tensorflow as tf; "
    code += "tf.transpose([[True]]); print(os.environ['TF_ENABLE_ONEDNN_OPTS'])"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (run.stdout, run.stderr) == (f"{chosen or 0}\n", "")


@pytest.mark.parametrize(
    ("flags", "onednn", "gpus", "expected"),
    [
        ("avx2 avx512f avx512_bf16", "1", [], True),
        ("avx2 avx512f", "1", [], False),
        (None, "1", [], False),
        ("avx2 avx512f avx512_bf16", "0", [], False),
        ("avx2 avx512f avx512_bf16", "1", ["a GPU"], False),
    ],
)
def test_bfloat16_is_used_only_where_it_is_fast(
    flags, onednn, gpus, expected, seeded, monkeypatch, tmp_path
):
    if flags:
        (tmp_path / "cpuinfo").write_text(f"flags\t\t: {flags}\n")
    monkeypatch.setattr(session, "CPU_INFO", tmp_path / "cpuinfo")
    monkeypatch.setenv("TF_ENABLE_ONEDNN_OPTS", onednn)
    monkeypatch.setattr("tensorflow.config.list_physical_devices", lambda kind: gpus)
    assert cu.cpu_has_bfloat16() is expected


def test_a_new_process_inherits_the_setting_that_shares_a_gpu(seeded):
    def settings():
        import os

        return os.environ["TF_FORCE_GPU_ALLOW_GROWTH"]

    assert cu.in_new_process(settings) == "true"


def test_a_progress_bar_after_an_interrupted_one_stays_on_its_line(capsys):
    with cu.progress(range(3), "Interrupted"):
        assert list(cu.progress(range(3), "Next")) == [0, 1, 2]
    assert "\x1b[A" not in capsys.readouterr().out


def test_a_failed_start_shows_what_was_hidden(capfd):
    with pytest.raises(ImportError) as failure, cu.chatter_hidden():
        subprocess.run(["sh", "-c", "echo no AVX here >&2"])
        raise ImportError
    assert "no AVX here" in failure.value.__notes__[0] and not capfd.readouterr().err


@pytest.mark.parametrize(
    ("share", "decimals", "text"),
    [
        (0, 0, "0%"),
        (1, 1, "100.0%"),
        (0.374, 0, "37%"),
        (0.003, 0, "0.3%"),
        (0.005, 0, "0.5%"),
        (0.00001, 0, "0.001%"),
        (0.997, 0, "99.7%"),
        (0.9996, 1, "99.96%"),
    ],
)
def test_a_rounded_share_says_none_or_all_only_if_that_is_true(share, decimals, text):
    assert cu.format_share(share, decimals) == text
    assert cu.format_share(np.float64(share), decimals) == text


def test_a_caption_is_alt_text_and_stays_text(monkeypatch):
    shown = []
    monkeypatch.setattr(plots, "display", lambda data, **options: shown.append((data, options)))
    cu.show(plt.figure(), "<b>sales</b>")
    assert shown[0][1]["metadata"]["image/png"]["alt"] == "<b>sales</b>"
    assert "&lt;b&gt;sales" in shown[1][0]["text/html"] and not plt.get_fignums()
