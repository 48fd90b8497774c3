from unittest import mock

# The sets share no sentence, and TF-IDF knows only the training rows.
assert pd.concat([train, validation, test])["sentence"].is_unique
assert abs(train["label"].mean() - 0.5) < 0.03
rows_with_term = (tfidf.transform(train["sentence"]) > 0).sum(axis=0)
assert rows_with_term.min() >= 2

# Tokens beat the baseline, mostly by the first trees, and cannot see order.
gain = out_of_bag - out_of_bag.iloc[0]
assert out_of_bag.iloc[-1] > 0.67 and gain.loc[:31].iloc[-1] > 0.6 * gain.iloc[-1] > 0
assert by_tokens[0] == by_tokens[1]

# TensorFlow's tokens are Python's, and an unknown word goes to [UNK].
tf_tokens = [[token.decode() for token in row] for row in next(iter(token_batches)).to_list()]
assert tf_tokens == split_words(["Not very funny ", "very good"])
vocabulary = np.array(vectorizer.get_vocabulary())
bags = [set(vocabulary[row == 1]) for row in vectorizer(new_reviews).numpy()]
assert bags == [{"very", "funny"}, {"not", "[UNK]"}]

# Meaning beats shared words, and the cached vectors are this encoder's, in the rows' order.
assert np.allclose(np.linalg.norm(train_vectors, axis=1), 1, atol=1e-4)
assert similarities[0] > similarities[1] > similarities[2] > 0.7
assert np.allclose(sentence_encoder(sample[:8]), test_vectors[:8], atol=1e-4)
assert nearest["label"].sum() <= 1 and not nearest["sentence"].str.contains("tedious").all()
in_the_plane = LogisticRegression().fit(points, validation["label"])
assert 0.65 < in_the_plane.score(points, validation["label"]) < 0.9

# TF-IDF favours rare words, and varies two to three times as much as the vectors.
assert dull_features["the"] < dull_features["dull"] / 2
assert np.isclose(np.linalg.norm(dull_features), 1)
tfidf_variance = tfidf.transform(train["sentence"][:300]).toarray().var(axis=0).sum()
assert 2 < np.sqrt(tfidf_variance / train_vectors.var(axis=0).sum()) < 3

# By the libraries' own scoring, no model is better on the validation rows than the chosen one.
columns = forest_inputs(validation, validation_vectors) | {"label": validation["label"].to_numpy()}
accuracy = {name: forest.evaluate(columns).accuracy for name, forest in forests.items()}
for name, inputs in linear_inputs(validation, validation_vectors).items():
    accuracy[name] = linear_models[name].score(inputs, validation["label"])
assert accuracy[chosen] > max(accuracy.values()) - 1e-6

# The features matter more than the model.
score, words_only = results["score"], ["forest, tokens", "linear, TF-IDF"]
assert score[words_only].min() > 0.66 and results.loc["baseline", "high"] < 0.55
assert score.filter(regex="vectors|both").min() > score[words_only].max()
assert differences.loc[words_only, "high"].max() < -0.03
assert score["forest, vectors"] > 0.79 and 0.82 < score["chosen on validation"] < 0.9
assert score["linear, vectors"] > score["forest, vectors"] - 0.005
assert seed != 0 or differences.loc["forest, vectors", "high"] < 0
for model in ("forest", "linear"):
    assert abs(score[f"{model}, both"] - score[f"{model}, vectors"]) < 0.02
assert ((worst["probability"] > 0.5) != worst["label"]).all()

# Which words change a prediction.
assert strongest["bad"] < 0 and term_weights["dull"] < 0 < term_weights["enjoyable"]
assert np.isclose(logit_by_hand, logit_by_library) and contributions.abs().idxmax() == "dull"
not_dull, not_funny = effects.values()
assert not_dull.loc["not", "linear, vectors"] > 0 > not_funny.loc["not", "linear, vectors"]
assert seed != 0 or not_dull.loc["dull", "linear, vectors"] > 0
assert max(table.loc["dull", "linear, TF-IDF"] for table in effects.values()) < -1

if can_export_forests():
    assert np.allclose(from_strings, from_pipeline, atol=1e-4) and np.ptp(from_strings) > 0.3
    # With a GPU in the list, `predict` uses XLA unless a layer refuses.
    gpu = tf.config.PhysicalDevice("/physical_device:GPU:0", "GPU")
    with mock.patch("tensorflow.config.list_physical_devices", return_value=[gpu]):
        assert keras.Sequential([keras.Input((1,)), keras.layers.Dense(1)]).jit_compile
        with cu.chatter_hidden():  # TensorFlow 2.20 logs that it skips an optimisation
            with_gpu = keras.Model(strings, positive).predict(sample[:8], verbose=0)
    assert np.allclose(with_gpu, from_pipeline[:8], atol=1e-4)
with_vectors = own_probabilities.filter(regex="vectors|both")
assert (with_vectors > 0.5).eq([True, False, True, False], axis=0).all(axis=None)
