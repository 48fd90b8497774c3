"""The shipped data sets. `data/README.md` says who made each, and under what licence."""

import hashlib
from pathlib import Path

import pandas as pd

from course_utils import paths


def data_file(name: str) -> Path:
    """Return the path of a shipped data file, once it is known to be whole."""
    path, listing = paths.DATA / name, paths.DATA / "SHA256SUMS"
    remedy = "Restore it with `git restore data`, or install the course again."
    for needed in (listing, path):
        if not needed.is_file():
            raise FileNotFoundError(f"The data file {needed} is missing. {remedy}")
    if f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {name}" not in listing.read_text():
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
    """4,177 abalone. `rings`, counted in the shell, tells the age."""
    return pd.read_csv(data_file("abalone.csv"))


def load_sentence_polarity() -> pd.DataFrame:
    """10,662 film-review sentences, sorted by `label`: 0 is negative, 1 is positive."""
    return pd.read_csv(data_file("sentence_polarity.csv.gz"))
