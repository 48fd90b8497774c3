"""The default encoder: its download, and its export as a SavedModel from strings to vectors."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from course_utils.text.cache import made_once
from course_utils.text.downloads import from_hugging_face

NAME = "intfloat/e5-small-v2"
REVISION = "ffb93f3bd4047442299a41ebb6fa998a38507c52"
FILES = ["config.json", "tokenizer_config.json", "vocab.txt", "model.safetensors"]


def pretrained_folder() -> str:
    """Return a folder with e5-small-v2's weights and vocabulary, for keras-hub's `from_preset`."""
    download = partial(from_hugging_face, NAME, REVISION, FILES)
    return str(made_once(f"e5-small-v2-{REVISION[:8]}", download))


def saved_model_folder() -> Path:
    # Raise the last number whenever `_export` changes, so that old exports are not used.
    return made_once(f"e5-small-v2-{REVISION[:8]}-export-2", _export)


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

    def run_layer(tokens: tf.Tensor, mask: tf.Tensor, weights: list) -> tf.Tensor:
        # The twelve layers differ only in their weights, so one is traced, saved and compiled.
        layer = backbone.transformer_layers[0]
        unused = layer.non_trainable_variables  # the seeds of dropout
        return layer.stateless_call(weights, unused, tokens, attention_mask=mask)[0]

    def embed(ids: tf.Tensor, positions: tf.Tensor, run: Callable) -> tf.Tensor:
        # A row may hold several sentences. Each starts at position 0, and sees only itself.
        # Padding has position 0 too, so no sentence sees that.
        owners = tf.cumsum(tf.cast(positions == 0, tf.int32), axis=1)
        mask = owners[:, :, None] == owners[:, None, :]
        tokens = backbone.embeddings_layer_norm(
            backbone.token_embedding(ids)
            + tf.gather(backbone.position_embedding.position_embeddings, positions)
            + backbone.segment_embedding(tf.zeros_like(ids))
        )
        for layer in backbone.transformer_layers:
            tokens = run(tokens, mask, [tf.identity(w) for w in layer.trainable_variables])
        real = ids != tokenizer.pad_token_id
        sentence = tf.cumsum(tf.cast(positions[real] == 0, tf.int32)) - 1
        return tf.math.l2_normalize(tf.math.segment_sum(tokens[real], sentence), axis=1)

    def one_in_each_row(sentences: tf.Tensor) -> tf.Tensor:
        ids = tokenize(sentences)
        positions = tf.ragged.range(tf.cast(ids.row_lengths(), tf.int32)).to_tensor()
        run = tf.function(run_layer, autograph=False)
        return embed(ids.to_tensor(tokenizer.pad_token_id), positions, run)

    def packed(ids: tf.Tensor, positions: tf.Tensor) -> tf.Tensor:
        # XLA compiles anew for each shape, so it pays only for batches of a few fixed shapes.
        return embed(ids, positions, tf.function(run_layer, autograph=False, jit_compile=True))

    module = tf.Module()
    module.weights = [variable.value for variable in backbone.variables]
    module.__call__ = tf.function(one_in_each_row, input_signature=strings)
    module.tokenize = tf.function(tokenize, input_signature=strings)
    module.packed = tf.function(packed, input_signature=[tf.TensorSpec([None, None], tf.int32)] * 2)
    tf.saved_model.save(module, str(folder))
