"""The real encoder against its reference, and the caches with a tiny SavedModel."""

import functools
import http.server
import json
import os
import shutil
import socket
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from course_utils import in_new_process
from course_utils.text import batching, cache, downloads, e5, encode, encoder_handle, encoders

pytestmark = pytest.mark.usefixtures("seeded")
SENTENCES = ["a long, slow and rather dull film", "fine", "", "fine", "naïve", "fine "]


@pytest.fixture(autouse=True)
def no_proxy_for_our_servers(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("COURSE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def closed_address():
    with socket.socket() as ours:  # bound, so nobody else has the port, but not listening
        ours.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{ours.getsockname()[1]}"


@pytest.fixture
def site(tmp_path):
    """A local server for the files in `site.folder`. It refuses its first `site.busy` requests."""

    class Handler(http.server.SimpleHTTPRequestHandler):
        def send_head(self):
            if server.busy:
                server.busy -= 1
                return self.send_error(429)
            return super().send_head()

        def end_headers(self):
            self.send_header("X-Repo-Commit", e5.REVISION)  # Hugging Face's client needs these two
            self.send_header("ETag", "1")
            super().end_headers()

    handler = functools.partial(Handler, directory=tmp_path / "site")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        server.folder, server.busy = tmp_path / "site", 0
        server.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def hugging_face_at(monkeypatch, tmp_path):
    import huggingface_hub

    # The client would copy the files from its own cache, if this machine has the model there.
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))

    def redirect(address):
        for name in ("hf_hub_url", "hf_hub_download"):
            function = functools.partial(getattr(huggingface_hub, name), endpoint=address)
            monkeypatch.setattr(huggingface_hub, name, function)

    return redirect


@contextmanager
def read_only(folder):
    for path in [folder, *folder.rglob("*")]:
        path.chmod(0o555)
    user = os.geteuid()
    os.seteuid(user or 65534)  # root may write anywhere, so it acts as the user "nobody"
    try:
        yield
    finally:
        os.seteuid(user)


def save_tiny_encoder(folder, scale=1.0):
    """Save an encoder whose vector is a sentence's length in bytes, times `scale`."""
    import tensorflow as tf

    module = tf.Module()
    module.scale = tf.Variable(scale)
    module.__call__ = tf.function(
        lambda text: module.scale * tf.cast(tf.strings.length(text), tf.float32)[:, None],
        input_signature=[tf.TensorSpec([None], tf.string)],
    )
    tf.saved_model.save(module, str(folder))
    return folder


def lengths(sentences):
    return [[len(sentence.encode())] for sentence in sentences]


@pytest.fixture
def tiny(tmp_path, empty_cache):
    return save_tiny_encoder(tmp_path / "tiny")


@pytest.fixture
def encoded(monkeypatch):
    """The sentences that reach the encoder."""
    seen, real = [], batching.encode_batches

    def watched(encoder, texts):
        seen.extend(texts.values())
        return real(encoder, texts)

    monkeypatch.setattr(batching, "encode_batches", watched)
    return seen


def test_the_real_encoder_agrees_with_sentence_transformers(tmp_path, monkeypatch):
    # The file holds what sentence-transformers 6.3 gives for "query: " + sentence, at unit length.
    reference = json.loads(Path(__file__).with_name("test_text_reference.json").read_text())
    sentences, wanted = ([row[key] for row in reference] for key in ("sentence", "vector"))
    handle = encoder_handle()
    monkeypatch.setenv("COURSE_CACHE", str(tmp_path))
    vectors = encode(handle, sentences)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert (np.sum(vectors * wanted, axis=1) > 0.9999).all()

    monkeypatch.setenv("COURSE_CACHE", str(tmp_path / "another"))
    alone = [encode(handle, [sentence])[0] for sentence in sentences[2::-1]]
    assert np.allclose(alone, vectors[2::-1], atol=1e-5)


def test_packed_rows_give_the_vectors_of_sentences_on_their_own(tmp_path, monkeypatch):
    import tensorflow_hub as hub

    # With the prefix and the two markers, these lie on both sides of each width of row.
    counts = [0, 1, 7, 28, 28, 59, 60, 61, 124, 125, 252, 253, 508, 600]
    sentences = [f"{word} " * n for n, word in zip(counts, "abcdefghijklmn", strict=True)]
    handle = encoder_handle()
    monkeypatch.setenv("COURSE_CACHE", str(tmp_path))
    encoder = hub.load(handle)
    alone = [encoder([sentence])[0] for sentence in sentences]
    assert np.allclose(encode(handle, sentences), alone, atol=1e-5)


