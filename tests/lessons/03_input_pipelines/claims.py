# Over three epochs, no passenger is in two parts.
seen = [
    {(row["name"], row["ticket"]) for _ in range(3) for row in part.as_numpy_iterator()}
    for part in (train_rows, validation_rows, test_rows)
]
assert [len(part) for part in seen] == [785, 262, 262] and len(set.union(*seen)) == 1309
assert fixed == 0 and redrawn > 0.5

# What is filled in, and what standardises, comes from the training rows alone.
assert 0.15 < np.mean(ages < 0) < 0.25 and youngest > 0
for column in ("age", "fare"):
    known = train_table[column][train_table[column] >= 0].astype(float)
    assert np.isclose(means[column], known.mean(), rtol=1e-5, atol=0), column
encoded = np.concatenate([features for features, _ in make_batches(train_rows)])
assert encoded.shape == (785, 13) and encoded.min() >= 0
assert np.allclose(network.layers[0].mean, encoded.mean(axis=0), atol=1e-3)

# Only "shuffle, batch" makes new batches.
for name, pipeline in orders.items():
    drawn = {frozenset(batch.numpy()) for _ in range(5) for batch in pipeline}
    assert (len(drawn) > 2) == (name == "shuffle, batch")

# It overfits early and visibly, and the remedies help.
watched = overfit_losses["validation"]
assert np.argmin(watched) < 15 and np.mean(watched[-5:]) > min(watched) + 0.05
assert overfit_losses["training"][-1] < overfit_losses["training"][9]
assert mended_loss < watched[-1] and np.isclose(mended_loss, min(mended_losses["validation"]))
assert sum(np.prod(weight.shape) for weight in network.trainable_weights) > 18_000 > 20 * 785

assert boat_accuracy > 0.95 and boat_accuracy > mended_accuracy + 0.1
assert (results["score"].iloc[1:] > results.loc["baseline", "high"]).all()
assert results.loc["network", "low"] < results.loc["sex alone", "high"]
assert results.loc["sex alone", "low"] < results.loc["network", "high"]
