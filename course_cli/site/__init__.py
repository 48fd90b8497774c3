"""The web site: Sphinx builds it from the stored notebooks and the docs. No cell is run."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from course_cli import files
from course_cli.errors import Failed
from course_cli.site.front_page import FRONT_PAGE, front_page
from course_cli.site.notebook_pages import stage_notebook


def build_site(course: Path, notebooks: Sequence[Path], folder: Path) -> None:
    """Write the site of `notebooks` and of the course's docs into `folder`."""
    with tempfile.TemporaryDirectory() as name:
        # MyST-NB writes a folder of its own beside the site, so the site is built here too.
        source, site = Path(name, "source"), Path(name, "site")
        pages = [page.relative_to(course) for page in files.pages_of(course)]
        for page in pages:
            (source / page).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(course / page, source / page)
        cards = [stage_notebook(notebook, source, site) for notebook in notebooks]
        texts = [page for page in pages if page.suffix == ".md" and page != FRONT_PAGE]
        (source / "index.md").write_text(front_page(course, cards, texts), "utf-8")

        options = ["--quiet", "--conf-dir", Path(__file__).parent, "--doctree-dir", Path(name, "d")]
        command = [sys.executable, "-m", "sphinx", *options, source, site]
        build = subprocess.run([*map(str, command)], capture_output=True, text=True)
        said = (build.stdout + build.stderr).replace(f"{source.resolve()}/", "")
        if build.returncode:
            raise Failed(f"Sphinx could not build the web site.\n{said}")
        shutil.copytree(site, folder, dirs_exist_ok=True)
    print(said, end="", file=sys.stderr)  # warnings, such as a link to a heading that is gone
