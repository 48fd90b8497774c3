assert not flowers.isna().any(axis=None) and (np.diff(labels) >= 0).all()
assert set(labels[-45:]) == {list(species_names).index("virginica")}
assert measurements[labels == 0, 2].max() < measurements[labels > 0, 2].min()

# The two losses agree, and both change without `from_logits`.
assert np.isclose(sparse_loss(labels, random_logits), one_hot_loss(one_hot_labels, random_logits))
as_probabilities = keras.losses.SparseCategoricalCrossentropy()(labels, random_logits)
assert as_probabilities > 2 * sparse_loss(labels, random_logits)

# The three APIs, and the custom layers, give one function with 235 parameters.
assert [model.count_params() for model in models.values()] == [235] * 3
assert [compare_with_sequential(build()) for build in builders.values()] == [0] * 3
assert compare_with_sequential(custom_model) < 1e-5
wider = keras.Sequential([keras.Input((4,)), DenseReLU(32), DenseReLU(16), keras.layers.Dense(3)])
assert "different sizes" in compare_with_sequential(wider)

# Each network has its own curve, learns, and classifies setosa correctly.
assert len({history["loss"][0] for history in histories.values()}) == 3
assert all(history["loss"].iloc[-1] < 0.15 for history in histories.values())
assert all(np.mean(np.argmax(m(features[:50]), axis=1) == 0) > 0.97 for m in models.values())

# Every flower is scored once, and only the training rows decide the standardisation.
assert sorted(np.concatenate([scored for _, scored in folds])) == list(range(150))
for rows, scored in folds:
    assert not set(rows) & set(scored) and list(np.bincount(labels[scored])) == [10] * 3
    assert np.allclose(standardise(rows)[rows].mean(axis=0), 0, atol=1e-5)

apis = results.drop("baseline")
assert np.isclose(results.loc["baseline", "score"], 1 / 3) and (apis["score"] > 0.92).all()
assert np.ptp(apis["score"]) < (apis["high"] - apis["low"]).min()

# `validation_split` took exactly our validation rows, and one-hot labels train the network.
on_our_rows = sparse_loss(labels[validation_rows], one_hot_model(features[validation_rows]))
assert np.isclose(one_hot_log.history["val_loss"][-1], on_our_rows, atol=1e-5)
assert one_hot_log.history["val_accuracy"][-1] > 0.8

# As in the diagram, the shared layer reads each input alone, and the results meet in "join".
assert two_inputs.count_params() == 24 + 51
joined_values = keras.Model(two_inputs.input, joined)(flower_parts)
assert np.allclose(joined_values, np.hstack([shared(part) for part in flower_parts.values()]))

# The noise is added in training only.
assert not np.array_equal(*(noisy_model(features, training=True) for _ in range(2)))
assert np.array_equal(*(noisy_model(features, training=False) for _ in range(2)))

# Our own `train_step` gives the default step's loss in every epoch.
assert np.allclose(monitored["loss"], histories["Sequential"]["loss"], atol=1e-4)
assert (monitored["gradient_norm"] > 0).all()
