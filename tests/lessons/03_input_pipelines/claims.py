# Over three epochs, no passenger is in two sets.
seen = [
    {(row["name"], row["ticket"]) for _ in range(3) for row in part.as_numpy_iterator()}
    for part in (train_rows, validation_rows, test_rows)
]
assert [len(part) for part in seen] == [785, 262, 262] and len(set.union(*seen)) == 1309
assert fixed_overlap == 0 and reshuffled_overlap > 0.5

# Imputation and standardisation use the training set alone.
assert 0.15 < np.mean(ages < 0) < 0.25 and youngest > 0
for column in ("age", "fare"):
    known = train_table[column][train_table[column] >= 0].astype(float)
    assert np.isclose(means[column], known.mean(), rtol=1e-5, atol=0), column
encoded = np.concatenate([features for features, _ in make_batches(train_rows)])
assert encoded.shape == (785, 13) and encoded.min() >= 0
assert np.allclose(network.layers[0].mean, encoded.mean(axis=0), atol=1e-3)

# The file is sorted by class, and a buffer of n moves a row forward by less than n positions.
csv_table = pd.read_csv(cu.data_file("titanic.csv"), na_values="?")
assert np.allclose(list(csv_rows.as_numpy_iterator()), csv_table[["pclass", "age"]].fillna(-1))
assert class_orders[1] == sorted(csv_table["pclass"])
assert class_orders[100].index(3) >= class_orders[1].index(3) - 99
sortedness = {size: np.corrcoef(order, range(1309))[0, 1] for size, order in class_orders.items()}
assert sortedness[100] > 0.8 and sortedness[500] > 0.2 and abs(sortedness[1309]) < 0.1

# Only "shuffle, batch" makes new batches.
for name, pipeline in orders.items():
    drawn = {frozenset(batch.numpy()) for _ in range(5) for batch in pipeline}
    assert (len(drawn) > 2) == (name == "shuffle, batch")

# The three fits, each as (training loss, validation loss).
underfit, good_fit, overfit = three_fit_losses
assert underfit[0] > good_fit[0] + 0.02 and underfit[1] > good_fit[1], three_fit_losses
assert overfit[0] < good_fit[0] - 0.1 and overfit[1] > underfit[1] + 0.1, three_fit_losses
assert train_table["fare"].rank().corr(train_table["survived"]) > 0.2

# A U-shaped validation loss. Regularisation avoids its right side, and finds no lower point.
u_curve, regularised = plain_losses["validation"], losses["validation"]
assert min(u_curve[0], np.mean(u_curve[-5:])) > min(u_curve) + 0.05
assert plain_losses["training"][-1] < plain_losses["training"][np.argmin(u_curve)] - 0.03
assert validation_loss < u_curve[-1] and np.isclose(validation_loss, min(regularised))
assert abs(validation_loss - min(u_curve)) < 0.02
last = len(losses["training"])
distance = [run["validation"][last] - run["training"][last - 1] for run in (losses, plain_losses)]
assert last < epochs and abs(distance[0]) < abs(distance[1]), distance
assert 69_000 < sum(np.prod(weight.shape) for weight in network.trainable_weights) < 71_000

assert boat_accuracy > 0.95 and boat_accuracy > validation_accuracy + 0.1
assert (results["score"].iloc[1:] > results.loc["baseline", "high"]).all()
assert results.loc["network", "low"] < results.loc["sex alone", "high"]
assert results.loc["sex alone", "low"] < results.loc["network", "high"]
assert abs(results.loc["network", "score"] - results.loc["sex alone", "score"]) < 0.06

# The paired bootstrap by hand agrees with SciPy, with the helper, and with the normal formula.
assert np.mean(network_correct == rule_correct) > 0.8
assert np.allclose([low, high], scipy_interval)
by_helper = cu.difference_table(test_labels, predictions, "sex alone").loc["network"]
assert np.allclose([low, high], by_helper[["low", "high"]], atol=0.012)
assert low < 0.005 < high
standard_error = scipy.stats.sem(network_correct.astype(int) - rule_correct)
assert np.isclose(high - low, 2 * 1.96 * standard_error, atol=0.008)
assert high - low < 0.7 * np.ptp(np.quantile(unpaired_differences, [0.025, 0.975]))
