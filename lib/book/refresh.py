"""Run notebooks and store their outputs: ``python -m lib.book.refresh [notebook ...]``."""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from lib.course.notebooks import is_folded, read

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "file_extension": ".py", "pygments_lexer": "ipython3"},
}


def refresh(path: Path) -> Path:
    """Run one notebook. It is written back only if every cell succeeds."""
    notebook = read(path)
    options: dict = {"record_timing": False, "store_widget_state": False, "coalesce_streams": True}
    NotebookClient(notebook, kernel_name="python3", **options).execute(cwd=path.parent)
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        if is_folded(cell):
            cell.metadata["jupyter"] = {"source_hidden": True}  # JupyterLab ignores the tags
    nbformat.write(notebook, path)
    return path


if __name__ == "__main__":
    paths = [Path(name) for name in sys.argv[1:]] or sorted(
        path for path in Path("chapters").rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts
    )
    with ProcessPoolExecutor(2) as pool:
        for done in pool.map(refresh, paths):
            print("Refreshed", done)
