# The parts share no bird, and the scaling knows only the training rows.
parts = [train_birds.index, validation_birds.index, test_birds.index]
assert sorted(np.concatenate(parts)) == list(range(342))
assert np.allclose(train_sizes.mean(axis=0), 0, atol=1e-4)
assert np.allclose(train_sizes.std(axis=0, ddof=1), 1, atol=1e-4)

# The scatter plot's caption, and what an untrained network does.
typical = train_birds.groupby("species").mean()
assert typical["bill_length_mm"].idxmin() == 0 and typical["flipper_length_mm"].idxmax() == 2
assert first_loss > 0.8

# One step follows the formula, and lowers the loss.
stepped = build_network()
slopes = train_step(stepped, keras.optimizers.SGD(0.1), batch_features, batch_species)
assert np.allclose(stepped.trainable_variables[-1], biases_before - 0.1 * slopes[-1], atol=1e-6)
assert second_loss < first_loss and loss < first_loss

# Every epoch is shuffled anew, and its figures are its own.
assert not np.array_equal(next(iter(batches))[1], next(iter(batches))[1])
reported = run_epoch(partial(train_step, network, keras.optimizers.SGD(0.0)), batches)
assert np.allclose(reported, measure(network, train_sizes, train_species), atol=1e-5)

# Most of the learning comes early, and carries over to the validation rows.
fall = history["loss"].iloc[0] - history["loss"]
assert fall.iloc[36] > 0.8 * fall.iloc[-1] > 0
assert history["val_accuracy"].iloc[-1] > 0.94 and history["val_loss"].iloc[-1] < 0.25

slow, good, wild = trials.values()
assert slow.iloc[0] > slow.iloc[-1] > 2 * good.iloc[-1]
assert not wild.tail(10).max() < 2 * good.iloc[-1]

assert np.isclose(fit_log["loss"][-1], history["loss"].iloc[-1], atol=5e-4)
assert np.isclose(test_accuracy, results.loc["fit", "score"])
assert (results["score"].iloc[1:] > 0.94).all() and results.loc["baseline", "high"] < 0.6
assert (results["high"] - results["low"] > 0.04).all()
assert list(probabilities.argmax(axis=1)) == [0, 1, 2]
