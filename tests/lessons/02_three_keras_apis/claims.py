assert np.isclose(sparse_loss(species, logits), one_hot_loss(one_hot, logits))
assert [network.count_params() for network in networks.values()] == [235] * 3
assert two_inputs.count_params() == 24 + 51
assert max(gaps.values()) == 0

# Each network takes its own path to a low loss, and none mistakes a setosa.
assert len({log["loss"][0] for log in curves.values()}) == 3
assert all(log["loss"][-1] < 0.15 and min(log["val_loss"]) < 0.3 for log in curves.values())
assert right[species == 0].mean() > 0.97

# Every flower is held out once, and a held-out flower has no say in training or scaling.
assert sorted(np.concatenate([held_out for _, held_out in folds])) == list(range(150))
rows, held_out = folds[0]
epochs, losses = 2, []
for _ in range(2):
    keras.utils.set_random_seed(seed)
    losses.append(train(sequential_network(), rows)[0]["loss"])
    measurements = measurements.copy()
    measurements[held_out] *= 100
assert np.allclose(*losses)

apis = results.drop("baseline")
assert np.isclose(results.loc["baseline", "score"], 1 / 3) and (apis["score"] > 0.92).all()
assert np.ptp(apis["score"]) < (apis["high"] - apis["low"]).min()
