"""New environments, filled from the package index that pip is configured to use."""

import runpy
import sys

from course_utils.paths import ROOT
from support.repository import run

COLABS_PIP = "pip==24.1.2"
# Not a valid version number, as with most Linux kernels.
KERNEL_RELEASE = "import platform; platform.release = lambda: '6.6.105+'"


def uv(*words, **options):
    """Run uv with pip's settings, as the Makefile does."""
    variables = runpy.run_path(ROOT / "scripts/install.py")["environment_for_uv"](sys.executable)
    return run(sys.executable, "-m", "uv", *words, env=variables, **options)


def environment_with(pip, folder):
    """Return the Python of an environment with only this pip, and with Colab's kernel release."""
    uv("venv", "--python", sys.executable, folder)
    uv("pip", "install", "--python", folder, pip)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "kernel_release.pth").write_text(KERNEL_RELEASE)
    return folder / "bin" / "python"
