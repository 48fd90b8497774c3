"""Exercises of lesson 01."""

import inspect
from collections.abc import Callable, Iterator

import keras
import numpy as np
import tensorflow as tf

from course_utils.datasets import load_abalone
from course_utils.exercises import Answer, close, exercise, expect


def survey_network() -> keras.Model:
    return keras.Sequential(
        [keras.Input(shape=(6,)), keras.layers.Dense(16, activation="relu"), keras.layers.Dense(5)]
    )


@exercise(
    survey_network,
    hint="Copy `build_network`. The input's shape is the number of features, and the last layer "
    "has one neuron for each species.",
)
def other_survey(answer: Answer) -> None:
    network = answer()
    expect(isinstance(network, keras.Model), "Return the network itself, a `keras.Sequential`.")
    width = network.inputs[0].shape[-1] if network.built else 6
    expect(width == 6, f"The network takes {width} features, but the survey measured six.")
    birds = np.random.default_rng(0).normal(size=(20, 6)).astype("float32")
    logits = np.asarray(network(birds))
    expect(logits.shape == (20, 5), "The last layer needs one neuron for each of the five species.")
    expect(logits.min() < 0, "Logits can be negative: give the last layer no activation function.")
    expect(network.count_params() == 197, "Use exactly one hidden layer, with 16 neurons.")
    # An untrained network has biases of 0, so with ReLU f(2x) = 2f(x), but f(-x) is not -f(x).
    is_relu = close(network(2 * birds), 2 * logits) and not close(network(-birds), -logits)
    expect(is_relu, 'The hidden layer needs `activation="relu"`.')


def descend(weights: list, gradients: list, learning_rate: float) -> list:
    pairs = zip(weights, gradients, strict=True)
    return [weight - learning_rate * gradient for weight, gradient in pairs]


@exercise(
    descend,
    hint="`zip` pairs each weight with its gradient. For each pair, compute "
    "weight − learning rate × gradient.",
)
def sgd(answer: Answer) -> None:
    weights = [np.array([[1, 2], [3, 4]], "float32"), np.array([1, -1], "float32")]
    gradients = [np.array([[2, 0], [-4, 1]], "float32"), np.array([-3, 5], "float32")]
    for rate in (0.1, 0.5):
        result = answer([*map(tf.constant, weights)], [*map(tf.constant, gradients)], rate)
        got = list(result) if np.iterable(result) else []
        expect(
            [np.shape(item) for item in got] == [weight.shape for weight in weights],
            "Return a list with one new tensor for each tensor in `weights`, of the same shape.",
        )
        uphill, unscaled = descend(weights, gradients, -rate), descend(weights, gradients, 1)
        expect(not close(got[1], uphill[1]), "That step increases the loss: subtract the gradient.")
        expect(not close(got[1], unscaled[1]), "Multiply the gradient by `learning_rate`.")
        expect(
            all(map(close, got, descend(weights, gradients, rate))),
            "Each new weight should be the old one, minus `learning_rate` times its gradient.",
        )


def identify(model: keras.Model, birds: np.ndarray, mean: np.ndarray, std: np.ndarray) -> tf.Tensor:
    features = (birds - mean) / std
    return tf.argmax(model(features), axis=1)


@exercise(
    identify,
    hint="Two of the four arguments are never used. Which mean was subtracted during training?",
)
def new_birds(answer: Answer) -> None:
    model = keras.Sequential([keras.Input((4,)), keras.layers.Dense(3, use_bias=False)])
    model.set_weights([np.eye(4, 3)])
    mean, std = np.array([44, 17, 200, 4200], "float32"), np.array([5, 2, 14, 800], "float32")
    features = np.random.default_rng(0).normal([0, 0, 1, 1], [2, 0.5, 1, 1], size=(60, 4))
    birds = (mean + std * features).astype("float32")
    got = answer(model, birds, mean, std)
    expect(
        np.shape(got) == (60,), "Return one class number for each bird: take argmax with `axis=1`."
    )
    alike = np.argsort(features[:, 0])[-20:]
    among_others = answer(model, birds[alike], mean, std)
    expect(
        close(among_others, np.asarray(got)[alike]),
        "A bird's predicted species depends on the other birds in the array. "
        "Which mean and standard deviation do you use?",
    )
    expect(close(got, features[:, :3].argmax(1)), "Subtract `mean`, and then divide by `std`.")


def train_regressor(features: np.ndarray, labels: np.ndarray, epochs: int) -> tuple:
    mean, std = features.mean(axis=0), features.std(axis=0)
    examples = tf.data.Dataset.from_tensor_slices(((features - mean) / std, labels))
    batches = examples.shuffle(len(examples)).batch(32)
    model = keras.Sequential(
        [keras.Input(shape=(7,)), keras.layers.Dense(16, activation="relu"), keras.layers.Dense(1)]
    )
    optimizer, epoch_loss = keras.optimizers.SGD(0.003), keras.metrics.Mean()

    @tf.function
    def step(batch_features: tf.Tensor, batch_labels: tf.Tensor) -> None:
        with tf.GradientTape() as tape:
            predictions = model(batch_features, training=True)[:, 0]
            loss = tf.reduce_mean((predictions - batch_labels) ** 2)
        gradients = tape.gradient(loss, model.trainable_variables)
        optimizer.apply(gradients, model.trainable_variables)
        epoch_loss.update_state(loss, sample_weight=tf.size(batch_labels))

    losses = []
    for _ in range(epochs):
        epoch_loss.reset_state()
        for batch_features, batch_labels in batches:
            step(batch_features, batch_labels)
        losses.append(float(epoch_loss.result()))

    def predict(new_features: np.ndarray) -> np.ndarray:
        return model((new_features - mean) / std).numpy()[:, 0]

    return predict, losses


