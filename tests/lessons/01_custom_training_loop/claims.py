# The slices and our own sets both cover all the birds, and no bird is in two of our sets.
assert sum(map(len, parts)) == len(birds) and set(first_features) == set(feature_names)
sets = [train_birds, validation_birds, test_birds]
assert sorted(np.concatenate([each.index for each in sets])) == list(range(342))
assert np.ptp([each["species"].value_counts(normalize=True) for each in sets], axis=0).max() < 0.02

# Standardisation knows only the training set.
assert np.allclose(train_features.mean(axis=0), 0, atol=1e-4)
assert np.allclose(train_features.std(axis=0, ddof=1), 1, atol=1e-4)

typical = train_birds.groupby("species").mean()
assert typical["bill_length_mm"].idxmin() == 0 and typical["flipper_length_mm"].idxmax() == 2

# Each calculation by hand agrees with the library.
assert np.allclose(activations, untrained.layers[0](bird), atol=1e-5) and activations.max() > 0
assert np.allclose(bird_probabilities, tf.nn.softmax(bird_logits), atol=1e-6)
assert np.isclose(bird_loss, cross_entropy(batch_labels[:1], untrained(bird)), atol=1e-5)
assert np.isclose(cross_entropy(batch_labels, np.zeros((32, 3))), 1.10, atol=0.005)
assert np.abs(relu_sum - x * (4 - x))[x >= 0].max() < 0.26

# One step follows the formula and lowers the loss, with `apply_gradients` and with `apply`.
assert np.allclose(variables[-1], biases_before - learning_rate * gradients[-1], atol=1e-6)
assert loss_after < loss_before
stepped = build_network()
new_step(stepped, learning_rate)(batch_features, batch_labels)
assert all(map(np.allclose, stepped.get_weights(), one_step_model.get_weights()))
assert add_up.experimental_get_tracing_count() == 2

# Every epoch is shuffled again, and its metrics are its own.
assert not np.array_equal(next(iter(batches))[1], next(iter(batches))[1])
assert [len(labels) for _, labels in batches] == [32] * 6 + [13]
reported = run_epoch(new_step(loop_model, 0), batches)
assert np.allclose(reported, evaluate(loop_model, train_features, train_labels), atol=1e-5)

# Most of the learning comes early, and the model also works on the validation set.
fall = history["loss"].iloc[0] - history["loss"]
assert fall.iloc[39] > 0.8 * fall.iloc[-1] > 0 and fall.iloc[2] > fall.iloc[1] > 0
assert history["val_accuracy"].iloc[-1] > 0.94 and history["val_loss"].iloc[-1] < 0.25
assert pair_accuracies[-1] > 0.92 and pair_accuracies[0] < 0.8

# The small rate is slow. The large rate diverges at once, and does not recover.
slow, good = validation_losses[small_rate], validation_losses[good_rate]
assert slow.iloc[0] > slow.iloc[-1] > 2 * good.iloc[-1]
assert np.nanmax(step_losses[large_rate]) > 2000 * step_losses[large_rate][0]
assert not train(10, large_rate)[1]["loss"].iloc[-1] < 1

# `fit` agrees with the loop in every epoch, and in a run of three epochs.
assert np.allclose(fit_history, history[fit_history.columns], atol=1e-4)
assert np.allclose(short_history, history[short_history.columns].head(3), atol=1e-5)

assert np.isclose(test_accuracy, results.loc["fit", "score"])
assert (results["score"].iloc[1:] > 0.94).all() and results.loc["baseline", "high"] < 0.6
assert (results["high"] - results["low"] > 0.04).all()
assert list(new_probabilities.argmax(axis=1)) == [0, 1, 2]
