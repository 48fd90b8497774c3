import json

from sklearn.pipeline import make_pipeline

# No column that was known only afterwards is a feature, and no column names a group.
assert not {"boat", "body", "survived"} & set(used)
assert group is None and used["name"] == "free text"
assert 0.5 < (~table["ticket"].duplicated(keep=False)).mean() < 0.7
assert profile["ticket"]["often new"] and profile["cabin"]["often new"]
assert suspects == ["boat"] and alone["body"] < 0.3

# Every row is in one set, equal rows share theirs, and each set has its share of survivors.
_sets = (train, validation, test)
assert sorted([*train, *validation, *test]) == list(range(1309))
_seen = [set(map(str, table.loc[_s, list(used)].to_numpy().tolist())) for _s in _sets]
assert sum(map(len, _seen)) == len(set().union(*_seen))
assert np.allclose([len(_s) / 1309 for _s in _sets], [0.6, 0.2, 0.2], atol=0.01)
assert all(abs(labels[_s].mean() - labels.mean()) < 0.01 for _s in _sets)

# The n-grams are those of the text, and the saved text model computes what scikit-learn does.
assert {"m", "mi", "mis", "miss", "i", "is"} <= set(make_vectorizer().build_analyzer()("Miss"))
_pipeline = make_pipeline(make_vectorizer(), Ridge())
_pipeline.fit(rows.loc[train, "name"], pd.get_dummies(labels[train], dtype=float))
_scores = score_texts(rows.loc[test, "name"], text_models["name"])
assert np.allclose(_scores, _pipeline.predict(rows.loc[test, "name"]), atol=1e-4)

# Scores for its own training rows are too good. The main models get scores like the test set's.
_own = score_texts(rows.loc[train, "name"], text_models["name"])[:, 1]
_test_auc = metrics.roc_auc_score(truth, _scores[:, 1])
_given_auc = metrics.roc_auc_score(labels[train], train_features["name", "score 1"])
assert metrics.roc_auc_score(labels[train], _own) > _test_auc + 0.1
assert abs(_given_auc - _test_auc) < 0.1

# "Always stays" has a balanced accuracy of 50%.
assert metrics.balanced_accuracy_score([0] * 98 + [1] * 2, [0] * 100) == 0.5

# The chosen model beats the baseline by far more than it differs from the other three.
assert metric_name == "Accuracy" and conclusion == "The chosen model beats the baseline."
_sizes = differences["difference"].abs()
assert len(_sizes) == 4 and _sizes["baseline"] > 2.5 * _sizes.drop("baseline").max()
assert results["score"].max() < 0.9
assert np.allclose(differences, cu.difference_table(truth, predictions, best, groups=groups[test]))

assert importance.idxmax() in ("sex", "name")

# The example's new rows are test rows. Read from a file, they get the predictions of the test.
_written = pd.read_csv(script_output)
assert list(_written["predicted survived"]) == list(predictions[best][:5])
assert list(_written["name"]) == list(table.loc[test[:5], "name"])
assert script_output.read_bytes() == (folder / "predictions.csv").read_bytes()
assert json.loads((folder / "model" / "about.json").read_text())["format"] == 2

# The command on the model card keeps the check of new rows.
assert "--allow-new=" not in (folder / "model_card.md").read_text()