@exercise(
    train_regressor,
    hint=[
        "First prepare four things: the `mean` and `std` of `features` along axis 0, the batches, "
        "the model and the optimizer. The lesson's `make_batches` works for this data too.",
        "Write two loops, one over the epochs and one over the batches. The inner loop holds the "
        "lines of `train_step`, with another loss. Reset your `keras.metrics.Mean` at the start of "
        "each epoch, and append its result to `losses` at the end.",
        "The model's output has shape `(32, 1)`, and the labels have shape `(32,)`. Take "
        "`predictions = model(...)[:, 0]` before you compute "
        "`tf.reduce_mean((predictions - batch_labels) ** 2)`.",
        "A function that is defined inside another can use its variables. So `predict` can return "
        "`model((new_features - mean) / std)[:, 0]`.",
    ],
    if_none="Your function returned None. End it with `return predict, losses`.",
)
def regression_loop(answer: Answer) -> Iterator[str]:
    (features, labels), (new_features, new_labels) = _abalone()
    epochs = 12

    yield "It runs its own loop, and returns `predict` and one loss for each epoch."
    keras.utils.set_random_seed(0)
    got = answer(features.copy(), labels.copy(), epochs)
    is_pair = isinstance(got, tuple | list) and len(got) == 2 and callable(got[0])
    expect(is_pair, "Return `predict, losses`: the function itself, and then the list.")
    predict, losses = got[0], np.asarray(got[1], float)
    expect(
        not _was_trained_by_fit(predict),
        "This calls Keras's `fit`. Write the loop yourself, with a `GradientTape`.",
    )
    expect(losses.shape == (epochs,), f"Return one loss for each epoch: here, {epochs} numbers.")

    yield "The loss falls."
    expect(
        (losses < 1000).all(),
        "Training diverged. Standardise the features, take the mean of the squared errors and not "
        "their sum, check the learning rate, and shuffle all the rows.",
    )
    expect(
        losses[-1] < 0.8 * losses[0],
        "The loss hardly changes. Check that the features are standardised, that you build the "
        "model only once, and that each step calls `optimizer.apply`.",
    )

    yield "`predict` gives one number for each row, whatever the other rows are."
    predictions = _predictions(predict, new_features)
    largest = np.argsort(new_labels)[-50:]
    expect(
        close(_predictions(predict, new_features[largest]), predictions[largest], 0.001),
        "A prediction depends on the other rows. Use the training set's mean and standard "
        "deviation in `predict`.",
    )

    yield "On new abalone, the model is clearly better than the baseline."
    error, baseline = (np.mean((p - new_labels) ** 2) for p in (predictions, labels.mean()))
    if error > 3 * baseline:
        advice = "Standardise `new_features` in `predict`, as you did the training features."
    elif abs(predictions.mean() - labels.mean()) > 0.9:
        advice = "The predictions are too high or too low on average. Shuffle all the rows."
    elif predictions.std() < 0.4 * labels.std():
        advice = (
            "The predictions are all similar. In the loss, shapes (32, 1) and (32,) broadcast to "
            "(32, 32): remove the output's last axis first. Also shuffle all the rows."
        )
    else:
        advice = "Check the learning rate, and that all the rows are shuffled and used."
    expect(
        error < 0.7 * baseline,
        f"Your mean squared error is {error:.3g}, and always predicting the mean gives "
        f"{baseline:.3g}. The pass mark is {0.7 * baseline:.3g}. {advice}",
    )

    yield "Each loss is the mean squared error of its own epoch."
    final = np.mean((_predictions(predict, features) - labels) ** 2)
    expect(
        0.75 < losses[-1] / final < 1.3,
        f"The last loss is {losses[-1]:.3g}, but the trained model's mean squared error on the "
        f"training set is {final:.3g}. Record the mean over all the batches of one epoch, and "
        "reset the metric at the start of each epoch.",
    )


def _abalone() -> list[tuple[np.ndarray, np.ndarray]]:
    """Return the features and labels of a training set, sorted by age, and of new rows."""
    # Leave out four implausible heights. The file holds every measurement divided by 200.
    table = load_abalone().query("0 < height < 0.5").sample(1640, random_state=0)
    parts = table[:640].sort_values("rings", kind="stable"), table[640:]
    return [
        (200 * p.drop(columns=["sex", "rings"]).to_numpy("float32"), p["rings"].to_numpy("float32"))
        for p in parts
    ]


def _was_trained_by_fit(predict: Callable) -> bool:
    """`fit` leaves a `history` on the model, which `predict` has from its enclosing function."""
    used = inspect.getclosurevars(predict).nonlocals if inspect.isfunction(predict) else {}
    return any(isinstance(v, keras.Model) and hasattr(v, "history") for v in used.values())


def _predictions(predict: Callable, features: np.ndarray) -> np.ndarray:
    result = predict(features.copy())
    expect(result is not None, "`predict` returned None. Return the predictions from it.")
    predictions = np.asarray(result, float)
    expect(
        predictions.shape == (len(features),),
        f"For {len(features)} rows, `predict` should return shape ({len(features)},), but it "
        f"returned shape {predictions.shape}. `[:, 0]` removes a last axis of length 1.",
    )
    return predictions
