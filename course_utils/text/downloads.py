"""Download an encoder: wait for a busy server, and say what to do if the download fails."""

import os
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from http import HTTPStatus
from pathlib import Path
from urllib.error import HTTPError

from tqdm import tqdm

from course_utils.session import scratch_folder

PAUSES = (1, 2, 4, 8, 8)  # seconds between attempts, as in Hugging Face's client
BUSY = "If the cause is error 429, the server is busy: try again in a few minutes."


def from_hugging_face(name: str, revision: str, files: Sequence[str], folder: Path) -> None:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError

    try:
        # With no network this fails at once, where the download would retry for half a minute.
        # Any HTTP status shows that there is a network, and the download retries on a 429.
        with suppress(HfHubHTTPError):
            get_hf_file_metadata(hf_hub_url(name, files[0], revision=revision), timeout=10)
        for file in files:
            hf_hub_download(name, file, revision=revision, local_dir=folder, tqdm_class=tqdm)
    except Exception as error:  # the hub and its HTTP client share no narrower class
        raise ConnectionError(
            f"{folder.parent} has no complete copy of the encoder {name}, and the download from "
            "Hugging Face failed. Check your internet connection and run this cell again, or copy "
            f"that folder from a computer that has run the lesson. {BUSY} "
            f"The cause: {error.__cause__ or error}"
        ) from None
    shutil.rmtree(folder / ".cache")  # the client's own records, which are no part of the model


def from_tf_hub(address: str, folder: Path) -> None:
    # The hub's own cache trusts any folder that is not empty, so it gets a new one each time.
    try:
        with _environment(TFHUB_CACHE_DIR=str(scratch_folder()), TFHUB_DOWNLOAD_PROGRESS="1"):
            shutil.move(_resolve_with_retries(address), folder)
    except OSError as error:
        raise ConnectionError(
            f"{folder.parent} has no complete copy of the encoder {address}, and its download "
            "failed. Check the address and your connection, or give the folder of a SavedModel. "
            f"{BUSY} The cause: {error}"
        ) from None


def _resolve_with_retries(address: str) -> str:
    import tensorflow_hub as hub

    for pause in PAUSES:
        try:
            return hub.resolve(address)
        except HTTPError as error:
            if error.code != HTTPStatus.TOO_MANY_REQUESTS:
                raise
            time.sleep(pause)
    return hub.resolve(address)


@contextmanager
def _environment(**settings: str) -> Iterator[None]:
    before = {name: os.environ[name] for name in settings if name in os.environ}
    os.environ.update(settings)
    try:
        yield
    finally:
        for name in settings:
            del os.environ[name]
        os.environ.update(before)
