"""The default encoder: its download, and its export as a SavedModel from strings to vectors."""

from pathlib import Path

from tqdm import tqdm

from course_utils.text.cache import made_once

NAME = "intfloat/e5-small-v2"
REVISION = "ffb93f3bd4047442299a41ebb6fa998a38507c52"
FILES = ["config.json", "tokenizer_config.json", "vocab.txt", "model.safetensors"]


def pretrained_folder() -> str:
    """Return a folder with e5-small-v2's weights and vocabulary, for keras-hub's `from_preset`."""
    return str(made_once(f"e5-small-v2-{REVISION[:8]}", _download))


def saved_model_folder() -> Path:
    # Raise the last number whenever `_export` changes, so that old exports are not used.
    return made_once(f"e5-small-v2-{REVISION[:8]}-export-1", _export)


def _download(folder: Path) -> None:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    try:
        # With no network this fails at once, where the download would retry for half a minute.
        get_hf_file_metadata(hf_hub_url(NAME, FILES[0], revision=REVISION), timeout=10)
        for file in FILES:
            hf_hub_download(NAME, file, revision=REVISION, local_dir=folder, tqdm_class=tqdm)
    except Exception as error:  # the hub and its HTTP client share no narrower class
        raise ConnectionError(
            f"The encoder {NAME} (133 MB) is not in {folder.parent}, and the download from "
            "Hugging Face failed. Connect to the internet and run this cell again, or copy that "
            f"folder from a machine that has run the lesson. The cause: {error}"
        ) from None


def _export(folder: Path) -> None:
    source = pretrained_folder()

    import keras_hub
    import tensorflow as tf

    backbone = keras_hub.models.BertBackbone.from_preset(source)
    vocabulary = Path(source, "vocab.txt").read_text("utf-8").splitlines()
    tokenizer = keras_hub.models.BertTokenizer(vocabulary, strip_accents=True)
    strings = [tf.TensorSpec([None], tf.string)]

    def tokenize(sentences: tf.Tensor) -> tf.RaggedTensor:
        # Clean up as the model's own tokenizer does. keras-hub's `lowercase` would also rewrite
        # characters such as ß and …, and so give other tokens than the model was trained on.
        text = tf.strings.regex_replace("query: " + sentences, r"[\t\n\r\p{Z}]", " ")
        text = tf.strings.regex_replace(text, r"[\p{Cc}\p{Cf}\p{Co}\x{FFFD}]", "")
        pieces = tokenizer(tf.strings.lower(text, "utf-8"))[:, : backbone.max_sequence_length - 2]
        column = tf.ones([tf.size(sentences), 1], tf.int32)
        first, last = tokenizer.cls_token_id * column, tokenizer.sep_token_id * column
        return tf.concat([first, pieces, last], axis=1)

    def embed(sentences: tf.Tensor) -> tf.Tensor:
        ids = tokenize(sentences).to_tensor(tokenizer.pad_token_id)
        mask = tf.cast(ids != tokenizer.pad_token_id, tf.int32)
        inputs = {"token_ids": ids, "padding_mask": mask, "segment_ids": tf.zeros_like(ids)}
        tokens = backbone(inputs)["sequence_output"] * tf.cast(mask, tf.float32)[..., None]
        return tf.math.l2_normalize(tf.reduce_sum(tokens, axis=1), axis=1)

    module = tf.Module()
    module.weights = [variable.value for variable in backbone.variables]
    module.__call__ = tf.function(embed, input_signature=strings)
    module.count_tokens = tf.function(lambda s: tokenize(s).row_lengths(), input_signature=strings)
    tf.saved_model.save(module, str(folder))
