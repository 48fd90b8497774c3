import inspect
import zipfile

# The scaling knows only the training rows.
assert not set(train_birds.index) & set(test_birds.index)
assert np.allclose(scaling["mean"], train_birds[measurements].mean(), rtol=1e-5)

# No new process uses the helper, and the forest and LiteRT do without TensorFlow.
for loader in [load_keras_files, resume, call_saved_model, call_forest, call_litert]:
    assert "course_utils" not in inspect.getsource(loader)
assert "keras" not in inspect.getsource(call_saved_model)


def loads_tensorflow(forest_path, lite_path):
    import sys

    import ydf
    from ai_edge_litert.interpreter import Interpreter

    ydf.load_model(forest_path)
    Interpreter(model_path=lite_path).allocate_tensors()
    return "tensorflow" in sys.modules


assert not cu.in_new_process(loads_tensorflow, str(forest_folder), str(lite_files["LiteRT"]))

# Only the subclassed model needs its class, and then all three predict as they did here.
assert [isinstance(outcome, str) for outcome in without_class.values()] == [False, False, True]
assert "PenguinNetwork" in without_class["subclass"]
for name, network in networks.items():
    np.testing.assert_allclose(from_keras[name], network(test_features), atol=1e-5)

np.testing.assert_allclose(
    loaded_network(test_features), networks["Sequential"](test_features), atol=1e-5
)

# The checkpoint is from halfway, and only the saved optimizer repeats the uninterrupted run.
assert (
    2 * keras.saving.load_model(checkpoint).optimizer.iterations
    == uninterrupted.optimizer.iterations
)
differences = {
    name: max(
        np.abs(a - b).max() for a, b in zip(weights, uninterrupted.get_weights(), strict=True)
    )
    for name, weights in resumed_weights.items()
}
assert differences["saved optimizer"] < 1e-6 and differences["new optimizer"] > 0.01
np.testing.assert_allclose(
    resumed_losses["saved optimizer"], uninterrupted.history.history["loss"][stopped_at:], atol=1e-6
)

# The signature takes the raw columns, and its answers are the notebook's.
assert {(name, kind) for role, name, kind, _ in description if role == "input"} == {
    ("island", "string"),
    *((name, "float32") for name in measurements),
}
assert [name for role, name, *_ in description if role == "output"] == ["probabilities", "species"]
np.testing.assert_allclose(
    response["probabilities"], serving_network(raw_columns(test_birds)), atol=1e-5
)
with_extra = raw_columns(test_birds.assign(aardvarks=1.0))
np.testing.assert_allclose(response["probabilities"], serving_network(with_extra), atol=1e-5)

# On a GPU, Keras compiles a model with XLA unless a layer declines, and XLA refuses strings.
assert not all(layer.supports_jit for layer in serving_network.layers)

np.testing.assert_allclose(from_forest, forest.predict(test_birds), atol=1e-6)

plain, quantised = (outcome["probabilities"] for outcome in from_lite.values())
np.testing.assert_allclose(plain, wide_network(test_features), atol=1e-5)
assert 1e-5 < np.abs(plain - quantised).max() < 0.05
assert (plain.argmax(axis=1) != quantised.argmax(axis=1)).sum() <= 1
assert 0.24 < file_sizes["LiteRT, quantised"] / file_sizes["LiteRT"] < 0.3
assert 2.8 < file_sizes[".keras file"] / file_sizes["LiteRT"] < 3.2
assert np.isclose(file_sizes["LiteRT"], 4 * wide_network.count_params() / 1e6, rtol=0.02)

assert (results["score"].iloc[1:] > 0.93).all() and results.loc["baseline", "high"] < 0.6

assert "Lambda" in refusal
with zipfile.ZipFile(folder / "lambda.keras") as saved:
    assert b'"code"' in saved.read("config.json")
