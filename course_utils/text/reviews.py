"""Film reviews with a label each, split into training, validation and test rows."""

import csv
import re
import unicodedata
from itertools import islice
from pathlib import Path

import pandas as pd

from course_utils.datasets import load_sentence_polarity
from course_utils.session import check_number
from course_utils.text import e5
from course_utils.text.cache import cache_folder

PHRASE_WORDS = 4  # two unrelated texts often share a shorter phrase
SAMPLE_ROWS = 200  # enough to see what kind of corpus this is


def load_reviews(
    corpus: str, train_rows: int, seed: int, encoder: str = e5.NAME
) -> list[pd.DataFrame]:
    """Return training, validation and test rows: a `sentence`, and a `label` that is 1 if positive.

    `corpus` is "polarity", "sst2" or a folder in GLUE's layout. At most `train_rows` training rows
    are returned, shuffled. The validation and test rows do not depend on that number.
    The default `encoder` reads English, so with it a corpus in another script is refused.
    """
    check_number("train_rows", train_rows, low=100)
    folder = Path(str(corpus)).expanduser()
    files = [folder / "train.tsv", folder / "dev.tsv"]
    if corpus == "polarity":
        rows = load_sentence_polarity().sample(frac=1, random_state=seed)
        train, validation, test = rows[2500:], rows[1500:2500], rows[:1500]
    elif corpus == "sst2" or all(map(Path.is_file, files)):
        rows, test = _from_tfds() if corpus == "sst2" else map(_read_tsv, files)
        if encoder == e5.NAME:
            for file, part in zip(files, (rows, test), strict=True):
                _check_script(part["sentence"], file)
        train, validation = _split(rows.sample(frac=1, random_state=seed))
    else:
        raise ValueError(
            f"Unknown corpus {corpus!r}. Give 'polarity', 'sst2', or a folder that holds "
            "train.tsv and dev.tsv with the columns sentence and label."
        )
    parts = train[:train_rows], validation, test
    if any(part["label"].nunique() < 2 for part in parts):
        raise ValueError(
            f"The training and validation rows of {corpus} do not each have both labels. Add more "
            "different sentences of the rarer label to train.tsv, or raise `train_rows`."
        )
    return [p.assign(sentence=p["sentence"].str.strip()).reset_index(drop=True) for p in parts]


def _from_tfds() -> list[pd.DataFrame]:
    import tensorflow_datasets as tfds

    splits = ["train", "validation"]  # GLUE keeps the labels of its test split secret
    try:
        loaded = tfds.load("glue/sst2", split=splits, batch_size=-1, data_dir=cache_folder("tfds"))
    except Exception as error:  # TFDS, requests and TensorFlow share no narrower class
        raise ConnectionError(
            f"TFDS could not download SST-2 to {cache_folder('tfds')}. Check your internet "
            "connection and run this cell again. Or download SST-2 from gluebenchmark.com, unzip "
            f"it, and set `corpus` to the folder that holds train.tsv. The cause: {error}"
        ) from None
    parts = [pd.DataFrame(part).sort_values("idx") for part in tfds.as_numpy(loaded)]
    return [p[["label"]].assign(sentence=p["sentence"].str.decode("utf-8")) for p in parts]


def _read_tsv(path: Path) -> pd.DataFrame:
    # The header is read as a row: pandas would take the first column of longer rows for an index.
    as_typed = {"quoting": csv.QUOTE_NONE, "dtype": str, "na_filter": False, "header": None}
    try:
        cells = pd.read_csv(path, sep="\t", **as_typed)
    except ValueError as error:
        raise ValueError(f"{path} is not a tab-separated table in UTF-8: {error}") from None
    cells = cells.map(_unquote)
    names = list(cells.iloc[0].str.lower())
    if names.count("sentence") != 1 or names.count("label") != 1:
        raise ValueError(
            f"The first line of {path} must name the columns sentence and label, separated by a "
            f"tab. It has {[name[:40] for name in names]}."
        )
    rows = cells.set_axis(names, axis=1)[1:][["sentence", "label"]]
    rows = rows[(rows != "").any(axis=1)]
    labels = pd.to_numeric(rows["label"], errors="coerce")
    if len(wrong := rows[~labels.isin([0, 1])]):
        sentence, label = wrong.iloc[0]
        raise ValueError(
            f"In {path}, the sentence that starts {sentence[:40]!r} has the label {label!r}. "
            "Each line needs a sentence, a tab, and the label 0 or 1."
        )
    if labels.nunique() < 2:
        raise ValueError(f"{path} needs sentences of both labels, 0 and 1.")
    return rows.assign(label=labels.astype(int))


def _unquote(cell: str) -> str:
    """Undo a spreadsheet's quoting. GLUE has none, so a single quotation mark there is text."""
    quoted = re.fullmatch(r'"((?:[^"]|"")*)"', cell)
    return (quoted[1].replace('""', '"') if quoted else cell).strip()


def _check_script(sentences: pd.Series, file: Path) -> None:
    def is_latin(sentence: str) -> bool:
        latin = ["LATIN" in unicodedata.name(c, "") for c in sentence[:200] if c.isalpha()]
        return sum(latin) >= 2 / 3 * len(latin)

    sample = sentences.sample(min(SAMPLE_ROWS, len(sentences)), random_state=0)
    others = [sentence for sentence in sample if not is_latin(sentence)]
    if len(others) > len(sample) / 5:
        raise ValueError(
            f"The encoder {e5.NAME} reads English only, but many sentences of {file} are in "
            f"another script, such as {others[0][:40]!r}. Their vectors would not show their "
            "meaning. Use English text, or in lesson 06 set `encoder` to one for this language."
        )


def _split(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Split off validation rows, and drop their copies and their parts from the training rows."""
    # With a space at each end, one text is found in another only as whole words.
    texts = rows["sentence"].map(lambda sentence: f" {' '.join(sentence.split())} ")
    lengths = texts.str.count(" ") - 1
    candidates = iter(texts.drop_duplicates().index)
    if _are_overlapping(texts[lengths >= PHRASE_WORDS].drop_duplicates()):
        # Most rows are phrases, as in SST-2, but the test rows are whole sentences. Find those.
        long = texts[lengths >= lengths.quantile(0.8)].drop_duplicates()
        all_long = "\n".join(long)
        candidates = (row for row, text in long.items() if all_long.count(text) == 1)
    held_out = list(islice(candidates, min(1000, len(rows) // 10 + 1)))
    leaking = texts.isin(texts[held_out]) | _lie_inside(texts, texts[held_out])
    return rows[~leaking], rows.loc[held_out]


def _are_overlapping(texts: pd.Series) -> bool:
    """Say whether most of these distinct, shuffled texts are a part of another one."""
    joined, sample = "\n".join(texts), texts[:SAMPLE_ROWS]
    return sum(joined.count(text) > 1 for text in sample) > len(sample) / 2


def _lie_inside(texts: pd.Series, wholes: pd.Series) -> pd.Series:
    """Mark the texts of at least `PHRASE_WORDS` words that are a part of one of `wholes`."""
    joined = "\n".join(wholes)
    words = joined.split()
    # A search through `joined` is slow, so first test whether a text's first words occur in it.
    starts = {tuple(words[at : at + PHRASE_WORDS]) for at in range(len(words) - PHRASE_WORDS + 1)}
    return texts.map(lambda text: tuple(text.split()[:PHRASE_WORDS]) in starts and text in joined)
