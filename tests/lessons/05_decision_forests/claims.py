import re

from scipy import ndimage, stats

from course_utils.exercises.decision_forests import ring_forest as _ring_forest
from course_utils.exercises.decision_forests import tune_and_audit as _tune_and_audit

# No person is in two parts, and each model learnt from the training rows alone.
indices = [train_people.index, validation_people.index, test_people.index]
assert sorted(np.concatenate(indices)) == list(range(32561))
assert forest.data_spec().created_num_rows == len(train_people)
assert boosted.data_spec().created_num_rows == len(train_people)
assert np.allclose(encode(train_people)[0][:, :5].mean(axis=0), 0, atol=1e-4)
assert len(boosted.input_feature_names()) == 13

# The split found by hand is YDF's first split, and it lies where the Gentoos begin.
root = tree.get_tree(0).root
assert np.isclose(entropy(species), stats.entropy(species.value_counts()))
assert "flipper_length_mm" in root.condition.pretty(tree.data_spec())
assert root.condition.threshold == gains.idxmax()
assert np.isclose(root.condition.score, gains.max(), atol=1e-5)
assert root.pos_child.value.probability[tree.label_classes().index("Gentoo")] > 0.9
assert tree.num_nodes() == 7 and tree.evaluate(test_birds).accuracy > 0.89
in_kilograms = [rows.eval("body_mass_g = body_mass_g / 1000") for rows in (train_birds, birds)]
again = ydf.CartLearner(label="species", max_depth=3, validation_ratio=0.0).train(in_kilograms[0])
np.testing.assert_array_equal(again.predict(in_kilograms[1]), tree.predict(birds))


# A missing number counts as the mean. A missing category counts as an unseen one.
def predict_with(**values):
    changed = validation_people.copy()
    for column, value in values.items():
        changed[column] = changed[column].mask(changed.index != changed.index[0], value)
    return boosted.predict(changed)


assert np.array_equal(predict_with(age=np.nan), predict_with(age=train_people["age"].mean()))
assert np.array_equal(predict_with(occupation=None), predict_with(occupation="Astronaut"))
assert not np.allclose(predict_with(relationship=None), predict_with(relationship="Husband"))
assert abs(np.mean(times_drawn == 0) - 0.37) < 0.06

# The forest has fewer separate regions than the tree. Only the network ignores the rotation.
edges = np.linspace(points.min(axis=0), points.max(axis=0), 200)
plane = np.stack(np.meshgrid(*edges.T), axis=-1).reshape(-1, 2)
maps = {name: classifier(model, np.eye(2))(plane) for name, model in original_models.items()}
pieces = {
    name: sum(ndimage.label(classes.reshape(200, 200) == k)[1] for k in range(3))
    for name, classes in maps.items()
}
assert pieces["Random forest"] < pieces["One deep tree"], pieces
changed = {n: np.mean(classifier(m, rotation)(plane) != maps[n]) for n, m in rotated_models.items()}
assert changed["Network"] < 0.05, changed
assert min(changed["One deep tree"], changed["Random forest"]) > 2 * changed["Network"], changed

# Boosting by hand is YDF's boosting, and each round lowers the error.
np.testing.assert_allclose(stumps.predict(shells), stages[-1], atol=1e-4)
assert (np.diff([np.std(shells["rings"] - stage) for stage in stages]) < -0.03).all()
assert ydf.GradientBoostedTreesLearner(label="rings").hyperparameters["shrinkage"] == 0.1
assert 2.1 < _ring_forest(abalone).self_evaluation().rmse < 2.2

# The out-of-bag curve flattens, and agrees with the test score.
gain = out_of_bag - out_of_bag.iloc[0]
assert gain.loc[41] > 0.8 * gain.iloc[-1] > 0.005
assert abs(out_of_bag.iloc[-1] - results.loc["random forest", "score"]) < 0.015

# Early stopping keeps the best trees, and the training loss goes on falling.
assert losses["validation"].idxmin() == boosted.num_trees() < len(losses) < 1000
assert losses["training"].iloc[-1] < losses["training"].loc[boosted.num_trees()] - 0.01

# The tuner returns its best trial, which is scored on our validation rows.
scale = 2 if ydf.__version__.startswith("0.15") else 1  # that version reports twice the log loss
trial_losses = [-trial.score / scale for trial in trials]
tuned_loss = metrics.log_loss(positive, tuned.predict(validation_people))
assert np.isclose(min(trial_losses), tuned_loss, atol=1e-4)
assert boosted.validation_loss() / scale - 0.002 < tuned_loss < max(trial_losses) - 0.01

scores = results["score"]
assert 0.75 < scores["baseline"] < 0.77 and (scores.iloc[1:] > 0.84).all()
assert 0.865 < scores["boosted trees"] < 0.89
lead = differences.loc["boosted trees"]
assert 0.01 < lead["difference"] < 0.03 and lead["low"] > 0

# With rotated numerical features, the boosted trees lose much of that lead.
mixing = stats.special_ortho_group.rvs(5, random_state=seed)
numerical = list(people.select_dtypes("number"))
mixed = people.assign(**dict(zip(numerical, mixing @ encode(people)[0][:, :5].T, strict=True)))
mixed_model = ydf.GradientBoostedTreesLearner(label="income", random_seed=seed).train(
    mixed.loc[train_people.index], valid=mixed.loc[validation_people.index]
)
lost = scores["boosted trees"] - mixed_model.evaluate(mixed.loc[test_people.index]).accuracy
assert lost > 0.5 * lead["difference"], (lost, lead)

# Thresholds, and the two areas.
assert boosted.label_classes()[1] == ">50K"
assert (by_threshold["precision"].diff().iloc[1:] > 0.05).all()
assert (by_threshold["recall"].diff().iloc[1:] < -0.1).all()
named = boosted.predict_class(validation_people) == ">50K"
assert np.isclose(by_threshold.loc[0.5, "precision"], metrics.precision_score(positive, named))
assert np.isclose(by_threshold.loc[0.5, "recall"], metrics.recall_score(positive, named))
assert np.isclose(auc, library_auc) and np.isclose(average_precision, library_average)

assert "capital_gain" in importance.index[-2:] and importance["sex"] < 0.5
by_age, by_gain = (
    pd.Series(curves[name].predictions[:, 1], curves[name].feature_values[0])
    for name in ("age", "capital_gain")
)
assert 43 < by_age.idxmax() < 62 and by_age.max() > 2 * by_age.iloc[0]
assert by_gain.diff().max() > 0.2 and by_gain.diff().min() < -0.1
for report in (analysis, boosted.describe("notebook"), boosted.plot_tree()):
    assert re.search("<script src=.https://", report._repr_html_())

women, men = groups.loc["Female"], groups.loc["Male"]
assert women["accuracy"] > men["accuracy"] + 0.05 and women["baseline"] > men["baseline"] + 0.15
assert max(women["recall"], men["recall"]) < 0.75
assert groups["high earners"].min() < 15

# The long exercise's last question: the recall is near 0.8 overall, but not in every phase.
found = _tune_and_audit(train_strikes, validation_strikes, test_strikes, [2, 4, 6], "phase_of_flt")
flagged = found["model"].predict(test_strikes) >= found["threshold"]
assert abs(metrics.recall_score(test_strikes["affected"], flagged) - 0.8) < 0.08
assert found["recall"]["Approach"] < 0.65 and found["recall"]["Take-off run"] > 0.85
