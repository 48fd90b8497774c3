"""`make bench`: time the lessons and the heavy steps. Run it with nothing else running."""

import argparse
import io
import os
import sys
import time
from contextlib import redirect_stdout
from functools import partial

import numpy as np
import streaming
import table_reading
from timing import last_json_line, medians, run_lesson, seconds

import course_utils as cu
from course_cli.files import cells_tagged, lessons_of
from course_utils import paths, text
from course_utils.text.cache import cache_folder


def use_empty_vector_cache() -> None:
    """Point the cache at a new folder that holds the encoder, and none of its vectors."""
    models, folder = cache_folder("models"), cu.scratch_folder()
    (folder / "models").symlink_to(models.resolve())
    os.environ["COURSE_CACHE"] = str(folder)


def lessons(options: argparse.Namespace) -> None:
    print("| Lesson | Run All (s) | Peak memory (GB) | Slowest cell | Its time (s) |")
    use_empty_vector_cache()
    for lesson in lessons_of(paths.ROOT):
        done, peak = run_lesson(lesson)
        slowest = max(done.cells, key=seconds)
        cell = f"`{slowest.source.splitlines()[0][:40]}` | {seconds(slowest):.1f}"
        print(f"| {lesson.stem} | {seconds(done):.0f} | {peak:.1f} | {cell} |", flush=True)


def loop(options: argparse.Namespace) -> None:
    def measure() -> dict[str, float]:
        done, _ = run_lesson(paths.NOTEBOOKS / "01_custom_training_loop.ipynb")
        (cell,) = cells_tagged(done, "long-run")
        plain = last_json_line(sys.executable, options.plain_loop, cu.data_file("penguins.csv"))
        return {"ours": seconds(cell), "plain": plain["seconds"]}

    ours, plain = medians(measure, options.repeats)
    print(f"Lesson 01's loop: {ours:.2f} s against {plain:.1f} s, {plain / ours:.1f} times as fast")


def encoder(options: argparse.Namespace) -> None:
    sample = list(cu.load_sentence_polarity()["sentence"].sample(5000, random_state=0))
    paragraphs = [" ".join(sample[20 * n : 20 * n + 2 + n % 12]) for n in range(150)]
    sets = {"5,000 sentences": sample, "150 paragraphs": paragraphs}
    if options.sst2:
        sets["SST-2 dev"] = list(text.load_reviews(options.sst2, 100, 0)[2]["sentence"])
    cu.setup(0)
    for name, sentences in sets.items():
        with redirect_stdout(io.StringIO()):  # the progress lines
            ours, peer, cosine = medians(partial(_race, sentences, options), options.repeats)
        print(
            f"Encoding {name}: {ours:.0f} a second against {peer:.0f}, "
            f"{ours / peer:.2f} times the rate, lowest cosine {cosine:.6f}"
        )


def _race(sentences: list[str], options: argparse.Namespace) -> dict[str, float]:
    handle, folder = text.encoder_handle(), cu.scratch_folder()
    text.encode(handle, [f"{time.time()} {s}" for s in sentences[:64]])  # the peer warms up too
    use_empty_vector_cache()
    start = time.perf_counter()
    vectors = text.encode(handle, sentences)
    rate = len(sentences) / (time.perf_counter() - start)
    (folder / "in.txt").write_text("\n".join(sentences), "utf-8")
    peer = last_json_line(*options.peer_encoder, folder / "in.txt", folder / "out.npy")
    cosine = (vectors * np.load(folder / "out.npy")).sum(axis=1).min()
    return {"ours": rate, "peer": peer["per_second"], "cosine": cosine}


def rerun(options: argparse.Namespace) -> None:
    def measure() -> dict[str, float]:
        use_empty_vector_cache()
        lesson = paths.NOTEBOOKS / "06_text_embeddings.ipynb"
        return {turn: seconds(run_lesson(lesson)[0]) for turn in ("first", "second")}

    first, second = medians(measure, options.repeats)
    print(f"Lesson 06: {first:.0f} s, then {second:.0f} s, {first / second:.1f} times as fast")


def tables(options: argparse.Namespace) -> None:
    table_reading.main(options.repeats)


def stream(options: argparse.Namespace) -> None:
    streaming.main(options.repeats)


def main() -> None:
    parts = {part.__name__: part for part in (lessons, loop, encoder, rerun, tables, stream)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--repeats", type=int, default=3, help="runs behind each median")
    parser.add_argument("--plain-loop", metavar="SCRIPT", help="the eager loop to compare with")
    parser.add_argument("--peer-encoder", nargs=2, metavar=("PYTHON", "SCRIPT"))
    parser.add_argument("--sst2", metavar="FOLDER", help="also encode this folder's dev.tsv")
    options = parser.parse_args()
    absent = {"loop": not options.plain_loop, "encoder": not options.peer_encoder}
    for name in options.only:
        if absent.get(name):
            print(f"Skipped {name}: it needs a program to compare with. See docs/results.md.")
        else:
            parts[name](options)


if __name__ == "__main__":
    main()
