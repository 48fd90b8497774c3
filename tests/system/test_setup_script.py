"""`make`'s set-up, on a stand-in project whose installer is a script that logs its calls."""

import runpy
import shutil
import subprocess
import sys
import zipfile
from functools import partial

import pytest

from course_utils.paths import ROOT
from support.pip import uv
from support.repository import run

FAKE_PYTHON = """#!/bin/sh
case "$*" in *"pip install"*) echo "$*" >> calls; test ! -e cut-off;; esac
"""


def test_an_interrupted_install_is_finished_and_a_finished_one_is_not_repeated(tmp_path):
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    for name in ("Makefile", "requirements.lock", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    python = tmp_path / ".venv/bin/python"
    python.parent.mkdir(parents=True)
    python.write_text(FAKE_PYTHON)
    python.chmod(0o755)

    def make():
        done = subprocess.run(
            ["make", ".venv/.ready"], cwd=tmp_path, capture_output=True, text=True
        )
        return done, (tmp_path / "calls").read_text().splitlines()

    (tmp_path / "cut-off").touch()
    done, calls = make()
    assert done.returncode and "run the same command again" in done.stderr
    (tmp_path / "cut-off").unlink()
    done, calls = make()
    assert not done.returncode and ["--reinstall" in call for call in calls] == [False, True]
    assert make()[1] == calls


@pytest.mark.parametrize(
    ("system", "machine", "advice"),
    [("Windows", "AMD64", "WSL2"), ("Darwin", "x86_64", "Colab"), ("Linux", "x86_64", "PYTHON=")],
)
def test_an_unsupported_machine_is_told_what_to_do(system, machine, advice, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("platform.system", lambda: system)
    monkeypatch.setattr("platform.machine", lambda: machine)
    monkeypatch.setattr("shutil.which", lambda name: None)  # so no Python qualifies
    with pytest.raises(SystemExit, match=advice):
        runpy.run_path(str(ROOT / "scripts/install.py"), run_name="__main__")


def test_uv_uses_the_mirror_in_pips_configuration(tmp_path, monkeypatch):
    wheel = tmp_path / "mirror" / "only-on-the-mirror" / "only_on_the_mirror-1.0-py3-none-any.whl"
    wheel.parent.mkdir(parents=True)
    with zipfile.ZipFile(wheel, "w") as archive:
        metadata = "Metadata-Version: 2.1\nName: only-on-the-mirror\nVersion: 1.0\n"
        archive.writestr("only_on_the_mirror-1.0.dist-info/METADATA", metadata)
    (wheel.parent / "index.html").write_text(f'<a href="{wheel.name}">{wheel.name}</a>')
    (tmp_path / "pip.conf").write_text(f"[global]\nindex-url = {wheel.parents[1].as_uri()}")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    for name in ("PIP_INDEX_URL", "UV_INDEX_URL", "UV_DEFAULT_INDEX"):
        monkeypatch.delenv(name, raising=False)
    (tmp_path / ".venv").symlink_to(sys.prefix)
    words = ["--offline", "pip", "compile", "-"]
    for start in (partial(run, sys.executable, ROOT / "scripts/install.py", "uv"), uv):
        assert "only-on-the-mirror==1.0" in start(*words, input="only-on-the-mirror", cwd=tmp_path)


def test_the_lock_names_no_host():
    assert "://" not in (ROOT / "requirements.lock").read_text()
