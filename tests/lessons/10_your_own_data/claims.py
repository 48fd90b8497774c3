# The columns are what the prose takes them for, and no leak is among the features.
assert roles["name"] == "identifier" and not {"name", "boat", "body", "survived"} & set(used.index)
assert suspects == ["boat"] and alone["body"] < 0.3 and not in_use

# Every row is in one part, repeated rows share theirs, and each part has its share of survivors.
assert sorted([*train, *validation, *test]) == list(range(1309))
_seen = [
    set(map(str, rows.loc[_p, used.index].to_numpy().tolist())) for _p in (train, validation, test)
]
assert sum(map(len, _seen)) == len(set().union(*_seen)) < 1309
assert all(abs(labels[_p].mean() - labels.mean()) < 0.02 for _p in (train, validation, test))

# All four beat the baseline, none so far as to suggest a leak, and their intervals overlap.
_trained = results.drop("baseline")
assert metric_name == "Accuracy" and beats_baseline and len(_trained) == 4
assert (_trained["low"] > baseline).all() and _trained["score"].max() < 0.88
assert _trained["low"].max() < _trained["high"].min()
assert score(models[best], rows.loc[validation]) == max(
    score(_model, rows.loc[validation]) for _model in models.values()
)

assert importance["sex"] > 1.5 * importance.drop("sex").max()

# What was saved predicts what was written.
_saved = keras.models.load_model(model_path) if is_keras else ydf.load_model(str(model_path))
_written = cu.read_table(folder / "predictions.csv")
assert list(_written["predicted survived"]) == list(predict(_saved, new_rows))
assert list(_written["predicted survived"]) == list(predictions[best][:5])
