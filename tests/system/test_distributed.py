"""Run lesson 11's two scripts with real workers.

Workers listen on every interface, with no authentication. So each is started inside a network
namespace that holds nothing but a loopback interface of its own.
"""

import os
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest
from sklearn.model_selection import train_test_split

import course_utils as cu

WORKERS = ["127.0.0.1:2001", "127.0.0.1:2002"]
STEPS = 60
PATIENCE = 180  # seconds; only a hang comes near it


@pytest.fixture
def start(tmp_path):
    """Return a function that starts one of the scripts inside this test's namespace."""
    for tool in ("unshare", "nsenter", "ip"):
        if not shutil.which(tool):
            pytest.skip(f"workers run only in a network namespace, and there is no `{tool}`")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    keep_open = ["unshare", "-rn", "sh", "-c", "ip link set lo up && echo ready && cat"]
    processes = []
    with subprocess.Popen(keep_open, stdin=subprocess.PIPE, **pipes) as holder:
        if (answer := holder.stdout.readline().strip()) != "ready":
            pytest.skip(f"workers run only in a network namespace, and there is none: {answer}")
        enter = ["nsenter", f"--target={holder.pid}", "--user", "--net", "--preserve-credentials"]
        direct = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}

        def start_script(script, *arguments):
            module = f"course_utils.distributed.{script}"
            command = [*enter, sys.executable, "-m", module, *map(str, arguments)]
            processes.append(
                subprocess.Popen(command, cwd=tmp_path, env=direct, start_new_session=True, **pipes)
            )
            return processes[-1]

        yield start_script
        for process in processes:
            process.kill()
            process.wait()


def finish(process, code):
    """Wait for a script to end with `code`, leaving no process behind, and return what it said."""
    said, _ = process.communicate(timeout=PATIENCE)
    assert process.returncode == code, said
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)
    return said


def write_shards(table, folder, count):
    files = [str(folder / f"train-{number}.csv") for number in range(count)]
    for number, file in enumerate(files):
        table.iloc[number::count].to_csv(file, index=False)
    return files


@pytest.fixture
def numeric_shards(tmp_path):
    people = cu.load_adult().head(3001)
    table = people.select_dtypes("number").assign(label=(people["income"] == ">50K").astype(int))
    return write_shards(table, tmp_path, 3)  # an odd count: the workers' shares are unequal


def network_worker(start, index, *more):
    cluster = ["--workers", *WORKERS, "--index", index]
    paths = ["--shards", "train-*.csv", "--output", f"{index}.keras"]
    return start("train_network", *cluster, *paths, "--steps", STEPS, *more)


def forest_manager(start, *more):
    paths = ["--shards", "train-*.csv", "--output", "forest"]
    return start(
        "train_forest", "manager", "--workers", *WORKERS, "--label", "income", *paths, *more
    )


@pytest.mark.usefixtures("seeded")
def test_two_workers_end_with_the_weights_of_one_process(start, numeric_shards, tmp_path):
    import keras
    import tensorflow as tf

    from course_utils.distributed.train_network import build_network, read

    for worker in [network_worker(start, index) for index in (0, 1)]:
        finish(worker, 0)
    first, second = (keras.saving.load_model(tmp_path / f"{i}.keras").get_weights() for i in (0, 1))

    # The same global batches, through Keras's own step.
    keras.utils.set_random_seed(0)
    alone = build_network(next(iter(read(numeric_shards, 10_000)))[0])
    untrained = alone.get_weights()
    alone.compile(keras.optimizers.SGD(0.2), keras.losses.BinaryCrossentropy(from_logits=True))
    shares = tf.data.Dataset.zip(read(numeric_shards[::2], 128), read(numeric_shards[1::2], 128))
    for left, right in shares.take(STEPS):
        alone.train_on_batch(*(tf.concat(halves, 0) for halves in zip(left, right, strict=True)))

    for one, other, wanted, before in zip(
        first, second, alone.get_weights(), untrained, strict=True
    ):
        np.testing.assert_array_equal(one, other)
        np.testing.assert_allclose(one, wanted, atol=1e-4)
        assert np.abs(one - before).max() > 0.01


@pytest.mark.usefixtures("numeric_shards")
def test_a_network_worker_gives_up_on_a_missing_partner(start, tmp_path):
    said = finish(network_worker(start, 0, "--wait", 1), 1)
    assert f"The worker {WORKERS[1]} cannot be reached" in said
    assert not list(tmp_path.glob("*.keras"))


def test_the_distributed_forest_is_within_a_point_of_the_local_one(start, tmp_path):
    import ydf

    train, test = train_test_split(cu.load_adult(), test_size=0.2, random_state=0)
    write_shards(train, tmp_path, 4)
    workers = [start("train_forest", "worker", "--port", port) for port in (2001, 2002)]
    finish(forest_manager(start), 0)
    for worker in workers:
        worker.send_signal(signal.SIGINT)
        finish(worker, -signal.SIGINT)

    distributed = ydf.load_model(str(tmp_path / "forest")).evaluate(test).accuracy
    local = ydf.GradientBoostedTreesLearner(label="income").train(train, verbose=0)
    print(f"distributed {distributed:.2%}, local {local.evaluate(test).accuracy:.2%}")
    assert distributed == pytest.approx(local.evaluate(test).accuracy, abs=0.01)
    assert [path.name for path in tmp_path.iterdir() if path.is_dir()] == ["forest"]


@pytest.mark.usefixtures("numeric_shards")
def test_the_forest_manager_names_the_worker_that_it_cannot_reach(start, tmp_path):
    said = finish(forest_manager(start, "--wait", 1), 1)
    assert f"The worker {WORKERS[0]} cannot be reached" in said
    assert not (tmp_path / "forest").exists()
