import pytest


@pytest.fixture
def course(tmp_path, monkeypatch):
    folder = tmp_path / "cours d'été {1}"
    (folder / "notebooks").mkdir(parents=True)
    monkeypatch.chdir(folder)
    return folder
