"""An empty environment with a chosen pip, on a kernel whose release is written as on Colab."""

import sys

from support.repository import run

COLABS_PIP = "pip==24.1.2"
# Not a valid version number, as with most Linux kernels.
KERNEL_RELEASE = "import platform; platform.release = lambda: '6.6.105+'"


def environment_with(pip, folder):
    """Return the environment's Python."""
    uv = [sys.executable, "-m", "uv", "--quiet"]
    run(*uv, "venv", "--python", sys.executable, folder)
    run(*uv, "pip", "install", "--python", folder, pip)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "kernel_release.pth").write_text(KERNEL_RELEASE)
    return folder / "bin" / "python"
