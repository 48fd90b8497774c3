import numpy as np


def share(is_child):
    return lambda rows: np.mean([r["survived"] for r in rows if is_child(float(r["age"]))])


RIGHT = {
    "children": [share(lambda age: age != -1 and age < 16)],
    "slow_source": [lambda s: s.prefetch(1).cache(), lambda s: s.cache().prefetch(2)],
    "order": [lambda rows: rows.shuffle(len(rows), seed=3).batch(10).prefetch(1)],
}
WRONG = {
    "children": [
        (share(lambda age: age < 16), "unknown age"),
        (share(lambda age: 0 <= age <= 16), "exactly 16"),
        (share(lambda age: True), "Divide"),
    ],
    "slow_source": [(lambda s: s.cache(), "works ahead"), (lambda s: s.prefetch(2), "remembers")],
    "order": [
        (lambda rows: rows.shuffle(1000).cache().batch(10), "replayed"),
        (lambda rows: rows.cache().batch(10).shuffle(1000), "stay together"),
        (lambda rows: rows.cache().shuffle(10).batch(10), "too small"),
        (lambda rows: rows.shuffle(1000).repeat().batch(10), "every row once"),
    ],
}
