"""Binder and Colab buttons, for a book that is built from a GitHub repository.

GitHub Actions names the repository in GITHUB_REPOSITORY. Without it there are no buttons.
Colab starts from a bare machine, so it opens copies of the chapters that install lib first;
``python -m lib.book.launch FOLDER`` writes them, and the workflow pushes them to a branch.
"""

import os
import sys
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from sphinx.application import Sphinx
from sphinx.config import Config

from lib.book.downloads import pages_address, standalone
from lib.course.markup import with_mathjax
from lib.course.notebooks import is_folded

COLAB = "https://colab.research.google.com"
COLAB_BRANCH = "colab-notebooks"
INSTALL = """\
# @title Run this first: it installs the book's library
import sys

%pip install --quiet git+https://github.com/{repository}@{commit}

# Colab has loaded an older chardet already. Forgetting it spares a restart.
for name in [name for name in sys.modules if name.split(".")[0] == "chardet"]:
    del sys.modules[name]"""


def configure(app: Sphinx, config: Config) -> None:
    options = config.html_theme_options
    repository = os.environ.get("GITHUB_REPOSITORY")
    options["repository_url"] = f"https://github.com/{repository}" if repository else ""
    options["repository_branch"] = os.environ.get("GITHUB_REF_NAME", "main")
    options["use_repository_button"] = bool(repository)
    buttons = {
        "binderhub_url": "https://mybinder.org",
        "colab_url": COLAB,
        "notebook_interface": "jupyterlab",
    }
    options["launch_buttons"] = buttons if repository else {}


def redirect_colab(app: Sphinx, page: str, template: str, context: dict, tree: Any) -> None:
    branch = app.config.html_theme_options["repository_branch"]
    for group in context.get("header_buttons", []):
        for button in group.get("buttons", []):
            if button.get("url", "").startswith(COLAB):
                button["url"] = button["url"].replace(f"/blob/{branch}/", f"/blob/{COLAB_BRANCH}/")


def adapt_to_colab(cell: NotebookNode) -> None:
    """Keep hidden code hidden, answers included, and typeset the maths in stored outputs."""
    if is_folded(cell):
        cell.metadata["cellView"] = "form"
        cell.source = f"# @title\n{cell.source}"
    for output in cell.get("outputs", []):
        if "text/html" in output.get("data", {}):
            output.data["text/html"] = with_mathjax(output.data["text/html"])


def write_colab_copies(chapters: Path, folder: Path, repository: str, commit: str) -> None:
    """Copy each notebook into ``folder``, with a first cell that installs that commit's lib."""
    install = nbformat.v4.new_code_cell(INSTALL.format(repository=repository, commit=commit))
    for path in chapters.rglob("*.ipynb"):
        notebook = standalone(path, chapters.parent, pages_address(repository), [install])
        for cell in notebook.cells:
            adapt_to_colab(cell)
        copy = folder / path.relative_to(chapters.parent)
        copy.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, copy)


if __name__ == "__main__":
    source = os.environ["GITHUB_REPOSITORY"], os.environ["GITHUB_SHA"]
    write_colab_copies(Path("chapters"), Path(sys.argv[1]), *source)
