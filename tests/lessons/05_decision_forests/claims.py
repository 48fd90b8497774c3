from course_utils.exercises.decision_forests import depth_scores as _depth_scores
from course_utils.exercises.decision_forests import ring_forest as _ring_forest

# The parts share nobody, and each model learnt from the training rows alone.
parts = [train_people.index, validation_people.index, test_people.index]
assert sorted(np.concatenate(parts)) == list(range(32561))
assert forest.data_spec().created_num_rows == len(train_people)
assert boosted.data_spec().created_num_rows == len(train_people)
assert np.allclose(encode(train_people)[0][:, : len(numbers)].mean(axis=0), 0, atol=1e-4)
assert len(boosted.input_feature_names()) == 13

# The tree, as the lesson reads it.
root = tree.get_tree(0).root
assert "flipper_length_mm" in root.condition.pretty(tree.data_spec())
assert root.pos_child.value.probability[tree.label_classes().index("Gentoo")] > 0.9
assert "bill_length_mm" in root.neg_child.condition.pretty(tree.data_spec())
assert tree.num_nodes() == 7 and tree_accuracy > 0.89
assert list(bird_forest.predict_class(awkward_birds)) == ["Gentoo", "Adelie"]

# The out-of-bag curve flattens, and foretells the test score.
gain = out_of_bag - out_of_bag.iloc[0]
assert gain.loc[41] > 0.8 * gain.iloc[-1] > 0.005
assert abs(out_of_bag.iloc[-1] - results.loc["random forest", "score"]) < 0.015

# Early stopping keeps the best trees, and the training loss goes on falling.
assert losses["validation"].idxmin() == boosted.num_trees() < len(losses) < 1000
assert losses["training"].iloc[-1] < losses["training"].loc[boosted.num_trees()] - 0.01

scores = results["score"]
assert 0.75 < scores["baseline"] < 0.77 and (scores.iloc[1:] > 0.84).all()
assert 0.865 < scores["boosted trees"] < 0.89
assert 0.01 < scores["boosted trees"] - scores["network"] < 0.03
assert scores["network"] < scores["random forest"] < scores["boosted trees"]
depths_tried = _depth_scores(train_people, validation_people, [4, 6])
assert abs(depths_tried[4] - depths_tried[6]) < 0.01

assert "capital_gain" in importance.index[-2:] and importance["sex"] < 0.5
high_column = boosted.label_classes().index(">50K")
by_age, by_gain = (
    pd.Series(curves[name].predictions[:, high_column], curves[name].feature_values[0])
    for name in units
)
assert 43 < by_age.idxmax() < 62 and by_age.max() > 2 * by_age.iloc[0]
assert by_gain.diff().max() > 0.2 and by_gain.diff().min() < -0.1
assert by_gain.loc[10_000:20_000].min() > 0.85

women, men = groups.loc["Female"], groups.loc["Male"]
assert women["accuracy"] > men["accuracy"] + 0.05 and women["baseline"] > men["baseline"] + 0.15
assert max(women["recall"], men["recall"]) < 0.75
assert groups["high earners"].min() < 15

assert _ring_forest(abalone).self_evaluation().rmse < 2.2
