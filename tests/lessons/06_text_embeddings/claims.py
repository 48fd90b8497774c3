# The parts share no sentence, and TF-IDF knows only the training rows.
assert pd.concat([train, validation, test])["sentence"].is_unique
assert abs(train["label"].mean() - 0.5) < 0.03
refitted = TfidfVectorizer(**tfidf.get_params()).fit(train["sentence"])
assert tfidf.vocabulary_ == refitted.vocabulary_

assert example["the"] < example["dull"] / 2

# Tokens beat guessing, mostly by the first trees, and cannot see order.
gain = out_of_bag - out_of_bag.iloc[0]
assert out_of_bag.iloc[-1] > 0.67 and gain.loc[:31].iloc[-1] > 0.6 * gain.iloc[-1] > 0
assert by_tokens[0] == by_tokens[1]

# Meaning beats shared words, and the cached vectors are this encoder's, in the rows' order.
assert np.allclose(np.linalg.norm(train_vectors, axis=1), 1, atol=1e-4)
assert similarities[0] > similarities[1] > similarities[2] > 0.7
assert np.allclose(sentence_encoder(sample[:8]), test_vectors[:8], atol=1e-4)
assert nearest["label"].sum() <= 1 and not nearest["sentence"].str.contains("tedious").all()
in_the_plane = LogisticRegression().fit(points, validation["label"])
assert 0.65 < in_the_plane.score(points, validation["label"]) < 0.9

# The choice is made on validation rows, and the vectors matter more than the model.
score = results["score"]
assert chosen == validation_scores.idxmax() and score["chosen on validation"] == score[chosen]
words_only = score[["forest, tokens", "linear, TF-IDF"]]
assert words_only.min() > 0.66 and results.loc["baseline", "high"] < 0.55
assert score.filter(regex="vectors|both").min() > words_only.max()
assert score["forest, vectors"] > 0.79 and 0.82 < score[chosen] < 0.9
assert score["linear, vectors"] > score["forest, vectors"] - 0.005
for model in ("forest", "linear"):
    assert abs(score[f"{model}, both"] - score[f"{model}, vectors"]) < 0.02
assert ((worst["positive"] > 0.5) != worst["label"]).all()

if can_export_forests():
    assert np.allclose(from_strings, from_pipeline, atol=1e-4) and np.ptp(from_strings) > 0.3
assert verdicts["forest, tokens"][0] == verdicts["forest, tokens"][1]
assert (
    (verdicts.filter(regex="vectors|both") > 0.5)
    .eq([True, False, True, False], axis=0)
    .all(axis=None)
)