def test_the_real_encoder_opens_without_the_helper():
    def shape_of_vectors(handle):
        import tensorflow as tf
        import tensorflow_text  # noqa: F401

        return tuple(tf.saved_model.load(handle)(["fine", "映画"]).shape)

    assert in_new_process(shape_of_vectors, encoder_handle()) == (2, 384)


def test_packing_places_each_sentence_once_and_wastes_little():
    counts = np.random.default_rng(0).integers(5, 70, 2000)
    batches = list(batching.pack(list(counts)))
    assert sorted(n for batch in batches for row in batch for n in row) == list(range(2000))
    room = batching.TOKENS_PER_BATCH
    assert all(counts[row].sum() <= room // len(batch) for batch in batches for row in batch)
    assert counts.sum() > 0.95 * room * len(batches)


def test_the_real_encoder_needs_no_network_the_second_time(closed_address, hugging_face_at):
    handle = encoder_handle()
    hugging_face_at(closed_address)
    assert encoder_handle() == handle and Path(e5.pretrained_folder(), "vocab.txt").is_file()


def test_no_network_and_no_cache_says_at_once_what_to_do(
    empty_cache, closed_address, hugging_face_at, monkeypatch
):
    hugging_face_at(closed_address)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *_, **__: pytest.fail("slow"))
    with pytest.raises(ConnectionError, match="e5-small-v2.*Check your internet connection"):
        encoder_handle()
    with pytest.raises(ConnectionError, match="Check the address and your connection"):
        encoder_handle(f"{closed_address}/encoder/1")


def test_a_busy_hugging_face_is_asked_again(empty_cache, site, hugging_face_at):
    published = site.folder / e5.NAME / "resolve" / e5.REVISION
    published.mkdir(parents=True)
    for name in e5.FILES:
        (published / name).write_text(name)
    hugging_face_at(site.address)
    site.busy = 3
    folder = Path(e5.pretrained_folder())
    assert site.busy == 0 and cache.checksum(folder) == cache.checksum(published)


def test_a_busy_tf_hub_is_asked_again_but_not_for_ever(tiny, site, monkeypatch):
    shutil.make_archive(site.folder / "encoder", "gztar", tiny)
    monkeypatch.setattr(downloads, "PAUSES", (0, 0))
    monkeypatch.setenv("TFHUB_CACHE_DIR", "the user's own")
    site.busy = 5
    with pytest.raises(ConnectionError, match="the server is busy.*Error 429"):
        encoder_handle(f"{site.address}/encoder.tar.gz")
    assert site.busy == 2
    assert encode(f"{site.address}/encoder.tar.gz", ["four"]).tolist() == [[4]]
    assert os.environ["TFHUB_CACHE_DIR"] == "the user's own"


def test_a_web_handle_is_downloaded_once_and_again_when_gutted(tiny, site):
    import tensorflow_hub as hub

    shutil.make_archive(site.folder / "encoder", "gztar", tiny)
    address = f"{site.address}/encoder.tar.gz"
    shutil.rmtree(Path(encoder_handle(address), "variables"))
    assert hub.load(encoder_handle(address))(["four"]).numpy().tolist() == [[4]]
    shutil.rmtree(site.folder)
    assert encode(address, SENTENCES).tolist() == lengths(SENTENCES)


@pytest.fixture
def first_cache(closed_address, hugging_face_at, monkeypatch):
    """A cache that version 0.1.0 wrote, with a few bytes in place of each model file. Offline."""
    with tempfile.TemporaryDirectory() as folder:  # unlike `tmp_path`, "nobody" can reach it
        shutil.unpack_archive(Path(__file__).with_name("test_text_cache_0.1.0.zip"), folder)
        monkeypatch.setenv("COURSE_CACHE", folder)
        hugging_face_at(closed_address)
        import tensorflow_text  # noqa: F401  (before any test changes the user)

        yield Path(folder).resolve()


def assert_first_cache_is_used(folder):
    assert Path(e5.pretrained_folder()).parent == folder / "models"
    assert encode(encoder_handle(), ["naïve", "fine"]).tolist() == [[3, 4], [1, 2]]


def test_a_cache_of_the_first_version_works_offline_with_its_vectors(first_cache):
    assert_first_cache_is_used(first_cache)


def test_files_that_a_desktop_adds_change_nothing(first_cache):
    for folder in filter(Path.is_dir, list(first_cache.rglob("*"))):
        for name in (".DS_Store", "._vocab.txt", "._0.npz", "Thumbs.db", "a.txt:Zone.Identifier"):
            (folder / name).write_text("added")
    assert_first_cache_is_used(first_cache)


