"""Install the course with Colab's pip, which reads environment markers more strictly than uv."""

import sys
import tomllib

import pytest
from packaging.requirements import Requirement

from course_utils.paths import ROOT
from support.pip import COLABS_PIP, environment_with
from support.repository import copy_repository, run


def test_colabs_pip_installs_the_zip(tmp_path):
    python, archive = environment_with(COLABS_PIP, tmp_path / "colab"), tmp_path / "course.zip"
    run("git", "archive", "-o", archive, "HEAD", cwd=copy_repository(tmp_path / "source"))
    run(python, "-m", "pip", "install", "--no-deps", archive)
    assert "regenerate" in run(python.with_name("course"), "--help")

    # The classroom kit gives pip the lock, which has markers of its own.
    markers = f"""
from pip._vendor.packaging.requirements import Requirement
pins = map(Requirement, {(ROOT / "requirements.lock").read_text().splitlines()})
print(*(pin.name for pin in pins if pin.marker and pin.marker.evaluate()))
"""
    assert "ydf-tf" in run(python, "-c", markers).split() or sys.platform == "darwin"


@pytest.mark.parametrize(
    ("version", "wanted"),
    [
        ("#1 SMP Thu Oct  2 10:42:05 UTC 2025", True),
        ("Darwin Kernel Version 24.6.0: Mon Jul 14 11:30:29 PDT 2025", False),
        ("Darwin Kernel Version 25.0.0: Wed Sep 17 21:42:08 PDT 2025", True),
    ],
)
def test_ydf_tf_is_left_out_on_older_macs_only(version, wanted):
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    (marker,) = (r.marker for r in map(Requirement, declared) if r.name == "ydf-tf")
    assert marker.evaluate({"platform_version": version}) == wanted
