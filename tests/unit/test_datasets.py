import hashlib
import shutil

import pytest

import course_utils as cu
from course_utils import paths


@pytest.mark.parametrize(
    ("load", "shape", "missing"),
    [
        (cu.load_penguins, (344, 8), 19),
        (cu.load_iris, (150, 5), 0),
        (cu.load_heart, (303, 14), 6),
        (cu.load_adult, (32561, 14), 4262),
        (cu.load_abalone, (4177, 9), 0),
        (cu.load_sentence_polarity, (10662, 2), 0),
    ],
)
def test_data_sets_are_whole(load, shape, missing):
    table = load()
    assert (table.shape, table.isna().sum().sum()) == (shape, missing)


def test_a_missing_or_damaged_data_file_is_named(tmp_path, monkeypatch):
    data = shutil.copytree(paths.DATA, tmp_path / "data")
    monkeypatch.setattr(paths, "DATA", data)
    (data / "iris.csv").unlink()
    (data / "titanic.csv").write_bytes((data / "titanic.csv").read_bytes()[:-200])
    with pytest.raises(FileNotFoundError, match="iris.csv is missing"):
        cu.load_iris()
    cu.tfds_folder.cache_clear()
    with pytest.raises(ValueError, match="titanic.csv is damaged"):
        cu.tfds_folder("titanic")


def test_the_wildlife_reports_are_as_described():
    reports = cu.load_wildlife()
    assert reports.shape == (19302, 17) and reports["remarks"].isna().sum() == 2786
    assert (reports["date"] >= "1998").sum() == 1244 and reports["date"].max() < "2000"
    assert not reports["remarks"].str.contains(r"\d{3}\W+\d{3}-\d{4}\b", na=False).any()


def test_the_flights_are_as_described():
    flights = cu.load_flights()
    assert flights.shape == (20000, 15) and flights["arr_delay"].isna().sum() == 565
    assert flights.set_index(["month", "day", "sched_dep_time"]).index.is_monotonic_increasing


def test_the_houses_are_as_described():
    houses = cu.load_houses()
    assert houses.shape == (2930, 80) and houses["price"].gt(0).all()
    assert set(houses["yr_sold"]) == set(range(2006, 2011))


def test_every_data_file_has_a_checksum_and_a_credit():
    readme = (paths.DATA / "README.md").read_text("utf-8")
    for path in paths.DATA.glob("*.csv*"):
        assert cu.data_file(path.name) == path and f"| `{path.name}` |" in readme


@pytest.mark.parametrize("separator", ["  ", " *"])
def test_a_new_file_is_called_unlisted_until_it_is_listed(tmp_path, monkeypatch, separator):
    shutil.copy(paths.DATA / "SHA256SUMS", tmp_path)
    monkeypatch.setattr(paths, "DATA", tmp_path)
    (tmp_path / "new.csv").write_bytes(b"a\n1\n")
    with pytest.raises(ValueError, match="new.csv is not listed in .*SHA256SUMS"):
        cu.data_file("new.csv")
    with (tmp_path / "SHA256SUMS").open("a") as listing:
        checksum = hashlib.sha256((tmp_path / "new.csv").read_bytes()).hexdigest()
        print(checksum, "new.csv", sep=separator, file=listing)
    assert cu.data_file("new.csv") == tmp_path / "new.csv"
