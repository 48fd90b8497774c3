import inspect

from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

# The network is trained to the end, and the body is that network without its head.
assert losses[-1] < 0.15 and losses[-6] - losses[-1] < 0.01
trained_features = learnt(body, train_features)
untrained_features = learnt(build_body(train_features), train_features)
assert np.abs(trained_features - untrained_features).max() > 1
logits = network(as_tensors(train_features))
np.testing.assert_allclose(network.layers[-1](trained_features), logits, atol=1e-5)

# Each forest read that trained layer: it records the mean of every feature it was trained on.
for head in heads.values():
    columns = [head.data_spec().columns[feature.column_idx] for feature in head.input_features()]
    means = [column.numerical.mean for column in columns]
    np.testing.assert_allclose(means, trained_features.mean(axis=0), atol=1e-4)
    assert head.data_spec().created_num_rows == len(train_birds)
    named = head.predict_class({"learnt": learnt(body, held_out_features)})
    assert np.mean(named == held_out_birds["species"]) > 0.88

# A column that sorts first changes nothing.
with_extra = learnt(body, train_features.assign(aardvarks=1.0))
np.testing.assert_array_equal(with_extra, trained_features)

# The picture: straight lines part the species after training, and they are not mixed before it.
after, before = (PCA(2).fit_transform(f) for f in (trained_features, untrained_features))
assert LogisticRegression().fit(after, train_species).score(after, train_species) > 0.93
assert KNeighborsClassifier().fit(before, train_species).score(before, train_species) > 0.88

# The penguins: a tie, and no model is better than honest learning from two columns allows.
models = results.drop("baseline")
hybrids = models["score"].filter(regex="^trained body")
assert results.loc["baseline", "high"] < 0.5 and len(models) == 7
rivals = models[~models.index.str.startswith("untrained")]
assert rivals["low"].max() <= rivals["high"].min()
assert rivals["score"].max() - rivals["score"].min() < 0.03
assert models["score"].between(0.92, 0.98).all()
assert hybrids.min() > 0.94 and models.loc["network", "score"] > 0.95
assert hybrids.max() < models.loc["network", "score"] + 0.015

# Adult: stage 1 matters, the hybrid ties with its network, and the plain forest wins.
adult = adult_results["score"]
hybrid = adult["trained body + boosted trees"]
assert hybrid > adult["untrained body + boosted trees"] + 0.02
assert adult["network"] > 0.84 and abs(hybrid - adult["network"]) < 0.006
assert max(hybrid, adult["network"]) + 0.008 < adult["boosted trees"] < 0.89

# One SavedModel, in a process without the helper, agrees from raw columns on any island.
named = np.array(heads["boosted trees"].label_classes())[here.argmax(axis=1)]
assert list(named[:2]) == ["Gentoo", "Chinstrap"] and named[2] != "Gentoo"
assert new_birds["island"].iloc[-1] not in set(birds["island"])
assert "course_utils" not in inspect.getsource(ask_saved_hybrid)
if can_export_forests():
    np.testing.assert_allclose(there, here, atol=1e-6)
    with cu.chatter_hidden():
        reloaded = tf.saved_model.load(hybrid_folder)(as_tensors(bird_features))
    expected = heads["boosted trees"].predict({"learnt": learnt(body, bird_features)})
    np.testing.assert_allclose(reloaded, expected, atol=1e-6)
