"""`make test-gpu`: every lesson and its solutions run with a GPU in the device list.

The GPU is only an entry in that list, and all work runs on the CPU. The entry makes Keras compile
models with XLA, as it does on a real GPU, and XLA refuses some operations, such as those on text.
"""

import pytest
from nbformat.v4 import new_code_cell

from course_cli.files import read_notebook
from support.lessons import LESSONS, PASTE_SOLUTIONS, run_nbval, set_parameters

FAKE_GPU = """
import keras as _keras, tensorflow as _tf
_devices = _tf.config.list_physical_devices()
_devices.append(_tf.config.PhysicalDevice("/physical_device:GPU:0", "GPU"))
_tf.config.list_physical_devices = lambda kind=None: [
    device for device in _devices if kind in (None, device.device_type)
]
"""
KERAS_SAW_THE_GPU = """
_model = _keras.Sequential([_keras.Input((1,)), _keras.layers.Dense(1)])
_model.compile()
assert _model.jit_compile
"""


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_runs_with_a_gpu_in_the_device_list(lesson, tmp_path):
    notebook = read_notebook(lesson)
    if lesson.stem.startswith("08"):  # no score is checked here, so a short run is enough
        set_parameters(notebook, train_rows=200)
    setup = next(n for n, cell in enumerate(notebook.cells) if "\ncu.setup(" in cell.source)
    notebook.cells.insert(setup + 1, new_code_cell(FAKE_GPU))
    notebook.cells += map(new_code_cell, [PASTE_SOLUTIONS, KERAS_SAW_THE_GPU])
    done = run_nbval(notebook, lesson.stem, tmp_path, compare_outputs=False)
    assert not done.returncode, done.stdout
