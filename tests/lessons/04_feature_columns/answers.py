import keras
import tensorflow as tf
from keras import layers
from keras.layers import CategoryEncoding, Discretization, Hashing, StringLookup
from keras.utils import FeatureSpace


def adapted(**options):
    def build(words):
        lookup = StringLookup(**options)
        lookup.adapt(words)
        return lookup

    return build


def space(cholesterol, chest_pain):
    return lambda: FeatureSpace({"chest_pain": chest_pain, "cholesterol": cholesterol})


def with_feature_space(columns, labels):
    numerical = ["age", "hours_per_week", "capital_gain"]
    space = FeatureSpace(
        dict.fromkeys(numerical, "float_normalized")
        | dict.fromkeys(["education", "marital_status"], "string_categorical")
        | {"occupation": FeatureSpace.string_hashed(64, output_mode="int")},
        output_mode="dict",
    )
    space.adapt(tf.data.Dataset.from_tensors(columns))
    parts = dict(space.get_encoded_features())
    parts["occupation"] = layers.Flatten()(layers.Embedding(64, 3)(parts["occupation"]))
    output = layers.Dense(1, "sigmoid")(layers.concatenate(list(parts.values())))
    model = keras.Model(dict(space.get_inputs()), output)
    model.compile(keras.optimizers.Adam(0.03), "binary_crossentropy")
    model.fit(columns, labels, batch_size=128, epochs=5, verbose=0)
    return model


def untrained(encode_strings, activation="sigmoid", unused=None, scale=100):
    def answer(columns, labels):
        inputs = {n: keras.Input((1,), dtype=v.dtype.name, name=n) for n, v in columns.items()}
        parts = [
            encode_strings(column, columns[name]) if column.dtype == "string" else column / scale
            for name, column in inputs.items()
        ]
        parts = [part * (name != unused) for name, part in zip(inputs, parts, strict=True)]
        return keras.Model(inputs, layers.Dense(1, activation)(layers.concatenate(parts)))

    return answer


def one_hot(**options):
    def encode(column, values):
        return keras.ops.cast(adapted(output_mode="one_hot", **options)(values)(column), "float32")

    return encode


def embedded(column, values):
    return layers.Flatten()(layers.Embedding(32, 2)(Hashing(32)(column)))


RIGHT = {
    "adult_model": [with_feature_space],
    "buckets": [lambda: keras.Sequential([Discretization([120, 140]), CategoryEncoding(3)])],
    "unknown_words": [adapted(num_oov_indices=2, output_mode="one_hot")],
    "feature_space": [space(FeatureSpace.float_normalized(), FeatureSpace.string_categorical())],
}
WRONG = {
    "adult_model": [
        (lambda columns, labels: keras.callbacks.History(), "not the result of `fit`"),
        (lambda *_: keras.Sequential([keras.Input((6,)), layers.Dense(1)]), "one named input"),
        (untrained(embedded, activation=None), "one sigmoid neuron"),
        (untrained(embedded, scale=1), "raw values of `age`"),
        (untrained(embedded, unused="education"), "`education` has no effect"),
        (untrained(one_hot(num_oov_indices=0)), "OOV index"),
        (untrained(one_hot()), "`Embedding` layer"),
        (untrained(embedded), "The accuracy is"),
    ],
    "buckets": [
        (lambda: Discretization([120, 140]), "bucket indices"),
        (lambda: Discretization([0, 120, 140], output_mode="one_hot"), "4 buckets"),
        (lambda: Discretization([119, 139], output_mode="one_hot"), "wrong bucket"),
    ],
    "unknown_words": [
        (adapted(), "one-hot"),
        (lambda words: Hashing(3, output_mode="one_hot"), "its own index"),
    ],
    "feature_space": [
        (space("float", "string_categorical"), "not standardised"),
        (space("float_normalized", "string_hashed"), "from a vocabulary"),
    ],
}
