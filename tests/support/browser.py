"""A real browser, and a JupyterLab server for it to open."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest

BROWSER = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
needs_browser = pytest.mark.skipif(not BROWSER, reason="needs chromium or google-chrome on PATH")
# With these, JupyterLab opens no window and asks nothing of the internet.
LAB_OPTIONS = [
    "--no-browser",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]


@contextmanager
def jupyterlab(command, folder, home):
    """Start JupyterLab by `command`, and yield the page that it would open in the browser."""
    folders = {"JUPYTER_CONFIG_DIR": home / "config", "JUPYTER_RUNTIME_DIR": home / "run"}
    with subprocess.Popen(command, cwd=folder, env=os.environ | folders) as server:
        try:
            deadline = time.monotonic() + 120
            while not (pages := [p for p in home.glob("run/jpserver-*.html") if p.stat().st_size]):
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.2)
            yield pages[0].as_uri()
        finally:
            server.terminate()
