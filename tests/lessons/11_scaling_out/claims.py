from unittest import mock

import psutil

# The stream holds each training row once an epoch and no test row, and the scaling comes from it.
streamed = np.vstack([np.hstack(batch) for batch in stream(shards).as_numpy_iterator()])
assert sorted(streamed.tolist()) == sorted(train_people.to_numpy().tolist())
assert sorted([*train_people.index, *test_people.index]) == list(range(32561))
assert np.allclose(mean, train_people.iloc[:, :-1].mean(), rtol=1e-4)
assert np.allclose(variance, train_people.iloc[:, :-1].var(ddof=0), rtol=1e-3)

# A small buffer cannot mix sorted shards: many batches have no high income, and two peaks follow.
mixed, peaks = (np.array(fractions[:-1]) for fractions in positive_fractions.values())
assert mixed.min() > 0.13 and mixed.max() < 0.37
assert (peaks == 0).sum() >= 24
assert all(half[10:30].mean() < 0.15 and half.max() > 0.6 for half in np.array_split(peaks, 2))

# Two devices take the step of one. It is a real step, on the mean loss of the whole batch.
distributed = runs["two devices"]["network"]
assert two_devices.num_replicas_in_sync == 2
assert len(two_devices.experimental_local_results(distributed.weights[-1].value)) == 2
untrained, _ = build(one_device)
for before, one, two in zip(untrained.get_weights(), step_on_one, step_on_two, strict=True):
    assert np.allclose(one, two, atol=1e-6) and not np.allclose(one, before, atol=1e-5)
gradient = np.mean(tf.sigmoid(untrained(batch_features)) - batch_labels)
assert np.isclose(step_on_two[-1][0], -0.2 * gradient, atol=1e-6)

# Taking that step again and again gives no warning about retracing.
with mock.patch.object(tf.get_logger(), "warning") as logged:
    for _ in range(4):
        one_step(one_device)
assert "retracing" not in str(logged.call_args_list)

# `fit`, with a loss object that nobody divides, takes that step too.
fitted, sgd = build(two_devices)
with two_devices.scope():
    fitted.compile(sgd, keras.losses.BinaryCrossentropy(from_logits=True))
fitted.fit(tf.data.Dataset.from_tensors((batch_features, batch_labels)), shuffle=False, verbose=0)
for by_fit, by_loop in zip(fitted.get_weights(), step_on_two, strict=True):
    assert np.allclose(by_fit, by_loop, atol=1e-6)

# The runs stay together, the copies stay equal, and both beat the baseline.
assert np.allclose(runs["one device"]["losses"], runs["two devices"]["losses"], atol=5e-4)
assert runs["two devices"]["losses"][-1] < runs["two devices"]["losses"][0]
for weight in distributed.trainable_variables:
    assert np.array_equal(*two_devices.experimental_local_results(weight.value))
assert agreement > 0.995
assert (results["low"].iloc[1:] > results.loc["baseline", "high"] + 0.04).all()

# No worker was started: only the kernel listens, and only to this machine.
listening = [c for c in psutil.Process().net_connections() if c.status == psutil.CONN_LISTEN]
assert {connection.laddr.ip for connection in listening} <= {"127.0.0.1"}
