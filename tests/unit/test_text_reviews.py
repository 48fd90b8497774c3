import numpy as np
import pandas as pd
import pytest

from course_utils.text import load_reviews


@pytest.fixture
def glue(tmp_path):
    """A folder like SST-2's: made-up sentences and their overlapping parts."""
    generator, rows = np.random.default_rng(0), []
    for _ in range(150):
        words = [f"w{n}" for n in generator.integers(999, size=generator.integers(12, 30))]
        parts = [words, words[1:], words[2:8], words[:4], words[:3], words[5:6]]
        rows += [f"{' '.join(part)} \t{generator.integers(2)}\n" for part in parts]
    (tmp_path / "train.tsv").write_text("sentence\tlabel\n" + "".join(rows))
    dev = 'sentence\tlabel\n"naïve \t0\nNA\t1\n007 \t1\n'
    (tmp_path / "dev.tsv").write_text(dev, "utf-8")
    (tmp_path / "test.tsv").write_text("index\tsentence\n0\tno label \n")
    return tmp_path


def test_polarity_is_split_without_overlap_whatever_the_number_of_training_rows():
    parts, fewer = load_reviews("polarity", 20000, 0), load_reviews("polarity", 500, 0)
    assert [len(part) for part in parts] == [8162, 1000, 1500]
    assert pd.concat(parts)["sentence"].nunique() == 10662
    assert all(0.45 < part["label"].mean() < 0.55 for part in fewer)
    assert all(small.equals(part[: len(small)]) for small, part in zip(fewer, parts, strict=True))
    assert not load_reviews("polarity", 500, 1)[2].equals(parts[2])


def test_validation_sentences_share_no_long_phrase_with_the_training_rows(glue):
    train, validation, test = load_reviews(glue, 20000, 0)
    held_out = [f" {sentence} " for sentence in validation["sentence"]]
    phrases = [f" {sentence} " for sentence in train["sentence"]]
    assert len(held_out) > 50 and len(phrases) == 900 - 4 * len(held_out)
    assert not any(sentence in phrase for sentence in held_out for phrase in phrases)
    assert max(len(p.split()) for p in phrases if any(p in s for s in held_out)) == 3
    assert test.to_dict("list") == {"sentence": ['"naïve', "NA", "007"], "label": [0, 1, 1]}


def test_sst2_from_tfds_equals_the_same_files_in_a_folder(glue, seeded, monkeypatch):
    import tensorflow_datasets as tfds

    # The real GLUE builder runs, with our folder in place of its download.
    monkeypatch.setenv("COURSE_CACHE", str(glue / "cache"))
    monkeypatch.setattr(tfds.core.utils.gcs_utils, "_is_gcs_disabled", True)
    monkeypatch.setattr(tfds.download.DownloadManager, "download_and_extract", lambda *_: glue)
    (glue / "SST-2").mkdir()
    for file in glue.glob("*.tsv"):
        (glue / "SST-2" / file.name).write_bytes(file.read_bytes())
    for got, wanted in zip(load_reviews("sst2", 500, 0), load_reviews(glue, 500, 0), strict=True):
        assert got.to_dict("list") == wanted.to_dict("list")


@pytest.mark.parametrize(
    "content", [b"", b"text\tlabel\nfine\t1\n", b"sentence\tlabel\nfine\tgood\n", b"\xff\xfe\xff"]
)
def test_a_bad_file_is_named(glue, content):
    (glue / "dev.tsv").write_bytes(content)
    with pytest.raises(ValueError, match="dev.tsv"):
        load_reviews(glue, 500, 0)


def test_a_bad_parameter_is_told_what_is_accepted():
    with pytest.raises(ValueError, match="'imdb'.*'polarity', 'sst2', or a folder"):
        load_reviews("imdb", 500, 0)
    with pytest.raises(ValueError, match="train_rows"):
        load_reviews("polarity", -1, 0)
