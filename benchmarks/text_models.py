"""Time the encoder and lesson 08 against PyTorch, and lesson 06 with and without its cache.

Each benchmark takes the options `repeats`, `rival_python` (a Python that has sentence-transformers)
and `sst2` (a folder in GLUE's layout, or None).
"""

import argparse
import io
import json
import os
import time
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from timing import last_json_line, medians, run_lesson, seconds

import course_utils as cu
from course_utils import paths, text
from course_utils.text import e5
from course_utils.text.cache import cache_folder

RIVALS = Path(__file__).with_name("rivals")

# This runs after lesson 08's last cell. It writes what the rival needs, and what the lesson took.
JOB = """
import json, pathlib
job = {name: globals()[name] for name in
       ["pretrained", "trained_layers", "epochs", "learning_rate", "warm_up", "steps", "policy"]}
job["head"] = {"weight": frozen.coef_, "bias": frozen.intercept_}
job["batches"] = [make_batches(rows) for rows in (train, validation, test)]
job["rows"] = epochs * len(train)
job["lesson"] = {"storing": storing_seconds, "training": tuning_seconds, "accuracy": tuned_score}
pathlib.Path(JOB_FILE).write_text(json.dumps(job, default=np.ndarray.tolist))
"""


def use_empty_vector_cache() -> None:
    """Point the cache at a new folder that holds the encoder, and none of its vectors."""
    text.encoder_handle()
    models, folder = cache_folder("models"), cu.scratch_folder()
    (folder / "models").symlink_to(models.resolve())
    os.environ["COURSE_CACHE"] = str(folder)


def encoder(options: argparse.Namespace) -> None:
    sample = list(cu.load_sentence_polarity()["sentence"].sample(5000, random_state=0))
    paragraphs = [" ".join(sample[20 * n : 20 * n + 2 + n % 12]) for n in range(150)]
    sets = {"5,000 sentences": sample, "150 paragraphs": paragraphs}
    if options.sst2:
        sets["SST-2 dev"] = list(text.load_reviews(options.sst2, 100, 0)[2]["sentence"])
    cu.setup(0)
    for name, sentences in sets.items():
        measure = partial(_encode_both_ways, sentences, options.rival_python)
        with redirect_stdout(io.StringIO()):  # the progress lines
            ours, rival, cosine = medians(measure, options.repeats)
        print(
            f"Encoding {name}: {ours:.0f} a second against {rival:.0f}, "
            f"{ours / rival:.2f} times the rate, lowest cosine {cosine:.6f}"
        )


def _encode_both_ways(sentences: list[str], rival_python: str) -> dict[str, float]:
    handle, folder = text.encoder_handle(), cu.scratch_folder()
    use_empty_vector_cache()
    text.encode(handle, sentences[:64])  # the rival warms up too
    use_empty_vector_cache()
    start = time.perf_counter()
    vectors = text.encode(handle, sentences)
    rate = len(sentences) / (time.perf_counter() - start)
    given, made = folder / "sentences.json", folder / "vectors.npy"
    given.write_text(json.dumps(sentences))
    program = RIVALS / "sentence_transformers_encode.py"
    rival = last_json_line(rival_python, program, e5.NAME, given, made)
    cosine = (vectors * np.load(made)).sum(axis=1).min()
    return {"ours": rate, "rival": rival["per_second"], "cosine": cosine}


def rerun(options: argparse.Namespace) -> None:
    def measure() -> dict[str, float]:
        use_empty_vector_cache()
        lesson = paths.NOTEBOOKS / "06_text_embeddings.ipynb"
        return {turn: seconds(run_lesson(lesson)[0]) for turn in ("first", "second")}

    first, second = medians(measure, options.repeats)
    print(f"Lesson 06: {first:.0f} s, then {second:.0f} s, {first / second:.1f} times as fast")


def fine_tuning(options: argparse.Namespace) -> None:
    runs = pd.concat(_fine_tune_both_ways(options.rival_python) for _ in range(options.repeats))
    table = runs.groupby(level=0, sort=False).median()
    table["ours / this"] = table["rows a second"].iloc[0] / table["rows a second"]
    print(f"Lesson 08's times in seconds, and validation accuracy:\n{table.round(3).to_string()}")


def _fine_tune_both_ways(rival_python: str) -> pd.DataFrame:
    file = cu.scratch_folder() / "job.json"
    run_lesson(paths.NOTEBOOKS / "08_fine_tuning.ipynb", f"JOB_FILE = {str(file)!r}{JOB}")
    job = json.loads(file.read_bytes())
    sides = {f"Ours, {job['policy']}": job["lesson"]}
    for policy in dict.fromkeys([job["policy"], "float32"]):  # like for like, and PyTorch's default
        program = RIVALS / "pytorch_fine_tuning.py"
        sides[f"PyTorch, {policy}"] = last_json_line(rival_python, program, file, policy)
    table = pd.DataFrame(sides).T
    return table.assign(**{"rows a second": job["rows"] / table["training"]})
