"""Train gradient-boosted trees on several machines, on a trusted network."""

import argparse
import glob
import os
import signal
import tempfile

import ydf

from course_utils.distributed.waiting import address, wait_for


def serve(port: int) -> None:
    """Work for any manager that connects, until Ctrl-C."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's handler cannot stop YDF's C++ loop
    ydf.start_worker(port)


def train(workers: list[str], shards: str, label: str, trees: int, output: str) -> None:
    # Workers and manager exchange files in this folder, so all must see it under the same path.
    with tempfile.TemporaryDirectory(dir=os.path.dirname(output)) as shared:
        learner = ydf.DistributedGradientBoostedTreesLearner(
            label=label, num_trees=trees, workers=workers, working_dir=shared
        )
        learner.train(f"csv:{shards}").save(output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    roles = parser.add_subparsers(dest="role", required=True)
    roles.add_parser("worker").add_argument("--port", type=int, required=True)
    manager = roles.add_parser("manager")
    manager.add_argument("--workers", nargs="+", type=address, required=True, metavar="HOST:PORT")
    manager.add_argument("--shards", type=os.path.abspath, required=True, help="a pattern")
    manager.add_argument("--label", required=True, help="the name of the column to predict")
    manager.add_argument("--output", type=os.path.abspath, required=True, help="a new folder")
    manager.add_argument("--trees", type=int, default=100)
    manager.add_argument("--wait", type=float, default=40, help="seconds to wait for the workers")
    options = parser.parse_args()
    if options.role == "worker":
        return serve(options.port)
    if not glob.glob(options.shards):
        parser.error(f"No file matches {options.shards}.")
    if os.path.exists(options.output):
        parser.error(f"{options.output} exists already.")
    os.makedirs(os.path.dirname(options.output), exist_ok=True)

    wait_for(options.workers, options.wait)
    train(options.workers, options.shards, options.label, options.trees, options.output)
    print(f"The manager wrote {options.output}. Stop the workers with Ctrl-C.")


if __name__ == "__main__":
    main()
