"""`make`'s set-up, on a stand-in project whose installer is a script that logs its calls."""

import runpy
import shutil
import subprocess

import pytest

from course_utils.paths import ROOT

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
        run = subprocess.run(["make", ".venv/.ready"], cwd=tmp_path, capture_output=True, text=True)
        return run, (tmp_path / "calls").read_text().splitlines()

    (tmp_path / "cut-off").touch()
    run, calls = make()
    assert run.returncode and "run the same command again" in run.stderr
    (tmp_path / "cut-off").unlink()
    run, calls = make()
    assert not run.returncode and ["--reinstall" in call for call in calls] == [False, True]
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


def test_the_lock_names_no_host():
    assert "://" not in (ROOT / "requirements.lock").read_text()
