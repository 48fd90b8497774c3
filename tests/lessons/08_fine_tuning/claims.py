import pandas as pd
from sklearn.metrics import log_loss

assert pd.concat([train, validation, test])["sentence"].is_unique
assert 0.4 < padding["Random order"] < 0.5 and padding["Sorted by length"] < 0.02

# Before training, the model is the frozen model, on a batch with much padding too.
both_ends = [0, 1, -2, -1]
((padded_ids, _),) = make_batches(validation.iloc[both_ends])
assert (padded_ids == 0).mean() > 0.3
frozen_logits = frozen.decision_function(validation_vectors[both_ends])
rounding = {"float32": 0.01, "mixed_bfloat16": 0.4}[policy]
assert np.allclose(untuned(list(run_lower(padded_ids)))[:, 0], frozen_logits, atol=rounding)
assert frozen.coef_.size + 1 == 385 and untuned.count_params() > 2e6
assert train_batches[0][0][0, 0].nbytes == {"float32": 1536, "mixed_bfloat16": 768}[policy]
assert run_lower.experimental_get_tracing_count() == 1

# bfloat16 loses the small update. The layers follow the policy, and the weights stay in float32.
assert updated["bfloat16"] == 1 < updated["float32"]
assert tuned.get_layer("upper").layers[-3].dtype_policy.name == policy
assert {weight.dtype for weight in tuned.weights} == {"float32"}

# Freezing leaves dropout on, but puts batch normalisation in inference mode.
twos = tf.fill([64, 1], 2.0)
assert np.min(keras.layers.Dropout(0.5, trainable=False)(twos, training=True)) == 0
assert np.max(keras.layers.BatchNormalization()(twos, training=True)) < 0.1
assert np.min(keras.layers.BatchNormalization(trainable=False)(twos, training=True)) > 1.9

rates = [float(schedule(step)) for step in range(steps + 1)]
assert rates[0] == 0 and rates[-1] < 1e-9 and np.argmax(rates) == warm_up
assert np.isclose(max(rates), learning_rate) and learning_rate < 0.001

# Every matrix of the upper layers and the head was trained.
for old, new in zip(untuned.weights, tuned.weights, strict=True):
    assert old.name != "kernel" or not np.array_equal(old, new)


def share_of_sentiment(vectors):
    """The share of the vectors' variance that lies between the two classes' means."""
    means = pd.DataFrame(vectors).groupby(validation["label"].to_numpy()).transform("mean")
    return means.var().sum() / vectors.var(axis=0).sum()


assert share_of_sentiment(tuned_vectors) > 1.1 * share_of_sentiment(validation_vectors)

# Fine-tuning wins. Its gain is near the noise of one set, so all held-out rows judge it.
held_out_labels = pd.concat([validation, test])["label"]
after = tf.sigmoid(np.concatenate([validation_logits, test_logits])).numpy()
before = frozen.predict_proba(np.concatenate([validation_vectors, test_vectors]))[:, 1]
assert np.mean((after > 0.5) == held_out_labels) > np.mean((before > 0.5) == held_out_labels)
assert log_loss(held_out_labels, after) < log_loss(held_out_labels, before) - 0.005

# The separate intervals overlap, and the paired one is narrower than either.
assert results.loc["frozen", "score"] > 0.83 and results.loc["baseline", "high"] < 0.55
assert results.loc["fine-tuned", "low"] < results.loc["frozen", "high"]
paired = differences.loc["fine-tuned"]
assert paired["high"] - paired["low"] < (results["high"] - results["low"]).min()
assert own_probabilities[0] > 0.5 > own_probabilities[1]
