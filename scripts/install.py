"""Build `.venv` from the lock. The Makefile runs this, with whatever Python the machine has.

`install.py uv ARGUMENTS` runs uv with the package index that pip is configured to use.
"""

import ast
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

VERSIONS = ("3.13", "3.12", "3.11")
PLATFORMS = (("Linux", "x86_64"), ("Darwin", "arm64"))
VENV = Path(".venv")
PYTHON = str(VENV / "bin" / "python")
LOCK = Path("requirements.lock")
# uv does not read pip's configuration, so these settings are passed on.
UV_VARIABLES = {
    "index-url": "UV_DEFAULT_INDEX",
    "trusted-host": "UV_INSECURE_HOST",
    "cert": "SSL_CERT_FILE",
}


def works(*command: str) -> bool:
    return (
        bool(shutil.which(command[0]))
        and not subprocess.run(command, capture_output=True).returncode
    )


def is_supported(python: str) -> bool:
    return works(python, "-c", f"import sys; assert '%d.%d' % sys.version_info[:2] in {VERSIONS}")


def run(*command: str, advice: str) -> None:
    if subprocess.run(command).returncode:
        sys.exit(f"\nThe set-up did not finish. {advice}")


def environment_for_uv(python: str) -> dict[str, str]:
    """Return our environment variables, and the settings of this Python's pip as uv reads them."""
    variables = dict(os.environ)
    if "UV_INDEX_URL" in variables:  # the user has chosen an index for uv
        return variables
    listing = subprocess.run([python, "-m", "pip", "config", "list"], capture_output=True).stdout
    settings = dict(line.split("=", 1) for line in listing.decode().splitlines())
    for name, variable in UV_VARIABLES.items():
        for section in (":env:", "install", "global"):  # pip's order of precedence
            if value := settings.get(f"{section}.{name}"):
                variables.setdefault(variable, ast.literal_eval(value).strip().replace("\n", " "))
    return variables


def create_environment() -> None:
    candidates = [sys.executable] + [f"python{version}" for version in VERSIONS]
    python = next(filter(is_supported, candidates), None)
    if python is None:
        sys.exit(
            f"The course needs Python 3.11, 3.12 or 3.13, not {platform.python_version()}.\n"
            "Install one of them, and name it if necessary: make lab PYTHON=/path/to/python3.12"
        )
    advice = "On Debian or Ubuntu, install the python3-venv package and try again."
    run(python, "-m", "venv", "--clear", str(VENV), advice=advice)


def main() -> None:
    if (platform.system(), platform.machine()) not in PLATFORMS:
        sys.exit(
            f"The course cannot be installed for {platform.system()} on {platform.machine()}.\n"
            "It runs on Linux (x86-64) and Apple silicon Macs. On Windows, work inside WSL2.\n"
            "Anywhere else, use Colab: the README says how."
        )
    if not (is_supported(PYTHON) and works(PYTHON, "-m", "pip", "--version")):
        create_environment()
    advice = (
        "Check the network and the free disk space (5 GB), then run the same command again.\n"
        "If you install from a mirror, set it first: pip config set global.index-url ADDRESS"
    )
    os.environ.update(environment_for_uv(PYTHON))
    if not works(PYTHON, "-m", "uv", "--version"):
        uv = next(line for line in LOCK.read_text().splitlines() if line.startswith("uv=="))
        run(PYTHON, "-m", "pip", "install", "--quiet", "--force-reinstall", uv, advice=advice)
    install = (PYTHON, "-m", "uv", "pip", "install", "--python", PYTHON, "--compile-bytecode")
    # A package that an interruption left half written would otherwise pass as installed.
    started = VENV / ".installing"
    again = ("--reinstall",) if started.exists() else ()
    started.touch()
    run(*install, *again, "--no-deps", "-r", str(LOCK), "-e", ".", advice=advice)
    started.unlink()


if __name__ == "__main__":
    if sys.argv[1:2] == ["uv"]:
        sys.exit(subprocess.call([PYTHON, "-m", *sys.argv[1:]], env=environment_for_uv(PYTHON)))
    main()
