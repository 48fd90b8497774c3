import keras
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


RIGHT = {
    "buckets": [lambda: keras.Sequential([Discretization([120, 140]), CategoryEncoding(3)])],
    "unknown_words": [adapted(num_oov_indices=2, output_mode="one_hot")],
    "feature_space": [space(FeatureSpace.float_normalized(), FeatureSpace.string_categorical())],
}
WRONG = {
    "buckets": [
        (lambda: Discretization([120, 140]), "bucket numbers"),
        (lambda: Discretization([0, 120, 140], output_mode="one_hot"), "4 buckets"),
        (lambda: Discretization([119, 139], output_mode="one_hot"), "wrong bucket"),
    ],
    "unknown_words": [
        (adapted(), "one-hot"),
        (lambda words: Hashing(3, output_mode="one_hot"), "of its own"),
    ],
    "feature_space": [
        (space("float", "string_categorical"), "not standardised"),
        (space("float_normalized", "string_hashed"), "from a vocabulary"),
    ],
}
