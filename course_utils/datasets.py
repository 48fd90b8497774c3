"""The shipped data sets. `data/README.md` says who made each, and under what licence."""

import hashlib
from pathlib import Path

import pandas as pd

from course_utils import paths


def data_file(name: str) -> Path:
    """Return the path of a shipped data file, after comparing the file with its checksum."""
    path, listing = paths.DATA / name, paths.DATA / "SHA256SUMS"
    remedy = "Restore it with `git restore data`, or install the course again."
    if not listing.is_file():
        raise FileNotFoundError(f"The data file {listing} is missing. {remedy}")
    lines = (line.partition(" ") for line in listing.read_text().splitlines())
    checksums = {file.lstrip(" *"): checksum for checksum, _, file in lines}  # * is binary mode
    if name not in checksums:
        raise ValueError(
            f"{name} is not listed in {listing}, which lists {', '.join(sorted(checksums))}. "
            "To read a table of your own, use `cu.read_table`. To add a data set to the course, "
            f"put it in that folder and run `shasum -a 256 {name} >> SHA256SUMS` there."
        )
    if not path.is_file():
        raise FileNotFoundError(f"The data file {path} is missing. {remedy}")
    if hashlib.sha256(path.read_bytes()).hexdigest() != checksums[name]:
        raise ValueError(f"The data file {path} is damaged or was edited. {remedy}")
    return path


def load_penguins() -> pd.DataFrame:
    """344 Palmer penguins, sorted by `species`. Two lack all measurements, and 11 lack `sex`."""
    return pd.read_csv(data_file("penguins.csv"))


def load_iris() -> pd.DataFrame:
    """150 iris flowers, sorted by `species`, with four measurements in centimetres."""
    return pd.read_csv(data_file("iris.csv"))


def load_heart() -> pd.DataFrame:
    """303 Cleveland patients. `ill` is 1 for a narrowed artery. Six cells are missing."""
    return pd.read_csv(data_file("heart.csv"))


def load_adult() -> pd.DataFrame:
    """32,561 people of the 1994 US census. `income` is "<=50K" or ">50K". Has missing cells."""
    return pd.read_csv(data_file("adult.csv.gz"))


def load_abalone() -> pd.DataFrame:
    """4,177 abalone. `rings`, counted in the shell, gives the age."""
    return pd.read_csv(data_file("abalone.csv"))


def load_sentence_polarity() -> pd.DataFrame:
    """10,662 film-review sentences, sorted by `label`: 0 is negative, 1 is positive."""
    return pd.read_csv(data_file("sentence_polarity.csv.gz"))


def load_wildlife() -> pd.DataFrame:
    """19,302 reports of aircraft that struck wildlife, 1990 to 1999, with free-text `remarks`.

    `effect` is the effect on the flight. It is missing if there was none, or none was reported.
    `date` is text, as in "1990-09-30". Many reports have the same remarks, and 2,786 have none.
    """
    return pd.read_csv(data_file("wildlife.csv.gz"))


def load_flights() -> pd.DataFrame:
    """A random sample of 20,000 flights from New York in 2013, in order of scheduled departure.

    Delays are in minutes, and 1730 means 17:30. `arr_delay` is missing for 565 flights.
    """
    return pd.read_csv(data_file("flights.csv.gz"))


def load_houses() -> pd.DataFrame:
    """2,930 houses sold in Ames, Iowa, 2006 to 2010: 79 features, and `price` in US dollars."""
    return pd.read_csv(data_file("houses.csv.gz"))
