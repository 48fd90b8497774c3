parts = [train_patients.index, validation_patients.index, test_patients.index]
assert sorted(np.concatenate(parts)) == list(range(303)) and "ill" not in dtypes
assert np.isclose(mean, train_patients["cholesterol"].mean())
for layer in network.layers:
    if isinstance(layer, layers.Normalization):
        assert np.isclose(layer.mean[0, 0], train_patients[layer.input.name].mean()), "a leak"

assert len(few) == 4 and hashed.sum(axis=0).max() > 1
assert thal_one_hot(tf.constant(["unreadable"]))[0, 0] == 1

# All six kinds against the real tf.feature_column: every patient, and both sides of each edge.
tf.get_logger().setLevel("ERROR")
on_edges = [edge + step for edge in edges for step in (-0.01, 0, 0.01)]
known_scans = patients[patients["thal"].isin(train_patients["thal"])]
everyone = as_columns(pd.concat([known_scans, known_scans.head(30).assign(age=on_edges)]))
bucket = layers.Discretization(edges)(everyone["age"])
replacements = {
    "numeric": standardise(everyone["cholesterol"]),
    "bucketized": layers.Discretization(edges, output_mode="one_hot")(everyone["age"]),
    "vocabulary": thal_one_hot(everyone["thal"])[:, 1:],
    "embedding": embed(thal_position(everyone["thal"]))[:, 0],
    "hashed": layers.Hashing(3, output_mode="one_hot")(everyone["chest_pain"]),
    "crossed": cross((bucket, everyone["thal"])),
}


def the_old_way(columns, values=everyone):
    return tf_keras.layers.DenseFeatures(columns)(values).numpy()


for kind, column in old_columns.items():
    np.testing.assert_allclose(the_old_way([column]), replacements[kind], atol=1e-5, err_msg=kind)
assert list(bucket[-30:-27, 0]) == [0, 1, 1]
assert not the_old_way([old_columns["vocabulary"]], as_columns(stranger)).any()
assert np.array_equal(
    the_old_way([fc.indicator_column(fc.crossed_column([old_age, old_thal], 64))]),
    cross((bucket, thal_position(everyone["thal"]) - 1)),
)
by_name = the_old_way([old_columns["numeric"], old_age])
assert np.array_equal(by_name[:, :11], replacements["bucketized"])

# Raw input: unseen values, an extra column that sorts first, and lists, arrays or Series.
assert 0 < predict(network, stranger)[0] < 1
expected = predict(network, few)
arrays = {name: few[name].to_numpy() for name in few}
for typed in (few.assign(aaa=1000.0), few.to_dict("list"), arrays):
    assert np.array_equal(predict(network, typed), expected)
assert space(as_columns(stranger)).shape[1] == space(few_columns).shape[1]

short_way = keras.Model(space.get_inputs(), layers.Dense(1)(space.get_encoded_features()))
assert short_way(few_columns).shape == (4, 1)

assert all(curve[-1] < curve[0] for curve in losses.values())
assert losses["validation"][-5] - losses["validation"][-1] < 0.04
assert 0.07 < 1.96 * np.sqrt(test_accuracy * (1 - test_accuracy) / len(test_patients)) < 0.125

models = results.drop("baseline")
assert abs(results.loc["baseline", "score"] - 164 / 303) < 0.005
assert models["score"].between(0.79, 0.9).all()
assert np.ptp(models["score"]) < (models["high"] - models["low"]).min()
