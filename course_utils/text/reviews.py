"""Film reviews with a label each, split into training, validation and test rows."""

import csv
from itertools import islice
from pathlib import Path

import pandas as pd

from course_utils.datasets import load_sentence_polarity
from course_utils.session import check_number
from course_utils.text.cache import cache_folder


def load_reviews(corpus: str, train_rows: int, seed: int) -> list[pd.DataFrame]:
    """Return training, validation and test rows: a `sentence`, and a `label` that is 1 if positive.

    `corpus` is "polarity", "sst2" or a folder in GLUE's layout. At most `train_rows` training rows
    are returned, shuffled. The validation and test rows do not depend on that number.
    """
    check_number("train_rows", train_rows, low=100)
    folder = Path(str(corpus)).expanduser()
    if corpus == "polarity":
        rows = load_sentence_polarity().sample(frac=1, random_state=seed)
        train, validation, test = rows[2500:], rows[1500:2500], rows[:1500]
    elif corpus == "sst2" or all((folder / name).is_file() for name in ("train.tsv", "dev.tsv")):
        phrases, test = _from_tfds() if corpus == "sst2" else _from_folder(folder)
        train, validation = _hold_out_sentences(phrases.sample(frac=1, random_state=seed))
    else:
        raise ValueError(
            f"Unknown corpus {corpus!r}. Give 'polarity', 'sst2', or a folder that holds "
            "train.tsv and dev.tsv with the columns sentence and label."
        )
    parts = train[:train_rows], validation, test
    return [p.assign(sentence=p["sentence"].str.strip()).reset_index(drop=True) for p in parts]


def _from_tfds() -> list[pd.DataFrame]:
    import tensorflow_datasets as tfds

    splits = ["train", "validation"]  # GLUE keeps the labels of its test split secret
    loaded = tfds.load("glue/sst2", split=splits, batch_size=-1, data_dir=cache_folder("tfds"))
    parts = [pd.DataFrame(part).sort_values("idx") for part in tfds.as_numpy(loaded)]
    return [p[["label"]].assign(sentence=p["sentence"].str.decode("utf-8")) for p in parts]


def _from_folder(folder: Path) -> list[pd.DataFrame]:
    parts = []
    for path in (folder / "train.tsv", folder / "dev.tsv"):
        try:
            rows = pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE, dtype=str, na_filter=False)
        except ValueError as error:
            raise ValueError(f"{path} is not a tab-separated table in UTF-8: {error}") from None
        if not {"sentence", "label"} <= set(rows) or set(rows["label"]) != {"0", "1"}:
            raise ValueError(f"{path} needs the columns sentence and label, with labels 0 and 1.")
        parts.append(rows[["sentence", "label"]].astype({"label": int}))
    return parts


def _hold_out_sentences(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Split off validation rows. SST-2's rows are parts of one another, so a random split leaks."""
    words = rows["sentence"].str.split()
    spaced = " " + words.str.join(" ") + " "
    long = spaced[words.str.len() >= words.str.len().quantile(0.8)].drop_duplicates()
    all_long = "\n".join(long)
    whole = (row for row, sentence in long.items() if all_long.count(sentence) == 1)
    held_out = list(islice(whole, min(1000, len(rows) // 10 + 1)))
    inside = set(spaced[held_out]) | {
        f" {' '.join(sentence[start:end])} "
        for sentence in words[held_out]
        for start in range(len(sentence))
        for end in range(start + 4, len(sentence) + 1)
    }
    return rows[~spaced.isin(inside)], rows.loc[held_out]
