"""What Colab lacks. The first cell of every lesson calls this there, and nowhere else."""

import importlib.util
import subprocess
import sys
from importlib import metadata

from packaging.requirements import Requirement

NEEDED = [
    "importlib-resources",  # tensorflow-datasets needs it and does not say so
    "keras-hub>=0.32,<0.33",  # 0.26 cannot read the weights of the text encoder
    "sentencepiece",  # for keras-hub
    "ai-edge-litert>=2.4,<3",
    "chardet>=7",
    "clevercsv>=0.8",
    "regex",  # for clevercsv
    "python-calamine>=0.12",
    "babel",
]


def missing() -> list[str]:
    """Return the requirements that the installed libraries do not meet."""
    needed = list(NEEDED)
    if _is_met("protobuf<6"):
        # Later releases are built for protobuf 6. TFDS then imports, but has no `load`.
        needed.append("tensorflow-metadata==1.17.3")
    return [requirement for requirement in needed if not _is_met(requirement)]


def install_what_is_missing() -> None:
    """Install those requirements, and leave Colab's TensorFlow, Keras and NumPy alone."""
    if not importlib.util.find_spec("tensorflow"):
        raise RuntimeError(
            "This runtime has no TensorFlow: Colab's TPU runtime does not include it. Choose a CPU "
            "or GPU runtime under Runtime > Change runtime type, and run this cell again."
        )
    if wanted := missing():
        print("Installing", ", ".join(Requirement(text).name for text in wanted), "...")
        # Without --no-deps, pip would replace Keras, and Colab would ask for a restart.
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", *wanted]
        outcome = subprocess.run(pip, capture_output=True, text=True)
        if outcome.returncode:
            raise RuntimeError(f"pip failed. Run this cell again to retry.\n{outcome.stderr}")
        importlib.invalidate_caches()
        # `requests` imports an old chardet, if there is one, before any cell has run.
        for name in [name for name in sys.modules if name.partition(".")[0] == "chardet"]:
            del sys.modules[name]
    print("Colab is ready for the lesson.")


def _is_met(text: str) -> bool:
    requirement = Requirement(text)
    try:
        return requirement.specifier.contains(metadata.version(requirement.name), prereleases=True)
    except metadata.PackageNotFoundError:
        return False
