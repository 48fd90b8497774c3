"""Run the look-up page: old code gives the quoted message, and its replacement works."""

import re
from types import SimpleNamespace

import pytest

from course_utils.paths import ROOT

INTRODUCTION, *SECTIONS = (ROOT / "docs/older-tutorials.md").read_text("utf-8").split("\n## ")


def blocks(text, language):
    return re.findall(rf"(?s)```{language}\n(.*?)\n```", text)


@pytest.fixture(scope="module")
def handle(tmp_path_factory):
    import tensorflow as tf

    encoder, folder = tf.Module(), str(tmp_path_factory.mktemp("encoder"))
    encoder.__call__ = tf.function(
        lambda text: tf.cast(tf.strings.length(text), tf.float32)[:, None],
        input_signature=[tf.TensorSpec([None], tf.string)],
    )
    tf.saved_model.save(encoder, folder)
    return folder


@pytest.mark.filterwarnings("ignore:pkg_resources is deprecated")
@pytest.mark.parametrize("section", SECTIONS, ids=lambda text: text.splitlines()[0])
def test_section(section, handle, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # With a GPU in this list, Keras compiles with XLA.
    gpu = SimpleNamespace(device_type="GPU")
    monkeypatch.setattr("tensorflow.config.list_physical_devices", lambda kind=None: [gpu])
    names = {"handle": handle}
    exec(blocks(INTRODUCTION, "python")[0], names)
    # A fault of installation has no old code: this environment cannot show it.
    *old, new = blocks(section, "python")
    for code in old:
        with pytest.raises(Exception, match=re.escape(blocks(section, "text")[0])):
            exec(code, dict(names))
    exec(new, names)
