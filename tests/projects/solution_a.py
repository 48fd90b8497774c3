"""A reference solution of project A."""

import keras
import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

EPOCHS, BATCH_SIZE, HELD_OUT_ROWS = 40, 64, 730


def make_encoder(features):
    numerical = features.select_dtypes("number").columns
    standardise = make_pipeline(
        SimpleImputer(strategy="median"),
        FunctionTransformer(np.log1p),
        StandardScaler(),
        FunctionTransformer(lambda values: values.clip(-3, 3)),
    )
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return make_column_transformer((standardise, numerical), remainder=one_hot).fit(features)


def train_model(houses):
    keras.utils.set_random_seed(0)
    train, validation = train_test_split(houses, test_size=0.25, random_state=0)
    encoder = make_encoder(train.drop(columns="price"))
    log_prices = np.log(train["price"].to_numpy())
    mean, deviation = log_prices.mean(), log_prices.std()

    hidden = keras.layers.Dense(64, "relu", kernel_regularizer="l2")
    network = keras.Sequential([hidden, keras.layers.Dense(1)])
    schedule = keras.optimizers.schedules.CosineDecay(0.005, EPOCHS * len(train) // BATCH_SIZE)
    network.compile(keras.optimizers.Adam(schedule), "mae")
    labels = (log_prices - mean) / deviation
    network.fit(encoder.transform(train), labels, BATCH_SIZE, EPOCHS, verbose=0)

    def predict(rows):
        return np.exp(network(encoder.transform(rows)).numpy()[:, 0] * deviation + mean)

    errors = (predict(validation) - validation["price"]).abs()
    margin = 1.96 * errors.std() * np.sqrt(1 / len(errors) + 1 / HELD_OUT_ROWS)
    return predict, (errors.mean() - margin, errors.mean() + margin)
