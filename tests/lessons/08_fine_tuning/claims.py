import pandas as pd

assert pd.concat([train, validation, test])["sentence"].is_unique
assert padding["random order"] > 0.3 and padding["sorted by length"] < 0.04

# Before training, the network is the frozen model, on a padded batch too.
before = build_classifier()
last_ids, _ = next(iter(make_batches(validation.tail(8))))
assert (last_ids.numpy() == 0).any()
assert np.allclose(
    before(last_ids)[:, 0], frozen.decision_function(validation_vectors[-8:]), atol=0.01
)
assert round(trainable / 1e6) == 21 and 0.3 < 1 - trainable / before.count_params() < 0.37

rates = [float(schedule(step)) for step in range(steps + 1)]
assert rates[0] == 0 and rates[-1] < 1e-9 and np.argmax(rates) == steps // 10
assert np.isclose(max(rates), learning_rate) and int(tuned.optimizer.iterations) == steps

# All twelve layers were trained, and the token embedding was not.
old, new = (model.get_layer("encoder").get_layer(index=-3) for model in (before, tuned))
assert len(new.transformer_layers) == 12
for old_layer, new_layer in zip(old.transformer_layers, new.transformer_layers, strict=True):
    assert not np.array_equal(old_layer.weights[0], new_layer.weights[0])
assert np.array_equal(old.token_embedding.embeddings, new.token_embedding.embeddings)


def share_of_verdict(vectors):
    """The share of the vectors' variance that lies between the two classes' means."""
    means = pd.DataFrame(vectors).groupby(validation["label"].to_numpy()).transform("mean")
    return means.var().sum() / vectors.var(axis=0).sum()


assert share_of_verdict(tuned_vectors) > 1.1 * share_of_verdict(validation_vectors)

# Both are far above the baseline. The gain is small, and the intervals overlap.
score = results["score"]
assert score["frozen"] > 0.81 and results.loc["baseline", "high"] < 0.55
assert -0.01 < score["fine-tuned"] - score["frozen"] < 0.04
assert results.loc["fine-tuned", "low"] < results.loc["frozen", "high"]
assert mended > 0 and broken > 0
assert np.isclose((mended - broken) / len(test), score["fine-tuned"] - score["frozen"])
assert own_chances[0] > 0.5 > own_chances[1]
