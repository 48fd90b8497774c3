"""Both engines wait very long for a worker that never comes, so the scripts look for it first."""

import socket
import sys
import time
from collections.abc import Sequence


def address(text: str) -> str:
    """Check the form HOST:PORT, for argparse."""
    host, _, port = text.rpartition(":")
    if not (host and 0 < int(port) < 65536):
        raise ValueError(text)
    return text


def wait_for(workers: Sequence[str], seconds: float) -> None:
    """Return once every worker has answered. After `seconds`, exit and name one that has not."""
    deadline, absent = time.monotonic() + seconds, list(workers)
    while absent:
        host, _, port = absent[0].rpartition(":")
        try:
            socket.create_connection((host.strip("[]"), int(port)), timeout=5).close()
            del absent[0]
        except OSError as error:
            if time.monotonic() > deadline:
                sys.exit(f"The worker {absent[0]} cannot be reached: {error}")
            time.sleep(0.2)
