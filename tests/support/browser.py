import shutil

import pytest

BROWSER = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
needs_browser = pytest.mark.skipif(not BROWSER, reason="needs chromium or google-chrome on PATH")
