import inspect

from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from course_utils.exercises.hybrid_network_forest import hybrid_study as _hybrid_study

# The network is fully trained, and the body is that network without its head.
assert losses[-1] < 0.15 and losses[-6] - losses[-1] < 0.015
trained_features = learnt(body, train_features)
untrained_features = learnt(build_body(train_features), train_features)
assert np.abs(trained_features - untrained_features).max() > 1
bird_logits = network(as_tensors(train_features))
np.testing.assert_allclose(network.layers[-1](trained_features), bird_logits, atol=1e-5)
for learner in learners.values():
    predicted = predict_hybrid(learner, body, train_features, train_species, held_out_features)
    assert np.mean(predicted == held_out_species) > 0.88

# A column that sorts first changes nothing.
np.testing.assert_array_equal(learnt(body, train_features.assign(aardvarks=1.0)), trained_features)

# The picture: straight lines separate the species after training, and they are not mixed before.
assert (mean_bills["Adelie"] < 41).all() and mean_bills.count().to_list() == [3, 1, 1]
after, before = (PCA(2).fit_transform(f) for f in (trained_features, untrained_features))
assert LogisticRegression().fit(after, train_species).score(after, train_species) > 0.93
assert KNeighborsClassifier().fit(before, train_species).score(before, train_species) > 0.88

# The penguins: a tie, and no model is better than honest learning from two columns allows.
assert results.loc["baseline", "high"] < 0.5 and results["score"][1:].between(0.91, 0.98).all()
tied = bird_differences.loc[["network", "forest"]]
assert (tied["difference"].abs() < 0.02).all()
assert bird_differences.loc["untrained hybrid", "difference"] > -0.05

# Adult: stage 1 matters, the hybrid is close to its network, and the forest alone wins.
assert np.mean(adult_predictions["network"] == test_income) > 0.84
assert adult_differences.loc["untrained hybrid", "high"] < -0.01
assert abs(adult_differences.loc["network", "difference"]) < 0.006
assert adult_differences.loc["forest", "low"] > 0.003

# No test remark was trained on, and no model reads the column that the label was made from.
assert not set(train_reports["remarks"]) & set(test_reports["remarks"])
assert "effect" not in hybrid.input_feature_names() and list(text_body.input) == ["remarks"]
assert forest.input_feature_names() == columns
assert reports.loc[6608, "remarks"].count("ABORTED") and reports["remarks"].mode()[0] == "NO DAMAGE"

# The hybrid's forest read the network's own body: it records the mean of every feature.
text_features = learnt(hybrid_body, test_reports)
np.testing.assert_allclose(text_network.layers[-1](text_features), network_logits, atol=1e-4)
means = [c.numerical.mean for c in hybrid.data_spec().columns if c.name.startswith("learnt")]
np.testing.assert_allclose(means, learnt(hybrid_body, train_reports).mean(axis=0), atol=1e-3)

# Out-of-fold logits are scikit-learn's, and they resemble the test rows' as the others do not.
library_logits = cross_val_predict(
    linear,
    train_tfidf,
    train_labels,
    groups=train_groups,
    cv=GroupKFold(3),
    method="decision_function",
)
np.testing.assert_allclose(out_of_fold, library_logits, atol=1e-4)
text_scores = text_results["score"]
too_good, honest = (average_precision_score(train_labels, v) for v in versions.values())
assert too_good > honest + 0.1 and too_good > text_scores["TF-IDF"] + 0.07

# The hybrid beats its parts, and the simple methods are close to it or better.
assert text_scores["baseline"] < 0.15 and text_scores["forest"] < text_scores["hybrid"] - 0.2
assert text_scores["hybrid"] > text_scores["network"] + 0.01
assert text_results.loc["network", "high"] > text_results.loc["hybrid", "low"]
assert text_differences.loc["stacking", "high"] > 0
assert text_scores["stacking"] > text_scores["TF-IDF"] + 0.02

# One SavedModel, in a process without the helper, agrees from raw columns.
assert here[3] > 2 * here[1] and here[3] > 2 * here[2]
assert "course_utils" not in inspect.getsource(predict_saved)
if can_export_forests():
    np.testing.assert_allclose(there, here, atol=1e-6)
    awkward = test_reports[[*columns, "remarks"]].copy()
    awkward.loc[awkward.index[:3], ["sky", "remarks"]] = [
        ["Hail", ""],
        ["Hail", "鳥"],
        ["Hail", "?"],
    ]
    assert awkward["speed"].isna().any()
    with cu.chatter_hidden():
        reloaded = tf.saved_model.load(hybrid_folder)(as_tensors(awkward))
    expected = hybrid.predict(forest_inputs(awkward, learnt=learnt(hybrid_body, awkward)))
    np.testing.assert_allclose(reloaded, expected, atol=1e-5)

# The long exercise's last question: a name adds to what the three columns say.
study = _hybrid_study(train_passengers, test_passengers.drop(columns="label"))
study_scores = {k: average_precision_score(test_passengers["label"], v) for k, v in study.items()}
assert study_scores["hybrid"] > study_scores["forest"] + 0.05, study_scores
