from itertools import pairwise

import numpy as np


def with_pairs(words):
    return words + [" ".join(pair) for pair in pairwise(words)]


def in_batches(encoder, sentences):
    return np.concatenate([encoder(sentences[i : i + 32]) for i in range(0, len(sentences), 32)])


def by_look_up(encoder, sentences):
    ranked = sorted(sentences, key=len, reverse=True)
    vectors = dict(zip(ranked, in_batches(encoder, ranked), strict=True))
    return [vectors[sentence] for sentence in sentences]


def sorted_twice(encoder, sentences):
    order = np.argsort([len(sentence) for sentence in sentences])
    return in_batches(encoder, sorted(sentences, key=len))[order]


RIGHT = {
    "pairs": [lambda s: set(with_pairs(s.lower().split()))],
    "by_length": [by_look_up],
    "neighbours": [lambda v, vs, n: list(np.linalg.norm(vs - v, axis=1).argsort()[:n])],
}
WRONG = {
    "pairs": [
        (lambda s: with_pairs(s.split()), "lower case"),
        (lambda s: with_pairs(s.lower().split(" ")), "empty"),
        (lambda s: list(pairwise(s.lower().split())), "one string"),
        (lambda s: with_pairs(s.lower().split())[3:], "single words"),
        (lambda s: with_pairs(s.lower().split())[:-1], "should give"),
    ],
    "by_length": [(sorted_twice, "wrong labels"), (in_batches, "sorted by length")],
    "neighbours": [
        (lambda v, vs, n: np.argsort(vs @ v)[:n], "least similar"),
        (lambda v, vs, n: np.argsort(vs @ v)[-n:], "most similar first"),
        (lambda v, vs, n: np.sort(vs @ v)[-n:], "not the similarities"),
        (lambda v, vs, n: np.argsort(-vs @ v)[:3], "`count` row numbers"),
    ],
}