def test_a_read_only_cache_works(first_cache, monkeypatch):
    import tensorflow as tf

    for lock in first_cache.glob("models/*.lock"):
        lock.unlink()
    with read_only(first_cache):
        assert_first_cache_is_used(first_cache)
        monkeypatch.setattr(encoders, "_load", lambda *_: lambda texts: tf.ones([len(texts), 2]))
        assert encode(encoder_handle(), ["new", "fine"]).tolist() == [[1, 1], [1, 2]]
        with pytest.raises(PermissionError, match="not writable.*COURSE_CACHE"):
            cache.made_once("another", Path.mkdir)


def test_a_changed_model_is_kept_until_its_successor_is_complete(first_cache):
    folder = Path(e5.pretrained_folder())
    (folder / "notes.txt").write_text("added")
    with pytest.raises(ConnectionError, match="no complete copy"):
        e5.pretrained_folder()
    (folder / "notes.txt").unlink()
    assert_first_cache_is_used(first_cache)


def test_an_unknown_encoder_is_told_what_is_accepted():
    with pytest.raises(ValueError, match="'e5'.*intfloat/e5-small-v2.*Kaggle.*saved_model.pb"):
        encoder_handle("e5")


@pytest.mark.parametrize("container", [list, np.array, pd.Series, iter])
def test_vectors_come_in_the_order_given(tiny, container):
    assert encode(tiny, container(SENTENCES)).tolist() == lengths(SENTENCES)


def test_only_strings_are_encoded(tiny):
    assert encode(tiny, []).shape == (0, 1)
    with pytest.raises(TypeError, match="list of sentences"):
        encode(tiny, "one sentence")
    with pytest.raises(TypeError, match="Sentence 1 is nan"):
        encode(tiny, ["fine", np.nan])


@pytest.mark.parametrize("table", [dict, pd.DataFrame, lambda t: pd.DataFrame(t).to_numpy()])
def test_a_table_is_refused(table):
    with pytest.raises(TypeError, match="one column of sentences"):
        encode(e5.NAME, table({"review": ["fine", "dull"]}))


def test_each_text_is_encoded_once(tiny, encoded):
    encode(tiny, SENTENCES)
    assert encode(tiny, ["new", *SENTENCES]).tolist() == lengths(["new", *SENTENCES])
    assert sorted(encoded) == sorted({"new", *SENTENCES})


def test_a_changed_encoder_gets_no_old_vectors(tiny):
    assert encode(tiny, ["four"]).tolist() == [[4]]
    assert encode(save_tiny_encoder(tiny, scale=2.0), ["four"]).tolist() == [[8]]


@pytest.mark.parametrize(
    "damage", [lambda b: b[:99], lambda b: b.replace(*(np.float32(n).tobytes() for n in (4, 5)))]
)
def test_damaged_vectors_are_made_again(tiny, empty_cache, encoded, damage):
    encode(tiny, ["four"])
    (file,) = empty_cache.rglob("*.npz")
    file.write_bytes(damage(file.read_bytes()))
    assert encode(tiny, ["four"]).tolist() == encode(tiny, ["four"]).tolist() == [[4]]
    assert encoded == ["four", "four"]


def test_an_interrupted_run_keeps_what_it_had_finished(tiny, encoded, monkeypatch):
    sentences, write = ["x" * n for n in range(4100, 4180)], cache.write_vectors  # a batch each

    def write_then_stop(*arguments):
        write(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(cache, "write_vectors", write_then_stop)
        encode(tiny, sentences)
    encoded.clear()
    assert encode(tiny, sentences).tolist() == lengths(sentences)
    assert len(encoded) == len(sentences) - encoders.BATCHES_PER_FILE


def test_two_users_of_one_cache_lose_nothing(tiny, encoded):
    shares = [["x" * n for n in range(start, start + 300)] for start in (0, 150)]
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(functools.partial(encode, tiny), shares))
    assert [result.tolist() for result in results] == [lengths(share) for share in shares]
    encoded.clear()
    encode(tiny, shares[0] + shares[1])
    assert not encoded


def test_a_model_is_made_once_unless_interrupted_or_damaged(empty_cache):
    made = []

    def make(folder):
        made.append(folder)
        folder.mkdir()
        (folder / "weights").write_text("whole")
        if len(made) == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cache.made_once("model", make)
    with ThreadPoolExecutor() as pool:
        (folder,) = set(pool.map(cache.made_once, ["model"] * 4, [make] * 4))
    assert len(made) == 2
    (folder / "weights").write_text("wh0le")
    assert (cache.made_once("model", make) / "weights").read_text() == "whole"
