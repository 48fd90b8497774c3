parts = [train_patients.index, validation_patients.index, test_patients.index]
assert sorted(np.concatenate(parts)) == list(range(303)) and "ill" not in dtypes
assert np.isclose(mean, train_patients["cholesterol"].mean())
for layer in network.layers:
    if isinstance(layer, layers.Normalization):
        assert np.isclose(layer.mean[0, 0], train_patients[layer.input.name].mean()), "a leak"

assert len(examples) == 4 and hashed.sum(axis=0).max() > 1
assert thal_one_hot(tf.constant(["unreadable"]))[0, 0] == 1
assert thal_index.get_vocabulary() == thal_one_hot.get_vocabulary()
assert np.allclose(embedded, one_hot @ thal_embedding.get_weights()[0])

# Training puts the ages in order: an age's nearest vector belongs to a similar age.
census_ages = np.unique(people["age"])
assert len(census_ages) == 73


def years_to_nearest_vector(vectors):
    distances = np.linalg.norm(vectors[census_ages, None] - vectors[census_ages], axis=2)
    return abs(census_ages[distances.argsort(axis=1)[:, 1]] - census_ages)


before, after = map(years_to_nearest_vector, age_vectors.values())
assert np.median(after) <= 3 and np.median(before) >= 10
assert after[census_ages >= 80].mean() > 2 * after[census_ages < 60].mean()
young, middle = np.linalg.norm(
    np.subtract(*age_vectors["After training"][[[18, 38], [30, 50]]]), axis=1
)
assert young > 2 * middle

# Without the cross, one of the four regions is wrong. With it, none is.
corners = np.array([[40, 200], [40, 300], [70, 200], [70, 300]], "float32")
separate, with_cross = (list(xor_models[n].predict(encodings[n](corners))) for n in encodings)
assert separate != [0, 1, 1, 0] and with_cross == [0, 1, 1, 0]
assert xor_accuracies[0] < 0.85 and xor_accuracies[1] == 1

# Every encoding against the real tf.feature_column: every patient, and both sides of each boundary.
tf.get_logger().setLevel("ERROR")
on_boundaries = [boundary + step for boundary in boundaries for step in (-0.01, 0, 0.01)]
known_scans = patients[patients["thal"].isin(train_patients["thal"])]
everyone = as_columns(pd.concat([known_scans, known_scans.head(30).assign(age=on_boundaries)]))
bucket = layers.Discretization(boundaries)(everyone["age"])
replacements = {
    "numeric": standardise(everyone["cholesterol"]),
    "bucketized": layers.Discretization(boundaries, output_mode="one_hot")(everyone["age"]),
    "vocabulary": thal_one_hot(everyone["thal"])[:, 1:],
    "identity": vessels_one_hot(everyone["vessels"]),
    "embedding": thal_embedding(thal_index(everyone["thal"]))[:, 0],
    "hashed": layers.Hashing(3, output_mode="one_hot")(everyone["chest_pain"]),
    "crossed": cross((bucket, everyone["thal"])),
}


def the_old_way(columns, values=everyone):
    return tf_keras.layers.DenseFeatures(columns)(values).numpy()


for kind, column in old_columns.items():
    np.testing.assert_allclose(the_old_way([column]), replacements[kind], atol=1e-5, err_msg=kind)
assert list(bucket[-30:-27, 0]) == [0, 1, 1]
assert not the_old_way([old_columns["vocabulary"]], as_columns(new_patient)).any()
assert np.array_equal(
    the_old_way([fc.indicator_column(fc.crossed_column([old_age, old_thal], 64))]),
    cross((bucket, thal_index(everyone["thal"]) - 1)),
)
by_name = the_old_way([old_columns["numeric"], old_age])
assert np.array_equal(by_name[:, :11], replacements["bucketized"])

# Raw input: unseen values, an extra column that sorts first, and lists, arrays or Series.
assert 0 < predict(network, new_patient)[0] < 1
expected = predict(network, examples)
arrays = {name: examples[name].to_numpy() for name in examples}
for typed in (examples.assign(aaa=1000.0), examples.to_dict("list"), arrays):
    assert np.array_equal(predict(network, typed), expected)
assert space(as_columns(new_patient)).shape[1] == space(example_columns).shape[1]

short_way = keras.Model(dict(space.get_inputs()), layers.Dense(1)(space.get_encoded_features()))
assert short_way(example_columns).shape == (4, 1)

# On a GPU, Keras compiles a model with XLA unless a layer declines, and XLA refuses strings.
assert not all(layer.supports_jit for layer in network.layers)

assert old_accuracy > 0.65
assert all(curve[-1] < curve[0] for curve in losses.values())
assert losses["validation"][-5] - losses["validation"][-1] < 0.04
assert 0.07 < 1.96 * np.sqrt(test_accuracy * (1 - test_accuracy) / len(test_patients)) < 0.125

models = results.drop("baseline")
assert abs(results.loc["baseline", "score"] - 164 / 303) < 0.005
assert models["score"].between(0.79, 0.9).all()
assert differences.loc["network", "low"] < 0 and differences.loc["baseline", "high"] < -0.15
assert sorted(pd.concat(fold_predictions).index) == list(patients.index)
