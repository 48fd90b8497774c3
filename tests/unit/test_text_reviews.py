import tracemalloc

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


def write_corpus(folder, sentences, labels):
    rows = pd.DataFrame({"sentence": sentences, "label": labels})
    for name in ("train.tsv", "dev.tsv"):
        rows.to_csv(folder / name, sep="\t", index=False)
    return folder


def random_texts(lengths):
    generator = np.random.default_rng(0)
    return [" ".join(f"w{n}" for n in generator.integers(9999, size=size)) for size in lengths]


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


def test_a_failed_download_of_sst2_says_what_to_do(tmp_path, seeded, monkeypatch):
    import tensorflow_datasets as tfds

    def fail(*_):
        raise tfds.download.DownloadError("HTTP code: 503")

    monkeypatch.setenv("COURSE_CACHE", str(tmp_path))
    monkeypatch.setattr(tfds.core.utils.gcs_utils, "_is_gcs_disabled", True)
    monkeypatch.setattr(tfds.download.DownloadManager, "download_and_extract", fail)
    with pytest.raises(ConnectionError, match="internet connection.*set `corpus` to.*503"):
        load_reviews("sst2", 500, 0)


def test_validation_rows_are_a_random_sample_unless_the_rows_overlap(tmp_path):
    labels = np.arange(2000) % 5 == 0  # the rarer class is the longer one
    write_corpus(tmp_path, random_texts(np.where(labels, 40, 10)), labels.astype(int))
    train, validation, _ = load_reviews(tmp_path, 2000, 0)
    assert len(train) + len(validation) == 2000 and abs(validation["label"].mean() - 0.2) < 0.07


def test_no_copy_of_a_validation_row_is_a_training_row(tmp_path):
    write_corpus(tmp_path, random_texts([2, 9] * 100) * 3, [0, 1] * 300)
    train, validation, _ = load_reviews(tmp_path, 2000, 0)
    assert len(validation) == 61 and len(train) == 600 - 3 * 61
    assert not train["sentence"].isin(validation["sentence"]).any()


def test_long_texts_need_little_memory(tmp_path):
    write_corpus(tmp_path, random_texts([300] * 200), [0, 1] * 100)
    tracemalloc.start()
    load_reviews(tmp_path, 1000, 0)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 50 * (tmp_path / "train.tsv").stat().st_size


@pytest.mark.parametrize(
    "review", ["Netflixで見た。とても面白い", "这部电影很好看", "Отличный фильм"]
)
def test_another_script_needs_another_encoder(tmp_path, review):
    write_corpus(tmp_path, [f"{review} {n}" for n in range(200)], [0, 1] * 100)
    with pytest.raises(ValueError, match=f"reads English only.*train.tsv.*{review}"):
        load_reviews(tmp_path, 500, 0)
    assert len(load_reviews(tmp_path, 500, 0, encoder="a/multilingual/model")[2]) == 200


def test_english_may_have_accents_symbols_and_a_few_other_rows(tmp_path):
    reviews = ["Déjà vu, a naïve cliché", "10/10 🎬", "Like Kurosawa's 羅生門, but longer"] * 3
    sentences = [f"{review} {n}" for n in range(20) for review in [*reviews, "面白い"]]
    assert len(load_reviews(write_corpus(tmp_path, sentences, [0, 1] * 100), 500, 0)[2]) == 200


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffsentence\tlabel\r\nfine\t1\r\ndull\t0\r\n",
        " Sentence\tLABEL \nfine\t 1\n\n\t\ndull\t0.0\n",
        "label\tid\tsentence\t\n1\t7\tfine\t\n0\t8\tdull\t\n",
    ],
)
def test_a_file_from_a_spreadsheet_is_read(glue, content):
    (glue / "dev.tsv").write_bytes(content.encode())
    test = load_reviews(glue, 500, 0)[2]
    assert test.to_dict("list") == {"sentence": ["fine", "dull"], "label": [1, 0]}


def test_the_quoting_of_a_spreadsheet_is_undone(glue):
    (glue / "dev.tsv").write_text('"sentence"\t"label"\n"a ""wow"" film"\t"1"\n"Up" and "It"\t0\n')
    assert list(load_reviews(glue, 500, 0)[2]["sentence"]) == ['a "wow" film', '"Up" and "It"']


@pytest.mark.parametrize(
    "content, cause",
    [
        (b"", "not a tab-separated table"),
        (b"\xff\xfe\xff", "UTF-8"),
        (b"text\tlabel\nfine\t1\n", "It has .'text', 'label'."),
        (b"sentence\tlabel\nfine\tgood\n", "'fine' has the label 'good'"),
        (b"sentence\tlabel\nfine\t1\nno tab 0\n", "'no tab 0' has the label ''"),
        (b"sentence\tlabel\na\ttab\t1\nb\ttab\t0\n", "line 2"),
        (b"sentence\tlabel\nfine\t1\n", "both labels"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(glue, content, cause):
    (glue / "dev.tsv").write_bytes(content)
    with pytest.raises(ValueError, match=f"dev.tsv.*{cause}"):
        load_reviews(glue, 500, 0)


def test_a_corpus_that_is_too_small_to_split_is_refused(tmp_path):
    with pytest.raises(ValueError, match="Add more different sentences"):
        load_reviews(write_corpus(tmp_path, ["fine", "dull"] * 50, [1, 0] * 50), 500, 0)


def test_a_bad_parameter_is_told_what_is_accepted():
    with pytest.raises(ValueError, match="'imdb'.*'polarity', 'sst2', or a folder"):
        load_reviews("imdb", 500, 0)
    with pytest.raises(ValueError, match="train_rows"):
        load_reviews("polarity", -1, 0)
